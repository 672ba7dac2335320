use crate::project::*;

const MAP: &str = "type octile\r\nheight 3\r\nwidth 5\r\nmap\r\n...@.\r\n.T.@.\r\n.GS@W";

fn with_rows(rows: &str) -> Project {
    Project::new().file("tiny.map", MAP).file("tiny.map.scen", format!("version 1.0\n{rows}"))
}

#[test]
fn rows_are_checked_to_the_precision_that_they_have() {
    let open = "type octile\nheight 3\nwidth 3\nmap\n...\n...\n...\n";
    for (length, status) in [("2.41", 0), ("2.41421", 0), ("2.41421356", 0), ("2.43", 1), ("2.39", 1), ("2.41441", 1)] {
        let rows = format!("version 1\n\n0\tmaps/elsewhere/open.map\t3\t3\t0\t0\t2\t1\t{length}\n");
        let ran =
            Project::new().file("open.map", open).file("open.map.scen", rows).scn("check open.map.scen").exits(status);
        assert_eq!(ran.out.contains("open.map.scen:3:"), status == 1, "{}", ran.out);
    }
}

#[test]
fn corners_water_and_no_path_follow_the_format() {
    let rows =
        "0 tiny.map 5 3 0 0 2 2 4\n0 tiny.map 5 3 0 0 4 0 0\n0 tiny.map 5 3 4 0 4 2 0\n0 tiny.map 5 3 1 0 1 0 0\n";
    with_rows(rows).scn("check tiny.map.scen").exits(0).ends("4 passed, 0 failed");
}

#[test]
fn a_scenario_takes_rows_as_cases_under_its_own_rules() {
    let scenario = "scenario \"sides\" { grid file \"tiny.map\"; cases file \"tiny.map.scen\"; cost 2; heuristic manhattan; expect optimal }";
    with_rows("0 tiny.map 5 3 0 0 2 2 8\n")
        .file("a.scn", scenario)
        .scn("check a.scn -v")
        .exits(0)
        .says("sides / row 1");
}

#[test]
fn a_bad_row_is_pointed_at_and_stops_no_other() {
    let rows = "0 tiny.map 5 3 0 0 2 2 4\n0 tiny.map 5 3 0 0\n0 tiny.map 9 9 0 0 2 2 4\n0 tiny.map 5 3 0 0 1 1 4\n";
    with_rows(rows)
        .scn("check tiny.map.scen")
        .exits(2)
        .says("6 fields")
        .says("9 by 9")
        .says("on a wall")
        .ends("1 passed, 0 failed, 3 errors");
}
