//! The parser that pest makes of grammar/scn.pest, and its pairs with their places.

use pest::Parser as _;
use pest::iterators::{Pair, Pairs};

use super::word::{DataSelection, FilePart, LineNumber, Quoted, TextSource, Word, WrittenColumn, WrittenColumns};
use crate::base::source::{Span, Text};

/// This is the parser that pest generates. The derive also makes `Rule`, with a variant for each rule of the grammar.
#[derive(pest_derive::Parser)]
#[grammar = "grammar/scn.pest"]
pub(super) struct Grammar;

/// A parse node is a node of pest's tree (a "pair") that can give its `Span`.
pub(super) struct ParseNode<'a> {
    pair: Pair<'a, Rule>,
    /// The text that was parsed.
    within: &'a Span,
    /// Whether it is part of a scenario or a case that has a `for`.
    is_in_loop: bool,
}

impl<'a> ParseNode<'a> {
    pub fn parse(rule: Rule, span: &'a Span) -> Result<impl Iterator<Item = ParseNode<'a>>, pest::error::Error<Rule>> {
        let pairs = Grammar::parse(rule, span.text())?;
        Ok(pairs.filter(|pair| pair.as_rule() != Rule::EOI).map(|pair| ParseNode {
            pair,
            within: span,
            is_in_loop: false,
        }))
    }

    /// Wraps another pair of the same parse.
    pub fn beside(&self, pair: Pair<'a, Rule>) -> Self {
        Self { pair, within: self.within, is_in_loop: self.is_in_loop || self.has_loop() }
    }

    fn has_loop(&self) -> bool {
        matches!(self.rule(), Rule::scenario | Rule::case) && self.pairs().any(|part| part.as_rule() == Rule::clauses)
    }

    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    pub fn text(&self) -> &'a str {
        self.pair.as_str()
    }

    pub fn span(&self) -> Span {
        self.within.narrow(self.text())
    }

    pub fn pair(&self) -> Pair<'a, Rule> {
        self.pair.clone()
    }

    pub fn pairs(&self) -> Pairs<'a, Rule> {
        self.pair.clone().into_inner()
    }

    /// The parts that carry meaning, without punctuation.
    pub fn children(&self) -> impl Iterator<Item = ParseNode<'a>> {
        use Rule::*;
        let is_punctuation = |rule| {
            matches!(
                rule,
                comma | colon | arrow | equals | height | in_word | when | open_brace | close_paren | close_list
            )
        };
        self.pairs().filter(move |pair| !is_punctuation(pair.as_rule())).map(|pair| self.beside(pair))
    }

    /// The first of `children`.
    pub fn child(&self) -> ParseNode<'a> {
        self.children().next().expect("the grammar gives this rule a part")
    }

    /// A name as it is, a string's value, or a number without its `_`.
    pub fn word(&self) -> Word {
        let text = match self.rule() {
            Rule::string => Text::string(self.span()).raw().into(),
            Rule::number => self.text().replace('_', ""),
            _ => self.text().into(),
        };
        Word { text, span: self.span() }
    }

    pub fn quoted(&self) -> Quoted {
        Quoted { word: self.word(), is_template: self.is_in_loop && self.text().contains(['{', '}']) }
    }

    pub fn is_in_loop(&self) -> bool {
        self.is_in_loop
    }

    /// The paths after `file` in it, at any depth.
    pub fn paths(&self) -> Vec<Quoted> {
        self.descendants(&[Rule::file_text]).iter().map(|node| node.child().quoted()).collect()
    }

    /// Its parts that have one of these `rules`, at any depth and in written order.
    pub fn descendants(&self, rules: &[Rule]) -> Vec<ParseNode<'a>> {
        let (mut found, mut pending) = (Vec::new(), vec![self.beside(self.pair())]);
        while let Some(node) = pending.pop() {
            pending.extend(node.pairs().rev().map(|part| node.beside(part)));
            found.extend(rules.contains(&node.rule()).then_some(node));
        }
        found
    }

    pub fn text_source(&self) -> TextSource {
        let first = self.child();
        match (self.rule(), first.rule()) {
            (Rule::file_text, _) => TextSource::File(self.file_part()),
            (_, Rule::string) => TextSource::Inline(Text::string(first.span()), self.selection()),
            _ => TextSource::Inline(Text::block(first.span()), self.selection()),
        }
    }

    pub fn file_part(&self) -> FilePart {
        FilePart { path: self.child().quoted(), selection: self.selection() }
    }

    /// The `lines` and `columns` among its parts.
    fn selection(&self) -> DataSelection {
        let part = |rule| self.children().find(|part| part.rule() == rule);
        let lines = part(Rule::line_range).map(|range| {
            let mut ends = range.children().filter_map(|end| match end.rule() {
                Rule::number => Some(LineNumber::Written(end.word())),
                Rule::parens => Some(LineNumber::Computed(end.span())),
                _ => None,
            });
            Box::new((ends.next().expect("the grammar gives a range its first line"), ends.next()))
        });
        let column = |node: ParseNode| {
            if node.rule() == Rule::string {
                WrittenColumn::Headed(node.word())
            } else {
                WrittenColumn::Numbered(node.word())
            }
        };
        let columns = part(Rule::columns)
            .map(|node| Box::new(WrittenColumns { list: node.children().map(column).collect(), span: node.span() }));
        DataSelection { lines, columns }
    }
}

/// Whether `text` can be written without quotes.
pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|name| name.as_str() == text)
}
