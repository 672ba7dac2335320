"""A student's corners problem and two heuristics."""

from collections import deque

STEPS = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0)}


class FoodSearchProblem:
    """A state is Pacman's cell, and the cells that he has still to visit."""

    def __init__(self, game):
        self.layout = game.layout
        self.targets = game.layout.food
        self.heuristicInfo = {}

    def getStartState(self):
        return self.layout.pacman, self.targets - {self.layout.pacman}

    def isGoalState(self, state):
        return not state[1]

    def getSuccessors(self, state):
        return [((cell, state[1] - {cell}), move, 1) for move, cell in self.steps_from(state[0])]

    def steps_from(self, cell):
        steps = [(move, (cell[0] + dx, cell[1] + dy)) for move, (dx, dy) in STEPS.items()]
        return [(move, to) for move, to in steps if to not in self.layout.walls]


class CornersProblem(FoodSearchProblem):
    def __init__(self, game):
        super().__init__(game)
        top, right = self.layout.height - 2, self.layout.width - 2
        self.targets = frozenset([(1, 1), (1, top), (right, 1), (right, top)])


def maze_distance(problem, first, second):
    if first not in problem.heuristicInfo:
        distances, waiting = {first: 0}, deque([first])
        while waiting:
            cell = waiting.popleft()
            for _, to in problem.steps_from(cell):
                if to not in distances:
                    distances[to] = distances[cell] + 1
                    waiting.append(to)
        problem.heuristicInfo[first] = distances
    return problem.heuristicInfo[first][second]


def cornersHeuristic(state, problem):
    """The shortest tour of the corners, if there were no walls."""
    (x, y), corners = state
    tours = [abs(x - a) + abs(y - b) + cornersHeuristic(((a, b), corners - {(a, b)}), problem) for a, b in corners]
    return min(tours, default=0)


def foodHeuristic(state, problem):
    """The way to the nearer of two dots and on to the other, for the two that take longest."""
    cell, dots = state
    near = {dot: maze_distance(problem, dot, cell) for dot in dots}
    return max((min(near[a], near[b]) + maze_distance(problem, a, b) for a in dots for b in dots), default=0)
