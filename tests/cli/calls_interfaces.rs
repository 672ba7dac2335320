//! The values and the objects that Python is given.

use crate::project::*;

/// Uniform-cost search expands S, B, A and G, and finds S, B, A, G for 4.
const ROADS: &str = "graph { S -- A: 4; S -- B: 1; B -- A: 1.5; A -- G: 1.5 }; start S; goal G
    heuristic { S => 3, A => 1, B => 2, G => 0 }; positions \"S 0 0\\nA 1 0\\nB 0.5 1\\nG 2 0\"";

/// It returns the last node, which has `state`, `action` and `parent`.
const SEARCH: &str = "
import heapq, itertools, types

def search(start, is_goal, children, h):
    ages, done = itertools.count(1), set()
    frontier = [(0, 0, 0, types.SimpleNamespace(state=start, action=None, parent=None))]
    while frontier:
        _, _, g, node = heapq.heappop(frontier)
        if is_goal(node.state):
            return node
        if node.state not in done:
            done.add(node.state)
            for action, state, cost in children(node.state):
                child = types.SimpleNamespace(state=state, action=action, parent=node)
                heapq.heappush(frontier, (g + cost + h(child), next(ages), g + cost, child))
";

/// Fails unless each of `conditions` is true in Python.
#[track_caller]
fn assert_in_python(settings: &str, conditions: &[&str]) {
    let asserts: String = conditions.iter().map(|condition| format!("assert {condition}, {condition:?}\n")).collect();
    let body = format!("{settings}\nreturns expanded; grade expanded == 7\ncall search \"\"\"\n{asserts}7\n\"\"\"");
    grade_call(&body, "").exits(0);
}

#[test]
fn each_interface_is_searched_and_watched() {
    for (interface, arguments) in [
        ("plain", "problem.start, problem.is_goal, problem.children, lambda n: heuristic(n.state)"),
        (
            "cs188",
            "problem.getStartState(), problem.is_goal_state, lambda s: [(m, t, c) for t, m, c in problem.getSuccessors(s)], \
             lambda n: heuristic(n.state, problem)",
        ),
        (
            "aima",
            "problem.initial, problem.goal_test, lambda s: [(a, problem.result(s, a), \
             problem.path_cost(0, s, a, problem.result(s, a))) for a in problem.actions(s)], problem.h",
        ),
        (
            "cs221",
            "problem.startState(), problem.isEnd, problem.successorsAndCosts, lambda n: heuristic.evaluate(n.state)",
        ),
        (
            "networkx",
            "start, goal.__eq__, lambda u: [(v, v, graph[u][v]['weight']) for v in graph.neighbors(u)], \
             lambda n: heuristic(graph, n.state, goal)",
        ),
        (
            "mit6034",
            "start, goal.__eq__, lambda u: [(v, v, graph.get_edge(u, v).length) for v in graph.get_neighbors(u)], \
             lambda n: graph.get_heuristic_value(n.state, goal)",
        ),
    ] {
        let call = format!("interface {interface}; call search \"import student; student.search({arguments})\"");
        grade_call(&format!("{ROADS}; {call}; expect cost == 4 and order == [S, B, A, G]"), SEARCH).exits(0);
    }
}

#[test]
fn each_interface_reads_a_students_problem() {
    let python = "
from types import SimpleNamespace as Object
ROADS = dict(S=dict(A=4, B=1), A=dict(S=4, B=1.5, G=1.5), B=dict(S=1, A=1.5))
is_goal = 'G'.__eq__
cs188 = Object(get_start_state=lambda: 'S', is_goal_state=is_goal, get_successors=lambda s: [(t, t, c) for t, c in ROADS[s].items()])
aima = Object(initial='S', is_goal=is_goal, actions=lambda s: list(ROADS[s]), result=lambda s, a: a, action_cost=lambda s, a, t: ROADS[s][t])
cs221 = Object(startState=lambda: 'S', isEnd=is_goal, successorsAndCosts=lambda s: [[t, t, c] for t, c in ROADS[s].items()])
networkx = {s: {t: dict(weight=c) for t, c in edges.items()} for s, edges in ROADS.items()}
mit6034 = Object(get_neighbors=lambda s: sorted(ROADS[s]), get_edge=lambda s, t: Object(length=ROADS[s][t]))
";
    for interface in ["cs188", "aima", "cs221", "networkx", "mit6034"] {
        let body = format!("{ROADS}; interface {interface}; call problem \"import student; student.{interface}\"");
        grade_call(&body, python).exits(0);
        grade_call(&body, &python.replace("G=1.5", "G=2"))
            .says("after A your problem says that `G` costs 2, but it costs 1.5");
    }
}

