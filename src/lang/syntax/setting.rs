//! Settings as they are written.

use std::sync::Arc;

use super::expr::{Expr, MemberOf};
use super::keywords::{Key, first_word};
use super::word::{Quoted, TextSource, Word};
use crate::base::source::Span;

/// A setting is a statement that sets one thing about a run, such as `cost 2` or `let k = 3`.
#[derive(Debug)]
pub struct Setting {
    pub key: Key,
    pub value: SettingValue,
    pub span: Span,
}

/// A setting's value is what follows its keyword.
#[derive(Debug)]
pub enum SettingValue {
    Expr(Expr),
    Word(Word),
    Words(Vec<Word>),
    Texts(Vec<TextSource>),
    /// Of `start`, `goal` or `walls`. The condition is the one after `when`.
    States {
        quantifier: Quantifier,
        states: Vec<Expr>,
        condition: Option<Expr>,
    },
    /// `let name(parameters) = body`.
    Function {
        parameters: Vec<Word>,
        body: Expr,
    },
    /// `state name in domain = first`.
    Variable {
        name: Word,
        domain: Option<Expr>,
        first: Expr,
    },
    Next(Next),
    Move(MoveDeclaration),
    /// The name after `question`.
    Name(Quoted),
    /// A `mistake` or an `alternative`: the run under other settings.
    Variation {
        name: Word,
        settings: Vec<Arc<Setting>>,
    },
    Grid(GridForm),
    Puzzle,
    Graph(GraphForm),
    Values(Vec<ValueArm>),
    /// `coordinates system from origin`.
    Coordinates {
        system: Word,
        origin: u32,
    },
    /// In a puzzle, `mover` is `blank` or `tile`.
    Moves {
        mover: Option<Word>,
        steps: Vec<ListedMove>,
    },
    Ties(Vec<WrittenTie>),
    Duplicates {
        rule: Word,
        except: Option<Word>,
    },
    /// An `input` or an `output`: the file, unless it is the standard stream, the template, and those after `else`.
    Channel {
        file: Option<Word>,
        text: TextSource,
        otherwise: Vec<TextSource>,
    },
    /// `output json`.
    Json {
        file: Option<Word>,
    },
}

/// A quantifier is the word before a list of goals, which says whether one or all must be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Unstated,
    Any,
    All,
}

/// This is `next name[indices] = value when condition`, which changes a variable in a move.
#[derive(Debug)]
pub struct Next {
    pub name: Word,
    pub indices: Vec<Expr>,
    pub value: Expr,
    pub condition: Option<Expr>,
}

/// This is `move name(parameters) as label { settings }`.
#[derive(Debug)]
pub struct MoveDeclaration {
    pub name: Word,
    pub parameters: Vec<MemberOf>,
    /// The template after `as`.
    pub label: Option<TextSource>,
    /// Its block's statements, in written order.
    pub settings: Vec<Arc<Setting>>,
}

/// This says how a `grid` gives its map: a cell for each character, a cell for each word, or only a size.
#[derive(Debug)]
pub enum GridForm {
    Characters(TextSource),
    Table(TextSource),
    Size { width: u32, height: u32 },
}

/// This says how a `graph` gives its edges: written in braces, or as a text of data.
#[derive(Debug)]
pub enum GraphForm {
    Written(Vec<WrittenEdge>),
    Data(DataForm, TextSource),
}

/// This says how a text of data holds a graph: a line for each edge, or a row of weights for each node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataForm {
    EdgeList(Directedness),
    Matrix(Option<Directedness>),
}

/// This says whether the edges in a text of data go one way or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Directedness {
    Directed,
    Undirected,
}

/// A written edge is one line of `graph { }`: `from -> to: weight as name`, or a node alone.
#[derive(Debug)]
pub struct WrittenEdge {
    pub from: Word,
    pub to: Option<Word>,
    pub both_ways: bool,
    pub weight: Option<Expr>,
    pub name: Option<Word>,
    pub span: Span,
}

/// This is one arm of `values`: `"a" => 1` or, with `last`, `"a".."z" => 1`.
#[derive(Debug)]
pub struct ValueArm {
    pub first: Word,
    pub last: Option<Word>,
    pub value: Expr,
}

/// A listed move is one item of `moves`: a direction, or a jump made of legs such as `2 north`.
#[derive(Debug)]
pub struct ListedMove {
    pub name: Word,
    pub legs: Vec<(u32, Word)>,
}

/// This is one item of `ties`: a key such as `low h`, or a word such as `fifo`.
#[derive(Debug)]
pub enum WrittenTie {
    Key { high: bool, value: Expr, span: Span },
    Word(Word),
}

impl Setting {
    /// The name of the made-up file that has the `let` of one item of a loop.
    pub const LOOP_ITEM: &str = "an item of a loop";

    /// Whether it is a `let` that a `for` gives.
    pub fn is_loop_item(&self) -> bool {
        self.span.source.path.as_os_str() == Self::LOOP_ITEM
    }

    pub fn keyword(&self) -> &str {
        first_word(self.span.text())
    }

    /// As it is written, but of a `mistake` or an `alternative` only its keyword and its name.
    pub fn line(&self) -> &str {
        match &self.value {
            SettingValue::Variation { name, .. } => {
                &self.span.text()[..name.span.range().end - self.span.range().start]
            }
            _ => self.span.text(),
        }
    }

    /// The expressions that stand in it, and in the settings of its block.
    pub fn exprs(&self) -> Vec<&Expr> {
        match &self.value {
            SettingValue::Expr(expr) | SettingValue::Function { body: expr, .. } => vec![expr],
            SettingValue::States { states, condition, .. } => states.iter().chain(condition).collect(),
            SettingValue::Variable { domain, first, .. } => domain.iter().chain([first]).collect(),
            SettingValue::Next(next) => next.indices.iter().chain([&next.value]).chain(&next.condition).collect(),
            SettingValue::Move(declared) => {
                let collections = declared.parameters.iter().map(|parameter| &parameter.collection);
                collections.chain(declared.settings.iter().flat_map(|setting| setting.exprs())).collect()
            }
            SettingValue::Variation { settings, .. } => settings.iter().flat_map(|setting| setting.exprs()).collect(),
            SettingValue::Values(arms) => arms.iter().map(|arm| &arm.value).collect(),
            SettingValue::Ties(ties) => ties
                .iter()
                .filter_map(|tie| if let WrittenTie::Key { value, .. } = tie { Some(value) } else { None })
                .collect(),
            SettingValue::Graph(GraphForm::Written(edges)) => {
                edges.iter().filter_map(|edge| edge.weight.as_ref()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The `hint` of a `mistake`.
    pub fn hint(&self) -> Option<&TextSource> {
        let SettingValue::Variation { settings, .. } = &self.value else { return None };
        settings.iter().find_map(|setting| match (&setting.key, &setting.value) {
            (Key::Hint, SettingValue::Texts(texts)) => texts.first(),
            _ => None,
        })
    }
}
