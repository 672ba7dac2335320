"""A student's four searches."""

import heapq
import itertools


def best_first(problem, priority):
    ages = itertools.count()
    frontier = [(0, 0, problem.getStartState(), 0, [])]
    expanded = set()
    while frontier:
        _, _, state, cost, moves = heapq.heappop(frontier)
        if problem.isGoalState(state):
            return moves
        if state in expanded:
            continue
        expanded.add(state)
        for child, move, step in problem.getSuccessors(state):
            age = next(ages)
            heapq.heappush(frontier, (priority(child, cost + step, age), age, child, cost + step, moves + [move]))
    return []


def depthFirstSearch(problem):
    return best_first(problem, lambda state, cost, age: -age)


def breadthFirstSearch(problem):
    return best_first(problem, lambda state, cost, age: age)


def uniformCostSearch(problem):
    return best_first(problem, lambda state, cost, age: cost)


def aStarSearch(problem, heuristic):
    return best_first(problem, lambda state, cost, age: cost + heuristic(state, problem))
