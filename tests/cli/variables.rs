//! Variables, declared moves and collections. Each value is worked out on paper.

use crate::project::*;

pub const JUGS: &str = r#"
  let size = [3, 5]
  state level = [0, 0]
  move fill(i in 0..1) { allow level[i] < size[i]; next level[i] = size[i] }
  move dump(i in 0..1) { allow level[i] > 0; next level[i] = 0 }
  move pour(i in 0..1, j in 0..1) {
    allow i != j and level[i] > 0
    let amount = min(level[i], size[j] - level[j])
    next level[i] = level[i] - amount
    next level[j] = level[j] + amount
  }
  goal when 4 in level
  search breadth_first
"#;

pub const FUEL: &str = r#"
  grid "S.F..G"
  state fuel in 0..3 = 2
  next fuel = fuel - 1
  move refuel { allow here.text == "F"; next fuel = 3; cost 5 }
  heuristic manhattan
"#;

/// Two ways from S to C, and on to G.
const DIAMOND: &str = "graph { S -> A; S -> B; A -> C; B -> C; C -> S; C -> G }; start S; goal G";

#[track_caller]
fn assert_true(world: &str, conditions: &[&str]) {
    let expects: String = conditions.iter().map(|condition| format!("expect {condition}\n")).collect();
    check_scenario(&format!("{world}\n{expects}")).exits(0);
}

#[test]
fn collections_and_their_functions() {
    assert_true(
        "grid \"SG\"; heuristic 0; let xs = [3, 1, 2]; let add(a, b) = a + b",
        &[
            "xs[-1] == 2 and xs[1:] == [1, 2] and xs[:-1] == [3, 1] and xs[2:99] == [2] and xs[2:1] == []",
            "1..3 == [1, 2, 3] and len(3..1) == 0 and \"a\"..\"c\" == [\"a\", \"b\", \"c\"]",
            "set(xs) + 1 - 3 == set([2, 1]) and set(xs) - set([1, 2]) == set([3]) and sorted(set(xs)) == [1, 2, 3]",
            "[add(a, b) for a in xs if a > 1 for b in 0..1] == [3, 4, 2, 3]",
            "sum(xs) == 6 and count(x > 1 for x in xs) == 2 and max(0, [], xs) == 3 and min(xs, 9) == 1",
            "any(6 / x == 6 for x in [1, 0]) and not all(6 / x == 0 for x in [1, 0]) and all([]) and not any([])",
            "any(a + b > 0 for a in 1..1000000 for b in 1..1000000)",
            "reverse(\"abc\") == \"cba\" and \"bc\" in \"abcd\" and \"x\" not in \"abc\" and lower(\"Éa\") == \"éa\"",
            "permutations(xs)[1] == [3, 2, 1] and index(xs, 2) == 2 and indices(xs) == [0, 1, 2]",
            "sorted([[1, 2], [1], [0, 9]]) == [[0, 9], [1], [1, 2]] and sorted([true, false]) == [false, true]",
            "lines(\"a\\n\\nb c\") == [\"a\", \"b c\"] and words(\" a  b\") == [\"a\", \"b\"]",
            "numbers(\"x=-3, y=4.5 .5 1..7\") == [-3, 4.5, 0.5, 1, 7]",
        ],
    );
}

#[test]
fn places_and_their_functions() {
    assert_true(
        "grid \"S#G\\n.a.\"; heuristic 0",
        &[
            "start == (0, 0) and width == 3 and height == 2 and cells(\"a\", \"G\") == [(2, 0), (1, 1)] and len(cells()) == 5",
            "step(start, \"down\") == (0, 1) and step(start, \"west\", 2).x == -2 and not open((1, 0)) and not open((9, 9))",
            "turn(\"up\", 90) == \"east\" and turn(\"north\", -45) == \"northwest\"",
            "manhattan(start, (2, 0)) == 2 and distance(start, (2, 0)) == 4 and chebyshev(start, (2, 1)) == 2",
            "spanning_tree([start, (2, 0), (1, 1)], distance) == 4 and spanning_tree([start], manhattan) == 0",
        ],
    );
    assert_true(
        "graph { B -- A: 2; A -> C: 3; B -> C: 9 }; start B; goal C; heuristic distance(here, goal)",
        &["nodes() == [B, A, C]", "sorted(nodes())[0].text == \"A\"", "h(B) == 5"],
    );
}

#[test]
fn every_next_reads_the_old_state_and_the_later_stands() {
    let swap = "state a = 1; state b = 2; state c = [0, 0]
        move swap { next a = b; next b = a; next c[0] = 5; next c[0] = a; next c[1] = 7 when a == 9 }
        move rest { }
        goal when a == 2; search breadth_first";
    assert_true(swap, &["children(start) == [(2, 1, [1, 0]), (1, 2, [0, 0])]", "reachable == 3"]);
}

