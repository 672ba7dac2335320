"""What the interfaces share that hand over a graph, and not a problem."""

from __future__ import annotations

from scn import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from scn.world import Child, World


def weights(children: list[Child]) -> dict[Any, float]:
    """Each neighbour once, in order. Of two edges between the same nodes, the cheaper counts."""
    found: dict[Any, float] = {}
    for _, node, cost in children:
        found[node] = min(cost, found.get(node, cost))
    return found


class Interface(plain.Interface):
    """A graph has no start and no goal, so a student's graph has the scenario's."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.is_listed = True

    def estimate(self, graph: Any, node: Any, goal: Any) -> float:
        return self.world.estimate(node, goal)

    def start_of(self, problem: Any) -> Any:
        return self.world.start

    def is_goal_in(self, problem: Any, state: Any) -> Any:
        return state in self.world.goals
