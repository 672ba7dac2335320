//! Formulas that the cases of one file inherit alike. Each is lowered once, as it may be a table of thousands of arms.

use super::formula::Formula;
use crate::base::source::Memo;
use crate::lang::syntax::{Expr, Key, Settings};

/// It goes by addresses, so it must not outlive the settings of any run that has used it.
#[derive(Default)]
pub struct FormulaCache(Memo<FormulaKey, Option<CachedFormula>>);

/// A formula, and all that its meaning depends on but for the start.
#[derive(PartialEq, Eq, Hash)]
pub struct FormulaKey {
    addresses: Vec<usize>,
    /// What the start and the goal decide about the names that there are.
    features: [bool; 3],
}

#[derive(Clone)]
pub struct CachedFormula {
    pub formula: Formula,
    /// What working out its constants took.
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
    /// `lower` is called once for a lineage. It gives nothing for a formula that each run has to lower itself.
    pub fn get(&self, formula_key: FormulaKey, lower: impl FnOnce() -> Option<CachedFormula>) -> Option<CachedFormula> {
        self.0.get(formula_key, lower)
    }
}
