//! What a name stands for: a parameter or `for` name, a variable, a `let`, a built-in or a node, in that order.

use super::lowering::{Local, Lowered, Lowering, Scope, Typed};
use crate::base::number::Number;
use crate::base::source::wording::{closest, one_of};
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::environment::{Resolution, WorldFunction};
use crate::lang::expr::operation::Operation;
use crate::lang::expr::term::Term;
use crate::lang::expr::types::Type;
use crate::lang::expr::value::Value;
use crate::lang::syntax::{Expr, Settings, Word};

/// This is the body of a `let`, and whether it is written in a move's block.
#[derive(Clone, Copy)]
pub(super) struct LetBody<'a> {
    pub body: &'a Expr,
    pub is_in_move: bool,
}

impl<'a, S: Scope> Lowering<'a, S> {
    /// Whether `name` is a parameter, a `for` name, a variable or a `let` of the move's, which hide all else.
    pub fn is_bound_nearby(&self, name: &str) -> bool {
        let head = name.split('.').next().unwrap_or(name);
        self.locals.iter().any(|local| local.name == head)
            || self.move_block.is_some_and(|block| block.binding(head).is_some())
            || (self.environment.settings.declares_variable(head) && self.scope.lookup(head).is_some())
    }

    /// `expr`, or what it stands for if it is the name of one of the run's `let`s.
    pub fn resolve<'e>(&self, expr: &'e Expr) -> &'e Expr
    where
        'a: 'e,
    {
        if expr.name().is_some_and(|name| self.is_bound_nearby(name)) {
            expr
        } else {
            self.environment.settings.resolve(expr)
        }
    }

    fn binding(&self, name: &str) -> Option<LetBody<'a>> {
        let in_move =
            self.move_block.and_then(|block| block.binding(name)).map(|body| LetBody { body, is_in_move: true });
        in_move.or_else(|| Some(LetBody { body: self.environment.settings.binding(name)?, is_in_move: false }))
    }

    pub(super) fn name(&mut self, span: &Span) -> Lowered<S::Input> {
        let name = span.text();
        let (head, fields) = name.split_at(name.find('.').unwrap_or(name.len()));
        let (term, kind) = if let Some(local) = self.locals.iter().rfind(|local| local.name == head) {
            (local.term.clone(), local.kind.clone())
        } else if self.prefers_nodes && !self.is_bound_nearby(head) && self.environment.builtins.node(name).is_some() {
            return self.node(name, span);
        } else if let Some(definition) = self.binding(head) {
            if let Some((input, kind)) = self.input_through_alias(definition, fields) {
                return Ok((Term::Input(input), kind));
            }
            self.inline_let(head, definition, span)?
        } else if let Some((input, kind)) = self.scope.lookup(name) {
            return Ok((Term::Input(input), kind));
        } else if let Some(built_in) = self.built_in(head, span) {
            built_in?
        } else {
            return self.node(name, span);
        };
        let mut named = Typed { term, kind, span: span.narrow(head) };
        for field in fields.split('.').skip(1) {
            let span = named.span.to(&span.narrow(field));
            let (term, kind) = self.member(named, field, &span)?;
            let (term, kind) = self.folded(term, kind, &span);
            named = Typed { term, kind, span };
        }
        Ok((named.term, named.kind))
    }

    /// After `let t = tile`, `t.north` is the input `tile.north`, although `tile` alone is no value.
    fn input_through_alias(&self, definition: LetBody<'a>, fields: &str) -> Option<(S::Input, Type)> {
        if fields.is_empty() || definition.is_in_move {
            return None;
        }
        let alias = self.environment.settings.resolve(definition.body).name()?;
        self.scope.lookup(&format!("{alias}{fields}"))
    }

    fn built_in(&mut self, name: &str, span: &Span) -> Option<Lowered<S::Input>> {
        if let Some((input, kind)) = self.scope.lookup(name) {
            return Some(Ok((Term::Input(input), kind)));
        }
        let node = self.environment.builtins.node(name).map(|node| Resolution::Given((node, Type::Node)));
        let resolution = if name == "start" {
            Some(self.environment.start.clone())
        } else {
            self.environment.builtins.constant(name)
        };
        Some(match resolution.or(node)? {
            Resolution::Given((value, kind)) => Ok((value.into(), kind)),
            Resolution::Refused(why) => Err(Diagnostic::at(span, format!("`{name}` cannot be used here: {why}"))),
            Resolution::Broken => Ok(self.poison()),
        })
    }

    /// Lowers a name that is nothing else: a node, `pi`, or an error.
    fn node(&self, name: &str, span: &Span) -> Lowered<S::Input> {
        match self.environment.builtins.node(name) {
            Some(node) => Ok((node.into(), Type::Node)),
            None if name == "pi" => Ok((Term::Number(Number::PI), Type::Number)),
            None => Err(self.unknown_name(name, span)),
        }
    }

    fn unknown_name(&self, name: &str, span: &Span) -> Diagnostic {
        if let "True" | "False" = name {
            return Diagnostic::at(span, format!("unknown name `{name}`"))
                .help(format!("write `{}`", name.to_lowercase()));
        } else if self.function(name).is_some() {
            return Diagnostic::at(span, format!("`{name}` is a function"))
                .help(format!("give it its arguments: `{name}(…)`"));
        }
        self.scope.misplaced(name, span).unwrap_or_else(|| {
            let mut names = self.scope.names();
            names.extend(self.locals.iter().map(|local| local.name.clone()));
            let blocks = self.move_block.into_iter().chain([self.environment.settings]);
            names.extend(blocks.flat_map(Settings::bindings).map(|(name, _)| name.into()));
            names.extend(self.environment.builtins.names());
            let known: Vec<&str> = names
                .iter()
                .map(String::as_str)
                .filter(|name| !name.ends_with('(') && !name.starts_with('.'))
                .collect();
            match self.scope.advice().filter(|_| closest(name, &known).is_none()) {
                Some(advice) => Diagnostic::unknown(span, "name", name, &[]).help(advice),
                None => Diagnostic::unknown(span, "name", name, &known),
            }
        })
    }

    /// Lowers the body of a `let` in the place of its name.
    fn inline_let(&mut self, name: &str, definition: LetBody<'a>, span: &Span) -> Lowered<S::Input> {
        let key = std::ptr::from_ref(definition.body);
        if let Some((value, kind)) = self.constants.get(&key).filter(|_| !self.prefers_nodes) {
            return Ok((value.clone().into(), kind.clone()));
        }
        let (term, kind) = self.body(name, definition, Vec::new(), span)?;
        // Each use of an empty collection may give it other items.
        let is_settled = !kind.innermost().is_undetermined() && !self.prefers_nodes;
        if is_settled && let Some(value) = term.as_constant() {
            self.constants.insert(key, (value, kind.clone()));
        }
        Ok((term, kind))
    }

    /// Lowers a `let`, which sees its own `parameters` and, of all others, only those of the move that it is written
    /// in.
    pub(super) fn body(
        &mut self,
        name: &str,
        definition: LetBody<'a>,
        parameters: Vec<Local<S::Input>>,
        span: &Span,
    ) -> Lowered<S::Input> {
        let LetBody { body, is_in_move } = definition;
        if self.active.contains(&std::ptr::from_ref(body)) {
            // Going on would report it again for each way into the circle.
            self.size = usize::MAX;
            return Err(Diagnostic::at(span, format!("`let {name}` needs itself")));
        }
        let of_move = if is_in_move { &self.locals[..self.move_parameters] } else { &[] };
        let visible = [of_move, &parameters].concat();
        let locals = std::mem::replace(&mut self.locals, visible);
        let move_block = self.move_block;
        self.move_block = move_block.filter(|_| is_in_move);
        self.active.push(body);
        let lowered = self.lower_keeping_range(body);
        self.active.pop();
        (self.locals, self.move_block) = (locals, move_block);
        Ok(lowered)
    }

    /// Lowers `owner.field`.
    pub(super) fn member(&mut self, owner: Typed<S::Input>, field: &str, span: &Span) -> Lowered<S::Input> {
        if let Term::Input(input) = &owner.term
            && let Some((input, kind)) = self.scope.member(input, field)
        {
            return Ok((Term::Input(input), kind));
        }
        let kind = self.outermost(&owner.kind);
        if kind == Type::Edge && field == "name" {
            return self.native(field, Resolution::Given(edge_name()), vec![owner], span);
        } else if kind == Type::Edge {
            let name = Word { text: field.into(), span: span.clone() };
            let part = name.choose("field of an edge", &[("from", 0u32), ("to", 1), ("weight", 2), ("name", 3)])?;
            let term = Term::Apply(Operation::Index, vec![owner.term, Term::Number(part.into())], span.clone());
            return Ok((term, if field == "weight" { Type::Number } else { Type::Node }));
        }
        match self.environment.builtins.member(field).filter(|_| kind.is_place() || kind.is_undetermined()) {
            Some(resolution) => self.native(field, resolution, vec![owner], span),
            None if kind == Type::Unknown => Ok(self.poison()),
            None => {
                let error = Diagnostic::at(span, format!("{} has no `.{field}`", self.describe(&kind)));
                let names = self.environment.builtins.names();
                let fields: Vec<&str> = names.iter().map(String::as_str).filter(|name| name.starts_with('.')).collect();
                Err(if kind.is_place() { error.help(format!("use {}", one_of(&fields))) } else { error })
            }
        }
    }
}

/// An edge's `.name`, which is that of its move: what `as` gives, or else that of the node that it leads to.
fn edge_name() -> WorldFunction {
    WorldFunction::new(&[Type::Edge], Type::Text, |arguments| {
        if let Value::List(parts) = &arguments[0]
            && let Some(Value::Node(end)) = parts.get(1)
        {
            return Ok(Value::Text(end.edge_name.as_ref().unwrap_or(&end.name).clone()));
        }
        Err(arguments[0].is_not("an edge"))
    })
}
