//! Checks that every `let` can be written out where it is used.
//!
//! `let a = b` with `let b = a` cannot, nor can a long chain of `let`s that each use the one before twice.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lower::{MAX_DEPTH, MAX_SIZE};
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Diagnostics};
use crate::lang::syntax::{Expr, ExprKind, Key, LoopClause, Setting, SettingValue, Settings};

/// Reports each `let` that needs itself or is too large when written out, used or not, and
/// disables it so that no further error follows from it.
///
/// Where `names_are_nodes`, a name in a list may be a node, and only lowering can tell.
pub fn check_bindings(settings: &mut Settings, names_are_nodes: bool, errors: &mut Diagnostics) {
    let mut check = ExpansionCheck {
        settings,
        names_are_nodes,
        sizes: FxHashMap::default(),
        active: Vec::new(),
        locals: Vec::new(),
        faulty: Vec::new(),
    };
    for setting in settings.iter() {
        match &setting.key {
            Key::Let(name) => check.binding_size(Binding { name, is_function: false }, 0),
            Key::Function(name) => check.binding_size(Binding { name, is_function: true }, 0),
            _ => continue,
        };
    }
    for (setting, error) in check.faulty {
        errors.push(error);
        settings.set(&setting);
    }
}

/// A binding identifies a `let`. Functions and values have separate names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Binding<'a> {
    name: &'a str,
    is_function: bool,
}

/// This is a depth-first walk over the `let`s, which finds their cycles and their sizes when written out.
struct ExpansionCheck<'a> {
    settings: &'a Settings,
    names_are_nodes: bool,
    sizes: FxHashMap<Binding<'a>, usize>,
    /// The `let`s that are being measured, the outermost first.
    active: Vec<Binding<'a>>,
    /// The parameters and `for` names that hide a `let` in the expression at hand.
    locals: Vec<&'a str>,
    /// For each bad `let`, an invalid one to put in its place, and the error.
    faulty: Vec<(Arc<Setting>, Diagnostic)>,
}

impl<'a> ExpansionCheck<'a> {
    fn binding_size(&mut self, binding: Binding<'a>, depth: usize) -> usize {
        let Binding { name, is_function } = binding;
        let defined = if is_function {
            self.settings.function(name)
        } else {
            self.settings.binding(name).map(|body| (&[][..], body))
        };
        let Some((parameters, body)) = defined else { return usize::from(!is_function) };
        if let Some(&size) = self.sizes.get(&binding) {
            return size;
        } else if let Some(first) = self.active.iter().position(|active| *active == binding) {
            let cycle: Vec<String> =
                self.active[first..].iter().take(8).chain([&binding]).map(|binding| quote(binding.name)).collect();
            let error = Diagnostic::at(&body.span, format!("`let {name}` needs itself"));
            return self.disable(binding, body, error.note(cycle.join(" needs ")));
        } else if depth > MAX_DEPTH {
            return self.disable(
                binding,
                body,
                Diagnostic::at(&body.span, format!("`let`s are nested more than {MAX_DEPTH} deep")),
            );
        }
        self.active.push(binding);
        let outer =
            std::mem::replace(&mut self.locals, parameters.iter().map(|parameter| parameter.text.as_str()).collect());
        let size = self.size(body, depth + 1);
        self.locals = outer;
        self.active.pop();
        if size > MAX_SIZE {
            let message = format!("`let {name}` has more than {MAX_SIZE} parts when its names are written out");
            // Counting it as 0 keeps the `let`s that double it from being reported too.
            return self.disable(binding, body, Diagnostic::at(&body.span, message));
        }
        *self.sizes.entry(binding).or_insert(size)
    }

    /// Records `binding` as faulty, and returns the size that it counts as from now on.
    fn disable(&mut self, binding: Binding<'a>, body: &Expr, error: Diagnostic) -> usize {
        let (name, invalid) = (binding.name.into(), Expr::new(ExprKind::Invalid, body.span.clone()));
        let (key, form) = match binding.is_function {
            true => (Key::Function(name), SettingValue::Function { parameters: Vec::new(), body: invalid }),
            false => (Key::Let(name), SettingValue::Expr(invalid)),
        };
        self.faulty.push((Arc::new(Setting { key, value: form, span: body.span.clone() }), error));
        self.sizes.insert(binding, 0);
        0
    }

    /// How many names and constants `expr` has when written out.
    fn size(&mut self, expr: &'a Expr, depth: usize) -> usize {
        let (nodes, outer_locals, mut size) = (self.names_are_nodes, self.locals.len(), 0);
        let parts: Vec<&Expr> = match &expr.kind {
            ExprKind::Name(name) => {
                let name = name.text().split('.').next().unwrap_or("");
                return if self.locals.contains(&name) {
                    1
                } else {
                    self.binding_size(Binding { name, is_function: false }, depth)
                };
            }
            ExprKind::List { .. } if nodes => return 1,
            ExprKind::Call(name, _) if nodes && name.text() == "h" => return 1,
            ExprKind::Call(name, _) => {
                size = self.binding_size(Binding { name: name.text(), is_function: true }, depth);
                expr.children().collect()
            }
            ExprKind::Comprehension { item, clauses } => {
                for clause in clauses {
                    size += self.size(clause.expr(), depth + 1);
                    if let LoopClause::For(member) = clause {
                        self.locals.push(&member.name.text);
                    }
                }
                vec![item]
            }
            ExprKind::Table(arms) if nodes => {
                let conditions = arms.iter().filter_map(|arm| arm.condition.as_ref());
                conditions
                    .filter(|condition| condition.name().is_none())
                    .chain(arms.iter().map(|arm| &arm.value))
                    .collect()
            }
            _ => expr.children().collect(),
        };
        size += if parts.is_empty() { 1 } else { parts.into_iter().map(|part| self.size(part, depth + 1)).sum() };
        self.locals.truncate(outer_locals);
        size
    }
}
