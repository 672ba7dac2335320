//! `call search`: what is counted, and what a wrong search is told.

use crate::project::*;

/// Each bug of `searches.py`, with the rival that it is, if it is one.
const BUGS: [(&str, Option<&str>); 22] = [
    ("stops_early", Some("stop at_generation")),
    ("keeps_first", Some("duplicates keep_first")),
    ("greedy", Some("search greedy")),
    ("no_heuristic", Some("search uniform_cost")),
    ("newest_first", Some("ties lifo")),
    ("no_memory", Some("duplicates allow")),
    ("unit_costs", Some("cost 1")),
    ("unsorted", Some("search breadth_first")),
    ("reversed_children", Some("moves west, south, east, north")),
    ("last_step_only", None),
    ("h_of_parent", None),
    ("keeps_h_in_g", None),
    ("doubled_h", None),
    ("minus_h", None),
    ("greatest_first", None),
    ("asks_twice", None),
    ("expands_copies", None),
    ("gives_up_at_dead_end", None),
    ("drops_last_child", None),
    ("backwards", None),
    ("without_start", None),
    ("latest_parent", None),
];

/// The starts of the runs of `searches.scn`, in order.
const STARTS: [&str; 4] = ["(0, 0)", "(2, 4)", "(4, 0)", "S"];

const BREADTH_FIRST: &str = "
def search(problem, asks_about_goal=False):
    paths, seen = [[problem.start]], {problem.start}
    for path in paths:
        if problem.is_goal(path[-1]) and not asks_about_goal:
            return path
        children = problem.children(path[-1])
        if problem.is_goal(path[-1]):
            return path
        for _, child, _ in children:
            if child not in seen:
                seen.add(child)
                paths.append(path + [child])
";

/// Breadth first, it expands S, A, B and G, and generates A, B, G and C.
const FORK: &str = "graph { S -> A; S -> B; A -> G; B -> C; G -> S }; start S; goal G; search breadth_first";

fn fork(settings: &str, code: &str) -> Ran {
    grade_call(&format!("{FORK}\ncall search \"from student import *; {code}\"\n{settings}"), BREADTH_FIRST)
}

#[test]
fn right_searches_get_full_marks() {
    let project = Project::with_calls();
    project.scn("grade searches.scn").exits(0);
    let other = "call search \"import searches; searches.astar_with_parents(problem, heuristic)\"";
    project.scn(&format!("grade searches.scn --set '{other}'")).exits(0);
}

/// The steps are checked against what the programs themselves write down.
#[test]
fn each_planted_bug_loses_marks_and_most_are_named_or_placed() {
    let project = Project::with_calls();
    let order = |bug: &str, start: &str| project.read(&format!("{bug} {start}.order"));
    project.scn("grade searches.scn").exits(0);
    let mut found = 0;
    for (bug, rival) in BUGS {
        let grade =
            |flags: &str| project.scn(&format!("grade searches.scn --format json {flags} --set 'let bug = \"{bug}\"'"));
        let report = grade("--no-explain").exits(1).json();
        let mut is_placed = false;
        for (run, start) in report["runs"].as_array().unwrap().iter().zip(STARTS) {
            let (right, wrong) = (order("", start), order(bug, start));
            let same = right.lines().zip(wrong.lines()).take_while(|(right, wrong)| right == wrong).count();
            for failure in run["failures"].as_array().unwrap() {
                let message = failure["message"].as_str().unwrap();
                if message.starts_with("step ") {
                    assert!(message.starts_with(&format!("step {} ", same + 1)), "{bug}: {message}, after {same}");
                    is_placed = true;
                } else if message.starts_with("the program stops after") {
                    assert!(message.contains(&format!(" {same} expansion")), "{bug}: {message}, after {same}");
                    is_placed = true;
                }
            }
        }
        let named = grade("").json()["behaves_as"].clone();
        let is_named = named.as_array().unwrap().iter().any(|change| change[0].as_str() == rival);
        assert!(is_named || named[0].is_null(), "{bug} is said to be {named}");
        found += usize::from(is_named || is_placed);
    }
    assert!(found * 100 >= BUGS.len() * 80, "{found}");
}

#[test]
fn a_wrong_path_from_the_right_expansions_is_told_so() {
    Project::with_calls()
        .scn("grade searches.scn --filter valley --set 'let bug = \"latest_parent\"'")
        .says("the path is not optimal")
        .says("the expansions are the right ones")
        .omits("differs");
}

#[test]
fn the_goal_counts_where_the_scenario_counts_it_whether_it_was_asked_about_or_not() {
    for code in ["search(problem)", "search(problem, True)"] {
        fork("expect order == [S, A, B, G] and expanded == 4 and generated == 4", code).exits(0);
        fork("count_goal false; count_start true; expect order == [S, A, B] and generated == 5", code).exits(0);
        fork("stop at_generation; expect expanded == 2", code).exits(1).says("expanded is 3, but 2 was expected");
    }
}

