//! `scn lsp`, through its protocol.

use serde_json::{Value, json};

use crate::lsp_client::*;
use crate::project::*;

const RULES: &str = "rules maze {\n  heuristic manhattan   # the usual\n  let toll = 2\n}\n";

fn editor() -> Editor {
    Editor::new(Project::new().file("lib/é rules.scn", RULES).file("map.txt", "S.G"))
}

fn importing(text: &str) -> String {
    format!("import \"lib/é rules.scn\"\n{text}")
}

fn texts<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

#[test]
fn a_half_written_block_silences_no_other_and_columns_are_utf_16() {
    let text = "scenario \"half\" {\n  cost max(\n\nscenario \"é😀\" { grid \"S.G\"; heuristic 0; expect cost == 7 }
scenario \"😀😀\" { grid \"SG\"; heuristic manhatan; expect solved }\n";
    for text in [text.to_string(), text.replace('\n', "\r\n"), format!("\u{feff}{text}")] {
        let mut editor = editor();
        editor.open("a.scn", &text);
        let found = editor.diagnostics("a.scn");
        let mut places: Vec<&str> = found.iter().map(|own| text_in(&text, &own["range"])).collect();
        places.sort();
        assert_eq!(places, ["(", "7", "manhatan"]);
        assert_eq!(editor.published[0]["diagnostics"].as_array().unwrap().len(), 2, "errors do not wait for searches");
    }
}

#[test]
fn unsaved_text_counts_in_the_files_that_import_it() {
    let (mut editor, text) =
        (editor(), importing("scenario \"a\" { use maze; grid file \"map.txt\"; cost toll; expect cost == 4 }"));
    editor.open("a.scn", &text);
    assert_eq!(editor.diagnostics("a.scn"), [] as [Value; 0]);
    editor.open("lib/é rules.scn", &RULES.replace('2', "3"));
    assert!(editor.diagnostics("a.scn")[0]["message"].as_str().unwrap().contains("cost is 6, but 4 was expected"));
    editor.change("lib/é rules.scn", &RULES.replace("manhattan", "nonsense"));
    let found = &editor.diagnostics("a.scn")[0];
    assert_eq!(text_in(&text, &found["range"]), "\"lib/é rules.scn\"");
    assert_eq!(found["relatedInformation"][0]["location"]["uri"], editor.uri("lib/é rules.scn"));
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("lib/é rules.scn") } }));
    assert_eq!(editor.diagnostics("a.scn").len(), 0);
    editor.project.write("map.txt", "S..G");
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(editor.diagnostics("a.scn").len(), 1);
}

#[test]
fn a_large_search_is_not_waited_for_and_an_edit_cancels_it() {
    let endless =
        "scenario \"N\" { grid \"S..#G\"; heuristic 0; duplicates allow; limit seconds 9000; expect not solved }\n";
    let mut editor = editor();
    editor.open("a.scn", endless);
    let found = editor.diagnostics("a.scn");
    assert_eq!((found.len(), &found[0]["severity"]), (1, &json!(3)), "{found:?}");
    assert!(found[0]["message"].as_str().unwrap().contains("too large to check while you type"));

    editor.change("a.scn", &(0..500).map(|number| endless.replace('N', &number.to_string())).collect::<String>());
    editor.send_request(
        "textDocument/inlayHint",
        json!({ "textDocument": { "uri": editor.uri("a.scn") }, "range": everything() }),
    );
    editor.change("a.scn", "scenario \"a\" { grid \"SG\"; heuristic 0; expect cost == 1 }");
    assert_eq!(editor.next_response().unwrap_err().code, lsp_server::ErrorCode::ContentModified as i32);
    assert_eq!(editor.diagnostics("a.scn").len(), 0);
}

#[test]
fn a_hole_shows_its_value_and_can_be_filled() {
    let text = "scenario \"😀\" { grid \"S.G\"; heuristic 0; expect cost == ?|\n  expect moves == ? }";
    let mut editor = editor();
    let actions = editor.ask_at("codeAction", text);
    assert_eq!(texts(&actions, "title"), ["Fill in 2", "Fill in all 2 holes"]);
    let hints = editor.ask("inlayHint", "a.scn", json!({ "range": everything() }));
    assert_eq!(texts(&hints, "label"), ["2", "[east, east]"]);
    assert_eq!(hints[0]["position"], position_after(text.split('|').next().unwrap()));
    check(&edited(&text.replace('|', ""), &actions[1]["edit"]["changes"][editor.uri("a.scn")])).exits(0);

    let shared =
        "scenario \"a\" { heuristic 0; expect cost == ?|; case \"1\" { grid \"SG\" }; case \"2\" { grid \"S.G\" } }";
    assert_eq!(editor.ask_at("codeAction", shared), json!([]));
    assert_eq!(editor.ask("inlayHint", "a.scn", json!({ "range": everything() }))[0]["label"], "1 | 2");
}

