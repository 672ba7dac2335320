"""A* for `interface plain`, right or with one planted bug."""

import heapq
import itertools


def priority(bug, g, h, h_of_parent):
    return {
        "greedy": h,
        "no_heuristic": g,
        "h_of_parent": g + h_of_parent,
        "doubled_h": g + 2 * h,
        "minus_h": g - h,
        "greatest_first": -(g + h),
    }.get(bug, g + h)


def cost_so_far(bug, g, step, h_of_parent):
    return {"last_step_only": step, "unit_costs": g + 1, "keeps_h_in_g": g + h_of_parent + step}.get(bug, g + step)


def astar(problem, heuristic, bug=""):
    """It writes the states that it expands to a file that is named after the bug and the start."""
    ages = itertools.count(0, -1 if bug == "newest_first" else 1)
    frontier = [(0, next(ages), 0, [problem.start])]
    expanded, added, latest_parent = set(), {problem.start}, {}

    def expand(state):
        with open(f"{bug} {problem.start}.order", "a") as log:
            print(state, file=log)
        return problem.children(state)

    def finish(path):
        if bug == "latest_parent":
            path = path[-1:]
            while path[0] != problem.start:
                path.insert(0, latest_parent[path[0]])
        return {"backwards": path[::-1], "without_start": path[1:]}.get(bug, path)

    while frontier:
        _, _, g, path = frontier.pop(0) if bug == "unsorted" else heapq.heappop(frontier)
        state = path[-1]
        if problem.is_goal(state):
            return finish(path)
        if state in expanded and bug not in ("expands_copies", "no_memory"):
            continue
        expanded.add(state)
        children = expand(state)
        if bug == "asks_twice":
            expand(state)
        children = {"reversed_children": children[::-1], "drops_last_child": children[:-1]}.get(bug, children)
        if bug != "no_memory":
            children = [child for child in children if child[1] not in (added if bug == "keeps_first" else expanded)]
        if bug == "gives_up_at_dead_end" and not children:
            return None
        for _, child, step in children:
            if bug == "stops_early" and problem.is_goal(child):
                return finish(path + [child])
            added.add(child)
            latest_parent[child] = state
            cost = cost_so_far(bug, g, step, heuristic(state))
            entry = (priority(bug, cost, heuristic(child), heuristic(state)), next(ages), cost, path + [child])
            frontier.append(entry) if bug == "unsorted" else heapq.heappush(frontier, entry)
    return None


def astar_with_parents(problem, heuristic):
    """Also right: it keeps the best g of each state, and asks for the goal's children before it tests it."""
    ages = itertools.count()
    frontier, best, parents, closed = [(0, 0, problem.start)], {problem.start: 0}, {}, set()
    while frontier:
        state = heapq.heappop(frontier)[2]
        if state in closed:
            continue
        closed.add(state)
        children = problem.children(state)
        if problem.is_goal(state):
            path = [state]
            while path[-1] in parents:
                path.append(parents[path[-1]])
            return reversed(path)
        for _, child, step in children:
            if best[state] + step < best.get(child, float("inf")):
                best[child], parents[child] = best[state] + step, state
                heapq.heappush(frontier, (best[child] + heuristic(child), next(ages) + 1, child))
    return False
