//! Text to tree. Syntax errors are put in the user's words.

mod brackets;
mod expr;
mod field;
mod grammar;
mod habits;
mod keywords;
mod mistakes;
mod outline;
mod parser;
mod read_expr;
mod read_setting;
mod setting;
mod settings;
mod style;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod word;

pub use brackets::comments_in;
pub use expr::{Arm, BinaryOp, Clause, Comparison, Expr, ExprKind, MemberOf, Operator};
pub use field::{Field, FieldKind, Unit, parse_field};
pub use grammar::is_name;
pub use keywords::{KEYWORDS, Key, Keyword, LimitKind, Place, first_word};
pub use parser::{files_named, parse_file, parse_setting};
pub use setting::{
    DataForm, Direction, Edge, Form, GraphForm, GridForm, ListedMove, MoveDeclaration, Next, Quantifier, Setting, Tie,
    ValueArm,
};
pub use settings::Settings;
pub use style::{formatted, in_style};
pub use tree::{Block, BlockKind, Content, Expectation, File, Item};
pub use word::{Column, Columns, FilePart, Selection, TextSource, Word};
