//! Text to tree. Syntax errors are put in the user's words.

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
pub use keywords::{KEYWORDS, Key, Keyword, LimitKind, MOVE_KEYWORDS, Placement, first_word, is_name_char};
pub use parser::{files_named, parse_file, parse_setting};
pub use scanner::{LexemeKind, is_heading, lexeme_at, line_end};
pub use setting::{
    DataForm, Directedness, GraphForm, GridForm, ListedMove, MoveDeclaration, Next, Quantifier, Setting, SettingValue,
    ValueArm, WrittenEdge, WrittenTie,
};
pub use settings::Settings;
pub use tree::{Block, BlockKind, Content, Expectation, File, TopLevelItem};
pub use word::{DataSelection, FilePart, TextSource, Word, WrittenColumn, WrittenColumns};
