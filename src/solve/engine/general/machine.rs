//! Compiles a problem into two programs: one for a state's children, and one for its h and its goal test.

use std::any::Any;

use super::amounts::{Amount, Output, one_scale};
use super::appraisal::{AppraisalProgram, estimate, is_goal};
use super::budget::{Budget, PlainSteps, check_gain};
use super::builder::{FALSE, Register, TRUE, ZERO};
use super::children::ChildProgram;
use super::forecast::Forecast;
use super::moves::{Move, Moves};
use super::packing::Packing;
use super::shape::{Growth, Shape};
use super::stowing::Cargo;
use super::translate::{Stop, Symbol, Translated, Translator};
use super::{Obstacle, Refusal};
use crate::solve::engine::scale::Scale;
use crate::solve::world::{Problem, Variables};

/// How often the moves are written out to see what they put into the variables, and how often that widens numbers.
const MOST_ROUNDS: usize = 12;
const ROUNDS_FOR_NUMBERS: usize = 2;

pub struct Machine {
    pub problem: Problem,
    pub packing: Packing,
    pub children: ChildProgram,
    pub appraisal: AppraisalProgram,
    /// Whole units for every cost and h, if there are any.
    pub scale: Option<Scale>,
    /// The parts that are left to the plain evaluator, and why.
    pub left_plain: Vec<(Part, Refusal)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Moves,
    Heuristic,
    Goal,
}

/// The moves under shapes that have room for what they make.
struct Draft<'a> {
    packing: Packing,
    translator: Translator<'a>,
    moves: Vec<Move>,
}

impl Machine {
    /// The shapes of `forecast` are widened on the way.
    pub fn compile(problem: &Problem, forecast: &mut Forecast, budget: Budget) -> Result<Self, Refusal> {
        budget.over(|| Self::new(problem, forecast, budget)).map_err(|stop| match stop {
            Stop::Refused(refusal) => refusal,
            Stop::Fails => Obstacle::Failure.into(),
        })
    }

    /// About how many steps the programs take for each child.
    pub fn steps_for_child(&self) -> usize {
        self.children.program.steps.len() / 4 + self.appraisal.program.steps.len()
    }

    fn new(problem: &Problem, forecast: &mut Forecast, budget: Budget) -> Translated<Self> {
        let plain_steps = PlainSteps::at(problem, &forecast.sample, budget.steps);
        let mut left_plain = Vec::new();
        let Draft { packing, translator: mut of_moves, moves } = match budget.over(|| Draft::settled(problem, forecast))
        {
            // Without variables there is nothing to unpack, so the store and the frontier alone are a gain.
            Err(Stop::Refused(refusal)) if budget.accepts(&refusal) && forecast.shapes.is_empty() => {
                left_plain.push((Part::Moves, refusal));
                Draft::without_moves(problem)?
            }
            draft => draft?,
        };

        let mut of_states = Translator::new(problem);
        let cargo = Cargo::of_inputs(&packing, &mut of_states)?;
        let mut leave_plain = |part: Part, stop: Stop| match stop {
            Stop::Refused(refusal) if budget.accepts(&refusal) => {
                left_plain.push((part, refusal));
                Ok(())
            }
            Stop::Refused(_) => Err(stop),
            Stop::Fails => Ok(()),
        };
        let goal = budget.over(|| {
            of_states.alone(plain_steps.of_goal, |translator| {
                is_goal(&cargo, translator).map(|holds| ([holds.as_condition(), ZERO], holds))
            })
        });
        let goal = goal.map(Some).or_else(|stop| leave_plain(Part::Goal, stop).map(|()| None))?;
        let h = budget.over(|| {
            of_states.alone(plain_steps.of_heuristic, |translator| {
                let h = estimate(&cargo, translator).and_then(|h| Amount::of(&h, translator))?;
                Ok((h.as_it_is().0, h))
            })
        });
        let h = h.map(Some).or_else(|stop| leave_plain(Part::Heuristic, stop).map(|()| None))?;
        let (h, trouble_of_h) = h.unzip();

        let plain_h = plain_steps.h.filter(|_| h.is_none());
        let plain_costs = plain_steps.costs.iter().copied().filter(|_| moves.is_empty());
        let costs = || moves.iter().map(|each| &each.cost);
        let in_units = one_scale(costs().chain(&h), plain_costs.chain(plain_h).collect()).and_then(|scale| {
            let costs: Option<Vec<Output>> = costs().map(|cost| cost.in_units(scale, &mut of_moves)).collect();
            let h = h.as_ref().map_or(Some(None), |h| h.in_units(scale, &mut of_states).map(Some));
            Some((Some(scale), costs?, h?))
        });
        let (scale, costs, h) = in_units
            .unwrap_or_else(|| (None, costs().map(Amount::as_it_is).collect(), h.as_ref().map(Amount::as_it_is)));
        let children = ChildProgram::new(of_moves, &moves, costs)?;
        check_gain(children.program.steps.len() + moves.len(), plain_steps.of_children)?;
        let appraisal = AppraisalProgram::new(of_states, h.zip(trouble_of_h), goal);
        Ok(Self { problem: problem.clone(), packing, children, appraisal, scale, left_plain })
    }
}

impl<'a> Draft<'a> {
    fn settled(problem: &'a Problem, forecast: &mut Forecast) -> Translated<Self> {
        let variables: Option<&Variables> = (&*problem.space as &dyn Any).downcast_ref();
        loop {
            let (packing, mut translator) = (forecast.packing().map_err(Stop::Refused)?, Translator::new(problem));
            let parent = Cargo::of_inputs(&packing, &mut translator)?;
            let Moves { all: moves, changes, .. } = Moves::of(&parent, variables, &mut translator)?;
            translator.spend(0)?;
            let before = forecast.shapes.clone();
            if forecast.rounds < MOST_ROUNDS {
                let growth = if forecast.rounds < ROUNDS_FOR_NUMBERS { Growth::Exact } else { Growth::None };
                let seen = |(index, value): &(usize, Symbol)| {
                    (*index, Shape::of_symbol(value, &translator.code, translator.ground))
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
        Cargo::of_inputs(&packing, &mut translator)?;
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
