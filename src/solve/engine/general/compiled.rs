//! Compiles a problem into two programs: one for a state's children, and one for its h and its goal test.

use std::any::Any;

use super::budget::{CompileBudget, PlainSteps, check_gain};
use super::builder::{FALSE, Register, TRUE, ZERO};
use super::children::ChildProgram;
use super::costs::{CostOutput, CostRegisters, one_scale};
use super::heuristic::{HeuristicProgram, estimate, is_goal};
use super::moves::{MoveTranslator, TranslatedMove};
use super::packing::Packing;
use super::ranges::VariableRanges;
use super::state_registers::StateRegisters;
use super::translate::{Symbol, Translated, Translator, Untranslatable};
use super::unsupported::{Unsupported, UnsupportedReason};
use super::value_range::{Growth, ValueRange};
use crate::solve::engine::scale::Scale;
use crate::solve::world::{Problem, Variables};

/// How often the moves are written out to see what they put into the variables, and how often that widens numbers.
const MOST_ROUNDS: usize = 12;
const ROUNDS_FOR_NUMBERS: usize = 2;

pub struct CompiledProblem {
    pub problem: Problem,
    pub packing: Packing,
    pub children: ChildProgram,
    pub appraisal: HeuristicProgram,
    /// Whole units for every cost and h, if there are any.
    pub scale: Option<Scale>,
    /// The parts that are left to the plain evaluator, and why.
    pub left_plain: Vec<(ProblemFunction, Unsupported)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProblemFunction {
    Moves,
    Heuristic,
    Goal,
}

/// The moves under shapes that have room for what they make.
struct TranslatedMoves<'a> {
    packing: Packing,
    translator: Translator<'a>,
    moves: Vec<TranslatedMove>,
}

impl CompiledProblem {
    /// The shapes of `forecast` are widened on the way.
    pub fn compile(
        problem: &Problem,
        forecast: &mut VariableRanges,
        budget: CompileBudget,
    ) -> Result<Self, Unsupported> {
        budget.over(|| Self::new(problem, forecast, budget)).map_err(|stop| match stop {
            Untranslatable::Refused(refusal) => refusal,
            Untranslatable::Fails => UnsupportedReason::Failure.into(),
        })
    }

    /// About how many steps the programs take for each child.
    pub fn steps_for_child(&self) -> usize {
        self.children.program.steps.len() / 4 + self.appraisal.program.steps.len()
    }

