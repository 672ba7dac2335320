"""A student's program for scenarios/formats/course.scn. With `timid`, it takes no step at the very limit."""

import heapq
import sys

numbers = iter(map(int, sys.stdin.read().split()))
width, height, x0, y0, climb, count = (next(numbers) for _ in range(6))
targets = [(next(numbers), next(numbers)) for _ in range(count)]
heights = [[next(numbers) for _ in range(width)] for _ in range(height)]
climb -= "timid" in sys.argv

paths, frontier = {}, [(0, [(x0, y0)])]
while frontier:
    cost, path = heapq.heappop(frontier)
    x, y = path[-1]
    if (x, y) in paths:
        continue
    paths[x, y] = path
    for u, v in ((x + right, y + down) for right in (-1, 0, 1) for down in (-1, 0, 1)):
        if 0 <= u < width and 0 <= v < height and abs(heights[v][u] - heights[y][x]) <= climb:
            step = (14 if u != x and v != y else 10) + abs(heights[v][u] - heights[y][x])
            heapq.heappush(frontier, (cost + step, [*path, (u, v)]))

for target in targets:
    print(" ".join(f"{x},{y}" for x, y in paths.get(target, [])) or "FAIL")
