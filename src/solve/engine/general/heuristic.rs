//! The program that gives a state's h, and whether it may be a goal.

use super::builder::{FALSE, Register, TRUE, ZERO};
use super::costs::{CostOutput, CostUnit};
use super::packing::tiles_of;
use super::program::{Column, Program};
use super::state_registers::StateRegisters;
use super::translate::{Symbol, Translated, Translator};
use super::unsupported::UnsupportedReason;
use crate::lang::expr::Value;
use crate::solve::engine::scale::Scale;
use crate::solve::world::Geometry;

/// The program that is run on each child, and the columns of its outputs.
pub struct HeuristicProgram {
    pub program: Program,
    /// h, encoded as `unit` says; only a distance needs the second column.
    /// The first is negative where the plain evaluator has to be asked.
    pub h: [Column; 2],
    pub unit: CostUnit,
    /// Goals are few, so the plain evaluator makes sure of each.
    pub may_be_goal: Column,
}

impl HeuristicProgram {
    /// Each part comes with its `needs_fallback` register, and is `None` if it is not compiled.
    pub fn new(
        mut translator: Translator,
        h: Option<(CostOutput, Register)>,
        goal: Option<(Symbol, Register)>,
    ) -> Self {
        let code = &mut translator.code;
        // An h that is not compiled always needs the fallback.
        let (output, needs_fallback) = h.unwrap_or((CostOutput::scaled(ZERO, Scale::WHOLE), TRUE));
        let CostOutput { registers: [h, second_side], unit } = output;
        let unknown = code.constant(-1);
        let h = [code.select(needs_fallback, unknown, h), second_side];
        let may_be_goal = goal.map_or(TRUE, |(holds, needs_fallback)| code.or(holds.as_condition(), needs_fallback));
        let (program, column) = translator.code.finish(h.into_iter().chain([may_be_goal]));
        Self { program, h: h.map(&column), unit, may_be_goal: column(may_be_goal) }
    }
}

/// Translates the goal test.
pub fn is_goal(state: &StateRegisters, translator: &mut Translator) -> Translated<Symbol> {
    let goal = &translator.problem.goal;
    let mut holds = TRUE;
    if let (Geometry::Board(puzzle), [board]) = (translator.geometry, &state.variables[..]) {
        holds = translator.equal(board, &Symbol::Known(tiles_of(puzzle.goal.expect_board())))?;
    } else if let Some(here) = state.place.as_ref().filter(|_| goal.is_at_states) {
        let places = translator.problem.place_values(&goal.states).map_err(|_| UnsupportedReason::Effort)?;
        holds = translator.contains(&Symbol::Known(places), here)?;
    }
    let Some(condition) = &goal.condition else { return Ok(Symbol::Bool(holds)) };
    let is_met = translator.guarded(holds, |translator| translator.holds(condition))?;
    Ok(Symbol::Bool(translator.code.and(holds, is_met.unwrap_or(FALSE))))
}

/// Translates h, which is the least over all goals. It mirrors `Problem::checked_estimate`.
pub fn estimate(state: &StateRegisters, translator: &mut Translator) -> Translated<Symbol> {
    let (problem, mut least) = (translator.problem, None);
    if let Some(shares) = problem.shares() {
        let cells = shares.len().isqrt();
        return translator.sum_over_tiles(|tile, place| Ok(shares[usize::from(tile) * cells + place]));
    }
    if let Some(here) = state.place.as_ref().filter(|_| problem.heuristic.reads_goal) {
        let goals = problem.place_values(&problem.goal.states).and_then(|goals| goals.items());
        for goal in goals.map_err(|_| UnsupportedReason::Effort)?.iter() {
            translator.context.places = Some([here.clone(), Symbol::Known(Value::clone(goal))]);
            let h = translator.formula(&problem.heuristic)?;
            least = Some(match least {
                Some(least) => translator.least(&[least, h])?,
                None => h,
            });
        }
    }
    least.map_or_else(|| translator.formula(&problem.heuristic), Ok)
}
