"""A graph that is used as one of NetworkX is, as in Georgia Tech's CS 6601."""

from __future__ import annotations

from _collections_abc import Mapping

from scn import graphs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

    from scn.world import Child, World


class Nodes(dict):  # type: ignore[type-arg]
    """Both `graph.nodes` and `graph.nodes()`."""

    def __call__(self, data: bool = False) -> list[Any]:
        return list(self.items() if data else self)


class Neighbors(Mapping):  # type: ignore[type-arg]
    """`graph[node]`. Going through it is an expansion, and looking one edge up is none."""

    def __init__(self, graph: Graph, node: Any) -> None:
        self._graph = graph
        self._node = node

    def __iter__(self) -> Iterator[Any]:
        return iter(self._graph.neighbors(self._node))

    def __getitem__(self, neighbor: Any) -> dict[str, float]:
        return {"weight": graphs.weights(self._graph._world.children(self._node))[neighbor]}

    def __len__(self) -> int:
        return len(graphs.weights(self._graph._world.children(self._node)))


class Edges:
    """`graph.edges[first, second]`."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def __getitem__(self, ends: tuple[Any, Any]) -> dict[str, float]:
        return self._graph[ends[0]][ends[1]]


class Graph:
    def __init__(self, world: World) -> None:
        self._world = world
        self._last_expanded: Any = None
        self._nodes: Nodes | None = None
        self.adj = self
        self.edges = Edges(self)

    def __getitem__(self, node: Any) -> Neighbors:
        return Neighbors(self, node)

    def neighbors(self, node: Any) -> list[Any]:
        """Asking about one node several times in a row is one expansion."""
        is_repeated = self._last_expanded is not None and node == self._last_expanded
        children = self._world.children(node) if is_repeated else self._world.expand(node)
        self._last_expanded = node
        return list(graphs.weights(children))

    def get_edge_data(self, first: Any, second: Any, default: Any = None) -> Any:
        weight = graphs.weights(self._world.children(first)).get(second)
        return default if weight is None else {"weight": weight}

    def get_edge_weight(self, first: Any, second: Any) -> Any:
        return self.get_edge_data(first, second)["weight"]

    def has_edge(self, first: Any, second: Any) -> bool:
        return self.get_edge_data(first, second) is not None

    @property
    def nodes(self) -> Nodes:
        if self._nodes is None:
            positions = self._world.nodes().items()
            self._nodes = Nodes((node, {} if at is None else {"pos": at}) for node, at in positions)
        return self._nodes

    node = nodes

    def __iter__(self) -> Iterator[Any]:
        return iter(self.nodes)

    def __contains__(self, node: Any) -> bool:
        return node in self.nodes

    def __len__(self) -> int:
        return len(self.nodes)

    def __bool__(self) -> bool:
        return True

    def reset_search(self) -> None:
        """The course's graph forgets its count here. Ours is kept by `scn`."""


class Interface(graphs.Interface):
    def names(self) -> dict[str, Any]:
        return {"graph": Graph(self.world), "heuristic": self.estimate}

    def children_in(self, problem: Any, state: Any) -> list[Child]:
        return [(node, node, edge.get("weight", 1)) for node, edge in problem[state].items()]