#[test]
fn an_explanation_puts_its_line_into_the_right_block() {
    let mut editor = editor();
    let actions =
        editor.ask_at("codeAction", &importing("scenario \"a\" { use maze; grid \"S.G\"; expect expanded == |2 }"));
    assert_eq!(actions[0]["title"], "Put `count_goal false` in `rules maze`");
    let edits = &actions[0]["edit"]["changes"][editor.uri("lib/é rules.scn")];
    assert_eq!(edited(RULES, edits), RULES.replace("= 2\n", "= 2\n  count_goal false\n"));

    for (own, mended) in [("", "; count_goal false"), ("; count_goal true", "; count_goal false")] {
        let text = |line: &str| format!("scenario \"a\" {{ grid \"S.G\"; heuristic 0{line}; expect expanded == 2 }}");
        let actions = editor.ask_at("codeAction", &format!("|{}", text(own)));
        assert_eq!(edited(&text(own), &actions[0]["edit"]["changes"][editor.uri("a.scn")]), text(mended));
    }
}

#[test]
fn completion_knows_the_place() {
    let cases = [
        ("sc|", "scenario rules import", "cost"),
        ("scenario \"a\" {\n  |", "grid expect case use ties", "scenario"),
        ("rules r { co| }", "cost corners", "expect case"),
        ("rules r { move m { | } }", "allow next", "grid"),
        ("rules r { stop | }", "after_ties at_generation", "fifo cost"),
        ("rules r { duplicates allow except | }", "parent path", "reopen"),
        ("rules r { ties low h, |", "fifo lifo low", "g"),
        ("rules r { ties low | }", "g h depth state", "fifo"),
        ("rules r {}\nscenario \"a\" { use |\n}", "maze r", "cost"),
        ("scenario \"a\" { use maze; grid \"SG\"\n  cost max(1, t|\n}", "to.value toll north abs", "weight dx"),
        ("rules r { cost { to.| } }", "value text x", "to.value"),
        ("rules r { heuristic | }", "manhattan dx", "to.value"),
        ("scenario \"a\" { puzzle tiles; cost |\n}", "tile.north", "diagonal"),
        ("scenario \"a\" {\n  graph { Arad -- \"Sibiu Nord\" }\n  start |\n", "Arad", "cost"),
        ("scenario \"a\" {\n  graph { Arad -- B\n  B -- |\n  }\n}", "Arad B", "cost"),
        ("scenario \"a\" { graph { A -- B }; cost | }", "weight", "north"),
        ("scenario \"a\" { state fuel = 3; move m(i in 0..1) { let k = 1; allow | } }", "fuel i k len", "to.value"),
        ("scenario \"a\" { grid \"SG\"; expect | }", "expanded optimal cost_of", "to.value"),
        ("scenario \"a\" { grid \"SG\"; input \"{|}\" }", "grid width", "expanded"),
        ("scenario \"a\" { # |\n}", "", "cost"),
        ("scenario \"a\" { | }", "call interface returns grade answer question alternative", "partial needs"),
        ("rules r { call | }", "search heuristic problem", "cost"),
        ("rules r { interface | }", "plain cs188 networkx", "cost"),
        ("rules r { returns path, | }", "cost expanded", "grid"),
        ("question \"q\" { | }", "points partial needs", "grid hidden"),
        ("rules r { alternative \"a\" { | } }", "ties moves", "goal points"),
        ("scenario \"{n}\" for n in 1..2 { grid \"SG\"\n case \"for x\" for k in 1..n {\n cost |\n} }", "n k", "x"),
        ("scenario \"a\" { grid \"\"\"\n  S|\n  \"\"\" }", "", "cost"),
    ];
    let mut editor = editor();
    for (text, wanted, unwanted) in cases {
        let items = editor.ask_at("completion", &importing(text));
        let labels = texts(&items, "label");
        assert!(wanted.split_whitespace().all(|word| labels.contains(&word)), "{text}: {labels:?}");
        assert!(!unwanted.split_whitespace().any(|word| labels.contains(&word)), "{text}: {labels:?}");
    }
}

