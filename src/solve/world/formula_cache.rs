//! Formulas that the cases of one file inherit alike. Each is lowered once, as it may be a table of thousands of arms.

use super::formula::Formula;
use crate::base::source::Memo;
use crate::lang::syntax::{Expr, Key, Settings};

/// A cache of lowered formulas. Its keys are addresses, so it must not outlive the settings of any run that has used
/// it.
#[derive(Default)]
pub struct FormulaCache(Memo<FormulaKey, Option<CachedFormula>>);

/// The identity of an expression and of all the settings that its meaning depends on, apart from the start.
#[derive(PartialEq, Eq, Hash)]
pub struct FormulaKey {
    addresses: Vec<usize>,
    /// Whether states have a place, whether goals are places, and whether there is a `goal all`. These decide which
    /// names exist.
    features: [bool; 3],
}

/// A lowered formula, with what it cost to lower.
#[derive(Clone)]
pub struct CachedFormula {
    pub formula: Formula,
    /// The steps of evaluation that working out its constants took.
    pub steps: u64,
}

impl FormulaKey {
    pub fn of(expr: &Expr, settings: &Settings, features: [bool; 3]) -> Self {
        use Key::*;
        let is_of_world = |key: &Key| {
            matches!(
                key,
                World | Walls | Values | Positions | Coordinates | Moves | Corners | State(_) | Next(..) | Move(_)
            )
        };
        let of_world = settings.all_but_definitions().filter(|setting| is_of_world(&setting.key));
        let addresses =
            of_world.map(|setting| std::ptr::from_ref(setting).addr()).chain(settings.addresses_of_definitions());
        Self { addresses: addresses.chain([std::ptr::from_ref(expr).addr()]).collect(), features }
    }
}

impl FormulaCache {
    /// `lower` is called once for each key. It gives `None` for a formula that each run has to lower itself.
    pub fn get(&self, formula_key: FormulaKey, lower: impl FnOnce() -> Option<CachedFormula>) -> Option<CachedFormula> {
        self.0.get(formula_key, lower)
    }
}