#[test]
fn what_cannot_be_watched_is_not_graded() {
    let ungraded = |settings: &str, result: &str| {
        fork(&format!("expect solved; {settings}"), "search(problem)")
            .exits(0)
            .says(&format!("does not give `{result}`"));
    };
    ungraded("stop at_generation; expect generated == 3", "generated");
    ungraded("depth_limit 2; expect expanded == 4", "expanded");
    fork("depth_limit 2; expect expanded == 4 points 1", "search(problem)")
        .exits(2)
        .says("the call does not give `expanded`");
}

#[test]
fn a_path_from_elsewhere_earns_no_points_for_its_count() {
    fork("points 2; expect optimal; expect expanded <= 9 points 1", "problem and ['S', 'A', 'G']")
        .says("the path goes from S to A, but the search asked for the children of neither")
        .says("score: 2/3");
}

#[test]
fn a_state_that_was_not_handed_out_fails_the_run_even_if_that_is_caught() {
    let python =
        "def search(problem):\n    try:\n        problem.children('G2')\n    except BaseException:\n        pass\n";
    grade_call(&format!("{FORK}; expect solved; call search \"import student; student.search(problem)\""), python)
        .exits(1)
        .says("the program asked about 'G2', which is no state that it was handed")
        .says("File \"student.py\", line 3, in search");
    fork("expect solved", "problem.children('A')").says("asked about 'A'");
}

#[test]
fn a_search_that_never_ends_is_told_what_it_expanded_most_often() {
    let python = "def search(problem):\n    while True:\n        problem.children(problem.children('S')[0][1])\n        problem.children('A')\n";
    let body = format!("{FORK}; expect solved; call search \"import student; student.search(problem)\"");
    grade_call(&format!("{body}; limit expanded 29"), python)
        .says("the search was stopped at its limit of 29 expansions")
        .says("expanded A most often: 20 times")
        .says("step 3 differs: the program expands A, but B comes first");
    let project = Project::new().file("a.scn", format!("scenario \"a\" {{ {body} }}")).file("student.py", python);
    project.scn("grade a.scn --timeout 1").says("timed out").says("expanded A most often");
}

#[test]
fn returned_results_are_the_programs_own_word() {
    fork("returns _, cost, path; expect optimal", "('x', 2.0, search(problem))").exits(0);
    fork("returns cost, path; expect optimal", "(3, search(problem))")
        .says("gives 3 for `cost`, but that of its own path is 2");
    fork("returns path, expanded; expect expanded == 4", "(search(problem), 7)")
        .says("expanded is 7, but 4 was expected");
    fork("returns order; expect expanded == 4", "list('SABG')").exits(0);
    fork("returns moves; expect path == [S, A, G]", "iter('AG')").exits(0);
    fork("returns path, cost; expect optimal", "search(problem)")
        .says("must return (path, cost), but it returned ['S', 'A', 'G']");
    fork("returns cost; expect optimal", "'2'").says("the `cost` that is returned is '2', which is no number");
    fork("expect optimal", "[(0, 1)]")
        .says("must be a list of states, but item 1 is not a state")
        .says("it returned [(0, 1)]");
}

#[test]
fn every_way_to_say_that_there_is_no_path_is_understood() {
    let node = "type('Node', (), dict(state='failure', parent=None, path_cost=float('inf')))";
    for nothing in ["None", "False", "[]", "'cutoff'", node] {
        fork("allow to != G; expect not solved", nothing).exits(0);
        fork("expect solved", nothing).says("the answer is that there is no path, but there is one");
    }
    fork("case \"c\" { goal S; expect cost == 0 }", "[]").exits(0);
}

#[test]
fn under_any_ties_an_order_is_right_if_some_tie_break_gives_it() {
    let project = Project::with_calls();
    let grade =
        |bug: &str| project.scn(&format!("grade searches.scn --set 'accept any_ties' --set 'let bug = \"{bug}\"'"));
    grade("newest_first").exits(0);
    grade("doubled_h").exits(1).says("ties may be broken in any way, but the entry must come first by f");
}

#[test]
fn a_two_way_search_is_held_to_a_grade_line() {
    let python = "
def search(problem):
    forwards, backwards = problem.children('A'), problem.children(problem.goal)
    return ['A', forwards[0][1], problem.goal]
";
    let body = "graph { A -- B; B -- C; A -- X; A -- Y }; start A; goal C; search breadth_first
        call search \"import student; student.search(problem)\"; expect optimal";
    grade_call(&format!("{body}; grade expanded <= 2"), python).exits(0);
    grade_call(&format!("{body}; grade expanded <= 1"), python).says("expanded is 2, but at most 1").omits("differs");
}
