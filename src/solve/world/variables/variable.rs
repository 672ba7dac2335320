//! One variable: its type, its first value, and what it may become.

use crate::base::source::wording::closest;
use crate::base::source::{Diagnostic, Span, Text};
use crate::lang::expr::{Fault, Items, Type, Value};
use crate::solve::world::formula::Formula;

/// A state variable, as a `state` line declares it.
#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub kind: Type,
    /// Its value at the start. `None` for the `remaining` of `goal all`, and after an error.
    pub(super) first: Option<Formula>,
    pub domain: Option<Domain>,
    /// Its name in the `state` line that is in force.
    pub span: Span,
}

/// The set of values that a variable, or each of its items, may take.
#[derive(Clone)]
pub struct Domain {
    pub members: Members,
    /// The type of a member.
    pub kind: Type,
    pub span: Span,
}

/// The values in a domain.
#[derive(Clone)]
pub enum Members {
    /// A range of numbers, which may be too long to write out.
    Between(i64, i64),
    /// Ascending.
    Listed(Items),
}

impl Domain {
    /// The part of `value` that is outside the domain: itself, or one of its items.
    pub fn outsider<'v>(&self, value: &'v Value, kind: &Type) -> Option<&'v Value> {
        match (value, kind.item()) {
            (Value::List(items) | Value::Set(items), Some(item)) if kind.depth() > self.kind.depth() => {
                items.iter().find_map(|value| self.outsider(value, item))
            }
            _ => (!self.has(value)).then_some(value),
        }
    }

    fn has(&self, value: &Value) -> bool {
        match &self.members {
            Members::Between(least, most) => value.as_whole().is_ok_and(|value| (*least..=*most).contains(&value)),
            Members::Listed(items) => items.binary_search(value).is_ok(),
        }
    }
}

impl Variable {
    /// Refuses a text that the variable is compared with, but can never be.
    pub fn check_possible(&self, text: &Value, span: &Span) -> Result<(), Diagnostic> {
        let Some(domain @ Domain { members: Members::Listed(members), .. }) = &self.domain else { return Ok(()) };
        if domain.has(text) {
            return Ok(());
        }
        let error = Diagnostic::at(span, format!("`{}` is never {}", self.name, text.literal()))
            .label(&domain.span, "its domain");
        let known: Vec<&str> = members.iter().take(2000).filter_map(|member| member.as_text().ok()).collect();
        Err(match closest(&text.to_string(), &known) {
            Some(best) => error.help(format!("did you mean {}?", Text::literal(best))),
            None => error,
        })
    }

    /// `value` as a state holds it. Its numbers must be whole, and lose any trace of rounding.
    pub(super) fn stored(&self, value: Value) -> Result<Value, Fault> {
        let is_inexact = |item: &Value| matches!(item, Value::Number(number) if !number.is_exactly_whole());
        if value.find_innermost(&is_inexact).is_none() {
            return Ok(value);
        }
        value.map_innermost(&|number| {
            let error =
                || Diagnostic::error(format!("`{}` would hold {number}, but a number in a state is whole", self.name));
            Ok(Value::number(
                number.as_whole().map_err(|_| error().help("round it with `floor( )`, or count in smaller units"))?,
            ))
        })
    }
}
