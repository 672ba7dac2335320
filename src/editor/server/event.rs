//! What wakes the server's loop.

use lsp_server::Message;

use super::documents::CheckedFile;

pub enum ServerEvent {
    Message(Message),
    /// With the reason.
    Unreadable(String),
    /// The background is free again. There is no result if it was cancelled.
    Checked(Option<CheckedFile>),
    InputClosed,
}
