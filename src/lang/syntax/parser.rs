//! Reads a file, or a setting alone, into the tree.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::brackets::{Chunk, SplitFile, check_brackets, split_into_chunks};
use super::errors::{explain, pasted_edge};
use super::expr::{Expr, ExprKind};
use super::grammar::{ParseNode, Rule};
use super::keywords::{Key, MOVE_KEYWORDS, Placement, QUESTION_KEYWORDS, first_word};
use super::read_expr::{read_clauses, read_expr, read_member_of};
use super::read_setting::{read_edge, read_setting};
use super::setting::{DataForm, Directedness, GraphForm, MoveDeclaration, Setting, SettingValue, WrittenEdge};
use super::tree::{Block, BlockKind, Content, Expectation, File, Statement, TopLevelItem};
use super::word::{TextSource, Word};
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Source, Span};

/// Never fails: what cannot be read stays in the tree, with its errors.
pub fn parse_file(source: &Arc<Source>) -> File {
    let SplitFile { chunks, comments } = split_into_chunks(&Span::whole(source));
    File { items: chunks.into_par_iter().flat_map_iter(items).collect(), comments }
}

fn items(Chunk { span, errors }: Chunk) -> Vec<TopLevelItem> {
    let unreadable = |span: Span| TopLevelItem::Unreadable { errors: vec![explain(&span, Placement::File)], span };
    if !errors.is_empty() {
        return vec![TopLevelItem::Unreadable { span, errors }];
    }
    let Ok(nodes) = ParseNode::parse(Rule::file, &span) else { return vec![unreadable(span.clone())] };
    let item = |node: ParseNode| match node.rule() {
        Rule::import => TopLevelItem::Import { path: node.child().word(), span: node.span() },
        Rule::rules => TopLevelItem::Block(block(&node, BlockKind::Rules)),
        Rule::scenario => TopLevelItem::Block(block(&node, BlockKind::Scenario)),
        Rule::question_block => TopLevelItem::Block(block(&node, BlockKind::Question)),
        _ => unreadable(node.span()),
    };
    nodes.map(item).collect()
}

/// One setting alone, as `--set` takes it. `origin` names it in messages.
pub fn parse_setting(origin: &str, text: &str) -> Result<Arc<Setting>, Diagnostic> {
    let span = Span::whole(&Source::new(origin, text.trim().into()));
    check_brackets(&span)?;
    let parsed = ParseNode::parse(Rule::lone_statement, &span).ok().and_then(|mut nodes| nodes.next());
    let node = parsed.ok_or_else(|| explain(&span, Placement::Block))?;
    let rest = span.text()[node.text().len()..].trim_start_matches([' ', ';']);
    if !is_setting(&node) {
        return Err(Diagnostic::at(&span, "this is not a setting"));
    } else if !rest.is_empty() && !rest.starts_with('#') {
        return Err(Diagnostic::at(&span.narrow(rest), "expected one setting").help("repeat `--set` for each"));
    }
    let mut errors = Vec::new();
    let setting = setting(&node, &mut errors);
    errors.into_iter().next().map_or(setting, Err).map(Arc::new)
}

fn is_setting(statement: &ParseNode) -> bool {
    !matches!(statement.rule(), Rule::expect | Rule::use_rules | Rule::case | Rule::cases)
}

fn block(node: &ParseNode, kind: BlockKind) -> Arc<Block> {
    let parts: Vec<ParseNode> = node.children().collect();
    let mut block = Block::new(kind, parts[0].word(), node.span());
    let mut lines_so_far = FxHashMap::default();
    block.is_in_loop = parts[0].is_in_loop();
    match parts.iter().find(|part| part.rule() == Rule::clauses).map(read_clauses) {
        Some(Ok(clauses)) => block.loop_clauses = clauses,
        Some(Err(error)) => block.errors.push(error),
        None => {}
    }
    for statement in parts[parts.len() - 1].children() {
        let span = statement.span();
        if block.is_in_loop && statement.rule() != Rule::case {
            block.path_templates.extend(statement.paths().into_iter().filter(|path| path.is_template));
        }
        let mut content = match content(&statement, kind, &mut block.errors) {
            Ok(content) => content,
            Err(error) => {
                block.settings.extend(invalid_declaration(&span));
                Content::Unreadable(error)
            }
        };
        if let Content::Setting(setting) = &mut content
            && let Some(setting) = Arc::get_mut(setting)
        {
            number_line(&mut setting.key, &mut lines_so_far);
        }
        block.push(Statement { span, content });
    }
    report_repeated(&block.settings, &mut block.errors);
    block.errors.extend(call_beside_output(&block.settings));
    block.errors.extend(rebound_loop_name(&block));
    Arc::new(block)
}

