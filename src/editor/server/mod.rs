//! `scn lsp`: the loop that takes an editor's messages from standard input, and answers on standard output.
//!
//! An edit is compiled as soon as no other message waits. Its searches go to the background, where the next edit
//! cancels them. A request that needs their results waits for those, and all others are answered at once.
//! Begin with `Server::run`; `requests.rs` has a function for each kind of request.

mod background;
mod client;
mod diagnostics;
mod disk_stamps;
mod documents;
mod event;
mod places;
mod requests;
mod transport;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use gen_lsp_types as protocol;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, from_value, json};

use crate::base::source::Diagnostic;
use crate::check::evaluate::Status;
use crate::host::Checker;
use background::BackgroundChecker;
use client::Client;
use documents::{CheckedFile, Documents, LimitsFinder};
use event::ServerEvent;
use requests::Unanswered;

/// While the editor is quiet, the disk is looked at this often.
const DISK_INTERVAL: Duration = Duration::from_secs(1);

/// How far the editor has come in the protocol.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// Only `initialize` and `exit` are taken.
    Uninitialized,
    Serving,
    ShutDown,
}

/// The server holds all that lasts between the editor's messages.
struct Server {
    documents: Documents,
    background: BackgroundChecker,
    /// Requests for what the background has not found yet.
    waiting: Vec<Request>,
    phase: Phase,
}

/// Serves one editor until it leaves. As the protocol has it, an end without a `shutdown` before it is a failure.
pub fn serve(find_limits: LimitsFinder) -> Result<Status, Diagnostic> {
    let (sender, events) = channel();
    let unstarted = |error: std::io::Error| Diagnostic::error(format!("cannot start threads: {error}"));
    let background = BackgroundChecker::start(sender.clone()).map_err(unstarted)?;
    std::thread::Builder::new().spawn(move || transport::listen(&sender)).map_err(unstarted)?;
    let mut server =
        Server { documents: Documents::new(find_limits), background, waiting: Vec::new(), phase: Phase::Uninitialized };
    Checker::new().on_threads(move || {
        server.run(&events);
        if server.phase == Phase::ShutDown { Status::Passed } else { Status::Failed }
    })
}

fn refuse(id: RequestId, code: ErrorCode, why: String) {
    transport::send(Response::new_err(id, code as i32, why).into());
}

impl Server {
    fn run(&mut self, events: &Receiver<ServerEvent>) {
        loop {
            let event = events.try_recv().or_else(|_| {
                self.catching_panics(Self::catch_up);
                events.recv_timeout(DISK_INTERVAL)
            });
            if matches!(event, Err(RecvTimeoutError::Timeout)) {
                self.look_at_disk();
                continue;
            }
            match event.unwrap_or(ServerEvent::InputClosed) {
                ServerEvent::InputClosed => return,
                ServerEvent::Message(Message::Notification(notification)) if notification.method == "exit" => return,
                ServerEvent::Message(Message::Notification(_)) if self.phase != Phase::Serving => {}
                ServerEvent::Message(Message::Notification(notification)) => self.catching_panics(|server| {
                    if let Err(error) = server.handle_notification(notification) {
                        transport::log(&format!("a notification was not understood: {error}"));
                    }
                }),
                ServerEvent::Message(Message::Request(request)) => self.answer(request),
                ServerEvent::Message(Message::Response(_)) => {}
                ServerEvent::Unreadable(why) => transport::log(&why),
                ServerEvent::Checked(checked) => self.catching_panics(|server| server.finish_check(checked)),
            }
        }
    }

    /// A fault in `scn` costs one answer, and not the editor's connection.
    fn catching_panics<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_default()
    }

    fn look_at_disk(&mut self) {
        if self.documents.invalidate_stale() {
            self.background.cancel();
        }
    }

    /// Compiles what has changed, publishes its errors, and gives the background its next file.
    fn catch_up(&mut self) {
        for uri in self.documents.compile_changed() {
            diagnostics::publish(&self.documents, &uri);
        }
        if let Some(file) = self.documents.unchecked() {
            self.background.offer(file);
        }
    }

    /// Publishes what the background has found, and tries the waiting requests again.
    fn finish_check(&mut self, checked: Option<CheckedFile>) {
        self.background.is_busy = false;
        if let Some(uri) = checked.and_then(|checked| self.documents.store_results(checked)) {
            diagnostics::publish(&self.documents, &uri);
            std::mem::take(&mut self.waiting).into_iter().for_each(|request| self.answer(request));
        }
    }

    fn handle_notification(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        let document_uri = || from_value::<protocol::Uri>(params["textDocument"]["uri"].clone());
        match method.as_str() {
            "textDocument/didOpen" => self.documents.open(from_value(params.clone())?),
            "textDocument/didChange" => self.documents.change(from_value(params.clone())?),
            "textDocument/didClose" => {
                self.documents.close(&document_uri()?);
                diagnostics::publish(&self.documents, &document_uri()?);
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.documents.invalidate_all();
                self.background.cancel();
                return Ok(());
            }
            "$/cancelRequest" => {
                self.drop_waiting(ErrorCode::RequestCanceled, |request| json!(request.id) == params["id"]);
                return Ok(());
            }
            _ => return Ok(()),
        }
        self.background.cancel();
        let uri = &params["textDocument"]["uri"];
        self.drop_waiting(ErrorCode::ContentModified, |request| request.params["textDocument"]["uri"] == *uri);
        Ok(())
    }

    fn drop_waiting(&mut self, code: ErrorCode, is_stale: impl Fn(&Request) -> bool) {
        for request in self.waiting.extract_if(.., |request| is_stale(request)) {
            refuse(request.id, code, "the answer is no longer wanted".into());
        }
    }

    fn answer(&mut self, request: Request) {
        let answer = self.catching_panics(|server| {
            let refused = |code: ErrorCode, why: &str| Err(Unanswered::Refused(code, why.into()));
            Some(match (server.phase, request.method.as_str()) {
                (Phase::ShutDown, _) => refused(ErrorCode::InvalidRequest, "it has shut down"),
                (Phase::Uninitialized, "initialize") => {
                    (server.documents.client, server.phase) = (Client::new(&request.params), Phase::Serving);
                    Ok(requests::capabilities(server.documents.client))
                }
                (Phase::Uninitialized, _) => refused(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
                (Phase::Serving, "initialize") => refused(ErrorCode::InvalidRequest, "it is initialized already"),
                (Phase::Serving, "shutdown") => {
                    server.drop_waiting(ErrorCode::RequestCanceled, |_| true);
                    server.phase = Phase::ShutDown;
                    Ok(Value::Null)
                }
                _ => {
                    server.look_at_disk();
                    server.catch_up();
                    requests::answer(&server.documents, &request)
                }
            })
        });
        match answer {
            Some(Ok(result)) => transport::send(Response::new_ok(request.id, result).into()),
            Some(Err(Unanswered::NotChecked)) => self.waiting.push(request),
            Some(Err(Unanswered::Refused(code, why))) => refuse(request.id, code, why),
            None => refuse(request.id, ErrorCode::InternalError, "this is a fault in scn".into()),
        }
    }
}
