//! An editor's side of the protocol.

use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::project::Project;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub project: Project,
    pub server: Child,
    messages: Receiver<Message>,
    /// The parameters of every `publishDiagnostics` so far.
    pub published: Vec<Value>,
    last_id: i32,
}

/// The line and the UTF-16 column at which `text` goes on after `before`.
pub fn position_after(before: &str) -> Value {
    json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count() })
}

pub fn everything() -> Value {
    json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1_000_000, "character": 0 } })
}

fn offset(text: &str, position: &Value) -> usize {
    (0..=text.len()).find(|&at| text.is_char_boundary(at) && position_after(&text[..at]) == *position).unwrap()
}

pub fn text_in<'a>(text: &'a str, range: &Value) -> &'a str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

pub fn edited(text: &str, edits: &Value) -> String {
    let mut result = text.to_string();
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
        result.replace_range(range, edit["newText"].as_str().unwrap());
    }
    result
}

impl Editor {
    /// An editor that can take all that the server has.
    pub fn new(project: Project) -> Self {
        let markdown = ["markdown", "plaintext"];
        let of_documents = json!({
            "hover": { "contentFormat": markdown },
            "completion": { "completionItem": { "documentationFormat": markdown } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } }, "isPreferredSupport": true },
            "publishDiagnostics": { "relatedInformation": true, "versionSupport": true },
        });
        Self::uninitialized(project).initialized(json!({ "textDocument": of_documents }))
    }

    pub fn initialized(mut self, capabilities: Value) -> Self {
        let answer = self.request("initialize", json!({ "capabilities": capabilities }));
        assert_eq!(answer.unwrap()["serverInfo"]["name"], "scn");
        self.notify("initialized", json!({}));
        self
    }

    /// Waits, without asking anything, for diagnostics that have `text`.
    pub fn await_diagnostic(&mut self, text: &str) {
        while !matches!(self.messages.recv_timeout(PATIENCE).unwrap(), Message::Notification(own) if own.params.to_string().contains(text))
        {
        }
    }

    pub fn uninitialized(project: Project) -> Self {
        let mut server = project.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            while Message::read(&mut output).ok().flatten().is_some_and(|own| sender.send(own).is_ok()) {}
        });
        Self { project, server, messages, published: Vec::new(), last_id: 0 }
    }

    pub fn uri(&self, name: &str) -> String {
        url::Url::from_file_path(self.project.path(name)).unwrap().into()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn send_request(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        let request = Request::new(self.last_id.into(), method.into(), params);
        Message::from(request).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn next_response(&mut self) -> Result<Value, ResponseError> {
        loop {
            match self.messages.recv_timeout(PATIENCE).unwrap() {
                Message::Response(response) => return response.response_result,
                Message::Notification(own) if own.method.ends_with("publishDiagnostics") => {
                    self.published.push(own.params)
                }
                _ => {}
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.send_request(method, params);
        self.next_response()
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "scn", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    pub fn ask(&mut self, what: &str, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.request(&format!("textDocument/{what}"), params).unwrap()
    }

    /// Opens `text` as a.scn, and asks about the place of the `|` in it.
    pub fn ask_at(&mut self, what: &str, text: &str) -> Value {
        let (before, after) = text.split_once('|').unwrap();
        self.open("a.scn", &format!("{before}{after}"));
        let position = position_after(before);
        self.ask(what, "a.scn", json!({ "position": position, "range": { "start": position, "end": position } }))
    }

    /// After the searches, for which a request for hints waits.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.ask("inlayHint", name, json!({ "range": everything() }));
        let latest = self.published.iter().rfind(|params| params["uri"] == self.uri(name));
        latest.unwrap()["diagnostics"].as_array().unwrap().clone()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
