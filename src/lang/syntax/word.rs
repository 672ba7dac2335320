//! The smallest parts of the tree: names and texts.

use crate::base::source::{Diagnostic, Span, Text};

/// A word is a name, or a number or string that stands for one, with its place.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

impl Word {
    /// The value that this word selects from `choices`. An error calls the word an unknown `what`.
    pub fn choose<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let chosen = choices.iter().find(|(name, _)| *name == self.text);
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            Diagnostic::unknown(&self.span, what, &self.text, &names)
        })
    }
}

/// This is a name or a path in quotes. Inside a loop it is a template, as in `"input{n}.txt"`.
#[derive(Clone, Debug)]
pub struct Quoted {
    pub word: Word,
    pub is_template: bool,
}

/// A text source is a text before it is loaded: a string, a text block or `file "path"`, maybe with `lines` and
/// `columns`.
#[derive(Clone, Debug)]
pub enum TextSource {
    Inline(Text, DataSelection),
    File(FilePart),
}

/// This is `file "path"`, with the `lines` and `columns` after it.
#[derive(Clone, Debug)]
pub struct FilePart {
    pub path: Quoted,
    pub selection: DataSelection,
}

/// A selection is the `lines` and `columns` after a text, which choose a part of it.
#[derive(Clone, Debug, Default)]
pub struct DataSelection {
    /// The first line, and the last unless it goes to the end. They count from 1.
    pub lines: Option<Box<(LineNumber, Option<LineNumber>)>>,
    pub columns: Option<Box<WrittenColumns>>,
}

/// This is one end of a range after `lines`.
#[derive(Clone, Debug)]
pub enum LineNumber {
    Written(Word),
    /// An expression, with its round brackets.
    Computed(Span),
}

/// This is the list after `columns`. Its order gives each column its role, such as from, to and weight.
#[derive(Clone, Debug)]
pub struct WrittenColumns {
    pub list: Vec<WrittenColumn>,
    pub span: Span,
}

/// A written column names a column of a data file, by its heading or by its number.
#[derive(Clone, Debug)]
pub enum WrittenColumn {
    Headed(Word),
    /// From 1.
    Numbered(Word),
}

impl DataSelection {
    pub fn is_all(&self) -> bool {
        self.lines.is_none() && self.columns.is_none()
    }
}

impl TextSource {
    pub fn selection(&self) -> &DataSelection {
        let (Self::Inline(_, selection) | Self::File(FilePart { selection, .. })) = self;
        selection
    }

    pub fn columns(&self) -> Option<&WrittenColumns> {
        self.selection().columns.as_deref()
    }
}