    fn new(problem: &Problem, forecast: &mut VariableRanges, budget: CompileBudget) -> Translated<Self> {
        let plain_steps = PlainSteps::at(problem, &forecast.sample, budget.steps);
        let mut left_plain = Vec::new();
        let TranslatedMoves { packing, translator: mut of_moves, moves } =
            match budget.over(|| TranslatedMoves::settled(problem, forecast)) {
                // Without variables there is nothing to unpack, so the store and the frontier alone are a gain.
                Err(Untranslatable::Refused(refusal)) if budget.accepts(&refusal) && forecast.shapes.is_empty() => {
                    left_plain.push((ProblemFunction::Moves, refusal));
                    TranslatedMoves::without_moves(problem)?
                }
                draft => draft?,
            };

        let mut of_states = Translator::new(problem);
        let cargo = StateRegisters::of_inputs(&packing, &mut of_states)?;
        let mut leave_plain = |part: ProblemFunction, stop: Untranslatable| match stop {
            Untranslatable::Refused(refusal) if budget.accepts(&refusal) => {
                left_plain.push((part, refusal));
                Ok(())
            }
            Untranslatable::Refused(_) => Err(stop),
            Untranslatable::Fails => Ok(()),
        };
        let goal = budget.over(|| {
            of_states.alone(plain_steps.of_goal, |translator| {
                is_goal(&cargo, translator).map(|holds| ([holds.as_condition(), ZERO], holds))
            })
        });
        let goal = goal.map(Some).or_else(|stop| leave_plain(ProblemFunction::Goal, stop).map(|()| None))?;
        let h = budget.over(|| {
            of_states.alone(plain_steps.of_heuristic, |translator| {
                let h = estimate(&cargo, translator).and_then(|h| CostRegisters::of(&h, translator))?;
                Ok((h.as_it_is().0, h))
            })
        });
        let h = h.map(Some).or_else(|stop| leave_plain(ProblemFunction::Heuristic, stop).map(|()| None))?;
        let (h, trouble_of_h) = h.unzip();

        let plain_h = plain_steps.h.filter(|_| h.is_none());
        let plain_costs = plain_steps.costs.iter().copied().filter(|_| moves.is_empty());
        let costs = || moves.iter().map(|each| &each.cost);
        let in_units = one_scale(costs().chain(&h), plain_costs.chain(plain_h).collect()).and_then(|scale| {
            let costs: Option<Vec<CostOutput>> = costs().map(|cost| cost.in_units(scale, &mut of_moves)).collect();
            let h = h.as_ref().map_or(Some(None), |h| h.in_units(scale, &mut of_states).map(Some));
            Some((Some(scale), costs?, h?))
        });
        let (scale, costs, h) = in_units.unwrap_or_else(|| {
            (None, costs().map(CostRegisters::as_it_is).collect(), h.as_ref().map(CostRegisters::as_it_is))
        });
        let children = ChildProgram::new(of_moves, &moves, costs)?;
        check_gain(children.program.steps.len() + moves.len(), plain_steps.of_children)?;
        let appraisal = HeuristicProgram::new(of_states, h.zip(trouble_of_h), goal);
        Ok(Self { problem: problem.clone(), packing, children, appraisal, scale, left_plain })
    }
}

impl<'a> TranslatedMoves<'a> {
    fn settled(problem: &'a Problem, forecast: &mut VariableRanges) -> Translated<Self> {
        let variables: Option<&Variables> = (&*problem.space as &dyn Any).downcast_ref();
        loop {
            let (packing, mut translator) =
                (forecast.packing().map_err(Untranslatable::Refused)?, Translator::new(problem));
            let parent = StateRegisters::of_inputs(&packing, &mut translator)?;
            let MoveTranslator { all: moves, changes, .. } = MoveTranslator::of(&parent, variables, &mut translator)?;
            translator.spend(0)?;
            let before = forecast.shapes.clone();
            if forecast.rounds < MOST_ROUNDS {
                let growth = if forecast.rounds < ROUNDS_FOR_NUMBERS { Growth::Exact } else { Growth::None };
                let seen = |(index, value): &(usize, Symbol)| {
                    (*index, ValueRange::of_symbol(value, &translator.code, translator.ground))
                };
                forecast.take_in(changes.iter().map(seen), growth);
                forecast.rounds += 1;
            }
            if forecast.shapes == before {
                return Ok(Self { packing, translator, moves });
            }
        }
    }

    /// Every state has trouble.
    fn without_moves(problem: &'a Problem) -> Translated<Self> {
        let (packing, mut translator) = (Packing::new(problem, &[])?, Translator::new(problem));
        StateRegisters::of_inputs(&packing, &mut translator)?;
        translator.trouble = TRUE;
        Ok(Self { packing, translator, moves: Vec::new() })
    }
}

impl Translator<'_> {
    /// What `translate` gives besides its outputs, with a trouble of its own.
    fn alone<T>(
        &mut self,
        plain_steps: usize,
        translate: impl FnOnce(&mut Self) -> Translated<([Register; 2], T)>,
    ) -> Translated<(T, Register)> {
        (self.guard, self.trouble) = (TRUE, FALSE);
        let translated = translate(self);
        let translated = self.spend(0).and(translated);
        self.code.may_overflow = false;
        let (outputs, result) = translated?;
        check_gain(self.code.steps_for(outputs.into_iter().chain([self.trouble])), plain_steps)?;
        Ok((result, self.trouble))
    }
}
