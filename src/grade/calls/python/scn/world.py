"""The scenario's problem, as far as `scn` has handed out its states."""

from __future__ import annotations

import sys
from _thread import RLock

from scn.channel import Channel, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Tuple

    # A move, the state that it leads to, and its cost.
    Child = Tuple[str, Any, float]

# A right recursion is no deeper than there are states. An endless one should end before memory does.
LEAST_DEPTH = 20_000
MOST_DEPTH = 200_000


def frozen(value: Any) -> Any:
    """A state that has been made into lists and sets, as it was."""
    if isinstance(value, (list, tuple)):
        return tuple(map(frozen, value))
    if isinstance(value, (set, frozenset)):
        return frozenset(map(frozen, value))
    return value


class World:
    """All that an interface can ask. Only `expand` counts as an expansion."""

    def __init__(self, channel: Channel, setup: dict[str, Any]) -> None:
        self._channel = channel
        self._lock = RLock()
        self._states: list[Any] = []
        # For each state: its index, whether it is a goal, and its h if `scn` has said it.
        self._facts: dict[Any, tuple[int, bool, float | None]] = {}
        self._children: dict[int, list[Child]] = {}
        self._nodes: dict[Any, Any] | None = None
        self._places: int = setup["places"]
        self._depth = 0
        self._learn(setup["states"])
        self.starts: list[Any] = self._states[: setup["starts"]]
        self.start: Any = self.starts[0]
        self.goals: list[Any] = setup["goals"]
        self.goal: Any = self.goals[0] if self.goals else None
        self.grid: list[Any] | None = setup["grid"]
        self.has_compass: bool = setup["has_compass"]
        self.has_place_and_variables: bool = setup["has_place_and_variables"]
        # An interface that lists the nodes sets this. A program may then ask about any of them.
        self.is_listed = False

    def __deepcopy__(self, memo: object) -> World:
        """A copy of a problem asks the same `scn`."""
        return self

    def expand(self, state: Any) -> list[Child]:
        """The children of `state`, in the order of the moves."""
        return list(self._fetch("expand", self._facts_of(state)[0]))

    def children(self, state: Any) -> list[Child]:
        """The same, but it is not counted."""
        index = self._facts_of(state)[0]
        return list(self._children[index] if index in self._children else self._fetch("peek", index))

    def is_goal(self, state: Any) -> bool:
        return self._facts_of(state)[1]

    def estimate(self, state: Any, goal: Any = None) -> float:
        """The scenario's h. If it is a distance, it can be taken to another `goal`."""
        index, _, h = self._facts_of(state)
        if h is not None and (goal is None or self.goals == [goal]):
            return h
        target = None if goal is None else self._facts_of(goal)[0]
        h_to_target: float = self.send({"estimate": (index, target)})
        return h_to_target

    def nodes(self) -> dict[Any, Any]:
        """Every node or open cell, with its position if it has one. It is empty if states are more than places."""
        if self._nodes is None:
            self._nodes = {self._states[index]: position for index, position in self.send("nodes")}
        return self._nodes

    def state(self, index: int) -> Any:
        return self._states[index]

    def send(self, message: object) -> Any:
        """Returns the reply of `scn`, or its next request."""
        return self._exchange(to_json(message))

    def _exchange(self, line: str) -> Any:
        with self._lock:
            new_states, content = self._channel.exchange(line)
            self._learn(new_states)
        return content

    def _fetch(self, verb: str, index: int) -> list[Child]:
        states = self._states
        children = [(move, states[child], cost) for move, child, cost in self._exchange(f'{{"{verb}":{index}}}')]
        self._children[index] = children
        return children

    def _learn(self, new_states: list[tuple[Any, bool, float | None]]) -> None:
        for state, is_goal, h in new_states:
            self._facts[state] = (len(self._states), is_goal, h)
            self._states.append(state)
        if len(self._states) > self._depth:
            self._depth = max(2 * len(self._states), self._places)
            sys.setrecursionlimit(max(sys.getrecursionlimit(), min(LEAST_DEPTH + 2 * self._depth, MOST_DEPTH)))

    def _facts_of(self, state: Any) -> tuple[int, bool, float | None]:
        try:
            return self._facts[state]
        except (KeyError, TypeError):
            if self.is_listed:
                self.nodes()
        try:
            return self._facts[frozen(state)]
        except (KeyError, TypeError):
            from scn.failures import of_unknown_state

            # This is no exception, which the program could catch and go on.
            self._channel.conclude(of_unknown_state(state, self.start))