#[test]
fn a_barred_move_is_not_generated_or_priced() {
    let counter = "state n in 0..2 = 0; require n != 1
        move add(by in 1..3) as \"+{6 / (3 - by)}\" { next n = n + by; cost 2 / (by - 1) }
        goal when n == 2; search uniform_cost";
    assert_true(counter, &["generated == 1", "moves == [\"+6\"]", "cost == 2"]);
}

#[test]
fn an_empty_collection_takes_its_type_from_any_use() {
    let chain = "grid \"SaG\"; state late = []; state early = set(); search breadth_first
        next late = sorted(early); next early = early + to; allow all(c.x >= 0 for c in late); moves east";
    assert_true(
        chain,
        &["path == [((0, 0), [], set()), ((1, 0), [], set([(1, 0)])), ((2, 0), [(1, 0)], set([(1, 0), (2, 0)]))]"],
    );
}

#[test]
fn a_stronger_block_keeps_the_domain_and_the_order() {
    let file = "rules base { state a in 0..1 = 0; state b = 5; move up { next a = a + 1; next b = b } }
        scenario \"a\" { use base; state b = 6; state a = 1; goal when false; search breadth_first
          expect order == [(1, 6)] }";
    check(file).exits(0);
}

#[test]
fn goal_all_counts_the_start_and_is_met_at_once_without_places() {
    let line = "grid \"a.S.a\"; search breadth_first";
    assert_true(
        &format!("{line}; goal all \"a\", \"S\""),
        &["length == 6", "path == [((2, 0), set([(0, 0), (4, 0)])), ...]"],
    );
    assert_true(&format!("{line}; goal all []"), &["length == 0"]);
}

#[test]
fn results_about_the_problem_are_right_under_goal_when() {
    // 0 to 6 in steps of 1 or 2, and the goal is any of 5 and 6.
    let line = "state n in 0..6 = 0; move hop(by in 1..2) { next n = n + by }; goal when n >= 5";
    assert_true(
        &format!("{line}; heuristic max(0, ceil((5 - n) / 2))"),
        &[
            "admissible and consistent and optimal",
            "least_expanded == 4 and most_expanded == 6",
            "cost_of([0, 1, 2, 4, 6]) == 4",
        ],
    );
    assert_true(&format!("{line}; heuristic max(0, 5 - n)"), &["not admissible", "not consistent"]);
    assert_true(&format!("{line}; heuristic {{ 6 => 1, else => 0 }}"), &["not admissible", "not consistent"]);
}

#[test]
fn a_place_alone_stands_for_the_cheapest_state_there() {
    let tolls = "grid \"S.G\"; state paid = false; heuristic 0; cost { paid => 1, else => 10 }
        move pay as \"x\" { next paid = true; cost 3 }; move rest as \"x\" { cost 0 }";
    assert_true(
        tolls,
        &[
            "cost_of([(0, 0), (0, 0), (1, 0), (2, 0)]) == 5",
            "cost_of([(0, 0), (1, 0), (1, 0), (2, 0)]) == 14",
            "cost_of_moves([east, east, x]) == 23",
        ],
    );
}

#[test]
fn the_conventions_for_every_world() {
    let breadth = format!("{DIAMOND}; search breadth_first");
    assert_true(&breadth, &["expanded == 5 and popped == 6 and generated == 6"]);
    assert_true(
        &format!("{breadth}; duplicates skip_when_taken"),
        &["expanded == 5 and popped == 7 and max_frontier == 3"],
    );
    assert_true(
        &format!("{breadth}; count_goal false; count_start true"),
        &["expanded == 4 and popped == 6 and generated == 7"],
    );
    assert_true(&format!("{breadth}; depth_limit 2"), &["not solved", "order == [S, A, B, C]", "reachable == 5"]);
    let deepening = format!("{DIAMOND}; search iterative_deepening");
    assert_true(
        &deepening,
        &["order == [S, S, A, B, S, A, C, B, C, S, A, C, G]", "generated == 10 and max_depth == 3"],
    );
    assert_true(&format!("{deepening}; count_start true; depth_limit 1"), &["not solved", "generated == 4"]);
    assert_true("graph { S -> A; G }; start S; goal G; search iterative_deepening", &["not solved", "expanded == 5"]);
    for (wrong, message) in [
        ("stop after_ties; expect solved", "`iterative_deepening` needs `stop at_expansion`"),
        ("expect discovered == 5", "has no `discovered`"),
        ("depth_limit -1; expect solved", "`depth_limit` must be a whole number"),
    ] {
        check_scenario(&format!("{deepening}; {wrong}")).exits(2).says(message);
    }
    check_scenario(&format!("{DIAMOND}; heuristic 0; depth_limit 9; expect least_expanded == 5"))
        .exits(2)
        .says("without a `depth_limit`");
    check_scenario(&format!("{breadth}; depth_limit 2; expect solved"))
        .exits(1)
        .says("finds none within `depth_limit 2`");
}

