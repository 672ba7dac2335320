"""The corners problem for `interface cs188`, right in several ways or with one planted bug."""

STEPS = {"North": (0, -1), "South": (0, 1), "East": (1, 0), "West": (-1, 0)}


class Corners:
    """A state is a cell, and the corners that have been visited, in a list."""

    def __init__(self, grid):
        cells = {(x, y): text for y, row in enumerate(grid) for x, text in enumerate(row)}
        self.open = {cell for cell, text in cells.items() if text != "%"}
        self.corners = {cell for cell, text in cells.items() if text == "."}
        self.cell = next(cell for cell, text in cells.items() if text == "P")

    def getStartState(self):
        return self.cell, []

    def isGoalState(self, state):
        return len(state[1]) == 4

    def visited(self, before, cell):
        return before + [cell] if cell in self.corners and cell not in before else list(before)

    def steps(self, cell):
        steps = [(move, (cell[0] + dx, cell[1] + dy)) for move, (dx, dy) in STEPS.items()]
        return [(move, to) for move, to in steps if to in self.open]

    def getSuccessors(self, state):
        return [((to, self.visited(state[1], to)), move, 1) for move, to in self.steps(state[0])]


class InAnotherOrder(Corners):
    def getSuccessors(self, state):
        yield from ((child, move[0], 1.0) for child, move, _ in reversed(super().getSuccessors(state)))


class MarkedOnLeaving(Corners):
    def isGoalState(self, state):
        return self.corners <= {state[0], *state[1]}

    def getSuccessors(self, state):
        return [((to, self.visited(state[1], state[0])), move, 1) for move, to in self.steps(state[0])]


class MarkedByTheGoalTest(Corners):
    def isGoalState(self, state):
        state[1][:] = self.visited(state[1], state[0])
        return len(state[1]) == 4

    def getSuccessors(self, state):
        return [((to, list(state[1])), move, 1) for move, to in self.steps(state[0])]


class SharedList(Corners):
    def visited(self, before, cell):
        before[:] = super().visited(before, cell)
        return before


class VisitsInTheProblem(Corners):
    seen = ()

    def getSuccessors(self, state):
        self.seen = self.visited(list(self.seen), state[0])
        return super().getSuccessors(state)

    def isGoalState(self, state):
        return len(self.seen) == 4


class CountedTwice(Corners):
    def visited(self, before, cell):
        return before + [cell] if cell in self.corners else before


class CarriesItsPath(Corners):
    def getStartState(self):
        return self.cell, [], ()

    def getSuccessors(self, state):
        return [((*child, state[2] + (move,)), move, 1) for child, move, _ in super().getSuccessors(state)]


class ThreeAreEnough(Corners):
    def isGoalState(self, state):
        return len(state[1]) == 3


class OneStepLate(MarkedOnLeaving):
    isGoalState = Corners.isGoalState


class ThroughWalls(Corners):
    def steps(self, cell):
        return [(move, (cell[0] + dx, cell[1] + dy)) for move, (dx, dy) in STEPS.items()]


class NeverWest(Corners):
    def steps(self, cell):
        return [step for step in super().steps(cell) if step[0] != "West"]


class FreeCorners(Corners):
    def getSuccessors(self, state):
        return [(child, move, int(child[0] not in self.corners)) for child, move, _ in super().getSuccessors(state)]


class Pairs(Corners):
    def getSuccessors(self, state):
        return [child[:2] for child in super().getSuccessors(state)]


def farthest_by_emptying_the_list(state, problem):
    """It is right, but it changes the state that it is handed."""
    (x, y), visited = state
    left = set(problem.corners)
    while visited:
        left.remove(visited.pop())
    return max((abs(x - a) + abs(y - b) for a, b in left), default=0)
