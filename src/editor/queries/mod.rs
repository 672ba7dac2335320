//! What an editor can be told about a file: completions, hovers, definitions, fixes and an outline.
//!
//! A place in a file comes in, and spans and plain texts go out, which `server` puts into its protocol.
//! Begin with [`Cursor`], which says what surrounds that place.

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
