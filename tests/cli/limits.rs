use crate::project::*;

const FIFTEEN: &str =
    "puzzle tiles; start \"1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\"; goal \"1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0\"";

#[test]
fn an_endless_tree_search_gives_up_and_is_not_no_path() {
    for (limit, message) in [("expanded 1000", "1000 expansions"), ("seconds 0.05", "0.05 s"), ("megabytes 2", "2 MB")]
    {
        let setting = limit.split(' ').next().unwrap();
        check_scenario(&format!("grid \"S..#G\"; heuristic 0; duplicates allow; limit {limit}; expect not solved"))
            .exits(2)
            .says(&format!("gave up at its limit of {message}"))
            .says("it had expanded")
            .says(&format!("`limit {setting} N`"));
    }
}

#[test]
fn the_clock_also_runs_while_starts_are_added() {
    check_scenario(
        "grid width 900 height 900; start \".\"; goal any \".\"; heuristic euclidean; limit seconds 0.2; expect solved",
    )
    .exits(2)
    .says("gave up");
}

#[test]
fn a_limit_that_is_just_enough_is_not_passed() {
    check_scenario("grid \"S.G\"; heuristic manhattan; limit expanded 3; expect solved").exits(0);
    check_scenario("grid \"S.G\"; heuristic manhattan; limit expanded 2; expect solved").exits(2);
}

#[test]
fn a_free_cycle_under_ida_star_gives_up() {
    let cycle = "graph { A -> B: 0; B -> C: 0; C -> A: 0; A -> G }; start A; goal G; heuristic 0; search ida_star";
    check_scenario(&format!("{cycle}; limit megabytes 8; expect solved")).exits(2).says("gave up");
}

#[test]
fn admissible_on_a_15_puzzle_gives_up_unless_a_counterexample_is_near() {
    check_scenario(&format!("{FIFTEEN}; heuristic manhattan; limit megabytes 8; expect admissible"))
        .exits(2)
        .says("gave up");
    check_scenario(&format!("{FIFTEEN}; heuristic 2 * manhattan; expect admissible")).exits(1).says("not admissible");
}

#[test]
fn a_run_that_outgrows_its_share_of_memory_still_gets_all_of_it() {
    let cases: String = (0..8).map(|index| format!("case \"{index}\" {{ expect expanded == 22_500 }}\n")).collect();
    let scenario = format!(
        "scenario \"a\" {{ grid width 150 height 150; start (0, 0); goal (149, 149); heuristic manhattan; duplicates reached\n{cases}}}"
    );
    let project = Project::new().file("a.scn", scenario).file("scn.toml", "[limits]\nmegabytes = 4");
    project.scn("check a.scn --jobs 8").exits(0);
    project.scn("check a.scn --set 'limit megabytes 0.5'").exits(2);
}
