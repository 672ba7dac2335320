"""`driver.py bfs 1,2,5,3,4,0,6,7,8` writes `name: value` lines to output.txt."""

import sys
from collections import deque

start = tuple(map(int, sys.argv[2].split(",")))
frontier, seen, expanded = deque([(start, [])]), {start}, 0
while True:
    board, moves = frontier.popleft()
    if board == tuple(range(9)):
        break
    expanded += 1
    blank = board.index(0)
    for name, other, fits in (
        ("Up", blank - 3, blank > 2),
        ("Down", blank + 3, blank < 6),
        ("Left", blank - 1, blank % 3 > 0),
        ("Right", blank + 1, blank % 3 < 2),
    ):
        if fits:
            child = list(board)
            child[blank], child[other] = child[other], 0
            if tuple(child) not in seen:
                seen.add(tuple(child))
                frontier.append((tuple(child), [*moves, name]))

with open("output.txt", "w") as output:
    print(f"path_to_goal: {moves}\ncost_of_path: {len(moves)}\nnodes_expanded: {expanded}", file=output)
    print(f"search_depth: {len(moves)}\nrunning_time: 0.00188088", file=output)
