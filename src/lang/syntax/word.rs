//! The smallest parts of the tree: names and texts.

use crate::base::source::wording::{count, quote};
use crate::base::source::{Diagnostic, Sources, Span, Text};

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
    pub path: Word,
    pub selection: DataSelection,
}

/// A selection is the `lines` and `columns` after a text, which choose a part of it.
#[derive(Clone, Debug, Default)]
pub struct DataSelection {
    /// The first line, and the last unless it goes to the end. They count from 1.
    pub lines: Option<Box<(Word, Option<Word>)>>,
    pub columns: Option<Box<WrittenColumns>>,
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

    /// The chosen lines of `text`, which messages call `name`. `start_of` says where the line with an index begins in
    /// it.
    fn lines_of(&self, text: Text, name: &str, start_of: impl Fn(usize) -> Option<usize>) -> Result<Text, Diagnostic> {
        let Some((first, last)) = self.lines.as_deref() else { return Ok(text) };
        let whole = text.numbered();
        // The index of the line with this number, and the offset at which it starts.
        let locate = |number: &Word| {
            let Some(index) = number.text.parse::<usize>().ok().and_then(|number| number.checked_sub(1)) else {
                return Err(Diagnostic::at(&number.span, "lines are whole numbers that count from 1"));
            };
            let Some(start) = start_of(index) else {
                let lines = whole.trim_end_matches([' ', '\t']).lines().count();
                return Err(Diagnostic::at(&number.span, format!("{name} has only {}", count(lines, "line"))));
            };
            Ok((index, start))
        };
        let (index, start) = locate(first)?;
        let Some(last) = last else { return Ok(text.part(&whole[start..], index + 1)) };
        let (last_index, _) = locate(last)?;
        if last_index < index {
            return Err(Diagnostic::at(&first.span.to(&last.span), "this range of lines is empty")
                .help("put the lower number first"));
        }
        let end = start_of(last_index + 1).map_or(whole.len(), |next| next - 1);
        Ok(text.part(&whole[start..end], index + 1))
    }

    fn refuse_columns(&self) -> Result<(), Diagnostic> {
        let Some(columns) = &self.columns else { return Ok(()) };
        let help = "it follows the text of `graph directed`, `graph undirected`, `positions`, or a graph's `heuristic`";
        Err(Diagnostic::at(&columns.span, "this text has no `columns` to choose").help(help))
    }
}

impl FilePart {
    fn text(&self, sources: &Sources) -> Result<Text, Diagnostic> {
        let source = sources.named(&self.path.text, &self.path.span)?;
        let start_of = |line| source.line_range(line).map(|range| range.start);
        self.selection.lines_of(Text::file(Span::whole(&source)), &quote(&self.path.text), start_of)
    }

    pub fn load(&self, sources: &Sources) -> Result<Span, Diagnostic> {
        self.selection.refuse_columns()?;
        Ok(self.text(sources)?.span)
    }
}

impl TextSource {
    fn selection(&self) -> &DataSelection {
        let (Self::Inline(_, selection) | Self::File(FilePart { selection, .. })) = self;
        selection
    }

    pub fn columns(&self) -> Option<&WrittenColumns> {
        self.selection().columns.as_deref()
    }

    /// The chosen lines of the text. It is an error if there are `columns`.
    pub fn load(&self, sources: &Sources) -> Result<Text, Diagnostic> {
        self.selection().refuse_columns()?;
        self.load_table(sources)
    }

    /// As `load`, for a setting that applies the `columns` itself.
    pub fn load_table(&self, sources: &Sources) -> Result<Text, Diagnostic> {
        match self {
            Self::File(part) => part.text(sources),
            Self::Inline(text, selection) => {
                let starts = || [0].into_iter().chain(text.numbered().match_indices('\n').map(|(at, _)| at + 1));
                selection.lines_of(text.clone(), "this text", |line| starts().nth(line))
            }
        }
    }
}
