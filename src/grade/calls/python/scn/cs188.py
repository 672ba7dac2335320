"""The search problem of Berkeley's Pacman projects (CS 188)."""

from __future__ import annotations

from scn import plain
from scn.values import triples

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from scn.world import Child, World

COMPASS = ("north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest")
# What the course takes for the cost of an illegal list of moves.
ILLEGAL = 999999


class Problem:
    def __init__(self, world: World) -> None:
        self._world = world
        self._names = {name: name.capitalize() for name in COMPASS if world.has_compass}
        self._steps: dict[Any, dict[str, tuple[Any, float]]] = {}
        self.goal = world.goal
        self.heuristicInfo: dict[Any, Any] = {}
        self.heuristic_info = self.heuristicInfo

    def getStartState(self) -> Any:
        return self._world.start

    def isGoalState(self, state: Any) -> bool:
        return self._world.is_goal(state)

    def getSuccessors(self, state: Any) -> list[tuple[Any, str, float]]:
        return [(child, self._names.get(move, move), cost) for move, child, cost in self._world.expand(state)]

    def getCostOfActions(self, actions: list[str] | None) -> float:
        if actions is None:
            return ILLEGAL
        state, total = self._world.start, 0.0
        for action in actions:
            step = self._steps_from(state).get(action)
            if step is None:
                return ILLEGAL
            state, total = step[0], total + step[1]
        return int(total) if total.is_integer() else total

    def _steps_from(self, state: Any) -> dict[str, tuple[Any, float]]:
        """Many searches price a whole path for each child, so these are kept. Of two with one name, the cheaper."""
        if state not in self._steps:
            dearest_first = sorted(self._world.children(state), key=lambda child: -child[2])
            self._steps[state] = {self._names.get(move, move): (child, cost) for move, child, cost in dearest_first}
        return self._steps[state]

    # Other editions of the course have other names.
    get_start_state = getStartState
    is_goal_state = isGoalState
    get_successors = expand = getSuccessors
    get_cost_of_actions = getCostOfActionSequence = getCostOfActions


class Interface(plain.Interface):
    returns = "moves"

    def names(self) -> dict[str, Any]:
        return {"problem": Problem(self.world), "heuristic": lambda state, problem=None: self.world.estimate(state)}

    def start_of(self, problem: Any) -> Any:
        return plain.method(problem, "getStartState", "get_start_state")()

    def is_goal_in(self, problem: Any, state: Any) -> Any:
        return plain.method(problem, "isGoalState", "is_goal_state")(state)

    def children_in(self, problem: Any, state: Any) -> list[Child]:
        successors = plain.method(problem, "getSuccessors", "get_successors", "expand")(state)
        return [(move, child, cost) for child, move, cost in triples(successors, "(state, move, cost)")]
