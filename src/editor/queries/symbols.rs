//! A file's outline.

use std::sync::Arc;

use super::definition::declared_name;
use crate::base::source::{Source, Span};
use crate::lang::syntax::{Block, BlockKind, Content, Key, SettingValue, TopLevelItem, Word, parse_file};

/// A symbol is one entry of a file's outline: a block, or a name that a block declares.
pub struct OutlineSymbol {
    pub name: Word,
    pub kind: SymbolKind,
    pub span: Span,
    pub children: Vec<OutlineSymbol>,
}

/// This says what kind of block or declaration a symbol is.
#[derive(Clone, Copy)]
pub enum SymbolKind {
    Rules,
    Scenario,
    Case,
    Constant,
    Function,
    Variable,
    Move,
    Mistake,
    Alternative,
    Question,
}

pub fn symbols(source: &Arc<Source>) -> Vec<OutlineSymbol> {
    let file = parse_file(source);
    file.items
        .iter()
        .filter_map(|item| if let TopLevelItem::Block(block) = item { Some(of_block(block)) } else { None })
        .collect()
}

fn of_block(block: &Block) -> OutlineSymbol {
    let kind = match block.kind {
        BlockKind::Rules => SymbolKind::Rules,
        BlockKind::Case => SymbolKind::Case,
        BlockKind::Question => SymbolKind::Question,
        _ => SymbolKind::Scenario,
    };
    let children = block.statements.iter().filter_map(|statement| {
        let setting = match &statement.content {
            Content::Case(case) => return Some(of_block(case)),
            Content::Setting(setting) => setting,
            _ => return None,
        };
        let named = |text: &String| Word { text: text.clone(), span: declared_name(setting) };
        let (name, kind) = match (&setting.key, &setting.value) {
            (Key::Let(name), _) => (named(name), SymbolKind::Constant),
            (Key::Function(name), _) => (named(name), SymbolKind::Function),
            (Key::State(name), _) => (named(name), SymbolKind::Variable),
            (Key::Move(name), _) => (named(name), SymbolKind::Move),
            (Key::Mistake(_), SettingValue::Variation { name, .. }) => (name.clone(), SymbolKind::Mistake),
            (_, SettingValue::Variation { name, .. }) => (name.clone(), SymbolKind::Alternative),
            _ => return None,
        };
        Some(OutlineSymbol { name, kind, span: statement.span.clone(), children: Vec::new() })
    });
    OutlineSymbol { name: block.name.clone(), kind, span: block.span.clone(), children: children.collect() }
}