#[test]
fn bless_writes_states_that_pass() {
    let mixed =
        "grid \"SaG\"; state seen = set(); state note = \"a \\\"b\\\"\"; state odd = false; search breadth_first
        next seen = seen + to; next odd = not odd; next note = to.text; show \"{odd}\"";
    for world in [JUGS, FUEL, mixed] {
        let holes = "expect path == ?\nexpect moves == ?\nexpect order == ?\nexpect children(start) == ?\nexpect trace == ?\nexpect popped == ?";
        let project = Project::new().file("a.scn", format!("scenario \"a\" {{\n{world}\n{holes}\n}}"));
        project.scn("bless a.scn").exits(0);
        assert!(!project.read("a.scn").contains('?'));
        project.scn("check a.scn").exits(0);
    }
}

#[test]
fn explaining_and_auditing_vary_declared_moves_and_the_new_conventions() {
    check_scenario(&format!("{JUGS}\nexpect order == [[0, 0], [3, 0], [0, 5], [0, 3], ...]"))
        .exits(1)
        .says("passes with `moves dump, pour, fill`");
    let breadth = format!("{DIAMOND}; search breadth_first");
    check_scenario(&format!("{breadth}; expect generated == 7 and expanded == 5"))
        .exits(1)
        .says("passes with `count_start true`");
    check_scenario(&format!("{breadth}; expect popped == 7")).exits(1).says("`duplicates skip_when_taken`");

    let audit = |body: &str| Project::new().file("a.scn", format!("scenario \"a\" {{ {body} }}")).scn("audit a.scn");
    let stated = "count_goal true; stop at_expansion; ties fifo; duplicates skip_expanded";
    audit(&format!("{breadth}; {stated}; moves as_written; expect generated == 6"))
        .exits(1)
        .says("warning: `count_start` is unstated");
    audit(&format!("{JUGS}\n{stated}; expect order == [[0, 0], [3, 0], [0, 5], [3, 5], ...]"))
        .exits(1)
        .says("add `moves fill, dump, pour`");
}

#[test]
fn sizes_are_refused_and_growth_meets_the_limits() {
    let counter = "state n = 0; move go { next n = n + 1 }; search breadth_first; expect solved";
    let doubling = |body: &str| {
        (1..=40).map(|k| format!("let f{k}(x) = {}\n", body.replace('f', &format!("f{}", k - 1)))).collect::<String>()
    };
    for (settings, message) in [
        ("goal when len(1..10 ^ 12) == n".into(), "a range of 1000000000000 items is over the limit"),
        ("goal when len(permutations(1..20)) == n".into(), "`permutations` is limited to 9 items"),
        (format!("let f0(x) = x\n{}goal when f40(n) < 0", doubling("f(x) + f(x)")), "more than 1000000 parts"),
        (
            format!("let f0(x) = x\n{}goal when len(f40([n])) == 0; limit megabytes 8", doubling("f(x + x)")),
            "limit of 8 MB",
        ),
        ("goal when false; move many(a in 1..100, b in 1..100, c in 1..100) { }".into(), "limit of 100000 choices"),
        (
            "goal when false; state all = [1]; move grow { next all = all + all }; limit megabytes 8".into(),
            "limit of 8 MB",
        ),
        (
            "goal when any(a + b + n < 0 for a in 1..100000 for b in 1..100000); limit seconds 0.1".into(),
            "limit of 0.1 s",
        ),
        ("goal when false; limit expanded 50".into(), "if a variable can grow without end"),
    ] {
        check_scenario(&format!("{counter}\n{settings}")).exits(2).says(message);
    }
}

#[test]
fn a_variable_that_nothing_changes_is_only_a_warning() {
    check_scenario(&format!("{FUEL}\nstate idle = 0; expect solved"))
        .exits(0)
        .says("warning: nothing changes the variable `idle`");
    check_scenario(&format!("{FUEL}\nexpect solved")).exits(0).omits("warning");
}

#[test]
fn pictures_show_the_map_or_else_the_tree() {
    let project = Project::new()
        .file("fuel.scn", format!("scenario \"a\" {{ {FUEL} }}"))
        .file("jugs.scn", format!("scenario \"a\" {{ {JUGS} show \"{{each l in level}}<{{l}}>{{end}}\" }}"));
    project.scn("run fuel.scn").exits(0).says("S * * * * G").says("cells hold several states");
    project
        .scn("run jugs.scn")
        .exits(0)
        .says("start         fill(1)")
        .says("<0>           <0>")
        .says("<0>           <5>");
    for (arguments, drawn) in [("fuel.scn", "×2"), ("jugs.scn", "&lt;5&gt;"), ("jugs.scn --unsolved", "&lt;0&gt;")] {
        project.scn(&format!("run {arguments} --svg a.svg")).exits(0);
        assert!(project.read("a.svg").contains(drawn), "{arguments}");
    }
}
