"""Counts the expansions of A* on an 8-puzzle. With the argument `blank`, h takes the blank as a tile."""

import heapq
import sys

counts_blank = sys.argv[1:] == ["blank"]
start, goal = tuple(map(int, sys.stdin.read().split())), (1, 2, 3, 4, 5, 6, 7, 8, 0)


def estimate(board):
    ways = [(place, goal.index(tile)) for place, tile in enumerate(board) if tile or counts_blank]
    return sum(abs(place % 3 - home % 3) + abs(place // 3 - home // 3) for place, home in ways)


frontier, expanded, age = [(0, 0, 0, start)], set(), 0
while goal not in expanded:
    _, _, cost, board = heapq.heappop(frontier)
    if board in expanded:
        continue
    expanded.add(board)
    row, col = divmod(board.index(0), 3)
    for r, c in ((row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)):
        if 0 <= r < 3 and 0 <= c < 3:
            child = list(board)
            child[3 * row + col], child[3 * r + c] = child[3 * r + c], 0
            age += 1
            heapq.heappush(frontier, (cost + 1 + estimate(child), age, cost + 1, tuple(child)))
print(len(expanded))
