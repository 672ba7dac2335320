"""Heuristics for a state of a cell and the dots that are left. Those before `WRONG` are consistent."""

import math


def manhattan(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def tree(state):
    """The way to the nearest dot, and the lightest tree that joins all dots."""
    cell, dots = state
    total = min((manhattan(cell, dot) for dot in dots), default=0)
    nearest = {dot: manhattan(min(dots), dot) for dot in dots}
    while nearest:
        joined = min(nearest, key=nearest.get)
        total += nearest.pop(joined)
        nearest = {dot: min(distance, manhattan(joined, dot)) for dot, distance in nearest.items()}
    return total


def farthest(state):
    return max((manhattan(state[0], dot) for dot in state[1]), default=0)


def tree_in_floats(state):
    return sum([0.1] * 10) * (0.1 + 0.2) / 0.3 * tree(state)


def tree_or_straight_line(state):
    return max([tree(state)] + [math.dist(state[0], dot) for dot in state[1]])


WRONG = {
    "ten_times": lambda state: 10 * tree(state),
    "one_more": lambda state: tree(state) + 1,
    "one_at_goals": lambda state: tree(state) if state[1] else 1,
    "last_dot": lambda state: tree(state) + (len(state[1]) == 1),
    "last_dot_in_the_east": lambda state: tree(state) * (2 if [x > 6 for x, _ in state[1]] == [True] else 1),
    "sum_of_distances": lambda state: sum(manhattan(state[0], dot) for dot in state[1]),
    "squares": lambda state: max(((state[0][0] - x) ** 2 + (state[0][1] - y) ** 2 for x, y in state[1]), default=0),
    "only_on_even_cells": lambda state: tree(state) * ((state[0][0] + state[0][1]) % 2 == 0),
    "infinite_in_first_row": lambda state: math.inf if state[0][1] == 1 and state[1] else tree(state),
    "negative": lambda state: tree(state) - 2,
    "not_a_number": lambda state: tree(state) if state[1] else math.nan,
    "nothing_at_goals": lambda state: tree(state) if state[1] else None,
    "empty_max": lambda state: max(manhattan(state[0], dot) for dot in state[1]),
    "zero": lambda state: 0,
}