/// Holds the table of keywords to the compiler and to the extension's colours.
#[test]
fn every_setting_has_a_meaning_a_colour_and_values_that_compile() {
    let (mut editor, mut values) = (editor(), 0);
    let grammar = std::fs::read_to_string(repository("editors/vscode/scn.tmLanguage.json")).unwrap();
    let coloured: Vec<&str> = grammar.split(['|', '(', ')']).collect();
    for item in editor.ask_at("completion", "scenario \"a\" { | }").as_array().unwrap() {
        let word = item["label"].as_str().unwrap();
        assert!(coloured.contains(&word), "{word}");
        assert!(item["documentation"]["value"].as_str().unwrap().starts_with(char::is_uppercase), "{word}");
    }
    for word in ["search", "stop", "duplicates", "corners", "coordinates", "count_goal", "accept", "moves"] {
        for value in texts(&editor.ask_at("completion", &format!("rules r {{ {word} | }}")), "label") {
            check_scenario(&format!("grid \"S\"; goal \"S\"; heuristic 0; {word} {value}; expect solved"))
                .exits(0)
                .omits("warning");
            values += 1;
        }
    }
    assert!(values > 40);
}

#[test]
fn hover_tells_of_settings_names_and_runs() {
    let mut editor = editor();
    let mut hover =
        |text: &str| editor.ask_at("hover", &importing(text))["contents"]["value"].as_str().map(String::from);
    assert!(hover("rules r { st|op after_ties }").unwrap().contains("Default: at_expansion"));
    check_scenario("stop never").exits(2).says("Default: at_expansion");
    assert!(hover("rules r { use maze; cost to|ll }").unwrap().contains("let toll = 2"));
    assert_eq!(hover("rules r { graph { st|op -- B } } # stop"), None);
    let over_name = hover("scenario \"``|`\" { use maze; grid \"S.G\"; ties lifo; expect cost == 2 }").unwrap();
    let words = over_name.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "````text ``` passes: cost 2",
        "heuristic manhattan # rules maze",
        "ties lifo # scenario",
        "stop at_expansion # default",
    ] {
        assert!(words.contains(part), "{part}: {over_name}");
    }
}

#[test]
fn definitions_lead_to_rules_lets_variables_and_files() {
    let cases = [
        ("scenario \"a\" { use ma|ze }", "lib/é rules.scn", (0, 6)),
        ("scenario \"a\" { use maze; cost |toll }", "lib/é rules.scn", (2, 6)),
        ("scenario \"a\" { use maze; cost toll|\n let toll = 1 }", "a.scn", (2, 5)),
        ("rules r { cost cl|imb }\nscenario \"a\" { use r\n let climb = 1 }", "a.scn", (3, 5)),
        ("rules r {\n state fuel = 1; show \"{fu|el}\" }", "a.scn", (2, 7)),
        ("rules r { let i = 1\n move m(i in 0..1) { cost i| } }", "a.scn", (2, 8)),
        ("rules r { grid file \"ma|p.txt\" }", "map.txt", (0, 0)),
        ("import \"lib/../lib/é |rules.scn\"", "lib/é rules.scn", (0, 0)),
    ];
    let mut editor = editor();
    for (text, file, (line, character)) in cases {
        let found = editor.ask_at("definition", &importing(text));
        assert_eq!(found["uri"], editor.uri(file), "{text}");
        assert_eq!(found["range"]["start"], json!({ "line": line, "character": character }), "{text}");
    }
    assert_eq!(editor.ask_at("definition", "rules r { let x = 1; cost to.x| }"), Value::Null);
}

#[test]
fn there_is_an_outline_and_formatting() {
    let (mut editor, text) = (editor(), "rules r {let a=1}\r\nscenario \"\" {state b=1\r\ncase \"c\" {}}");
    editor.open("a.scn", text);
    let outline = editor.ask("documentSymbol", "a.scn", json!({}));
    assert_eq!([texts(&outline, "name"), texts(&outline[1]["children"], "name")], [["r", "\"\""], ["b", "c"]]);
    let tidy = "rules r { let a = 1 }\r\nscenario \"\" {\r\n  state b = 1\r\n  case \"c\" {}\r\n}\r\n";
    assert_eq!(edited(text, &editor.ask("formatting", "a.scn", json!({}))), tidy);
    editor.change("a.scn", "rules  r {");
    assert_eq!(editor.ask("formatting", "a.scn", json!({})), json!([]));
}

