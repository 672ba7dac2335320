//! Every word, sign, comment and line end of a file, in order, each with its place in the grammar.

use pest::iterators::Pair;

use super::brackets::split_into_chunks;
use super::grammar::{ParseNode, Rule};
use super::scanner::line_end;
use crate::base::source::Span;

/// A source token is one word, sign, string, comment or line end of a file that parses.
#[derive(Clone, Copy, Debug)]
pub(super) struct SourceToken<'a> {
    pub text: &'a str,
    /// The innermost rule that it is, or stands in.
    pub rule: Rule,
}

impl SourceToken<'_> {
    /// Whether it only stands between two statements, edges or arms, or breaks a line.
    pub fn is_separator(&self) -> bool {
        matches!((self.text, self.rule), ("\n" | ";", _) | (",", Rule::table | Rule::values))
    }

    pub fn is_comment(&self) -> bool {
        self.text.starts_with('#')
    }
}

/// All the tokens of `file`, or `None` if anything in it does not parse.
pub(super) fn tokens(file: &Span) -> Option<Vec<SourceToken<'_>>> {
    let mut lexer = Lexer { text: file.text(), at: 0, tokens: Vec::new() };
    for chunk in split_into_chunks(file).chunks {
        if !chunk.errors.is_empty() {
            return None;
        }
        let offset = chunk.span.range().start - file.range().start;
        for item in ParseNode::parse(Rule::file, &chunk.span).ok()? {
            lexer.pair(item.pair(), offset, Rule::file);
        }
    }
    lexer.up_to(file.text().len(), Rule::file);
    lexer.tokens.iter().all(|token| token.rule != Rule::unreadable).then_some(lexer.tokens)
}

/// The lexer flattens pest's tree into tokens, and adds those that lie between its nodes.
struct Lexer<'a> {
    text: &'a str,
    /// The offset up to which tokens have been made.
    at: usize,
    tokens: Vec<SourceToken<'a>>,
}

impl Lexer<'_> {
    /// Adds the tokens up to the end of `pair`, whose places count from `offset`.
    fn pair(&mut self, pair: Pair<Rule>, offset: usize, parent: Rule) {
        let (rule, span) = (pair.as_rule(), pair.as_span());
        self.up_to(offset + span.start(), parent);
        let parts = pair.into_inner();
        match rule {
            // These mean what their parent does.
            Rule::open_brace | Rule::comma => self.up_to(offset + span.end(), parent),
            Rule::string | Rule::text_block | Rule::unreadable => self.take(span.as_str().len(), rule),
            _ if parts.is_empty() && !span.as_str().contains([' ', '\t', '\n', '{']) => {
                self.take(span.as_str().len(), rule)
            }
            _ => {
                parts.for_each(|part| self.pair(part, offset, rule));
                self.up_to(offset + span.end(), rule);
            }
        }
    }

    /// Splits what the grammar gives no pair of its own: keywords, brackets, comments and spacing.
    fn up_to(&mut self, end: usize, rule: Rule) {
        while let Some(first) = self.text[self.at..end].chars().next() {
            let rest = &self.text[self.at..end];
            match first {
                ' ' | '\t' => self.at += 1,
                '#' => self.take(line_end(rest, 0), rule),
                'a'..='z' => self.take(rest.bytes().take_while(u8::is_ascii_lowercase).count(), rule),
                '.' if rest.starts_with("..") => self.take(2, Rule::range),
                _ => self.take(first.len_utf8(), rule),
            }
        }
    }

    fn take(&mut self, length: usize, rule: Rule) {
        self.tokens.push(SourceToken { text: &self.text[self.at..self.at + length], rule });
        self.at += length;
    }
}