/// The error for a `for` whose name another `for`, or a `let` of the same block, has too.
fn rebound_loop_name(block: &Block) -> Option<Diagnostic> {
    let names: Vec<&Word> = block.loop_names().collect();
    names.iter().enumerate().find_map(|(index, name)| {
        let key = Key::Let(name.text.clone());
        let later_for = names[index + 1..].iter().find(|other| other.text == name.text).map(|other| &other.span);
        let again =
            later_for.or(block.settings.iter().find(|setting| setting.key == key).map(|setting| &setting.span))?;
        let error = Diagnostic::error(format!("{} is set twice in this block", quote(&name.text)));
        Some(error.label(again, "again here").label(&name.span, "first here"))
    })
}

/// Gives the key of a `next` or an `input` its index among the block's lines with that key.
fn number_line(key: &mut Key, lines_so_far: &mut FxHashMap<Key, usize>) {
    let Some(first_key) = key.of_line(0) else { return };
    let count = lines_so_far.entry(first_key).or_default();
    if let Some(numbered) = key.of_line(*count) {
        *key = numbered;
    }
    *count += 1;
}

/// Reports each setting whose key an earlier one of the same block has.
fn report_repeated(settings: &[Arc<Setting>], errors: &mut Vec<Diagnostic>) {
    let mut first_of: FxHashMap<(&Key, Option<&str>), &Span> = FxHashMap::default();
    for setting in settings {
        // There may be an `input` for each file, and one for standard input.
        let target = match (&setting.key, &setting.value) {
            (Key::Input(_), SettingValue::Channel { file, .. }) => {
                (&Key::Input(0), file.as_ref().map(|file| &*file.text))
            }
            (key, _) => (key, None),
        };
        let first = *first_of.entry(target).or_insert(&setting.span);
        if *first != setting.span {
            errors.push(set_twice(setting, first));
        }
    }
}

fn call_beside_output(settings: &[Arc<Setting>]) -> Option<Diagnostic> {
    let call = settings.iter().find(|setting| matches!(setting.key, Key::Call(_)))?;
    let output = settings.iter().find(|setting| setting.key == Key::Output)?;
    let error = Diagnostic::error("this block has both a `call` and an `output`");
    let error = error.label(&call.span, "a function is called").label(&output.span, "a program prints");
    Some(error.help("nothing that a called function prints is read; `returns` says what it gives back"))
}

fn set_twice(setting: &Setting, first: &Span) -> Diagnostic {
    let what = match &setting.key {
        Key::World => "the world".into(),
        Key::Let(name) | Key::Function(name) | Key::State(name) | Key::Move(name) => quote(name),
        Key::Mistake(name) | Key::Alternative(name) => quote(name),
        Key::Call(called) => format!("`call {}`", called.name()),
        _ => quote(setting.keyword()),
    };
    let error = Diagnostic::error(format!("{what} is set twice in this block"));
    let error = error.label(&setting.span, "again here").label(first, "first here");
    if matches!(setting.key, Key::Allow | Key::Require) {
        return error.help(format!("join the conditions: `{} A and B`", setting.keyword()));
    }
    error
}

