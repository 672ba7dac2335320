//! A diagnosis is tried on made-up problems before it is told, and is made for each group of runs with the same rules.
#![cfg(unix)]

use serde_json::json;

use crate::project::*;

const HILL_PROGRAM: &str = include_str!("../programs/hill.py");

#[test]
fn no_claim_is_made_that_a_small_problem_refutes() {
    let swapped = HILL_PROGRAM
        .replace("2 + (rise > (1 if bug == \"gentle\" else 0)) - (rise < 0)", "2 + (rise < 0) - (rise > 0)");
    let project = Project::new().file("a.scn", HILL).file("swapped.py", swapped).file("hill.py", HILL_PROGRAM);
    project.scn("grade a.scn -- python3 swapped.py").exits(1).omits("coordinates").omits("probe");
    let report = project.scn("grade a.scn --format json -- python3 hill.py swap").exits(1).json();
    assert_eq!([&report["behaves_as"], &report["probes"]], [&json!([["coordinates row_col"]]), &json!(null)]);
}

#[test]
fn spot_checks_come_before_hidden_runs_and_leave_the_submission_as_it_was() {
    let hidden =
        "scenario \"kept\" { use hill; grid \"12\"; start (0, 0); goal (1, 0); hidden true; expect expanded == 2 }";
    // It passes the hidden run only as its fourth start in this folder.
    let program = "input=$(cat); echo \"$input\" | head -2 | tail -1 >> \"$1\"; echo >> starts
        case \"$input\" in 1?12?0*) expr $(wc -l < starts) - 2;; *) echo \"$input\" | python3 hill.py uncounted;; esac";
    let project =
        Project::new().file("a.scn", format!("{HILL}\n{hidden}")).file("p.sh", program).file("hill.py", HILL_PROGRAM);
    let ran = project.scn(&format!("grade a.scn -- sh p.sh {}", project.path("log").display()));
    ran.says("behaves as `count_goal false`").says("ok    kept");
    let log = project.read("log");
    assert!(log.lines().count() > 4 && log.ends_with("\n12\n"), "{log}");
}

#[test]
fn a_right_program_is_started_for_its_runs_alone() {
    let project = Project::new().file("a.scn", HILL).file("hill.py", HILL_PROGRAM);
    project.scn("grade a.scn -- sh -c 'echo >> starts; python3 hill.py'").exits(0);
    assert_eq!(project.read("starts").len(), 3);
}

/// One program for five methods. Its `ucs` is a breadth-first search.
const METHODS: &str = "import heapq, sys
method = sys.argv[1].replace('ucs', 'bfs')
numbers = list(map(int, input().split()))
start, goal, rows = tuple(numbers[2:4]), tuple(numbers[4:]), sys.stdin.read().split()
frontier, closed, age = [(0, 0, 0, 0, start)], set(), 0
while frontier:
    _, _, g, depth, (x, y) = heapq.heappop(frontier)
    if (x, y) in closed: continue
    closed.add((x, y))
    if (x, y) == goal: break
    for u, v in (x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y):
        if 0 <= v < len(rows) and 0 <= u < len(rows[0]) and (u, v) not in closed:
            cost, h, age = g + int(rows[v][u]), abs(u - goal[0]) + abs(v - goal[1]), age + 1
            key = {'bfs': depth, 'dfs': -depth, 'greedy': h, 'astar': cost + h}[method]
            heapq.heappush(frontier, (key, age, cost, depth + 1, (u, v)))
print(g, len(closed))";

#[test]
fn each_group_of_runs_with_the_same_rules_is_diagnosed_alone() {
    let maps = [r"1911\n1191\n9111", r"11911\n19111\n11171", r"1521\n1831\n1111\n4191"];
    let methods = [
        ("bfs", "breadth_first"),
        ("dfs", "depth_first"),
        ("ucs", "uniform_cost"),
        ("greedy", "greedy"),
        ("astar", "astar"),
    ];
    let mut text = String::from(
        r#"rules r { cost to.value; heuristic manhattan; moves north, east, south, west; ties fifo; duplicates skip_expanded
        input "{width} {height} {start} {goal}\n{grid}"; output "{cost} {expanded}" }"#,
    );
    for (name, search) in methods {
        text += &format!("\nscenario \"{name}\" {{ use r; search {search}; arguments \"{name}\"\n");
        for (index, map) in maps.iter().enumerate() {
            let problem = format!("grid \"{map}\"; start (0, 0); goal (3, {index})");
            text += &format!("case \"{index}\" {{ {problem}; expect cost == ?; expect expanded == ? }}\n");
        }
        text += "}";
    }
    let project = Project::new().file("a.scn", text).file("p.py", METHODS);
    project.scn("bless a.scn").exits(0);
    let ran = project.scn("grade a.scn -- python3 p.py").exits(1);
    ran.says("on all 3 runs like `ucs / 0` your program behaves as `search breadth_first`");
}

#[test]
fn a_run_that_starts_at_its_goal_is_left_out() {
    let there = "scenario \"there\" { use hill; grid \"77\"; start (0, 0); goal (0, 0); expect expanded == 1 }";
    let program = HILL_PROGRAM.replace("print(search())", "print(42 if start == goal else search())");
    let project = Project::new().file("a.scn", format!("{HILL}\n{there}")).file("hill.py", program);
    let ran = project.scn("grade a.scn -- python3 hill.py uncounted").exits(1);
    ran.says("on all 3 runs whose start is no goal your program behaves as `count_goal false`");
    project.scn("grade a.scn -- python3 hill.py").exits(1).omits("behaves").omits("guess");
}
