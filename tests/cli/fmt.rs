//! `scn fmt`: the style, and that it changes nothing else.

use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::project::*;

fn formatted(text: &str) -> String {
    let project = Project::new().file("a.scn", text);
    project.scn("fmt a.scn").exits(0);
    project.scn("fmt --check a.scn").exits(0);
    project.read("a.scn")
}

const UNTIDY: &str = "\n\n# top\nimport   \"x.scn\" ;rules  r{   # why\n\n\tcost{to.text==\"é\"=>-1,north=>2 # up\n  ;else=>max (1 , 2)}\n\n\n
let f (x,y)=x[1 : 2]+\n# between\n y[- 1].x  \n\n}\nscenario \"a\"{use r;grid \"\"\"  \n\t\t #S.\n\n\t\t#..G  \n\"\"\"\nmove m( i in 0 .. 2 )as\"m\"{cost 1;allow i not  in[1]}
graph{A--B:1;\n\"C\"->A}\n  expect path==[\n(0,0),  # first\n      (1,0)\n    ]\ncase \"b\"{\n}}";

const TIDY: &str = "# top
import \"x.scn\"
rules r {   # why
  cost {
    to.text == \"é\" => -1
    north          => 2   # up
    else           => max(1, 2)
  }

  let f(x, y) = x[1:2] +
    # between
    y[-1].x
}
scenario \"a\" {
  use r
  grid \"\"\"
     #S.

    #..G  \n    \"\"\"
  move m(i in 0..2) as \"m\" { cost 1; allow i not in [1] }
  graph {
    A -- B: 1
    \"C\" -> A
  }
  expect path == [
    (0, 0),   # first
    (1, 0)
  ]
  case \"b\" {}
}
";

#[test]
fn there_is_one_style() {
    assert_eq!(formatted(UNTIDY), TIDY);
    let long = format!("scenario \"{}\" {{ cost {{ north => 1, else => 2 }}; stop after_ties }}", "a".repeat(50));
    assert!(formatted(&long).ends_with("\" {\n  cost { north => 1, else => 2 }\n  stop after_ties\n}\n"));
    let part = "rules r { output file \"a\" lines 2.. else \"-1\"; grid file \"a\" lines 1..3 }\n";
    assert_eq!(formatted(part), part);
    assert_eq!(formatted("rules r{values{\"a\" .. \"z\"=>- 1}}"), "rules r { values { \"a\"..\"z\" => -1 } }\n");
    assert_eq!(formatted(""), "");
}

#[test]
fn check_changes_nothing_and_a_syntax_error_is_left_alone() {
    let broken = "scenario  \"a\" { cost = 3 }";
    let project = Project::new().file("scenarios/a.scn", UNTIDY);
    project.scn("fmt --check").exits(1).says("would change scenarios/a.scn");
    assert_eq!(project.read("scenarios/a.scn"), UNTIDY);
    project.write("scenarios/0.scn", broken);
    project
        .scn("fmt")
        .exits(2)
        .says("`cost` takes no `=`")
        .ends("1 file changed, 0 already formatted, 1 left alone for errors");
    assert_eq!([project.read("scenarios/0.scn"), project.read("scenarios/a.scn")], [broken, TIDY]);
}

