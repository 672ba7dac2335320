//! Where the cursor stands. The statement there is often half written, so this reads characters and not the tree.

use std::ops::Range;
use std::sync::Arc;

use crate::base::source::{Source, Span};
use crate::check::compile::{Compiler, CursorScope};
use crate::lang::syntax::{Setting, SettingValue, first_word};

const FENCE: &str = "\"\"\"";

pub struct Cursor<'a> {
    pub source: &'a Arc<Source>,
    pub offset: usize,
    /// The file, and then each block that is open here.
    levels: Vec<Nesting<'a>>,
    pub medium: Region,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Region {
    Code,
    Comment,
    /// A string or a text block, which begins at this offset.
    Text(usize),
}

struct Nesting<'a> {
    /// Of the statement that opened it. Empty for the file.
    keyword: &'a str,
    statement_start: usize,
    /// Those of the statement's brackets that are open.
    brackets: Vec<u8>,
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_heading(line: &str) -> bool {
    ["scenario \"", "import \"", "rules "].iter().any(|beginning| line.starts_with(beginning))
}

/// The length of the comment, string or text block that `rest` begins with, and whether it is closed.
fn quoted_length(rest: &str) -> (usize, bool) {
    let line = rest.split('\n').next().unwrap_or("");
    if let Some(inside) = rest.strip_prefix(FENCE) {
        return inside.find(FENCE).map_or((rest.len(), false), |length| (length + 2 * FENCE.len(), true));
    } else if rest.starts_with('#') {
        return (line.len(), false);
    }
    let mut is_escaped = false;
    for (at, byte) in line.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return (at + 1, true);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    (line.len(), false)
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a Arc<Source>, offset: usize) -> Self {
        let file = Nesting { keyword: "", statement_start: 0, brackets: Vec::new() };
        let mut cursor = Self { source, offset, levels: vec![file], medium: Region::Code };
        let (text, mut at, mut last_sign) = (&source.text, 0, b';');
        while at < offset {
            let byte = text.as_bytes()[at];
            let mut length = 1;
            if matches!(byte, b'"' | b'#') {
                let is_closed;
                (length, is_closed) = quoted_length(&text[at..]);
                if at + length + usize::from(!is_closed) > offset {
                    cursor.medium = if byte == b'#' { Region::Comment } else { Region::Text(at) };
                }
            } else {
                cursor.pass(at, b",+-*/%^=<>".contains(&last_sign));
            }
            last_sign = if b" \t\n#".contains(&byte) { last_sign } else { byte };
            at += length;
        }
        cursor
    }

    fn pass(&mut self, at: usize, goes_on: bool) {
        let (text, depth) = (&self.source.text, self.levels.len());
        let level = &mut self.levels[depth - 1];
        let mut is_statement_over = false;
        match text.as_bytes()[at] {
            // Whatever is still open is a block that is being written, and ends here.
            b'\n' if is_heading(&text[at + 1..]) => {
                self.levels.truncate(1);
                is_statement_over = true;
            }
            b'\n' => is_statement_over = level.brackets.is_empty() && !goes_on,
            b';' => is_statement_over = level.brackets.is_empty(),
            b'{' => match first_word(text[level.statement_start..at].trim_start()) {
                keyword @ ("scenario" | "rules" | "case" | "move" | "mistake" | "graph")
                    if level.brackets.is_empty() =>
                {
                    self.levels.push(Nesting { keyword, statement_start: at + 1, brackets: Vec::new() })
                }
                _ => level.brackets.push(b'{'),
            },
            bracket @ (b'(' | b'[') => level.brackets.push(bracket),
            b')' | b']' => drop(level.brackets.pop_if(|open| *open != b'{')),
            b'}' => match level.brackets.iter().rposition(|open| *open == b'{') {
                Some(table) => level.brackets.truncate(table),
                None => {
                    self.levels.truncate((depth - 1).max(1));
                    is_statement_over = true;
                }
            },
            _ => {}
        }
        if let Some(level) = self.levels.last_mut().filter(|_| is_statement_over) {
            (level.statement_start, level.brackets) = (at + 1, Vec::new());
        }
    }

    fn level(&self) -> &Nesting<'a> {
        &self.levels[self.levels.len() - 1]
    }

    /// The keyword of the innermost block, or nothing.
    pub fn block_keyword(&self) -> &'a str {
        self.level().keyword
    }

    /// The name that the cursor touches, without any fields.
    pub fn word(&self) -> Span {
        let (before, after) = self.source.text.split_at(self.offset);
        let (start, rest) = (before.trim_end_matches(is_letter).len(), after.trim_start_matches(is_letter));
        Span::new(self.source, start..self.source.text.len() - rest.len())
    }

    /// The statement, as far as it comes before `end`.
    pub fn statement_before(&self, end: usize) -> &'a str {
        self.source.text[self.level().statement_start.min(end)..end].trim_start()
    }

    /// The string that the cursor is in, with its quotes.
    pub fn string(&self) -> Option<Span> {
        let Region::Text(start) = self.medium else { return None };
        let (length, is_closed) = quoted_length(&self.source.text[start..]);
        let span = Span::new(self.source, start..start + length);
        (is_closed && !span.text().starts_with(FENCE)).then_some(span)
    }

    /// From the file as it is or, if that leaves the cursor in no block, without what is being written.
    pub fn surroundings(&self, compiler: &Compiler) -> CursorScope {
        let (text, start) = (&self.source.text, self.level().statement_start);
        let line_starts = || text[self.offset..].match_indices('\n').map(|(at, _)| self.offset + at + 1);
        let line_end = line_starts().next().map_or(text.len(), |next| next - 1);
        let next_block = line_starts().find(|&at| is_heading(&text[at..])).unwrap_or(text.len());
        let without = |part: Range<usize>, closers: usize| {
            let blanks = " ".repeat(part.len());
            Source::new(
                &self.source.path,
                [&text[..part.start], &blanks, &"\n}".repeat(closers), "\n", &text[part.end..]].concat(),
            )
        };
        let mut found = compiler.surroundings(self.source, self.offset);
        for (end, closers) in [(line_end, 0), (next_block, self.levels.len() - 1)] {
            if found.block.is_none() && self.levels.len() > 1 {
                found = compiler.surroundings(&without(start..end, closers), self.offset);
            }
        }
        found
    }

    /// The `let`s, variables and so on that can be named here: those of a move around the cursor, and then the run's.
    pub fn settings_in_reach(&self, surroundings: &CursorScope) -> Vec<Arc<Setting>> {
        let own = surroundings.block.iter().flat_map(|block| &block.settings);
        let of_move =
            own.filter(|setting| setting.span.range().contains(&self.offset)).flat_map(|setting| match &setting.form {
                SettingValue::Move(declared) => &declared.settings[..],
                _ => &[],
            });
        let layers = surroundings.spec.iter().flat_map(|spec| spec.layers.iter().rev());
        of_move.chain(layers.flat_map(|layer| &layer.settings)).cloned().collect()
    }

    /// Where the statements around the cursor bind a name: in `NAME in`, or as a function's parameter.
    pub fn local_names(&self) -> Vec<Span> {
        let (text, depth) = (&self.source.text, self.levels.len());
        let line_end = text[self.offset..].find('\n').map_or(text.len(), |length| self.offset + length);
        let statement = text[self.level().statement_start..line_end].trim_start();
        let heading = (self.block_keyword() == "move").then(|| &text[self.levels[depth - 2].statement_start..]);
        let heading = heading.map_or(statement, str::trim_start).split('{').next().unwrap_or("");
        let words = |text: &'a str| text.split(|c| !is_letter(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>();
        let mut names: Vec<&str> =
            words(statement).windows(2).filter(|pair| pair[0] == "for").map(|pair| pair[1]).collect();
        if first_word(heading) == "move" {
            names.extend(words(heading).windows(2).filter(|pair| pair[1] == "in").map(|pair| pair[0]));
        }
        if first_word(statement) == "let" {
            names.extend(words(statement.split('=').next().unwrap_or("")).into_iter().skip(2));
        }
        let whole = Span::whole(self.source);
        names.into_iter().map(|name| whole.narrow(name)).collect()
    }
}
