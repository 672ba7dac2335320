"""The default interface, on which the others build."""

from __future__ import annotations

from scn.values import triples

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from scn.world import Child, World


class Problem:
    def __init__(self, world: World) -> None:
        self._world = world
        self.start = world.start
        self.goal = world.goal

    def is_goal(self, state: Any) -> bool:
        return self._world.is_goal(state)

    def children(self, state: Any) -> list[Child]:
        return self._world.expand(state)


class Interface:
    """How a course's objects look. The module of every interface has a class of this name."""

    # What a search returns if the scenario has no `returns`: "path" or "moves".
    returns = "path"

    def __init__(self, world: World) -> None:
        self.world = world

    def names(self) -> dict[str, Any]:
        """The names that the code of a call sees."""
        return {"problem": Problem(self.world), "heuristic": lambda state: self.world.estimate(state)}

    def state_for(self, state: Any) -> Any:
        """A state of the scenario's, as a heuristic is handed it."""
        return state

    # These three read a problem that a student wrote.

    def start_of(self, problem: Any) -> Any:
        return problem.start

    def is_goal_in(self, problem: Any, state: Any) -> Any:
        return problem.is_goal(state)

    def children_in(self, problem: Any, state: Any) -> list[Child]:
        return triples(problem.children(state), "(move, state, cost)")


def method(problem: Any, *spellings: str) -> Any:
    """The method of `problem` that has the first of these names."""
    return getattr(problem, next((name for name in spellings if hasattr(problem, name)), spellings[0]))
