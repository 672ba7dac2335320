//! What wakes the server's loop.

use lsp_server::Message;

use super::documents::CheckedFile;

/// An event is what the server's loop receives from the thread that reads the input, or from the background.
pub enum ServerEvent {
    Message(Message),
    /// A message could not be read, for this reason.
    Unreadable(String),
    /// The checking thread is free again. There is no result if it was cancelled.
    Checked(Option<CheckedFile>),
    InputClosed,
}
