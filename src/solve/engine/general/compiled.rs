//! Compiles a problem into two programs: one for a state's children, and one for its h and its goal test.

use std::any::Any;

use rustc_hash::FxHashSet;

use super::budget::{CompileBudget, PlainSteps, check_gain};
use super::builder::{FALSE, Register, TRUE, ZERO};
use super::children::ChildProgram;
use super::costs::{CostOutput, CostRegisters, one_scale};
use super::heuristic::{HeuristicProgram, estimate, is_goal};
use super::moves::{MoveTranslator, TranslatedMove};
use super::packing::{Packing, with_values};
use super::ranges::VariableRanges;
use super::state_registers::StateRegisters;
use super::translate::{Symbol, Translated, Translator, Untranslatable};
use super::unsupported::{Unsupported, UnsupportedReason};
use super::value_range::{Growth, ValueRange};
use crate::lang::expr::Value;
use crate::solve::engine::scale::Scale;
use crate::solve::world::{Problem, Variables};

/// How often the moves may be translated to see what they put into the variables.
const MOST_ROUNDS: usize = 12;
/// How many of those rounds widen numbers and lengths, which a counter would do for ever.
const ROUNDS_FOR_NUMBERS: usize = 2;
/// The orders of one more item than this are under 1 in 400 of the words that they are packed in.
const MOST_DIFFERENT_ITEMS: usize = 6;

/// A problem with a packing for its states, and the two programs that run on packed states.
pub struct CompiledProblem {
    pub problem: Problem,
    pub packing: Packing,
    pub children: ChildProgram,
    pub heuristic: HeuristicProgram,
    /// Whole units for every cost and h, if there are any.
    pub scale: Option<Scale>,
    /// The parts that are left to the plain evaluator, and why.
    pub left_plain: Vec<(ProblemFunction, Unsupported)>,
}

/// A part of a problem that can be left to the plain evaluator by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProblemFunction {
    Moves,
    Heuristic,
    Goal,
}

/// All of a state's moves, with the packing that they assume and the translator that has their code.
struct TranslatedMoves<'a> {
    packing: Packing,
    translator: Translator<'a>,
    moves: Vec<TranslatedMove>,
}

impl CompiledProblem {
    /// The `ranges` are widened on the way.
    pub fn compile(problem: &Problem, ranges: &mut VariableRanges, budget: CompileBudget) -> Result<Self, Unsupported> {
        budget.over(|| Self::new(problem, ranges, budget)).map_err(|error| match error {
            Untranslatable::Refused(refusal) => refusal,
            Untranslatable::Fails => UnsupportedReason::Failure.into(),
        })
    }

    /// Whether the states are likely to be few among the words that could be packed. They are if a start has many
    /// different items in a row, as the moves then mostly just reorder those.
    pub fn is_sparse(&self) -> bool {
        let has_many_different = |value: &Value| {
            let items = value.items().ok().filter(|_| !matches!(value, Value::Set(_))).unwrap_or_default();
            items.iter().collect::<FxHashSet<_>>().len() > MOST_DIFFERENT_ITEMS
        };
        with_values(&self.problem.starts[0], |values| values.iter().any(has_many_different))
    }

    /// About how many steps the programs take for each child.
    pub fn steps_for_child(&self) -> usize {
        self.children.program.steps.len() / 4 + self.heuristic.program.steps.len()
    }

