//! What an editor can be told about a file, in spans and plain texts. `lsp` puts that into its protocol.

mod completion;
mod cursor;
mod definition;
mod fixes;
mod hover;
mod symbols;

pub use completion::{Suggestion, SuggestionKind, completions};
pub use cursor::Cursor;
pub use definition::definition;
pub use fixes::{Fix, fixes};
pub use hover::{hover, hover_over_runs, runs_named_at};
pub use symbols::{OutlineSymbol, SymbolKind, symbols};
