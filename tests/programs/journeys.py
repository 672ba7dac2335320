"""Solves a rover's, a road map's or a fuel tank's problem. A second argument plants a bug."""

import heapq
import sys

problem, bug = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else None
lines = sys.stdin.read().splitlines()


def search(start, is_goal, children, estimate):
    """The cost, the path and the number of expansions, by A* with FIFO ties."""
    frontier, seen, expanded, age = [(estimate(start), 0, 0, [start])], {start}, set(), 0
    while frontier:
        _, _, g, path = heapq.heappop(frontier)
        if path[-1] in expanded:
            continue
        expanded.add(path[-1])
        if is_goal(path[-1]):
            return g, path, len(expanded)
        for child, cost in children(path[-1]):
            if is_goal(child) and bug == "early":
                return g + cost, [*path, child], len(expanded)
            if child not in (seen if bug == "seen" else expanded):
                seen.add(child)
                age += 1
                rank = estimate(child) + (0 if bug == "greedy" else g + cost)
                heapq.heappush(frontier, (rank, age, g + cost, [*path, child]))
    return None, None, len(expanded)


def rover():
    (width, height), (x0, y0, x1, y1), (climb,) = (map(int, line.split()) for line in lines[:3])
    heights = [[int(word) for word in line.split()] for line in lines[3:]]
    if bug == "square":
        width = height = min(width, height)

    def children(cell):
        x, y = cell
        for u, v in ((x + right, y + down) for right in (-1, 0, 1) for down in (-1, 0, 1)):
            if (u, v) != cell and 0 <= u < width and 0 <= v < height:
                rise = heights[v][u] - heights[y][x]
                steepness = rise if bug == "cliff" else abs(rise)
                if steepness < climb or (steepness == climb and bug != "timid"):
                    yield (u, v), (14 if u != x and v != y else 10) + abs(rise)

    def estimate(cell):
        near, far = sorted((abs(cell[0] - x1), abs(cell[1] - y1)))
        return 10 * far + (10 if bug == "manhattan" else 4) * near

    _, path, _ = search((x0, y0), lambda cell: cell == (x1, y1), children, estimate)
    print(" ".join(f"{x},{y}" for x, y in path) if path else "FAIL")


def roads():
    start, goal = lines[0].split()
    end = lines.index("END")
    estimates = {line.split()[0]: int(line.split()[1]) for line in lines[end + 1 :]}
    exits = {town: [] for town in estimates}
    for first, second, length in map(str.split, lines[1:end]):
        exits[first].append((second, int(length)))
        if bug != "one_way":
            exits[second].append((first, int(length)))
    cost, path, expanded = search(start, goal.__eq__, exits.get, estimates.get)
    if bug == "no_trip" and start == goal:
        path = None
    print(f"expanded: {expanded}\n" + (f"km: {cost}\nroute: {' '.join(path)}" if path else "no route"))


def fuel():
    capacity, rows = int(lines[0]), lines[1:]
    cells = {(x, y): text for y, row in enumerate(rows) for x, text in enumerate(row) if text != "#"}
    start, goal = (next(cell for cell in cells if cells[cell] == mark) for mark in "SG")
    visited = set()

    def children(state):
        (x, y), left = state
        if bug == "place_alone" and (x, y) in visited and left != capacity:
            return
        visited.add((x, y))
        for cell in ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)):
            if cell in cells and left > (1 if bug == "reserve" else 0):
                yield (cell, left - 1), 1
        if cells[x, y] == "F":
            yield ((x, y), capacity + (bug == "overfill")), (1 if bug == "flat" else 3)

    def estimate(state):
        return abs(state[0][0] - goal[0]) + abs(state[0][1] - goal[1])

    cost, _, _ = search((start, capacity), lambda state: state[0] == goal, children, estimate)
    print(-1 if cost is None else cost)


{"rover": rover, "roads": roads, "fuel": fuel}[problem]()
