//! Where what the cursor touches is defined.

use std::sync::Arc;

use super::cursor::{Cursor, Region};
use crate::base::source::{Span, Text};
use crate::check::compile::Compiler;
use crate::lang::syntax::{Key, Setting, first_word};

/// The name of some `rules`, a `let`, a variable or a move where it is declared, or the beginning of a file.
pub fn definition(cursor: &Cursor, compiler: &Compiler) -> Option<Span> {
    if let Some(string) = cursor.string()
        && let Some("file" | "import") = cursor.statement_before(string.range().start).split_whitespace().last()
    {
        let file = compiler.assets.sources.named(Text::string(string.clone()).raw(), &string).ok()?;
        return Some(Span::new(&file, 0..0));
    }
    let word = cursor.word();
    if cursor.region == Region::Code && cursor.statement_before(word.range().start).trim() == "use" {
        let rules = cursor.scope(compiler).rules;
        return rules.iter().find(|rules| rules.name.text == word.text()).map(|rules| rules.name.span.clone());
    }
    let local = cursor.local_names().into_iter().find(|name| name.text() == word.text());
    local.or_else(|| declaration(cursor, compiler).map(|setting| declared_name(&setting)))
}

/// The setting in force that declares the word at the cursor.
pub(super) fn declaration(cursor: &Cursor, compiler: &Compiler) -> Option<Arc<Setting>> {
    let word = cursor.word();
    let before = &cursor.source.text[..word.range().start];
    let is_name = match cursor.region {
        Region::Code => true,
        Region::Comment => false,
        Region::Text(start) => before.get(start..).is_some_and(|text| text.rfind('{') > text.rfind('}')),
    };
    let is_field = before.ends_with('.') && !before.ends_with("..");
    if !is_name || is_field {
        return None;
    }
    let declares_it = |setting: &Arc<Setting>| match &setting.key {
        Key::Let(name) | Key::Function(name) | Key::State(name) | Key::Move(name) => name == word.text(),
        _ => false,
    };
    cursor.settings_in_reach(&cursor.scope(compiler)).into_iter().find(declares_it)
}

/// What follows the keyword of a `let`, a variable or a move.
pub(super) fn declared_name(setting: &Setting) -> Span {
    let rest = setting.span.text()[setting.keyword().len()..].trim_start();
    setting.span.narrow(first_word(rest))
}
