"""The search problem of Stanford's CS 221."""

from __future__ import annotations

from scn import plain
from scn.values import triples

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from scn.world import Child, World


def located(state: Any, world: World) -> Any:
    """An equal state that also has the `location` and the `memory` which the course's solver and heuristics read."""
    kind = LOCATED.get(type(state))
    if kind is None:
        return state
    marked = kind(state)
    marked.location, marked.memory = (state[0], state[1:]) if world.has_place_and_variables else (state, None)
    return marked


def unlocated(state: Any, world: World) -> Any:
    """The scenario's state, also of a `State` that the student has made from the two parts."""
    if type(state) in LOCATED.values() or not hasattr(state, "location"):
        return state
    return (state.location, *state.memory) if world.has_place_and_variables else state.location


LOCATED = {kind: type("State", (kind,), {}) for kind in (str, int, tuple, frozenset)}


class Problem:
    def __init__(self, world: World) -> None:
        self._world = world

    def startState(self) -> Any:
        return located(self._world.start, self._world)

    def isEnd(self, state: Any) -> bool:
        return self._world.is_goal(unlocated(state, self._world))

    def successorsAndCosts(self, state: Any) -> list[Child]:
        children = self._world.expand(unlocated(state, self._world))
        return [(move, located(child, self._world), cost) for move, child, cost in children]

    # Other editions of the course have other names.
    isGoal = isEnd
    succAndCost = actionSuccessorsAndCosts = successorsAndCosts


class Heuristic:
    def __init__(self, world: World) -> None:
        self._world = world

    def evaluate(self, state: Any) -> float:
        return self._world.estimate(unlocated(state, self._world))

    __call__ = evaluate


class Interface(plain.Interface):
    returns = "moves"

    def names(self) -> dict[str, Any]:
        return {"problem": Problem(self.world), "heuristic": Heuristic(self.world)}

    def state_for(self, state: Any) -> Any:
        return located(state, self.world)

    def start_of(self, problem: Any) -> Any:
        return problem.startState()

    def is_goal_in(self, problem: Any, state: Any) -> Any:
        return plain.method(problem, "isEnd", "isGoal")(state)

    def children_in(self, problem: Any, state: Any) -> list[Child]:
        successors = plain.method(problem, "successorsAndCosts", "actionSuccessorsAndCosts", "succAndCost")
        return triples(successors(state), "(move, state, cost)")
