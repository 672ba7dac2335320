"""A student's A*. As a script it searches an open grid of its own: `astar.py WIDTH HEIGHT`."""

import heapq
import sys


def search(problem, heuristic):
    frontier, parents, expanded = [(0, 0, 0, problem.start, None)], {}, 0
    while frontier:
        _, _, g, state, parent = heapq.heappop(frontier)
        if state in parents:
            continue
        parents[state] = parent
        if problem.is_goal(state):
            path = [state]
            while parents[path[-1]] is not None:
                path.append(parents[path[-1]])
            return path[::-1]
        expanded += 1
        for _, child, cost in problem.children(state):
            if child not in parents:
                heapq.heappush(frontier, (g + cost + heuristic(child), expanded, g + cost, child, state))
    return None


class OpenGrid:
    start = (0, 0)

    def __init__(self, width, height):
        self.width, self.height = width, height

    def is_goal(self, state):
        return state == (self.width - 1, self.height - 1)

    def children(self, state):
        x, y = state
        steps = [("north", (x, y - 1), 1), ("east", (x + 1, y), 1), ("south", (x, y + 1), 1), ("west", (x - 1, y), 1)]
        return [step for step in steps if 0 <= step[1][0] < self.width and 0 <= step[1][1] < self.height]


if __name__ == "__main__":
    print(len(search(OpenGrid(int(sys.argv[1]), int(sys.argv[2])), lambda state: 0)))