#[test]
fn no_message_ends_it_but_exit() {
    let mut editor = editor();
    for junk in ["hello\n", "Content-Length: 3\r\n\r\n{{{", "Content-Length: -1\r\n\r\n", "Content-Length: 2\r\n\r\n[]"]
    {
        editor.write(junk.as_bytes());
    }
    editor.notify("textDocument/didOpen", json!(7));
    editor.change("never opened.scn", "");
    assert_eq!(editor.request("nonsense", Value::Null).unwrap_err().code, -32601);
    assert_eq!(editor.request("textDocument/hover", json!([])).unwrap_err().code, -32602);
    editor.open("a.scn", "rules é😀");
    for (line, character) in [(0, 8), (0, 4_000_000_000u32), (4_000_000_000u32, 0)] {
        editor.ask("completion", "a.scn", json!({ "position": { "line": line, "character": character } }));
    }
    assert_eq!(editor.request("shutdown", Value::Null).unwrap(), Value::Null);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

/// A fault would be an error in the place of an answer.
#[test]
fn every_request_is_answered_in_every_half_typed_file() {
    let (mut editor, mut random) = (editor(), fastrand::Rng::with_seed(16));
    let files = [
        HILL,
        ROMANIA,
        include_str!("../../scenarios/riddles/water_jugs.scn"),
        include_str!("../../scenarios/notation.scn"),
    ];
    for _ in 0..300 {
        let mut chars: Vec<char> = random.choice(files).unwrap().replace('|', "").chars().collect();
        let at = random.usize(..chars.len());
        let typed = random.choice(["", "\"", "\"\"\"", "{", "}", "(", "é😀", ".", "#", "\n", ";", " = "]).unwrap();
        let end = (at + random.choice([0, 3, 30, 9000]).unwrap()).min(chars.len());
        chars.splice(at..end, typed.chars().chain(['|']));
        for what in ["completion", "definition", "documentSymbol", "formatting", "hover"] {
            editor.ask_at(what, &String::from_iter(&chars));
        }
    }
}

#[test]
fn a_request_before_initialize_is_refused_and_the_server_goes_on() {
    let mut editor = Editor::uninitialized(Project::new());
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, -32002);
    let mut editor = editor.initialized(json!({}));
    editor.open("a.scn", "scenario \"a\" { grid \"S.G\"; heuristic 0; expect cost == 7 }");
    assert_eq!(editor.diagnostics("a.scn").len(), 1);
}

#[test]
fn a_client_gets_only_what_it_says_that_it_can_take() {
    let mut editor = Editor::uninitialized(Project::new().file("lib/é rules.scn", "rules maze { cost nonsense }"))
        .initialized(json!({}));
    let text = "scenario \"a\" { grid \"S.G\"; heur|istic 0; expect cost == 7; case \"b\" {} }";
    assert_eq!(editor.ask_at("hover", text)["contents"]["kind"], "plaintext");
    let symbols = editor.ask("documentSymbol", "a.scn", json!({}));
    assert!(symbols[0]["location"].is_object() && symbols[0]["children"].is_null(), "{symbols}");
    editor.open("b.scn", &importing("scenario \"a\" { use maze; grid \"S.G\"; heuristic 0; expect solved }"));
    assert!(editor.diagnostics("b.scn")[0]["relatedInformation"].is_null());
}

#[test]
fn a_file_that_changes_on_disk_is_noticed_without_a_word_from_the_client() {
    let mut editor = editor();
    editor.open("a.scn", "scenario \"a\" { grid file \"map.txt\"; heuristic 0; expect cost == 2 }");
    assert_eq!(editor.diagnostics("a.scn").len(), 0);
    editor.project.write("map.txt", "S....G");
    editor.await_diagnostic("cost is 5");
}

#[test]
fn the_limits_of_scn_toml_hold() {
    let mut editor = Editor::new(Project::new().file("scn.toml", "[limits]\nexpanded = 2"));
    editor.open("a.scn", "scenario \"a\" { grid \"S....G\"; heuristic 0; expect cost == 5 }");
    assert!(editor.diagnostics("a.scn")[0]["message"].as_str().unwrap().contains("gave up"));
}
