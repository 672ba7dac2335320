//! Which engine runs, and what cases share. That all engines agree is tested inside the library.

use crate::project::*;

fn engine_of(body: &str) -> Ran {
    Project::new().file("a.scn", format!("scenario \"a\" {{\n{body}\n}}")).scn("run a.scn -v")
}

#[test]
fn run_names_its_engine_only_when_asked() {
    let hill = "grid \"S12G\"; heuristic manhattan";
    engine_of(hill).exits(0).says("engine: grid\nsolved: true");
    engine_of(&format!("{hill}; cost 1 + to.x")).says("engine: general\nsolved: true");
    Project::new().file("a.scn", format!("scenario \"a\" {{ {hill} }}")).scn("run a.scn").omits("engine");
}

#[test]
fn the_plain_engine_says_what_caused_it() {
    let letters = "state row = \"abcdefgh\"; goal when row[0] == \"c\"; search breadth_first
        move swap(i in 0..6) { next row = row[:i] + row[i + 1] + row[i] + row[i + 2:] }";
    engine_of(letters).exits(0).says("engine: general");
    engine_of("state row = [0 for n in 0..5000]; move set { next row[0] = 1 }; goal when row[0] == 1; heuristic 0")
        .exits(0)
        .says("engine: plain\n  `row` at a.scn:2 has too many possible values");
    engine_of("state n = 1; move grow { next n = n * 1000 }; goal when n > 10 ^ 14; search breadth_first")
        .exits(0)
        .says("engine: plain\n  `n * 1000` at a.scn:2 may need numbers beyond 2^30\nsolved: true");
}

#[test]
fn the_general_engine_says_what_holds_it_back() {
    let board = "puzzle tiles; start \"1 2 3 4 5 6 0 7 8\"; goal \"1 2 3 4 5 6 7 8 0\"";
    engine_of(&format!("{board}; heuristic max(manhattan, conflicts); ties high h"))
        .says("engine: general\n  the heuristic is not compiled, as `max(manhattan, conflicts)` at a.scn:2")
        .says("this `ties` needs a heap");
}

#[test]
fn a_search_that_gives_up_still_names_its_engine() {
    engine_of("state n = 0; move up { next n = n + 1 }; goal when false; search breadth_first; limit expanded 5000")
        .exits(2)
        .says("engine: general")
        .says("gave up");
}

/// Each case differs from the first in one thing that the heuristic depends on.
#[test]
fn cases_share_a_formula_only_where_it_means_the_same() {
    check(
        r#"scenario "a" {
          grid "...\n..."; start (0, 0); goal (2, 1)
          let weight = 1
          heuristic weight * (here.y + width)
          case "first" { expect h((1, 1)) == 4 }
          case "another start" { start (1, 0); expect h((1, 1)) == 4 }
          case "another let" { let weight = 2; expect h((1, 1)) == 8 }
          case "another map" { grid "....\n...."; expect h((1, 1)) == 5 }
        }
        scenario "b" {
          grid "..."; goal (2, 0)
          heuristic manhattan(here, start)
          case "left" { start (0, 0); expect h((2, 0)) == 2 }
          case "middle" { start (1, 0); expect h((2, 0)) == 1 }
        }
        scenario "c" {
          grid "..."; start (0, 0)
          heuristic manhattan
          case "to a place" { goal (2, 0); expect solved }
          case "to a condition" { goal when here.x == 2; expect solved }
        }"#,
    )
    .exits(2)
    .says("`manhattan` needs goal places")
    .ends("7 passed, 0 failed, 1 errors");
}

#[test]
fn each_round_of_iterative_deepening_has_its_own_ages() {
    let text = "scenario \"a\" { grid width 8 height 8; start (0, 0); goal (7, 6); search iterative_deepening
        duplicates replace_in_place; expect expanded == 358 }";
    let project = Project::new().file("a.scn", text);
    project.scn("check a.scn").exits(0);
    assert_eq!(project.scn("run a.scn --trace").out.lines().count(), 358);
}
