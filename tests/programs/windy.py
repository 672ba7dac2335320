"""Solves the windy 8-puzzle, and prints each expansion. An argument plants a typical bug."""

import heapq
import sys

bug = sys.argv[1] if len(sys.argv) > 1 else None
tiles = sys.stdin.read().split()
start, goal = tuple(tiles[:9]), tuple(tiles[9:])

# The blank's step in columns and rows, and the cost of the tile's opposite step.
MOVES = [(-1, 0, 2), (0, -1, 1), (1, 0, 2), (0, 1, 3)]
if bug == "tile":
    MOVES = MOVES[2:] + MOVES[:2]
if bug == "reversed":
    MOVES = [(right, down, 4 - cost) for right, down, cost in MOVES]


def estimate(board):
    total = 0
    for place, tile in enumerate(board):
        if tile != "-" and bug != "blind" and (place, bug) != (8, "short"):
            home = goal.index(tile)
            down = home // 3 - place // 3
            total += 2 * abs(home % 3 - place % 3) + (down if down > 0 else -3 * down)
    return total


frontier, expanded, age = [(estimate(start), 0, 0, start)], set(), 0
while frontier:
    f, _, g, board = heapq.heappop(frontier)
    if board in expanded:
        continue
    expanded.add(board)
    for row in range(3):
        print(*board[3 * row : 3 * row + 3])
    print(f"{g}  {f - g}\n#{len(expanded)}\n----------")
    if board == goal or len(expanded) == 100:
        break
    blank = board.index("-")
    for right, down, cost in MOVES:
        wraps = bug == "wrap" and 0 <= blank + right < 9 and down == 0
        if wraps or (0 <= blank % 3 + right < 3 and 0 <= blank // 3 + down < 3):
            child = list(board)
            other = blank + right + 3 * down
            child[blank], child[other] = child[other], "-"
            age += -1 if bug == "lifo" else 1
            heapq.heappush(frontier, (g + cost + estimate(child), age, g + cost, tuple(child)))
