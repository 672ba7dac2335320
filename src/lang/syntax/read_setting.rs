//! Builds settings from pest's parse tree.

use super::expr::Expr;
use super::grammar::{ParseNode, Rule};
use super::keywords::{Called, Key, Keyword, LimitKind};
use super::read_expr::{constant_whole, read_expr, read_index};
use super::setting::{
    GridForm, ListedMove, Next, Quantifier, Setting, SettingValue, ValueArm, WrittenEdge, WrittenTie,
};
use crate::base::source::Diagnostic;

pub(super) fn read_setting(node: &ParseNode) -> Result<Setting, Diagnostic> {
    let parts: Vec<ParseNode> = node.children().collect();
    let (key, form) = match node.rule() {
        Rule::start => (Key::Start, states(&parts)?),
        Rule::goal => (Key::Goal, states(&parts)?),
        Rule::walls => (Key::Walls, states(&parts)?),
        Rule::grid => (Key::World, SettingValue::Grid(grid(&parts[0])?)),
        Rule::puzzle => {
            (Key::World, parts[0].word().choose("puzzle", &[("tiles", ())]).map(|()| SettingValue::Puzzle)?)
        }
        Rule::formula => (key_of(&parts[0]), SettingValue::Expr(read_expr(&parts[1])?)),
        Rule::beam => (Key::Search, SettingValue::Expr(read_expr(&parts[0])?)),
        Rule::choice => (key_of(&parts[0]), SettingValue::Word(parts[1].word())),
        Rule::template => (key_of(&parts[0]), SettingValue::Texts(vec![parts[1].text_source()])),
        Rule::arguments => (Key::Arguments, SettingValue::Texts(parts.iter().map(ParseNode::text_source).collect())),
        Rule::input => (Key::Input(0), channel(&parts)),
        Rule::accept => (Key::Accept, SettingValue::Words(parts.iter().map(ParseNode::word).collect())),
        Rule::call => {
            let called = parts[0].word().choose("kind of call", &Called::NAMED)?;
            (Key::Call(called), SettingValue::Texts(vec![parts[1].text_source()]))
        }
        Rule::returns => (Key::Returns, SettingValue::Words(parts.iter().map(ParseNode::word).collect())),
        Rule::question => (Key::Question, SettingValue::Name(parts[0].quoted())),
        Rule::needs => (Key::Needs, SettingValue::Words(parts.iter().map(ParseNode::word).collect())),
        Rule::output => (Key::Output, channel(&parts)),
        Rule::variable => (Key::State(parts[0].text().into()), variable(&parts)?),
        Rule::next => (Key::Next(parts[0].text().into(), 0), SettingValue::Next(next(&parts)?)),
        Rule::binding if parts.len() == 3 => {
            let parameters = parts[1].children().map(|name| name.word()).collect();
            (Key::Function(parts[0].text().into()), SettingValue::Function { parameters, body: read_expr(&parts[2])? })
        }
        Rule::binding => (Key::Let(parts[0].text().into()), SettingValue::Expr(read_expr(&parts[1])?)),
        Rule::limit => {
            (Key::Limit(parts[0].word().choose("limit", &LimitKind::NAMED)?), SettingValue::Expr(read_expr(&parts[1])?))
        }
        Rule::coordinates => (Key::Coordinates, coordinates(&parts)?),
        Rule::values => (Key::Values, SettingValue::Values(parts.iter().map(value_arm).collect::<Result<_, _>>()?)),
        Rule::moves => (Key::Moves, moves(&parts)?),
        Rule::ties => (Key::Ties, ties(&parts)?),
        Rule::duplicates => (
            Key::Duplicates,
            SettingValue::Duplicates { rule: parts[0].word(), except: parts.get(1).map(ParseNode::word) },
        ),
        other => unreachable!("{other:?} is no setting of the grammar"),
    };
    Ok(Setting { key, value: form, span: node.span() })
}

fn key_of(keyword: &ParseNode) -> Key {
    Keyword::named(keyword.text())
        .and_then(|keyword| keyword.key.clone())
        .expect("the grammar's keywords are in the table")
}

fn states(parts: &[ParseNode]) -> Result<SettingValue, Diagnostic> {
    let quantifier = match parts[0].rule() {
        Rule::any => Quantifier::Any,
        Rule::all => Quantifier::All,
        _ => Quantifier::Unstated,
    };
    let states = parts.iter().filter(|part| part.rule() == Rule::expr).map(read_expr).collect::<Result<_, _>>()?;
    Ok(SettingValue::States { quantifier, states, condition: optional(parts, Rule::condition)? })
}

