//! Files, places in them, and what there is to say about those places.
//!
//! A [`Loader`] gives bytes, which [`Sources`] decodes into a [`Source`]. A [`Span`] is a part of one, and a
//! [`Diagnostic`] is a message that points at spans. Begin with `span.rs`.

mod diagnostic;
mod encoding;
mod loader;
mod span;
mod text;
pub mod wording;

pub use diagnostic::{Diagnostic, Diagnostics, Label, Severity};
pub use encoding::Encoding;
pub use loader::{Loader, Memo, Sources};
pub use span::{Source, Span, with_plain_line_ends};
pub use text::{ChosenLines, Text, TextForm, common_indentation};
