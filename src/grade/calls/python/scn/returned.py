"""Reads what a search returns."""

from __future__ import annotations

from scn.values import MOST_ITEMS, WrongValue, items_of, move_name, number_text, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OF_PATH = ("path", "moves", "cost", "length")
MOST_DEPTH = 32
INFINITY = float("inf")


def read_returned(value: Any, returns: list[str]) -> object:
    """`returns` has the name of a result, or `_`, for each item of `value`. With one name, `value` is that result."""
    results: dict[str, object] = {"shown": shown(value), "has_path": not means_no_path(value)}
    if not results["has_path"]:
        return {"returned": results}
    items = [value] if len(returns) == 1 else value
    if not isinstance(items, (tuple, list)) or len(items) != len(returns):
        raise WrongValue(f"the function must return ({', '.join(returns)}), but it returned {shown(value)}")
    named = {name: item for name, item in zip(returns, items) if name != "_"}
    # Beside a list that is there, a cost of None is no claim that there is no path.
    deciding = [name for name in OF_PATH if name in named][:1]
    results["has_path"] = not any(means_no_path(named[name]) for name in deciding)
    for name, item in named.items():
        if item is not None and (results["has_path"] or name not in OF_PATH):
            results[name] = result(name, item)
    return {"returned": results}


def means_no_path(value: Any) -> bool:
    if value is None or value is False:
        return True
    if isinstance(value, str):
        return value == "cutoff"
    cost = getattr(value, "path_cost", value)
    return isinstance(cost, float) and cost == INFINITY


def result(name: str, value: Any) -> object:
    what = f"the `{name}` that is returned"
    if name not in ("path", "moves", "order"):
        return number_text(value, what)
    if is_node(value):
        nodes = nodes_up_to(value)
        value = [node.action for node in nodes[1:]] if name == "moves" else [node.state for node in nodes]
    items = items_of(value, what)
    return [move_name(item) if name == "moves" else plain(item.state if is_node(item) else item, 0) for item in items]


def is_node(value: Any) -> bool:
    return hasattr(value, "state") and hasattr(value, "parent")


def nodes_up_to(node: Any) -> list[Any]:
    """The nodes of a search tree, from its root down to `node`."""
    nodes = []
    while node is not None:
        nodes.append(node)
        node = node.parent
        if len(nodes) > MOST_ITEMS:
            raise WrongValue("the `parent`s of the node that is returned go round in a circle")
    return nodes[::-1]


def plain(value: Any, depth: int) -> object:
    """A state as JSON can hold it, or None where it has something that no state has."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, (bool, str)):
        return value
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return int(value) if abs(value) < 2**63 else None
    if isinstance(value, (tuple, list, set, frozenset)) and depth < MOST_DEPTH:
        return [plain(item, depth + 1) for item in value]
    return None
