//! Text comes in, and a [`File`] of blocks and statements goes out, with its syntax errors in the user's words.
//!
//! Begin with [`parse_file`]. The stages are:
//!
//! 1. `scanner` finds comments, strings and brackets, and `brackets` cuts the file into chunks that fail apart.
//! 2. `grammar` parses each chunk with pest.
//! 3. `parser`, `read_setting` and `read_expr` build the types of `tree`, `setting` and `expr`.
//! 4. `errors` and `foreign_notation` explain each statement that did not parse.
//!
//! [`Settings`] merges the settings of several blocks. The formatter goes from `tokens` by `outline` to `formatter`.

mod brackets;
mod errors;
mod expr;
mod field;
mod foreign_notation;
mod formatter;
mod grammar;
mod keywords;
mod outline;
mod parser;
mod read_expr;
mod read_setting;
mod scanner;
mod setting;
mod settings;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod word;

pub use brackets::comments_in;
pub use expr::{Arm, BinaryOp, Comparison, Expr, ExprKind, LoopClause, MemberOf, Operator};
pub use field::{EachUnit, FieldKind, WrittenField, parse_field};
pub use formatter::{formatted, in_style};
pub use grammar::is_name;
pub use keywords::{
    Called, KEYWORDS, Key, Keyword, LimitKind, MOVE_KEYWORDS, Placement, QUESTION_KEYWORDS, first_word, is_name_char,
};
pub use parser::{files_named, parse_file, parse_setting, texts_in};
pub use scanner::{LexemeKind, is_heading, lexeme_at, line_end};
pub use setting::{
    DataForm, Directedness, GraphForm, GridForm, ListedMove, MoveDeclaration, Next, Quantifier, Setting, SettingValue,
    ValueArm, WrittenEdge, WrittenTie,
};
pub use settings::Settings;
pub use tree::{Block, BlockKind, Content, Expectation, File, TopLevelItem};
pub use word::{DataSelection, FilePart, LineNumber, Quoted, TextSource, Word, WrittenColumn, WrittenColumns};