    fn new(problem: &Problem, ranges: &mut VariableRanges, budget: CompileBudget) -> Translated<Self> {
        let plain_steps = PlainSteps::at(problem, &ranges.sample, budget.steps);
        let mut left_plain = Vec::new();
        let translated = match budget.over(|| TranslatedMoves::until_ranges_settle(problem, ranges)) {
            // Without variables there is nothing to unpack, so the store and the frontier alone are a gain.
            Err(Untranslatable::Refused(refusal)) if budget.accepts(&refusal) && ranges.by_variable.is_empty() => {
                left_plain.push((ProblemFunction::Moves, refusal));
                TranslatedMoves::without_moves(problem)?
            }
            translated => translated?,
        };
        let TranslatedMoves { packing, translator: mut of_moves, moves } = translated;

        // The goal test and h share the second program, and either can be left out of it.
        let mut of_states = Translator::new(problem);
        let state = StateRegisters::of_inputs(&packing, &mut of_states)?;
        let translate_goal = |translator: &mut Translator| {
            let holds = is_goal(&state, translator)?;
            Ok(([holds.as_condition(), ZERO], holds))
        };
        let goal = budget.over(|| of_states.translate_part(plain_steps.of_goal, translate_goal));
        let goal = or_left_plain(goal, ProblemFunction::Goal, budget, &mut left_plain)?;
        let translate_h = |translator: &mut Translator| {
            let h = CostRegisters::of(&estimate(&state, translator)?, translator)?;
            Ok((h.unscaled().registers, h))
        };
        let h = budget.over(|| of_states.translate_part(plain_steps.of_heuristic, translate_h));
        let (h, h_needs_fallback) = or_left_plain(h, ProblemFunction::Heuristic, budget, &mut left_plain)?.unzip();

        // One scale has to serve all costs and h. For what is not compiled, it is guessed from the sample state.
        let mut samples = if moves.is_empty() { plain_steps.costs } else { Vec::new() };
        if h.is_none() {
            samples.extend(plain_steps.h);
        }
        let costs = || moves.iter().map(|each| &each.cost);
        let in_units = one_scale(costs().chain(&h), samples).and_then(|scale| {
            let costs: Option<Vec<CostOutput>> = costs().map(|cost| cost.in_units(scale, &mut of_moves)).collect();
            let h = match &h {
                Some(h) => Some(h.in_units(scale, &mut of_states)?),
                None => None,
            };
            Some((scale, costs?, h))
        });
        let (scale, costs, h) = match in_units {
            Some((scale, costs, h)) => (Some(scale), costs, h),
            None => (None, costs().map(CostRegisters::unscaled).collect(), h.as_ref().map(CostRegisters::unscaled)),
        };

        let children = ChildProgram::new(of_moves, &moves, costs)?;
        check_gain(children.program.steps.len() + moves.len(), plain_steps.of_children)?;
        let heuristic = HeuristicProgram::new(of_states, h.zip(h_needs_fallback), goal);
        Ok(Self { problem: problem.clone(), packing, children, heuristic, scale, left_plain })
    }
}

/// `None` if `part` is left to the plain evaluator. It is an error if a larger budget might do.
fn or_left_plain<T>(
    translated: Translated<T>,
    part: ProblemFunction,
    budget: CompileBudget,
    left_plain: &mut Vec<(ProblemFunction, Unsupported)>,
) -> Translated<Option<T>> {
    match translated {
        Ok(result) => Ok(Some(result)),
        Err(Untranslatable::Fails) => Ok(None),
        Err(Untranslatable::Refused(refusal)) if budget.accepts(&refusal) => {
            left_plain.push((part, refusal));
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

impl<'a> TranslatedMoves<'a> {
    /// Translates the moves, widens `ranges` to what they produce, and repeats until that changes nothing.
    fn until_ranges_settle(problem: &'a Problem, ranges: &mut VariableRanges) -> Translated<Self> {
        let variables: Option<&Variables> = (&*problem.space as &dyn Any).downcast_ref();
        loop {
            let packing = ranges.packing().map_err(Untranslatable::Refused)?;
            let mut translator = Translator::new(problem);
            let parent = StateRegisters::of_inputs(&packing, &mut translator)?;
            let MoveTranslator { all: moves, changes, text_makers, .. } =
                MoveTranslator::of(&parent, variables, &mut translator)?;
            translator.spend(0)?;
            text_makers.into_iter().for_each(|index| ranges.makes_text[index] = true);
            let before = ranges.by_variable.clone();
            if ranges.rounds < MOST_ROUNDS {
                let growth = if ranges.rounds < ROUNDS_FOR_NUMBERS { Growth::Exact } else { Growth::None };
                let seen = |(index, value): &(usize, Symbol)| {
                    (*index, ValueRange::of_symbol(value, &translator.code, translator.geometry))
                };
                ranges.include(changes.iter().map(seen), growth);
                ranges.rounds += 1;
            }
            if ranges.by_variable == before {
                return Ok(Self { packing, translator, moves });
            }
        }
    }

    /// A program by which every state needs the fallback.
    fn without_moves(problem: &'a Problem) -> Translated<Self> {
        let (packing, mut translator) = (Packing::new(problem, &[])?, Translator::new(problem));
        StateRegisters::of_inputs(&packing, &mut translator)?;
        translator.needs_fallback = TRUE;
        Ok(Self { packing, translator, moves: Vec::new() })
    }
}

impl Translator<'_> {
    /// Runs `translate`, which gives its outputs and a result, with a fresh guard. Returns the result with its own
    /// `needs_fallback` register, unless the outputs take too long beside `plain_steps`.
    fn translate_part<T>(
        &mut self,
        plain_steps: usize,
        translate: impl FnOnce(&mut Self) -> Translated<([Register; 2], T)>,
    ) -> Translated<(T, Register)> {
        (self.guard, self.needs_fallback) = (TRUE, FALSE);
        let translated = translate(self);
        let translated = self.spend(0).and(translated);
        self.code.may_overflow = false;
        let (outputs, result) = translated?;
        check_gain(self.code.steps_for(outputs.into_iter().chain([self.needs_fallback])), plain_steps)?;
        Ok((result, self.needs_fallback))
    }
}
