//! A file's blocks and statements as they are written. Nothing is dropped, not even what cannot be read.

use std::sync::{Arc, OnceLock};

use super::expr::{Expr, LoopClause};
use super::setting::Setting;
use super::settings::Definitions;
use super::word::{FilePart, Quoted, Word};
use crate::base::source::wording::shorten;
use crate::base::source::{Diagnostic, Span, Text};

/// A `File` is the syntax tree of one `.scn` file.
pub struct File {
    pub items: Vec<TopLevelItem>,
    /// Each from its `#` to the end of its line, in written order.
    #[cfg_attr(not(test), expect(dead_code, reason = "checking a file needs only its meaning"))]
    pub comments: Vec<Span>,
}

/// A top-level item is whatever stands outside any block.
pub enum TopLevelItem {
    Import {
        path: Word,
        #[cfg_attr(not(test), expect(dead_code, reason = "checking a file needs only its meaning"))]
        span: Span,
    },
    Block(Arc<Block>),
    /// A line that is no import, or a block whose brackets or quotes do not pair up.
    Unreadable {
        span: Span,
        errors: Vec<Diagnostic>,
    },
}

impl File {
    pub fn imports(&self) -> impl Iterator<Item = &Word> {
        self.items
            .iter()
            .filter_map(|item| if let TopLevelItem::Import { path, .. } = item { Some(path) } else { None })
    }

    pub fn blocks(&self, kind: BlockKind) -> impl Iterator<Item = &Arc<Block>> {
        let blocks =
            self.items.iter().filter_map(|item| if let TopLevelItem::Block(block) = item { Some(block) } else { None });
        blocks.filter(move |block| block.kind == kind)
    }

    /// The syntax errors of every item, block and case, in order.
    pub fn all_errors(&self) -> Vec<Diagnostic> {
        let mut all = Vec::new();
        for item in &self.items {
            match item {
                TopLevelItem::Import { .. } => {}
                TopLevelItem::Block(block) => {
                    all.extend_from_slice(&block.errors);
                    all.extend(block.cases.iter().flat_map(|case| case.errors.clone()));
                }
                TopLevelItem::Unreadable { errors, .. } => all.extend_from_slice(errors),
            }
        }
        all
    }

    /// The errors of unreadable items. With `of_scenarios`, of those that are plainly one scenario; without it, of the
    /// others, which may hide `rules` that a scenario needs.
    pub fn errors(&self, of_scenarios: bool) -> impl Iterator<Item = &Diagnostic> {
        self.items.iter().flat_map(move |item| match item {
            TopLevelItem::Unreadable { span, errors } if is_one_scenario(span.text()) == of_scenarios => &errors[..],
            _ => &[],
        })
    }
}

fn is_one_scenario(text: &str) -> bool {
    text.starts_with("scenario") && !text.contains("rules") && !text.contains("import")
}

/// This says which keyword opened a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Rules,
    Scenario,
    Case,
    /// The body of a declared move.
    Move,
    Mistake,
    Alternative,
    Question,
    /// The `let`s of one item of a loop. Its name is that of the scenario or case, filled in for this item.
    LoopItem,
    /// Settings from `--set`.
    Overrides,
}

/// A statement is one line of a block, or one part of a line between `;`.
#[derive(Debug)]
pub struct Statement {
    pub span: Span,
    pub content: Content,
}

/// This is what a statement says, or why it cannot be read.
#[derive(Debug)]
pub enum Content {
    Use(Word),
    Setting(Arc<Setting>),
    Expect(Arc<Expectation>),
    Case(Arc<Block>),
    /// `cases file "path"`.
    Cases(FilePart),
    Unreadable(Diagnostic),
}

/// An expectation is an `expect` line or a `grade` line.
#[derive(Debug)]
pub struct Expectation {
    pub condition: Expr,
    /// With `points`, it is marked on its own.
    pub points: Option<Expr>,
    /// It is a `grade` line, which the scenario's own search need not meet.
    pub is_for_programs: bool,
}

