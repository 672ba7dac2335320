use std::sync::Arc;

use pest::Parser as _;
use pest::iterators::{Pair, Pairs};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::outline::outline;
use super::stray::{self, Place};
use super::{Block, BlockKind, Edge, Expr, ExprKind, File, Form, Key, Setting, TextSource, Word};
use crate::source::wording::quote;
use crate::source::{Diagnostic, Source, Span, Text};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/scn.pest"]
pub(super) struct Grammar;

/// A pair of the parse tree that knows which part of which source was parsed.
pub(super) struct Node<'a> {
    pair: Pair<'a, Rule>,
    within: &'a Span,
}

impl<'a> Node<'a> {
    fn parse(rule: Rule, span: &'a Span) -> Result<impl Iterator<Item = Node<'a>>, pest::error::Error<Rule>> {
        let pairs = Grammar::parse(rule, span.text())?;
        Ok(pairs.filter(|pair| pair.as_rule() != Rule::EOI).map(|pair| Node { pair, within: span }))
    }

    pub fn beside(&self, pair: Pair<'a, Rule>) -> Self {
        Self { pair, within: self.within }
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

    pub fn pairs(&self) -> Pairs<'a, Rule> {
        self.pair.clone().into_inner()
    }

    /// The parts that carry meaning, without punctuation.
    pub fn children(&self) -> impl Iterator<Item = Node<'a>> {
        use Rule::*;
        let is_punctuation =
            |rule| matches!(rule, comma | colon | arrow | equals | height | open_brace | close_paren | close_list);
        self.pairs().filter(move |pair| !is_punctuation(pair.as_rule())).map(|pair| self.beside(pair))
    }

    pub fn child(&self) -> Node<'a> {
        self.children().next().expect("the grammar gives this rule a part")
    }

    pub fn word(&self) -> Word {
        let text = match self.rule() {
            Rule::string => Text::string(self.span()).raw().into(),
            Rule::number => self.text().replace('_', ""),
            _ => self.text().into(),
        };
        Word { text, span: self.span() }
    }

    pub fn text_source(&self) -> TextSource {
        match self.rule() {
            Rule::string => TextSource::Inline(Text::string(self.span())),
            Rule::text_block => TextSource::Inline(Text::block(self.span())),
            _ => TextSource::File(self.child().word()),
        }
    }
}

pub fn parse_file(source: &Arc<Source>) -> File {
    let pieces = match outline(&Span::whole(source)) {
        Ok(pieces) => pieces,
        Err(errors) => return File { errors, ..File::default() },
    };
    let mut file = File::default();
    for piece in pieces.par_iter().map(parse_piece).collect::<Vec<_>>() {
        file.imports.extend(piece.imports);
        file.rules.extend(piece.rules);
        file.scenarios.extend(piece.scenarios);
        file.errors.extend(piece.errors);
    }
    file
}

fn parse_piece(piece: &Span) -> File {
    let mut file = File::default();
    let Ok(items) = Node::parse(Rule::file, piece) else {
        file.errors.push(stray::explain(piece, Place::File));
        return file;
    };
    for item in items {
        match item.rule() {
            Rule::import => file.imports.push(item.child().word()),
            Rule::rules => file.rules.push(block(&item, BlockKind::Rules)),
            Rule::scenario => file.scenarios.push(block(&item, BlockKind::Scenario)),
            _ => file.errors.push(stray::explain(&item.span(), Place::File)),
        }
    }
    file
}

/// One setting alone, as `--set` takes it. `origin` names it in messages.
pub fn parse_setting(origin: &str, text: &str) -> Result<Arc<Setting>, Diagnostic> {
    let span = Span::whole(&Source::new(origin, text.trim().into()));
    outline(&span).map_err(|mut errors| errors.swap_remove(0))?;
    let parsed = Node::parse(Rule::lone_statement, &span).ok().and_then(|mut nodes| nodes.next());
    let node = parsed.ok_or_else(|| stray::explain(&span, Place::Block))?;
    let rest = span.text()[node.text().len()..].trim_start_matches([' ', ';']);
    if matches!(node.rule(), Rule::expect | Rule::use_rules | Rule::case | Rule::cases) {
        return Err(Diagnostic::at(&span, "this is not a setting"));
    } else if !rest.is_empty() && !rest.starts_with('#') {
        return Err(Diagnostic::at(&span.narrow(rest), "expected one setting").help("repeat `--set` for each"));
    }
    let mut errors = Vec::new();
    let setting = setting(&node, &mut errors);
    errors.into_iter().next().map_or(setting, Err).map(Arc::new)
}

