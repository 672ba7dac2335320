//! Messages on standard input and output.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::Sender;

use lsp_server::{Message, Notification};
use serde_json::json;

use super::event::ServerEvent;

const MOST_MESSAGE_BYTES: u64 = 64 << 20;
const MOST_HEADER_BYTES: u64 = 4096;

/// Sends an event for each message on standard input, until the input ends or the server has gone.
pub fn listen(events: &Sender<ServerEvent>) {
    let mut input = io::stdin().lock();
    while let Ok(Some(event)) = read(&mut input)
        && events.send(event).is_ok()
    {}
    let _ = events.send(ServerEvent::InputClosed);
}

/// `Message::read` would allocate whatever length a header claims, and give up at a stray line.
fn read(input: &mut impl BufRead) -> io::Result<Option<ServerEvent>> {
    let mut claimed: Option<u64> = None;
    let length = loop {
        let mut line = Vec::new();
        if input.take(MOST_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_lowercase();
        match (line.split_once("content-length:"), claimed) {
            (Some((_, number)), _) => claimed = number.trim().parse().ok(),
            (None, Some(length)) if line.trim().is_empty() => break length,
            _ => {}
        }
    };
    if length > MOST_MESSAGE_BYTES {
        io::copy(&mut input.take(length), &mut io::sink())?;
        return Ok(Some(ServerEvent::Unreadable(format!(
            "a message is over the limit of {} MB",
            MOST_MESSAGE_BYTES >> 20
        ))));
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    let unreadable = |error| ServerEvent::Unreadable(format!("a message was not understood: {error}"));
    Ok(Some(serde_json::from_slice(&body).map_or_else(unreadable, ServerEvent::Message)))
}

/// If the editor has gone, so has the input, which ends the server.
pub fn send(message: Message) {
    let _ = message.write(&mut io::stdout().lock());
}

pub fn log(warning: &str) {
    send(Notification::new("window/logMessage".into(), json!({ "type": 2, "message": warning })).into());
}
