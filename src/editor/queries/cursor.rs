//! Where the cursor stands. The statement there is often half written, so this goes by the scanner and not the tree.
//!
//! In `scenario "a" { move m { cost max(1, t|`, the open blocks are `scenario` and `move`, the statement begins at
//! `cost`, and the word at the cursor is `t`.

use std::ops::Range;
use std::sync::Arc;

use crate::base::source::{Source, Span};
use crate::check::compile::{Compiler, CursorScope};
use crate::lang::syntax::{
    LexemeKind, Setting, SettingValue, first_word, is_heading, is_name_char, lexeme_at, line_end,
};

/// The statements whose `{` opens a block of statements or edges. Any other `{` is a table's.
const BLOCK_KEYWORDS: [&str; 8] = ["scenario", "rules", "case", "move", "mistake", "alternative", "question", "graph"];
/// A line that ends in one of these goes on in the next.
const CONTINUING_SIGNS: &str = ",+-*/%^=<>";

/// A cursor is a place in a file, with the blocks and the statement that are open there.
pub struct Cursor<'a> {
    pub source: &'a Arc<Source>,
    pub offset: usize,
    /// The file, and then each block that is open here.
    levels: Vec<Nesting<'a>>,
    pub region: Region,
}

/// A region says whether the cursor is in code, in a comment or in quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Region {
    Code,
    Comment,
    /// A string or a text block, which begins at this offset.
    Text(usize),
}

