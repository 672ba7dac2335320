//! The same content must give the same result however it was saved or pasted.

use crate::project::*;

fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{crlf}").encode_utf16().flat_map(unit).collect();
    vec![
        ("CRLF", crlf.clone().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("byte-order mark", format!("\u{feff}{text}").into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(text).0.into()),
        ("tabs", text.replace("  ", "\t").into()),
        ("trailing spaces", text.replace('\n', "  \n").into()),
        ("empty lines", format!("\n{}\n", text.replace('\n', "\n\n")).into()),
        ("no last line end", text.trim_end().into()),
    ]
}

#[test]
fn every_kind_of_file_reads_in_every_saved_form() {
    let scenario = r#"scenario "côte" {
  grid file "map.txt"
  heuristic manhattan
  expect cost == 5
}
scenario "block" {
  grid table """
    1 2
    3 4
    """
  start (0, 0)
  goal (1, 1)
  cost to.value
  search uniform_cost
  expect cost == 6
}
scenario "board" {
  puzzle tiles
  start file "board.txt"
  goal "1 2 / 3 -"
  heuristic manhattan
  expect trace == file "trace.txt"
}
"#;
    let files = [
        ("é/a.scn", scenario),
        ("é/map.txt", "S#.G\n..é.\n....\n"),
        ("é/board.txt", "1 2\n- 3\n"),
        ("é/trace.txt", "1 2\n- 3\n0  |  1\n#1\n1 2\n3 -\n1 | 0\n#2\n"),
        ("scn.toml", "paths = [\"é\"]\n[limits]\n  seconds = 20\n"),
    ];
    let project = files.iter().fold(Project::new(), |project, (name, text)| project.file(name, text));
    let plain = project.scn("check -v").exits(0).says("côte").ends("3 passed, 0 failed").out;
    for (name, text) in files {
        for (form, bytes) in saved_forms(text) {
            project.write(name, bytes);
            assert_eq!(project.scn("check -v").all(), plain, "{name} with {form}");
        }
        project.write(name, text);
    }
}

#[test]
fn names_may_be_in_any_script() {
    check("rules правила { search uniform_cost }\nscenario \"東京\" { use правила; graph { Timișoara -- 大阪: 2 }; start Timișoara; goal 大阪; expect path == [Timișoara, 大阪] }").exits(0);
}

#[test]
fn tables_and_boards_read_as_they_are_pasted() {
    let forms = [
        "[[1, 2], [0, 3]]",
        "[\n  [1, 2],\n  [0, 3],\n]",
        "{{1, 2}, {0, 3}}",
        "[1 2; 0 3]",
        "| 1 | 2 |\n| 0 | 3 |",
        "+---+---+\n| 1 | 2 |\n+---+---+\n| 0 | 3 |\n+---+---+",
        "1\t2\r\n0\t3\r\n",
        "1;2\n0;3",
        "\"1\",\"2\"\n\"0\",\"3\"",
    ];
    let scenarios = "scenario \"table\" { grid table file \"x.txt\"; start (0, 0); goal (1, 1); cost to.value; search uniform_cost
          expect cost == 3 and cost_of([(0, 0), (1, 0), (1, 1)]) == 5 }
        scenario \"board\" { puzzle tiles; start file \"x.txt\"; goal \"1 2 / 3 0\"; heuristic manhattan; expect moves == [east] }";
    for form in forms {
        Project::new().file("a.scn", scenarios).file("x.txt", form).scn("check a.scn").exits(0);
    }
}

#[test]
fn an_ambiguous_form_gets_its_cause_and_its_cure() {
    let cases = [
        ("grid", "1 2 3\n4 5 6\n", "looks like a table", "grid table"),
        ("grid", "\"123\",\n\"456\",\n", "quotes and commas", "remove them"),
        ("grid", "2 3\n123\n456\n", "does not look like a row", "size line"),
        ("grid", "Level one\n123\n456\n", "does not look like a row", "title"),
        ("grid", "1\u{a0}3\n456\n", "no-break space", "plain space"),
        ("grid table", "2\n1 2 3\n4 5 6\n", "row 1 has 1 cell", "size line"),
        ("grid table", "# Exported: today\n1 2 3\n4 5 6\n", "looks like a comment", "remove it"),
        ("grid table", "1,5;2;3\n4,5;5;6\n", "decimal comma", "with a point"),
        ("grid table", "1 −2 3\n4 5 6\n", "minus sign", "plain `-`"),
    ];
    for (setting, map, cause, cure) in cases {
        let scenario = format!(
            "scenario \"a\" {{ {setting} file \"x.txt\"; start (0, 0); goal (2, 1); heuristic 0; expect solved }}"
        );
        Project::new()
            .file("a.scn", scenario)
            .file("x.txt", map)
            .scn("check a.scn")
            .exits(2)
            .says("x.txt:")
            .says(cause)
            .says(cure);
    }
    check_scenario(
        "puzzle tiles; start \"3\\n1 2 3\\n4 5 6\\n7 0 8\"; goal \"1 2 3 4 5 6 7 8 0\"; heuristic 0; expect solved",
    )
    .exits(2)
    .says("size line");
}
