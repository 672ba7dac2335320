"""The graph of the search lab of MIT's 6.034."""

from __future__ import annotations

from scn import graphs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from scn.world import Child, World


class Edge:
    def __init__(self, startNode: Any, endNode: Any, length: float) -> None:
        self.startNode = startNode
        self.endNode = endNode
        self.length = length

    def reverse(self) -> Edge:
        return Edge(self.endNode, self.startNode, self.length)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Edge) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Edge<{self.startNode},{self.endNode},{self.length}>"


class Graph:
    def __init__(self, world: World) -> None:
        self._world = world
        self._last_expanded: Any = None

    @property
    def nodes(self) -> list[Any]:
        return list(self._world.nodes())

    @property
    def edges(self) -> list[Edge]:
        return self.get_edges()

    def get_neighbors(self, node: Any) -> list[Any]:
        self._last_expanded = node
        return list(graphs.weights(self._world.expand(node)))

    def get_edges(self, startNode: Any = None, endNode: Any = None) -> list[Edge]:
        """With neither node, an edge that goes both ways is listed once."""
        edges: dict[tuple[Any, Any, float], Edge] = {}
        is_whole = startNode is None and endNode is None
        for first in self.nodes if startNode is None else [startNode]:
            for second, length in graphs.weights(self._world.children(first)).items():
                if endNode in (None, second) and not (is_whole and (second, first, length) in edges):
                    edges[first, second, length] = Edge(first, second, length)
        return list(edges.values())

    def get_neighboring_edges(self, startNode: Any) -> list[Edge]:
        """It is an expansion, unless the last one was of the same node."""
        if startNode != self._last_expanded:
            self.get_neighbors(startNode)
        return self.get_edges(startNode)

    def get_edge(self, startNode: Any, endNode: Any) -> Edge | None:
        return next(iter(self.get_edges(startNode, endNode)), None)

    def is_neighbor(self, startNode: Any, endNode: Any) -> bool:
        return self.get_edge(startNode, endNode) is not None

    def is_valid_path(self, path: list[Any]) -> bool:
        return all(node in self._world.nodes() for node in path) and all(map(self.is_neighbor, path, path[1:]))

    def get_heuristic_value(self, startNode: Any, goalNode: Any) -> float:
        return self._world.estimate(startNode, goalNode)


class Interface(graphs.Interface):
    def names(self) -> dict[str, Any]:
        return {"graph": Graph(self.world), "heuristic": self.estimate}

    def children_in(self, problem: Any, state: Any) -> list[Child]:
        return [(node, node, problem.get_edge(state, node).length) for node in problem.get_neighbors(state)]