#[test]
fn encodings_and_line_ends_are_kept_in_files_and_in_pipes() {
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    for form in forms {
        let project = Project::new().file("a.scn", form(UNTIDY));
        project.scn("fmt a.scn").exits(0);
        assert_eq!(std::fs::read(project.path("a.scn")).unwrap(), form(TIDY));
        let mut child = project.command("fmt -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(&form(UNTIDY)).unwrap();
        assert_eq!(child.wait_with_output().unwrap().stdout, form(TIDY));
    }
}

#[test]
fn standard_input_with_an_error_gives_no_text() {
    let project = Project::new().file("a.scn", "scenario {");
    let ran = Ran::of(project.command("fmt -").stdin(std::fs::File::open(project.path("a.scn")).unwrap()));
    assert_eq!(ran.exits(2).says("never closed").out, "");
}

/// `text` with other spacing, separators and comments, wherever those mean nothing.
fn scrambled(text: &str, random: &mut fastrand::Rng) -> String {
    let (mut result, mut is_in_block) = (String::new(), false);
    let block_indent = ["", "\t", "      "][random.usize(..3)];
    for line in text.lines() {
        let has_fence = line.contains("\"\"\"");
        if is_in_block && !has_fence {
            result += &format!("{block_indent}{line}\n");
            continue;
        }
        is_in_block ^= has_fence;
        let (mut is_quoted, mut is_comment, mut previous) = (false, false, ' ');
        result += ["", " ", "\t", "     "][random.usize(..4)];
        for c in line.trim_start().chars() {
            is_quoted ^= c == '"' && previous != '\\';
            is_comment |= c == '#' && !is_quoted;
            let choices: &[&str] = match (previous, c) {
                _ if is_quoted || is_comment || has_fence => &[],
                (',' | '{', ' ') => &["", " ", " ", "\n", " # note\n\n"],
                (_, ' ') => &[" ", "  ", "\t"],
                _ => &[],
            };
            result += &random.choice(choices).map_or(c.to_string(), |choice| choice.to_string());
            previous = c;
        }
        result += if is_in_block { "\n" } else { ["\n", "  \n", "\n\n\n", " # end\n"][random.usize(..4)] };
    }
    result
}

/// What checking finds, without its places.
fn meaning(project: &Project) -> Vec<[Value; 3]> {
    let report = project.scn("check --format json").exits(0).json();
    report["runs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| ["name", "status", "results"].map(|field| run[field].clone()))
        .collect()
}

#[test]
fn formatting_keeps_the_meaning_and_a_second_pass_changes_nothing() {
    let original = meaning(&Project::with_assignments());
    let essence = |text: &str| text.replace([' ', '\t', '\n', ';', ','], "");
    for seed in 0..4 {
        let (project, mut random) = (Project::with_assignments(), fastrand::Rng::with_seed(seed));
        let entries = walkdir::WalkDir::new(project.path("scenarios")).sort_by_file_name().into_iter().flatten();
        let mut files = Vec::new();
        for path in entries.map(|entry| entry.into_path()).filter(|path| path.extension() == Some("scn".as_ref())) {
            let text = scrambled(&std::fs::read_to_string(&path).unwrap(), &mut random);
            std::fs::write(&path, &text).unwrap();
            files.push((path, text));
        }
        project.scn("fmt").exits(0).says(" 0 already formatted");
        project.scn("fmt --check").exits(0);
        for (path, text) in files {
            assert_eq!(essence(&std::fs::read_to_string(path).unwrap()), essence(&text));
        }
        assert_eq!(meaning(&project), original, "seed {seed}");
    }
}

#[test]
fn what_scn_writes_is_in_the_style() {
    let project = Project::with_assignments();
    project.scn("init start").exits(0);
    project.scn("generate scenarios/assignments/roads.scn --count 4 --output made.scn").exits(0);
    project.write("holes.scn", "scenario \"a\" { grid \"S.G\"; heuristic 0; expect trace == ? }\n");
    project.scn("bless holes.scn").exits(0);
    let audit = project.scn("audit scenarios/windy_puzzle.scn --format json").json();
    let untested = audit["groups"][0]["untested"].as_array().unwrap().iter();
    let offered = untested.flat_map(|setting| setting["scenarios"].as_array().unwrap());
    project.write("offered.scn", offered.map(|own| format!("{}\n", own["text"].as_str().unwrap())).collect::<String>());
    assert!(!project.read("offered.scn").is_empty());
    project.scn("fmt --check scenarios start made.scn holes.scn offered.scn").exits(0);
}