/// A nesting is one block that is open at the cursor, or the file itself, with its latest statement.
struct Nesting<'a> {
    /// The keyword of the statement that opened it. Empty for the file.
    keyword: &'a str,
    statement_start: usize,
    /// Those of the statement's brackets that are open.
    brackets: Vec<char>,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a Arc<Source>, offset: usize) -> Self {
        let file = Nesting { keyword: "", statement_start: 0, brackets: Vec::new() };
        let mut cursor = Self { source, offset, levels: vec![file], region: Region::Code };
        let mut at = 0;
        let mut line_continues = false;
        while at < offset
            && let Some(lexeme) = lexeme_at(&source.text, at)
        {
            if offset < lexeme.end || (offset == lexeme.end && lexeme.is_open_ended) {
                cursor.region = match lexeme.kind {
                    LexemeKind::Comment => Region::Comment,
                    LexemeKind::String | LexemeKind::TextBlock => Region::Text(at),
                    _ => Region::Code,
                };
            }
            cursor.track_nesting(lexeme.kind, at, line_continues);
            match lexeme.kind {
                LexemeKind::Space | LexemeKind::LineEnd | LexemeKind::Comment => {}
                LexemeKind::Other(sign) => line_continues = CONTINUING_SIGNS.contains(sign),
                _ => line_continues = false,
            }
            at = lexeme.end;
        }
        cursor
    }

    /// Updates the open blocks, the open brackets and the start of the statement for the lexeme at `at`.
    /// Unlike the parser, it puts up with brackets that do not pair.
    fn track_nesting(&mut self, kind: LexemeKind, at: usize, line_continues: bool) {
        let text = &self.source.text;
        let depth = self.levels.len();
        let level = &mut self.levels[depth - 1];
        let mut is_statement_over = false;
        match kind {
            // Whatever is still open is a block that is being written, and ends here.
            LexemeKind::LineEnd if is_heading(&text[at + 1..]) => {
                self.levels.truncate(1);
                is_statement_over = true;
            }
            LexemeKind::LineEnd => is_statement_over = level.brackets.is_empty() && !line_continues,
            LexemeKind::Other(';') => is_statement_over = level.brackets.is_empty(),
            LexemeKind::Open('{') if level.brackets.is_empty() => {
                let keyword = first_word(text[level.statement_start..at].trim_start());
                if BLOCK_KEYWORDS.contains(&keyword) {
                    self.levels.push(Nesting { keyword, statement_start: at + 1, brackets: Vec::new() });
                } else {
                    level.brackets.push('{');
                }
            }
            LexemeKind::Open(bracket) => level.brackets.push(bracket),
            LexemeKind::Close('}') => match level.brackets.iter().rposition(|open| *open == '{') {
                Some(table) => level.brackets.truncate(table),
                None => {
                    self.levels.truncate((depth - 1).max(1));
                    is_statement_over = true;
                }
            },
            LexemeKind::Close(_) => _ = level.brackets.pop_if(|open| *open != '{'),
            _ => {}
        }
        if is_statement_over && let Some(level) = self.levels.last_mut() {
            level.statement_start = at + 1;
            level.brackets.clear();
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
        let (start, rest) = (before.trim_end_matches(is_name_char).len(), after.trim_start_matches(is_name_char));
        Span::new(self.source, start..self.source.text.len() - rest.len())
    }

    /// The statement, as far as it comes before `end`.
    pub fn statement_before(&self, end: usize) -> &'a str {
        self.source.text[self.level().statement_start.min(end)..end].trim_start()
    }

    /// The string that the cursor is in, with its quotes.
    pub fn string(&self) -> Option<Span> {
        let Region::Text(start) = self.region else { return None };
        let lexeme = lexeme_at(&self.source.text, start)?;
        let is_closed_string = lexeme.kind == LexemeKind::String && !lexeme.is_open_ended;
        is_closed_string.then(|| Span::new(self.source, start..lexeme.end))
    }

    /// The block around the cursor, its run, and the `rules` that it can use.
    ///
    /// A half-written statement may keep the block from parsing. Then it is looked for again without the rest of the
    /// line, and at last without the rest of the block.
    pub fn scope(&self, compiler: &Compiler) -> CursorScope {
        let scope = compiler.cursor_scope(self.source, self.offset);
        let open_blocks = self.levels.len() - 1;
        if scope.block.is_some() || open_blocks == 0 {
            return scope;
        }
        let text = &self.source.text;
        let start = self.level().statement_start;
        let without_line = self.blanked(start..line_end(text, self.offset), 0);
        let scope = compiler.cursor_scope(&without_line, self.offset);
        if scope.block.is_some() {
            return scope;
        }
        let mut line_starts = text[self.offset..].match_indices('\n').map(|(at, _)| self.offset + at + 1);
        let next_block = line_starts.find(|&at| is_heading(&text[at..])).unwrap_or(text.len());
        compiler.cursor_scope(&self.blanked(start..next_block, open_blocks), self.offset)
    }

    /// The file with spaces in the place of `part`, so that offsets stay, and so many `}` after them.
    fn blanked(&self, part: Range<usize>, closers: usize) -> Arc<Source> {
        let text = &self.source.text;
        let blanks = " ".repeat(part.len());
        let closers = "\n}".repeat(closers);
        Source::new(&self.source.path, [&text[..part.start], &blanks, &closers, "\n", &text[part.end..]].concat())
    }

    /// The `let`s, variables and so on that can be named here: those of a move around the cursor, and then the run's.
    pub fn settings_in_reach(&self, scope: &CursorScope) -> Vec<Arc<Setting>> {
        let mut settings = Vec::new();
        for setting in scope.block.iter().flat_map(|block| &block.settings) {
            if let SettingValue::Move(declared) = &setting.value
                && setting.span.range().contains(&self.offset)
            {
                settings.extend_from_slice(&declared.settings);
            }
        }
        for layer in scope.spec.iter().flat_map(|spec| spec.layers.iter().rev()) {
            settings.extend_from_slice(&layer.settings);
        }
        settings
    }

    /// Where the statements around the cursor bind a name: after `for`, or as a parameter of a move or a function.
    pub fn local_names(&self) -> Vec<Span> {
        let text = &self.source.text;
        let statement = text[self.level().statement_start..line_end(text, self.offset)].trim_start();
        let mut names = Vec::new();
        for pair in words(statement).windows(2) {
            if pair[0] == "for" {
                names.push(pair[1]);
            }
        }
        // The names of a loop are in reach in its block.
        for pair in self.levels.windows(2).rev().filter(|pair| matches!(pair[1].keyword, "scenario" | "case")) {
            let heading = &text[pair[0].statement_start..];
            let after_name = heading.find('"').and_then(|at| lexeme_at(heading, at)).map_or(0, |name| name.end);
            let clauses = heading[after_name..].split('{').next().unwrap_or("");
            names.extend(words(clauses).windows(2).filter(|pair| pair[0] == "for").map(|pair| pair[1]));
        }
        // A move's parameters are in reach both in its heading and in its block.
        let outer_statement = match &self.levels[..] {
            [.., outer, inner] if inner.keyword == "move" => text[outer.statement_start..].trim_start(),
            _ => statement,
        };
        if first_word(outer_statement) == "move" {
            let heading = outer_statement.split('{').next().unwrap_or("");
            names.extend(words(heading).windows(2).filter(|pair| pair[1] == "in").map(|pair| pair[0]));
        }
        if first_word(statement) == "let" {
            // The words after `let` and the function's name.
            let signature = statement.split('=').next().unwrap_or("");
            names.extend(words(signature).into_iter().skip(2));
        }
        let whole = Span::whole(self.source);
        names.into_iter().map(|name| whole.narrow(name)).collect()
    }
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c| !is_name_char(c)).filter(|word| !word.is_empty()).collect()
}
