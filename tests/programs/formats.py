"""Solves the problems in scenarios/formats. With BUG=1 in the environment, each has a bug."""

import csv
import heapq
import os
import sys
from collections import deque

HAS_BUG = os.environ.get("BUG") == "1"


def breadth_first(start, is_goal, children):
    """Returns the path as (move, state) pairs, and the states in the order they were found."""
    paths, frontier = {start: [(None, start)]}, deque([start])
    while frontier:
        state = frontier.popleft()
        if is_goal(state):
            return paths[state], list(paths)
        for move, child in children(state):
            if child not in paths:
                paths[child] = [*paths[state], (move, child)]
                frontier.append(child)
    return None, list(paths)


def beside(cell, width, height):
    x, y = cell
    cells = [(x - 1, y), (x, y - 1), (x + 1, y), (x, y + 1)]
    return [(u, v) for u, v in cells if 0 <= u < width and 0 <= v < height]


def legs(roads_file, estimates_file, start, goal):
    with open(roads_file) as roads, open(estimates_file) as estimates:
        roads = [(a, b, int(km)) for a, b, km in csv.reader(roads)]
        estimate = {town: int(h) for town, h in csv.reader(estimates)}
    roads += [(b, a, km) for a, b, km in roads]
    frontier, expanded = [(0, 0, start, [])], set()
    while frontier:
        _, cost, town, route = heapq.heappop(frontier)
        if town in expanded:
            continue
        expanded.add(town)
        if town == goal:
            print(f"Expanded: {len(expanded)}\nTotal: {cost:.1f} km")
            for a, b, km in route:
                print(f"{a} to {b}, {cost if HAS_BUG else km:.1f} km")
            return
        for a, b, km in roads:
            if a == town:
                heapq.heappush(frontier, (cost + km + estimate[b], cost + km, b, [*route, (a, b, km)]))
    print("Total: infinity")


def boards():
    width, height, *start = map(int, sys.stdin.read().split())

    def slides(board):
        blank = board.index(0)
        for x, y in beside((blank % width, blank // width), width, height):
            child = list(board)
            child[blank], child[y * width + x] = child[y * width + x], 0
            yield None, tuple(child)

    goal = (*range(1, width * height), 0)
    path, _ = breadth_first(tuple(start), lambda board: board == goal, slides)
    print("Unsolvable" if path is None else f"Moves: {len(path) - 1}")
    for _, board in (path or [])[HAS_BUG:]:
        print(width)
        for row in range(height):
            print(*(f"{tile:2}" for tile in board[row * width : (row + 1) * width]))
        print()


def labels():
    rows = sys.stdin.read().split()
    text = {(x, y): c for y, row in enumerate(rows) for x, c in enumerate(row)}
    start = next(cell for cell in text if text[cell] == "S")

    def steps(cell):
        cells = beside(cell, len(rows[0]), len(rows))
        return [(None, near) for near in (cells[::-1] if HAS_BUG else cells) if text[near] != "#"]

    _, found = breadth_first(start, lambda cell: text[cell] == "G", steps)
    print("The maze, as it was found:")
    for y, row in enumerate(rows):
        print(*(f"{found.index((x, y)):02}" if (x, y) in found else c * 2 for x, c in enumerate(row)))


def sites():
    climb, x, y, count = map(int, input().split())
    goals = [tuple(map(int, input().split())) for _ in range(count)]
    rows = [list(map(int, line.split())) for line in sys.stdin]

    def steps(cell):
        for u, v in beside(cell, len(rows[0]), len(rows)):
            rise = rows[v][u] - rows[cell[1]][cell[0]]
            if abs(rise) <= climb or (HAS_BUG and rise == 4):
                yield None, (u, v)

    for goal in goals:
        path, _ = breadth_first((x, y), lambda cell, goal=goal: cell == goal, steps)
        print(" ".join(f"{u},{v}" for _, (u, v) in path) if path else "FAIL")


def flips():
    def turns(pile):
        return [(k, pile[:k][::-1] + pile[k:]) for k in range(2, len(pile) + 1)]

    path, _ = breadth_first(tuple(map(int, input().split())), lambda pile: list(pile) == sorted(pile), turns)
    print("flips:", *([2, 2] if HAS_BUG else []), *(k for k, _ in path[1:]))


PROBLEMS = {"legs": legs, "boards": boards, "labels": labels, "sites": sites, "flips": flips}
PROBLEMS[sys.argv[1]](*sys.argv[2:])
