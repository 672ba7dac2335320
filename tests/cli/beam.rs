//! `search beam K`. The expected values are worked by hand.

use crate::project::*;

/// At depth 1, B and C have the least h. Only A leads to the goal in two moves.
const FORK: &str = "graph { S -> A; S -> B; S -> C; A -> G; B -> D; C -> E; D -> G: 5; E -> G }
    heuristic { S => 4, A => 3, B => 1, C => 2, D => 2, E => 1, G => 0 }; start S; goal G";

#[test]
fn it_expands_the_best_of_each_depth_and_drops_the_others() {
    check_scenario(&format!(
        "{FORK}
        case \"1\" {{ search beam 1; expect order == [S, B, D, G]; expect popped == 6 }}
        case \"2\" {{ search beam 2; expect order == [S, B, C, E, D, G]; expect path == [S, C, E, G] }}
        case \"3\" {{ let k = 3; search beam k; expect order == [S, B, C, A, G]; expect optimal }}"
    ))
    .exits(0);
}

#[test]
fn ties_come_after_h_and_a_beam_may_lose_the_only_path() {
    let tied = "graph { S -> A; S -> B; A -> G }; heuristic 0; start S; goal G; search beam 1";
    check_scenario(&format!(
        "{tied}
        case \"fifo\" {{ expect order == [S, A, G] }}
        case \"lifo\" {{ ties lifo; expect order == [S, B]; expect not solved }}"
    ))
    .exits(0);
}

#[test]
fn a_dropped_state_comes_back_as_duplicates_allows() {
    let back =
        "graph { S -> A: 5; S -> B; B -> A; A -> G }; heuristic { A => 1, else => 0 }; start S; goal G; search beam 1";
    let cases = ["skip_expanded", "replace", "replace_in_place", "reopen", "reached"].map(|rule| {
        format!("case \"{rule}\" {{ duplicates {rule}; expect path == [S, B, A, G]; expect max_frontier == 2 }}")
    });
    let refused = "case \"keep_first\" { duplicates keep_first; expect not solved }";
    check_scenario(&format!("{back}\n{}\n{refused}", cases.join("\n"))).exits(0);
}

#[test]
fn a_beam_needs_a_width_and_a_heuristic() {
    check_scenario(&format!("{FORK}; search beam; expect solved")).exits(2).says("a beam needs a width");
    for width in ["0", "1.5", "-1", "2 ^ 40"] {
        check_scenario(&format!("{FORK}; search beam {width}; expect solved")).exits(2).says("a whole number from 1");
    }
    check_scenario("grid \"SG\"; search beam 2; expect solved").exits(2).says("`search beam 2` needs a heuristic");
}

#[test]
fn a_mismatch_is_explained_by_the_width() {
    check_scenario(&format!("{FORK}; search beam 2; expect order == [S, B, C, A, G]"))
        .exits(1)
        .says("A was dropped, as the beam was full at its depth")
        .says("passes with `search beam 3`");
}

#[test]
fn under_any_ties_only_entries_of_equal_h_may_change_places() {
    let grade = |heuristic: &str, order: &str| {
        let body = format!(
            "graph {{ S -> A; S -> B; A -> G; B -> G }}; heuristic {heuristic}; start S; goal G; search beam 1
            accept any_ties; output \"{{order}}\"; expect order == [S, A, G]"
        );
        Project::new()
            .file("a.scn", format!("scenario \"a\" {{ {body} }}"))
            .scn(&format!("grade a.scn -- echo {order}"))
    };
    grade("0", "S B G").exits(0);
    grade("0", "S B A G").exits(1);
    grade("{ B => 1, else => 0 }", "S B G").exits(1);
}
