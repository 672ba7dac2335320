//! Tables: `{ CONDITION => VALUE, else => VALUE }`.

use rustc_hash::FxHashMap;

use super::lowering::{Lowering, Scope, Typed};
use crate::base::source::Span;
use crate::lang::expr::term::Term;
use crate::lang::expr::types::Type;
use crate::lang::expr::value::Value;
use crate::lang::syntax::{Arm, Comparison};

impl<S: Scope> Lowering<'_, S> {
    /// `place` is the type that its arms must have, where a text among them stands for a place.
    pub(super) fn table(&mut self, arms: &[Arm], place: Option<&Type>, span: &Span) -> (Term<S::Input>, Type) {
        let (mut conditions, mut values) = (Vec::new(), Vec::new());
        for arm in arms {
            conditions.push(match &arm.condition {
                None => Term::Bool(true),
                Some(condition) => match S::state_arm(self, condition) {
                    Some(state) => self.errors.keep(state).unwrap_or(Term::Bool(false)),
                    None => self.expect(condition, &Type::Bool),
                },
            });
            values.push(match place {
                Some(kind) => {
                    Typed { term: self.expect(&arm.value, kind), kind: kind.clone(), span: arm.value.span.clone() }
                }
                None => self.typed(&arm.value),
            });
        }
        let (values, kind) = self.unify_all(values);
        let arms = conditions.into_iter().zip(values).filter(|(condition, _)| !matches!(condition, Term::Bool(false)));
        (simplest_table(arms.map(Into::into).collect(), span), kind)
    }
}

/// The input and the constant, if `condition` is `input == constant`.
fn as_case<I>(condition: &Term<I>) -> Option<(&I, Value)> {
    let Term::Compare(Comparison::Equal, sides) = condition else { return None };
    let [Term::Input(input), key] = &**sides else { return None };
    Some((input, key.as_constant()?))
}

/// In a long table, the leading arms that compare one input with constants become a look-up by hash.
fn simplest_table<I: PartialEq + Clone>(mut arms: Vec<[Term<I>; 2]>, span: &Span) -> Term<I> {
    let input = match arms.first() {
        Some([Term::Bool(true), value]) => return value.clone(),
        Some([condition, _]) if arms.len() > 4 => as_case(condition).map(|(input, _)| input.clone()),
        _ => None,
    };
    let Some(input) = input else { return Term::Table(arms, span.clone()) };
    let mut keys = Vec::new();
    for [condition, _] in &arms {
        match as_case(condition) {
            Some((compared, key)) if *compared == input => keys.push(key),
            _ => break,
        }
    }
    let otherwise = Box::new(Term::Table(arms.split_off(keys.len()), span.clone()));
    // In reverse, so that the first arm for a key wins.
    let arm_of: FxHashMap<Value, usize> = keys.into_iter().enumerate().rev().map(|(arm, key)| (key, arm)).collect();
    Term::Switch { input, arm_of, arms: arms.into_iter().map(|[_, value]| value).collect(), otherwise }
}