/// What stands between a template's braces: an expression, and maybe `:` and a separator.
pub fn parse_expr(span: &Span) -> Result<(Expr, Option<String>), Diagnostic> {
    outline(span).map_err(|mut errors| errors.swap_remove(0))?;
    let parts: Vec<Node> =
        Node::parse(Rule::lone_expr, span).map_err(|error| stray::from_pest(span, &error))?.collect();
    Ok((Expr::build(&parts[0])?, parts.get(2).map(|separator| separator.word().text)))
}

fn block(node: &Node, kind: BlockKind) -> Arc<Block> {
    let parts: Vec<Node> = node.children().collect();
    let mut block = Block::new(kind, parts[0].word());
    for statement in parts[1].children() {
        if let Err(error) = add_statement(&mut block, &statement) {
            block.errors.push(error);
            block.settings.extend(invalid_binding(&statement.span()));
        }
    }
    let mut first_of: FxHashMap<&Key, &Span> = FxHashMap::default();
    for setting in &block.settings {
        let first = *first_of.entry(&setting.key).or_insert(&setting.span);
        if *first != setting.span {
            let what = match &setting.key {
                Key::World => "the world".into(),
                Key::Let(name) => quote(name),
                _ => quote(setting.keyword()),
            };
            let error = Diagnostic::error(format!("{what} is set twice in this block"));
            block.errors.push(error.label(&setting.span, "again here").label(first, "first here"));
        }
    }
    Arc::new(block)
}

fn add_statement(into: &mut Block, node: &Node) -> Result<(), Diagnostic> {
    let misplaced = |message: &str| Err(Diagnostic::at(&node.span(), message));
    match (node.rule(), into.kind) {
        (Rule::stray, _) => return Err(stray::explain(&node.span(), Place::Block)),
        (Rule::expect, BlockKind::Rules) => {
            return misplaced("`expect` belongs in a scenario or a case, not in `rules`");
        }
        (Rule::case | Rule::cases, BlockKind::Rules) => {
            return misplaced("a case belongs in a scenario, not in `rules`");
        }
        (Rule::case | Rule::cases, BlockKind::Case) => return misplaced("a case cannot hold other cases"),
        (Rule::case, _) => into.cases.push(block(node, BlockKind::Case)),
        (Rule::cases, _) => into.case_files.push(node.child().child().word()),
        (Rule::expect, _) => into.expects.push(Expr::build(&node.child())?),
        (Rule::use_rules, _) => into.uses.push(node.child().word()),
        _ => into.settings.push(Arc::new(setting(node, &mut into.errors)?)),
    }
    Ok(())
}

/// A graph survives its bad edges, which go to `errors`.
fn setting(node: &Node, errors: &mut Vec<Diagnostic>) -> Result<Setting, Diagnostic> {
    if node.rule() != Rule::graph {
        return Setting::build(node);
    }
    let edge = |line: Node| match line.rule() {
        Rule::edge => Edge::build(&line),
        _ => Err(stray::explain(&line.span(), Place::Graph)),
    };
    let edges =
        node.child().children().filter_map(|line| edge(line).map_err(|error| errors.push(error)).ok()).collect();
    Ok(Setting { key: Key::World, form: Form::Graph(edges), span: node.span() })
}

/// Keeps the name of a `let` that did not parse, so that its uses are not errors too.
fn invalid_binding(statement: &Span) -> Option<Arc<Setting>> {
    let name = statement.text().strip_prefix("let ")?.trim_start().split([' ', '=', ':']).next()?;
    let form = Form::Expr(Expr::new(ExprKind::Invalid, statement.clone()));
    Some(Arc::new(Setting { key: Key::Let(name.into()), form, span: statement.clone() }))
}