/// Reads one statement of a block of the kind `within`. Errors that the statement survives go to `errors`.
fn content(node: &ParseNode, within: BlockKind, errors: &mut Vec<Diagnostic>) -> Result<Content, Diagnostic> {
    let misplaced = |message: &str| Err(Diagnostic::at(&node.span(), message));
    match (node.rule(), within) {
        (Rule::unreadable, _) => Err(explain(&node.span(), Placement::Block)),
        (_, BlockKind::Move) if !MOVE_KEYWORDS.contains(&first_word(node.text())) => {
            let error = Diagnostic::at(&node.span(), format!("a move takes no `{}`", first_word(node.text())));
            Err(error.help("its block has `allow`, `cost`, `next` and `let`"))
        }
        (_, BlockKind::Question) if !QUESTION_KEYWORDS.contains(&first_word(node.text())) => {
            let error = Diagnostic::at(&node.span(), format!("a question takes no `{}`", first_word(node.text())));
            Err(error.help("its block has `points`, `partial` and `needs`"))
        }
        (_, BlockKind::Question) => read_setting(node).map(Arc::new).map(Content::Setting),
        _ if matches!(first_word(node.text()), "partial" | "needs") => {
            let error = Diagnostic::at(&node.span(), format!("`{}` belongs to a question", first_word(node.text())));
            Err(error.help("put it in `question \"name\" { … }`, outside any scenario"))
        }
        (_, BlockKind::Alternative) => setting_of_alternative(node, errors).map(Arc::new).map(Content::Setting),
        (_, BlockKind::Mistake) => setting_of_mistake(node, errors).map(Arc::new).map(Content::Setting),
        (Rule::expect, BlockKind::Rules) => {
            misplaced(&format!("`{}` belongs in a scenario or a case, not in `rules`", first_word(node.text())))
        }
        (Rule::case | Rule::cases, BlockKind::Rules) => misplaced("a case belongs in a scenario, not in `rules`"),
        (Rule::case | Rule::cases, BlockKind::Case) => misplaced("a case cannot hold other cases"),
        (Rule::case, _) => Ok(Content::Case(block(node, BlockKind::Case))),
        (Rule::cases, _) => Ok(Content::Cases(node.child().file_part())),
        (Rule::expect, _) => {
            let points = node.children().nth(1).map(|points| read_expr(&points)).transpose()?;
            let is_for_programs = first_word(node.text()) == "grade";
            Ok(Content::Expect(Arc::new(Expectation { condition: read_expr(&node.child())?, points, is_for_programs })))
        }
        (Rule::use_rules, _) => Ok(Content::Use(node.child().word())),
        _ => Ok(Content::Setting(Arc::new(setting(node, errors)?))),
    }
}

fn setting_of_mistake(node: &ParseNode, errors: &mut Vec<Diagnostic>) -> Result<Setting, Diagnostic> {
    if is_setting(node) {
        let setting = setting(node, errors)?;
        if setting.key == Key::Hint || !setting.key.is_of_grading() {
            return Ok(setting);
        }
    }
    Err(Diagnostic::at(&node.span(), format!("a mistake takes no `{}`", first_word(node.text())))
        .help("its block has the settings that a wrong program behaves as, and a `hint`"))
}

fn setting_of_alternative(node: &ParseNode, errors: &mut Vec<Diagnostic>) -> Result<Setting, Diagnostic> {
    if is_setting(node) {
        let setting = setting(node, errors)?;
        if !setting.key.is_of_grading() && !matches!(setting.key, Key::World | Key::Start | Key::Goal | Key::State(_)) {
            return Ok(setting);
        }
    }
    Err(Diagnostic::at(&node.span(), format!("an alternative takes no `{}`", first_word(node.text())))
        .help("its block has other conventions for the same problem, such as `ties` or `moves`"))
}

/// A graph survives its bad edges, and a block its bad statements, which go to `errors`.
fn setting(node: &ParseNode, errors: &mut Vec<Diagnostic>) -> Result<Setting, Diagnostic> {
    match node.rule() {
        Rule::graph => Ok(graph(node, errors)),
        Rule::declared_move => declared_move(node, errors),
        Rule::variation => Ok(variation(node, errors)),
        _ => read_setting(node),
    }
}

/// A `mistake` or an `alternative`.
fn variation(node: &ParseNode, errors: &mut Vec<Diagnostic>) -> Setting {
    let is_mistake = first_word(node.text()) == "mistake";
    let body = block(node, if is_mistake { BlockKind::Mistake } else { BlockKind::Alternative });
    errors.extend(body.errors.iter().cloned());
    let name = body.name.text.clone();
    Setting {
        key: if is_mistake { Key::Mistake(name) } else { Key::Alternative(name) },
        value: SettingValue::Variation { name: body.name.clone(), settings: body.settings.clone() },
        span: node.span(),
    }
}