#[test]
fn values_are_as_the_manual_says() {
    assert_in_python(
        "grid \"S.\\n#G\"; coordinates row_col from 1; heuristic euclidean; let big = -2^40; let words = [\"é\", \"b\"]; let half = 1 / 2",
        &[
            "(start, goal, goals, grid) == ((1, 1), (2, 2), [(2, 2)], ['S.', '#G'])",
            "problem.children(start) == [('east', (1, 2), 1)] and type(problem.children(start)[0][2]) is int",
            "heuristic(start) == 2 ** 0.5",
            "(let.big, let.words, let.half) == (-2 ** 40, ('é', 'b'), 0.5)",
        ],
    );
    assert_in_python("grid table \"1 2.5 G\"; start (0, 0); search uniform_cost", &["grid == [[1, 2.5, 'G']]"]);
    assert_in_python(
        "graph { 1 -> \"007\" }; start 1; goal \"007\"; search uniform_cost",
        &["(start, goal) == (1, '007')"],
    );
    assert_in_python(
        "puzzle tiles; start \"1 2 / _ 3\"; goal \"1 2 / 3 _\"; moves blank up, right; search uniform_cost",
        &["problem.children([1, 2, 0, 3]) == [('up', (0, 2, 1, 3), 1), ('right', goal, 1)]"],
    );
    assert_in_python(
        "grid \"S..\"; goal all \".\"; state seen = [false]; search uniform_cost",
        &["start == ((0, 0), (False,), frozenset([(1, 0), (2, 0)]))", "goals == [(1, 0), (2, 0)]"],
    );
    assert_in_python(
        "state n = 0; move up { next n = n + 1 }; goal when n == 1; search uniform_cost",
        &["(start, goal) == (0, None)"],
    );
}

#[test]
fn states_of_every_kind_can_be_returned() {
    for world in [
        "puzzle tiles; start \"1 2 / _ 3\"; goal \"1 _ / 3 2\"",
        "grid \"S..\"; goal all \".\"; state steps = [0]; next steps[0] = 1",
        "graph { 1 -- 2; 2 -- 30 }; start 1; goal 30",
    ] {
        let call =
            "call search \"import student; student.search(start, problem.is_goal, problem.children, lambda n: 0)\"";
        grade_call(&format!("{world}; search uniform_cost; {call}; expect cost == 2"), SEARCH).exits(0);
    }
}

#[test]
fn the_courses_own_helpers_are_there() {
    assert_in_python(
        "grid \"S.G\"; cost 2; search uniform_cost; interface cs188",
        &[
            "problem.getCostOfActions(['East', 'East', 'West']) == 6",
            "problem.getCostOfActions(['North']) == problem.getCostOfActions(None) == 999999",
            "problem.getSuccessors(start) == [((1, 0), 'East', 2)] and problem.goal == (2, 0)",
        ],
    );
    assert_in_python(
        &format!("{ROADS}; interface cs221"),
        &["problem.startState().location == 'S' == problem.startState()"],
    );
    assert_in_python(
        &format!("{}; interface networkx", ROADS.replace("{ S => 3, A => 1, B => 2, G => 0 }", "euclidean")),
        &[
            "graph.nodes['B']['pos'] == (0.5, 1) and sorted(graph.nodes()) == sorted(graph) == list('ABGS')",
            "graph.get_edge_weight('A', 'G') == 1.5",
            "(heuristic(graph, 'S', 'G'), heuristic(graph, 'S', 'A')) == (2, 1)",
        ],
    );
    assert_in_python(
        &format!("{ROADS}; interface mit6034"),
        &[
            "len(graph.get_edges()) == 4 and [edge.endNode for edge in graph.get_edges('G')] == ['A']",
            "graph.is_neighbor('B', 'S') and graph.get_edge('B', 'G') is None",
            "(graph.get_heuristic_value('B', 'G'), graph.get_heuristic_value('B', 'A')) == (2, 0)",
        ],
    );
}

#[test]
fn an_instructors_own_interface_comes_from_files_alone() {
    let interface = "
from scn import plain

class Interface(plain.Interface):
    returns = 'moves'
    def names(self):
        return {'exits': lambda cell: [move for move, _, _ in self.world.expand(cell)]}
";
    let project = Project::new()
        .file("a.scn", "scenario \"a\" { grid \"SG\"; search breadth_first; interface maze; call search \"exits(start)\"; expect expanded == 2 }")
        .file("maze.py", interface);
    project.scn("grade a.scn").exits(2).says("unknown interface `maze`").says("`maze.py`");
    project.scn("grade a.scn --set 'interface cs189'").exits(2).says("did you mean `cs188`?");
    project.file("scn.toml", "[grade]\nfiles = [\"maze.py\"]").scn("grade a.scn").exits(0);
}

