"""The problem of "Artificial Intelligence: A Modern Approach", as the code of its third and fourth editions has it."""

from __future__ import annotations

from scn import plain
from scn.values import items_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from scn.world import Child, World


class Problem:
    def __init__(self, world: World) -> None:
        self._world = world
        self.initial = world.start
        self.goal = list(world.goals) if len(world.goals) > 1 else world.goal

    def actions(self, state: Any) -> list[str]:
        return [move for move, _, _ in self._world.expand(state)]

    def result(self, state: Any, action: str) -> Any:
        return self._step(state, action)[1]

    def is_goal(self, state: Any) -> bool:
        return self._world.is_goal(state)

    def action_cost(self, state: Any, action: str, result: Any) -> float:
        return self._step(state, action)[2]

    def path_cost(self, cost: float, state: Any, action: str, result: Any) -> float:
        return cost + self._step(state, action)[2]

    def h(self, node: Any) -> float:
        return self._world.estimate(getattr(node, "state", node))

    goal_test = is_goal

    def _step(self, state: Any, action: str) -> Child:
        """Of two edges between the same nodes, it is the cheaper."""
        steps = [step for step in self._world.children(state) if step[0] == action]
        if not steps:
            raise ValueError(f"{action!r} is not one of the actions of {state!r}")
        return min(steps, key=lambda step: step[2])


class Interface(plain.Interface):
    def names(self) -> dict[str, Any]:
        problem = Problem(self.world)
        return {"problem": problem, "heuristic": problem.h}

    def start_of(self, problem: Any) -> Any:
        return problem.initial

    def is_goal_in(self, problem: Any, state: Any) -> Any:
        return plain.method(problem, "goal_test", "is_goal")(state)

    def children_in(self, problem: Any, state: Any) -> list[Child]:
        children = []
        for action in items_of(problem.actions(state), "a state's `actions`"):
            result = problem.result(state, action)
            if hasattr(problem, "path_cost"):
                children.append((action, result, problem.path_cost(0, state, action, result)))
            else:
                children.append((action, result, problem.action_cost(state, action, result)))
        return children