fn declared_move(node: &ParseNode, errors: &mut Vec<Diagnostic>) -> Result<Setting, Diagnostic> {
    let (body, mut parameters, mut label) = (block(node, BlockKind::Move), Vec::new(), None);
    errors.extend(body.errors.iter().cloned());
    for part in node.children() {
        match part.rule() {
            Rule::name | Rule::block => {}
            Rule::parameters => {
                parameters = part.children().map(|member| read_member_of(&member)).collect::<Result<_, _>>()?
            }
            _ => label = Some(part.text_source()),
        }
    }
    let declaration = MoveDeclaration { name: body.name.clone(), parameters, label, settings: body.settings.clone() };
    Ok(Setting { key: Key::Move(body.name.text.clone()), value: SettingValue::Move(declaration), span: node.span() })
}

fn graph(node: &ParseNode, errors: &mut Vec<Diagnostic>) -> Setting {
    let form = match &node.children().collect::<Vec<_>>()[..] {
        [form, text] => GraphForm::Data(data_form(form), text.text_source()),
        _ => GraphForm::Written(edges(&node.child(), errors)),
    };
    Setting { key: Key::World, value: SettingValue::Graph(form), span: node.span() }
}

fn data_form(form: &ParseNode) -> DataForm {
    let direction = match form.child().text() {
        "directed" => Some(Directedness::Directed),
        "undirected" => Some(Directedness::Undirected),
        _ => None,
    };
    match direction {
        Some(direction) if form.children().count() == 1 => DataForm::EdgeList(direction),
        _ => DataForm::Matrix(direction),
    }
}

fn edges(block: &ParseNode, errors: &mut Vec<Diagnostic>) -> Vec<WrittenEdge> {
    let (mut edges, mut has_pasted_lines) = (Vec::new(), false);
    for line in block.children() {
        if line.rule() == Rule::edge {
            match read_edge(&line) {
                Ok(edge) => edges.push(edge),
                Err(error) => errors.push(error),
            }
        } else if let Some(error) = pasted_edge(&line.span()) {
            if !has_pasted_lines {
                errors.push(error);
            }
            has_pasted_lines = true;
        } else {
            errors.push(explain(&line.span(), Placement::Graph));
        }
    }
    edges
}

/// The paths after `file`, whether or not any run needs them. Templates are not filled in.
pub fn files_named(source: &Arc<Source>) -> Vec<Word> {
    let mut paths = Vec::new();
    for Chunk { span, .. } in
        split_into_chunks(&Span::whole(source)).chunks.into_iter().filter(|chunk| chunk.errors.is_empty())
    {
        for item in ParseNode::parse(Rule::file, &span).into_iter().flatten() {
            paths.extend(item.paths().into_iter().map(|path| path.word));
        }
    }
    paths
}

/// The texts in one statement, each with its place, which takes in its `lines` and `columns`. No path is a template.
pub fn texts_in(statement: &Span) -> Vec<(Span, TextSource)> {
    let nodes = ParseNode::parse(Rule::lone_statement, statement).into_iter().flatten();
    let texts = nodes.flat_map(|node| node.descendants(&[Rule::file_text, Rule::quoted]));
    texts.map(|node| (node.span(), node.text_source())).collect()
}

/// Keeps the name of a `let`, a variable or a move that did not parse, so that its uses are not errors too.
fn invalid_declaration(statement: &Span) -> Option<Arc<Setting>> {
    let keyword = first_word(statement.text());
    let rest = statement.text()[keyword.len()..].trim_start();
    let text = Some(first_word(rest)).filter(|name| !name.is_empty())?;
    let name = Word { text: text.into(), span: statement.narrow(text) };
    let invalid = Expr::new(ExprKind::Invalid, statement.clone());
    let (key, form) = match keyword {
        "let" if rest[text.len()..].starts_with('(') => {
            (Key::Function(name.text), SettingValue::Function { parameters: Vec::new(), body: invalid })
        }
        "let" => (Key::Let(name.text), SettingValue::Expr(invalid)),
        "state" => (Key::State(text.into()), SettingValue::Variable { name, domain: None, first: invalid }),
        "move" => (
            Key::Move(text.into()),
            SettingValue::Move(MoveDeclaration { name, parameters: Vec::new(), label: None, settings: Vec::new() }),
        ),
        _ => return None,
    };
    Some(Arc::new(Setting { key, value: form, span: statement.clone() }))
}
