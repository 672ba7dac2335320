"""Solves the hill problem. An argument plants a typical bug."""

import heapq
import sys

bug = sys.argv[1] if len(sys.argv) > 1 else None
rows = [input() for _ in range(int(input()))]
x0, y0, x1, y1 = map(int, input().split())
start, goal = ((y0, x0), (y1, x1)) if bug == "swap" else ((x0, y0), (x1, y1))


def estimate(cell):
    return abs(cell[0] - goal[0]) + abs(cell[1] - goal[1])


def steps(x, y):
    for u, v in ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)):
        if 0 <= v < len(rows) and 0 <= u < len(rows if bug == "square" else rows[0]):
            rise = int(rows[v][u]) - int(rows[y][x])
            yield (u, v), 2 + (rise > (1 if bug == "gentle" else 0)) - (rise < 0)


def search():
    frontier, best, expanded = [(estimate(start), 0, start)], {start: 0}, set()
    age, bound = 0, float("inf")
    while frontier and frontier[0][0] <= bound:
        f, _, cell = heapq.heappop(frontier)
        if cell in expanded:
            continue
        expanded.add(cell)
        if cell == goal:
            bound = f
        for child, cost in steps(*cell):
            if child == goal and bug == "early":
                return len(expanded)
            if best[cell] + cost < best.get(child, float("inf")):
                best[child] = best[cell] + cost
                age += 1
                heapq.heappush(frontier, (best[child] + estimate(child), age, child))
    return len(expanded) - (bug == "uncounted")


print(search())
