//! Support for editors: `scn lsp`.
//!
//! [`server`] speaks the Language Server Protocol and keeps the open files. Begin there.
//! [`queries`] works out the answers, and knows nothing of the protocol.

pub mod queries;
pub mod server;
