use std::sync::Arc;

use pest::Parser as _;

use super::parser::{Grammar, Rule};
use super::{Expr, Setting};
use crate::source::{Diagnostic, Sources, Span, Text};

#[derive(Default)]
pub struct File {
    pub imports: Vec<Word>,
    pub rules: Vec<Arc<Block>>,
    pub scenarios: Vec<Arc<Block>>,
    /// Syntax errors outside any block.
    pub errors: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Rules,
    Scenario,
    Case,
    /// Settings from `--set`.
    Overrides,
}

#[derive(Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub name: Word,
    pub uses: Vec<Word>,
    pub settings: Vec<Arc<Setting>>,
    pub expects: Vec<Expr>,
    pub cases: Vec<Arc<Block>>,
    pub case_files: Vec<Word>,
    /// Errors in this block's own statements, which are left out of it.
    pub errors: Vec<Diagnostic>,
}

impl Block {
    pub fn new(kind: BlockKind, name: Word) -> Self {
        Self {
            kind,
            name,
            uses: Vec::new(),
            settings: Vec::new(),
            expects: Vec::new(),
            cases: Vec::new(),
            case_files: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// The block as its first line names it: `rules hill`.
    pub fn heading(&self) -> String {
        let name = crate::source::wording::shorten(&self.name.text, 60);
        match self.kind {
            BlockKind::Rules => format!("rules {name}"),
            BlockKind::Scenario => format!("scenario {}", Text::literal(&name)),
            BlockKind::Case => format!("case {}", Text::literal(&name)),
            BlockKind::Overrides => "--set".into(),
        }
    }
}

/// A name, or the value of a string that stands for one.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

impl Word {
    /// The value that this word selects from `choices`.
    pub fn choose<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let chosen = choices.iter().find(|(name, _)| *name == self.text);
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            Diagnostic::unknown(&self.span, what, &self.text, &names)
        })
    }
}

/// Whether `text` can be written without quotes.
pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|name| name.as_str() == text)
}

/// TEXT in the language: a string, a text block or `file "path"`.
#[derive(Clone, Debug)]
pub enum TextSource {
    Inline(Text),
    File(Word),
}

impl TextSource {
    pub fn load(&self, sources: &Sources) -> Result<Text, Diagnostic> {
        match self {
            Self::Inline(text) => Ok(text.clone()),
            Self::File(path) => Ok(Text::file(&sources.named(&path.text, &path.span)?)),
        }
    }
}