/// A block is a keyword, a name and statements in braces, such as a scenario or some `rules`.
#[derive(Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub name: Word,
    /// From its keyword to its `}`.
    pub span: Span,
    /// The `for`s and `if`s after its name.
    pub loop_clauses: Vec<LoopClause>,
    /// Whether it has a `for`, or stands in a block that has. Its name is then a template.
    pub is_in_loop: bool,
    /// Those paths after `file` in its own statements that are templates.
    pub path_templates: Vec<Quoted>,
    /// In written order. The lists below hold the same by kind, so that a case need not pass all the others.
    pub statements: Vec<Statement>,
    pub uses: Vec<Word>,
    pub settings: Vec<Arc<Setting>>,
    pub expects: Vec<Arc<Expectation>>,
    pub cases: Vec<Arc<Block>>,
    pub case_files: Vec<FilePart>,
    /// Errors in this block's own statements.
    pub errors: Vec<Diagnostic>,
    definitions: OnceLock<Definitions>,
}

impl Block {
    /// The `let`s among its settings.
    pub fn definitions(&self) -> &Definitions {
        self.definitions.get_or_init(|| Definitions::among(&self.settings))
    }

    pub(super) fn new(kind: BlockKind, name: Word, span: Span) -> Self {
        Self {
            kind,
            name,
            span,
            loop_clauses: Vec::new(),
            is_in_loop: false,
            path_templates: Vec::new(),
            statements: Vec::new(),
            uses: Vec::new(),
            settings: Vec::new(),
            expects: Vec::new(),
            cases: Vec::new(),
            case_files: Vec::new(),
            definitions: OnceLock::new(),
            errors: Vec::new(),
        }
    }

    /// A block that no file writes out, such as a benchmark's row.
    pub fn implied(
        kind: BlockKind,
        name: Word,
        settings: Vec<Arc<Setting>>,
        expects: Vec<Arc<Expectation>>,
    ) -> Arc<Self> {
        let span = name.span.clone();
        Arc::new(Self { settings, expects, ..Self::new(kind, name, span) })
    }

    /// The block that puts `lets` in force for one item of a loop.
    pub fn loop_item(name: Word, lets: Vec<Arc<Setting>>, may_change_formulas: bool) -> Arc<Self> {
        let mut definitions = Definitions::among(&lets);
        definitions.may_change_formulas = may_change_formulas;
        let span = name.span.clone();
        Arc::new(Self { settings: lets, definitions: definitions.into(), ..Self::new(BlockKind::LoopItem, name, span) })
    }

    /// The names that its `for`s bind.
    pub fn loop_names(&self) -> impl Iterator<Item = &Word> {
        self.loop_clauses.iter().filter_map(|clause| match clause {
            LoopClause::For(member) => Some(&member.name),
            LoopClause::If(_) => None,
        })
    }

    pub(super) fn push(&mut self, statement: Statement) {
        match &statement.content {
            Content::Use(name) => self.uses.push(name.clone()),
            Content::Setting(setting) => self.settings.push(setting.clone()),
            Content::Expect(expectation) => self.expects.push(expectation.clone()),
            Content::Case(case) => self.cases.push(case.clone()),
            Content::Cases(path) => self.case_files.push(path.clone()),
            Content::Unreadable(error) => self.errors.push(error.clone()),
        }
        self.statements.push(statement);
    }

    /// The block as its first line names it: `rules hill`.
    pub fn heading(&self) -> String {
        let name = shorten(&self.name.text, 60);
        match self.kind {
            BlockKind::Rules => format!("rules {name}"),
            BlockKind::Scenario => format!("scenario {}", Text::literal(&name)),
            BlockKind::Case => format!("case {}", Text::literal(&name)),
            BlockKind::Move => format!("move {name}"),
            BlockKind::Mistake => format!("mistake {}", Text::literal(&self.name.text)),
            BlockKind::Alternative => format!("alternative {}", Text::literal(&name)),
            BlockKind::Question => format!("question {}", Text::literal(&name)),
            BlockKind::LoopItem => format!("the loop's item for {}", Text::literal(&name)),
            BlockKind::Overrides => "--set".into(),
        }
    }
}
