"""Answers the questions of `scn` about a student's problem and heuristic."""

from __future__ import annotations

from scn.imports import standard_module
from scn.values import items_of, move_name, number_text, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from scn.plain import Interface
    from scn.runner import Code

UNCHANGEABLE = (int, float, str, bool, frozenset, bytes, type(None))
# A state that has no hash is compared with so many others.
MOST_UNHASHABLE = 200


def answer_questions(codes: dict[str, Code], names: dict[str, Any], interface: Interface) -> NoReturn:
    if "problem" in codes:
        exec(codes["problem"].statements, names)
        names["problem"] = eval(codes["problem"].expression, names)
    if "heuristic" in codes:
        exec(codes["heuristic"].statements, names)
    answers = Answers(codes, names, interface)
    reply: object = "loaded"
    while True:
        question, *arguments = interface.world.send(reply)
        reply = getattr(answers, question)(*arguments)


def copy_of(value: Any) -> Any:
    """A heuristic may change the state that it is handed. An object that is compared by identity stays itself."""
    kind: Any = type(value)
    if kind in (tuple, list, set):
        return kind(map(copy_of, value))
    if kind is dict:
        return {key: copy_of(item) for key, item in value.items()}
    if kind in UNCHANGEABLE or kind.__eq__ is object.__eq__:
        return value
    try:
        return standard_module("copy").deepcopy(value)
    except Exception:
        return value


class Answers:
    """Each public method answers one question. A state of the student's own is known by its index in `states`."""

    def __init__(self, codes: dict[str, Code], names: dict[str, Any], interface: Interface) -> None:
        self.codes = codes
        self.names = names
        self.interface = interface
        self.problem = names.get("problem")
        self.states: list[Any] = []
        self.start_as_made = ""

    def estimate(self, index: int) -> object:
        """The h of a state of the scenario's."""
        return self._h(self.interface.state_for(self.interface.world.state(index)))

    def estimate_own(self, index: int) -> object:
        return self._h(copy_of(self.states[index]))

    def start(self) -> object:
        start = self.interface.start_of(self.problem)
        is_goal = self._add(start)
        self.start_as_made = shown(start)
        return {"truth": is_goal}

    def children(self, index: int) -> object:
        """The move, the cost and the goal test of each child. The children get the next indices."""
        # A search tests a state just before it expands it, and a problem may rest on that.
        self.interface.is_goal_in(self.problem, self.states[index])
        children = items_of(self.interface.children_in(self.problem, self.states[index]), "a state's successors")
        described = []
        for move, state, cost in children:
            described.append((move_name(move), number_text(cost, f"the cost of {shown(move)}"), self._add(state)))
        return {"children": described}

    def are_equal(self, first: int, second: int) -> object:
        return {"truth": bool(self.states[first] == self.states[second])}

    def first_equals(self) -> object:
        """For each state, the index of the first that a search would take for the same."""
        hashable: dict[Any, int] = {}
        others: list[int] = []
        firsts = []
        for index, state in enumerate(self.states):
            try:
                first = hashable.setdefault(state, index)
            except TypeError:
                # Lists and the like are equal only if all their parts are.
                is_own_class = type(state).__module__ != "builtins"
                first = next((other for other in others if self._are_surely_equal(other, index)), index)
                if first == index and is_own_class and len(others) < MOST_UNHASHABLE:
                    others.append(index)
            firsts.append(str(first))
        return {"text": " ".join(firsts)}

    def show(self, index: int) -> object:
        return {"text": shown(self.states[index])}

    def former_start(self) -> object:
        """What the start was, if it has been changed since."""
        return {"text": "" if shown(self.states[0]) == self.start_as_made else self.start_as_made}

    def _are_surely_equal(self, first: int, second: int) -> bool:
        """The `==` of an array is neither true nor false."""
        try:
            return (self.states[first] == self.states[second]) is True
        except Exception:
            return False

    def _add(self, state: Any) -> bool:
        self.states.append(state)
        return bool(self.interface.is_goal_in(self.problem, state))

    def _h(self, state: Any) -> object:
        self.names["state"] = state
        return {"text": number_text(eval(self.codes["heuristic"].expression, self.names), "h")}
