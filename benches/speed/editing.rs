//! How long `scn lsp` takes to answer an edit, beside checking the same file.

use std::io::BufReader;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::json;

const EDITS: usize = 50;
const HILL: &str = include_str!("../../scenarios/hill.scn");

/// The hill's rules, and maps up to 1,000 lines.
fn suite() -> String {
    let (mut text, mut random) = (HILL[..HILL.find("\nscenario").unwrap()].to_string(), fastrand::Rng::with_seed(1));
    for number in 0..58 {
        let rows: Vec<String> = (0..9).map(|_| (0..9).map(|_| random.digit(10)).collect()).collect();
        let map = rows.join("\n    ");
        text += &format!("scenario \"{number}\" {{\n  use hill\n  grid \"\"\"\n    {map}\n    \"\"\"\n");
        text += "  start (0, 0)\n  goal (8, 8)\n  expect expanded == 5\n}\n";
    }
    text
}

pub fn report() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_scn"));
    let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let (text, mut times) = (suite(), Vec::<Duration>::new());
    for version in 0..EDITS {
        let started = Instant::now();
        let document = json!({ "uri": "file:///a.scn", "languageId": "scn", "version": version, "text": text });
        let edit = Notification::new("textDocument/didOpen".into(), json!({ "textDocument": document }));
        let place = json!({ "textDocument": { "uri": "file:///a.scn" }, "position": { "line": 8, "character": 13 } });
        let completion = Request::new(0.into(), "textDocument/completion".into(), place);
        Message::from(edit).write(&mut input).and_then(|()| Message::from(completion).write(&mut input)).unwrap();
        // The errors are published before a request is answered.
        while !matches!(Message::read(&mut output).unwrap().unwrap(), Message::Response(_)) {}
        times.push(started.elapsed());
    }
    drop(input);
    server.wait().unwrap();
    times.sort();
    let started = Instant::now();
    assert_eq!(scn::Checker::new().check_text("a.scn", &text).status(), scn::Status::Failed);
    let [median, slowest, checking] =
        [times[EDITS / 2], times[EDITS - 1], started.elapsed()].map(|time| 1000.0 * time.as_secs_f64());
    println!(
        "\n| An edit and a completion | Median | Slowest of {EDITS} | `scn check` | Median to that |\n|---|---|---|---|---|"
    );
    println!(
        "| {} lines | {median:.1} ms | {slowest:.1} ms | {checking:.0} ms | {:.3} |",
        text.lines().count(),
        median / checking
    );
}
