"""Reads the values that a student's code gives."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_ITEMS = 1_000_000
MOST_SHOWN = 200


class WrongValue(Exception):
    """A value does not have the shape that is asked for."""


def shown(value: object) -> str:
    try:
        text = repr(value)
    except Exception:
        text = " at 0x"
    if " at 0x" in text and not isinstance(value, (list, tuple)):
        return f"an object of the class {type(value).__name__}"
    return text if len(text) <= MOST_SHOWN else text[: MOST_SHOWN - 1] + "…"


def number_text(value: Any, what: str) -> str:
    """It may be `inf` or `nan`."""
    if isinstance(value, (str, bytes)) or not hasattr(value, "__float__"):
        raise WrongValue(f"{what} is {shown(value)}, which is no number")
    try:
        number = float(value)
    except OverflowError:
        return "inf" if value > 0 else "-inf"
    except (TypeError, ValueError):
        raise WrongValue(f"{what} is {shown(value)}, which is no number") from None
    return str(int(number)) if number.is_integer() else repr(number)


def move_name(move: Any) -> str:
    """A member of an enum stands for its text, or else for its name."""
    if hasattr(type(move), "__members__"):
        return move.value if isinstance(move.value, str) else str(move.name)
    return str(move)


def items_of(value: Any, what: str) -> list[Any]:
    """A list, a tuple or a generator as a list. A text or a dictionary is none."""
    if isinstance(value, (str, bytes, dict)) or not hasattr(value, "__iter__"):
        raise WrongValue(f"{what} must be a list, but it is {shown(value)}")
    items = [item for _, item in zip(range(MOST_ITEMS + 1), value)]
    if len(items) > MOST_ITEMS:
        raise WrongValue(f"{what} has more than {MOST_ITEMS} items")
    return items


def triples(successors: Any, shape: str) -> list[tuple[Any, Any, Any]]:
    """For an interface, whose successors each have the three parts that `shape` names."""
    items = items_of(successors, "a state's successors")
    for item in items:
        if not isinstance(item, (tuple, list)) or len(item) != 3:
            raise WrongValue(f"a successor must be {shape}, but one is {shown(item)}")
    return [tuple(item) for item in items]