#[test]
fn a_notebook_is_imported_and_a_cell_that_fails_costs_only_itself() {
    let cell = |kind: &str, source: &str| serde_json::json!({ "cell_type": kind, "source": Vec::from_iter(source.split_inclusive('\n')) });
    let notebook = |last: &str| {
        let cells = [
            cell("markdown", "# Not code"),
            cell("code", "%matplotlib inline\n!pip install nothing\nseven = 7"),
            cell("code", "two = (seven\n  % 5)"),
            cell("code", "import missing_library"),
            cell("code", "def broken(:"),
            cell("code", last),
        ];
        format!("\u{feff}{}", serde_json::json!({ "cells": cells }))
    };
    let scenario = "scenario \"a\" { grid \"S.G\"; heuristic 0; returns cost; call search \"import solution; solution.cost()\"; expect optimal }";
    let grade =
        |notebook: String| Project::new().file("a.scn", scenario).file("solution.ipynb", notebook).scn("grade a.scn");
    grade(notebook("def cost():\n    return two")).exits(0);
    grade(notebook("def cost():\n    return 1 / 0"))
        .says("File \"solution.ipynb, code cell 5\", line 2, in cost\n")
        .says("return 1 / 0");
    grade(notebook(""))
        .says("`solution.ipynb` has no `cost`")
        .says("code cell 4 of `solution.ipynb` stopped early: the program raised SyntaxError");
    grade("{".into()).says("`solution.ipynb` is not a notebook as Jupyter saves it");
}

const SHORTCUT: &str = "graph { S -- A: 1; A -- G: 1; S -- G: 5 }; start S; goal G; search uniform_cost; expect cost == 2 and expanded == 3";
const CHEAPEST_FIRST: &str = "
def search(start, is_goal, steps):
    paths, done = [(0, [start])], []
    while paths:
        paths.sort(key=lambda entry: entry[0])
        cost, path = paths.pop(0)
        if is_goal(path[-1]): return path
        if path[-1] not in done:
            done.append(path[-1])
            paths += [(cost + more, path + [node]) for node, more in steps(path)]
";

#[test]
fn the_rarer_ways_to_ask_an_interface_count_as_the_usual_ones() {
    for (interface, code) in [
        // Each child prices its whole path again, which only looks edges up.
        (
            "networkx",
            "search(start, goal.__eq__, lambda p: [(n, graph.edges[p[-1], n]['weight'] + 0 * sum(graph[a][b]['weight'] for a, b in zip(p, p[1:]))) for n in graph.adj[p[-1]]])",
        ),
        (
            "mit6034",
            "search(start, goal.__eq__, lambda p: [(e.endNode, e.length) for e in graph.get_neighboring_edges(p[-1])])",
        ),
        (
            "cs221",
            "from types import SimpleNamespace as State; search(start, problem.isEnd, lambda p: [s[1:] for s in problem.actionSuccessorsAndCosts(State(location=p[-1], memory=None))])",
        ),
        (
            "plain",
            "import copy; search(start, problem.is_goal, lambda p: [s[1:] for s in copy.deepcopy(problem).children(p[-1])])",
        ),
    ] {
        let body = format!(
            "{SHORTCUT}; interface {interface}; returns path; call search \"from student import search; {code}\""
        );
        grade_call(&body, CHEAPEST_FIRST).exits(0);
    }
}

#[test]
fn a_script_that_reads_input_or_arguments_keeps_what_it_has_defined() {
    let body = format!(
        "{SHORTCUT}; call search \"from student import search; search(start, problem.is_goal, lambda p: [s[1:] for s in problem.children(p[-1])])\""
    );
    for script in ["size = int(sys.stdin.readline())", "text = open(sys.argv[1]).read()"] {
        grade_call(&body, &format!("import sys\n{CHEAPEST_FIRST}\n{script}\n")).exits(0);
    }
}

#[test]
fn a_notebook_runs_only_the_cells_that_jupyter_runs_as_python() {
    let cell = |source: &str| serde_json::json!({ "cell_type": "code", "source": [source] });
    let cells =
        [cell("names = !ls\ndef go(): return ['S', 'A', 'G']"), cell("%%writefile other.py\ndef go(): return None")];
    let scenario = "scenario \"a\" { graph { S -- A; A -- G }; start S; goal G; search breadth_first
      call search \"import work; work.go()\"; expect length == 2 }";
    let project = Project::new().file("a.scn", scenario);
    project.file("work.ipynb", serde_json::json!({ "cells": cells }).to_string()).scn("grade a.scn").exits(0);
}