/// The expression in the part that is a `rule`, if there is one.
fn optional(parts: &[ParseNode], rule: Rule) -> Result<Option<Expr>, Diagnostic> {
    parts.iter().find(|part| part.rule() == rule).map(|part| read_expr(&part.child())).transpose()
}

fn variable(parts: &[ParseNode]) -> Result<SettingValue, Diagnostic> {
    Ok(SettingValue::Variable {
        name: parts[0].word(),
        domain: optional(parts, Rule::domain)?,
        first: read_expr(&parts[parts.len() - 1])?,
    })
}

fn next(parts: &[ParseNode]) -> Result<Next, Diagnostic> {
    let subscripts = parts.iter().filter(|part| part.rule() == Rule::subscript);
    let indices: Vec<Expr> = subscripts.map(read_index).collect::<Result<_, _>>()?;
    let value = read_expr(&parts[1 + indices.len()])?;
    Ok(Next { name: parts[0].word(), indices, value, condition: optional(parts, Rule::condition)? })
}

fn grid(form: &ParseNode) -> Result<GridForm, Diagnostic> {
    let parts: Vec<ParseNode> = form.children().collect();
    Ok(match form.rule() {
        Rule::grid_table => GridForm::Table(parts[0].text_source()),
        Rule::grid_size => GridForm::Size { width: constant_whole(&parts[0])?, height: constant_whole(&parts[1])? },
        _ => GridForm::Characters(form.text_source()),
    })
}

fn channel(parts: &[ParseNode]) -> SettingValue {
    let file = (parts[0].rule() == Rule::file_name).then(|| parts[0].child().word());
    let texts = &parts[usize::from(file.is_some())..];
    if texts[0].rule() == Rule::json {
        return SettingValue::Json { file };
    }
    SettingValue::Channel {
        file,
        text: texts[0].text_source(),
        otherwise: texts[1..].iter().map(ParseNode::text_source).collect(),
    }
}

fn coordinates(parts: &[ParseNode]) -> Result<SettingValue, Diagnostic> {
    let origin = parts.get(1).map_or(Ok(0), constant_whole)?;
    if origin > 1 {
        return Err(Diagnostic::at(&parts[1].span(), "coordinates count from 0 or from 1"));
    }
    Ok(SettingValue::Coordinates { system: parts[0].word(), origin })
}

fn value_arm(arm: &ParseNode) -> Result<ValueArm, Diagnostic> {
    let parts: Vec<ParseNode> = arm.children().collect();
    let last = (parts.len() == 3).then(|| parts[1].word());
    Ok(ValueArm { first: parts[0].word(), last, value: read_expr(&parts[parts.len() - 1])? })
}

fn moves(parts: &[ParseNode]) -> Result<SettingValue, Diagnostic> {
    let mover = (parts[0].rule() == Rule::mover).then(|| parts[0].word());
    let leg = |leg: ParseNode| {
        let parts: Vec<ParseNode> = leg.children().collect();
        Ok((constant_whole(&parts[0])?, parts[1].word()))
    };
    let step = |step: &ParseNode| {
        let legs = step.children().skip(1).map(leg).collect::<Result<_, Diagnostic>>()?;
        Ok(ListedMove { name: step.child().word(), legs })
    };
    let steps = parts[usize::from(mover.is_some())..].iter().map(step).collect::<Result<_, Diagnostic>>()?;
    Ok(SettingValue::Moves { mover, steps })
}

fn ties(parts: &[ParseNode]) -> Result<SettingValue, Diagnostic> {
    let mut ties = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        match part.rule() {
            Rule::word => ties.push(WrittenTie::Word(part.word())),
            Rule::extreme => {
                let value = read_expr(&parts[index + 1])?;
                ties.push(WrittenTie::Key { high: part.text() == "high", span: part.span().to(&value.span), value });
            }
            _ => {}
        }
    }
    Ok(SettingValue::Ties(ties))
}

pub(super) fn read_edge(edge: &ParseNode) -> Result<WrittenEdge, Diagnostic> {
    let parts: Vec<ParseNode> = edge.children().collect();
    let node = |node: &ParseNode| match node.rule() {
        Rule::number if node.text().contains(['.', 'e', 'E']) => {
            Err(Diagnostic::at(&node.span(), "a node is a name, a whole number or a string").help("put it in quotes"))
        }
        _ => Ok(node.word()),
    };
    let rest = parts.get(3..).unwrap_or_default();
    Ok(WrittenEdge {
        from: node(&parts[0])?,
        to: parts.get(2).map(node).transpose()?,
        both_ways: parts.get(1).is_some_and(|link| link.text() == "--"),
        weight: rest.iter().find(|part| part.rule() == Rule::expr).map(read_expr).transpose()?,
        name: rest.iter().find(|part| part.rule() != Rule::expr).map(ParseNode::word),
        span: edge.span(),
    })
}
