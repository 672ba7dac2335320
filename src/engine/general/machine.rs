//! Compiles a problem into two programs: one for a state's children, and one for its h and its goal test.

use std::any::Any;

use super::amounts::{Amount, Output, Unit, one_scale};
use super::builder::{FALSE, Register, TRUE, ZERO};
use super::forecast::Forecast;
use super::moves::{Move, Moves};
use super::packing::{Packing, tiles_of};
use super::program::{Column, Field, Op, Program};
use super::shape::{Growth, Shape};
use super::stowing::Cargo;
use super::translate::{Stop, Symbol, Translated, Translator};
use super::{Obstacle, Refusal};
use crate::engine::scale::Scale;
use crate::expr::{Allowance, Fault, Value};
use crate::number::Number;
use crate::search::State;
use crate::world::{Geometry, Problem, Variables};

pub const MOVES_IN_MASK: usize = 31;
const MOST_MOVES: usize = 1 << 14;
const MOST_STEPS: usize = 1 << 16;
/// How often the moves are written out to see what they put into the variables, and how often that widens numbers.
const MOST_ROUNDS: usize = 12;
const ROUNDS_FOR_NUMBERS: usize = 2;
/// A step of the plain evaluator takes as long as this many of a program, even on one lane.
const STEPS_PER_PLAIN_STEP: usize = 8;

pub struct Machine {
    pub problem: Problem,
    pub packing: Packing,
    pub children: ChildProgram,
    pub appraisal: AppraisalProgram,
    /// Whole units for every cost and h, if there are any.
    pub scale: Option<Scale>,
    /// Why each part is left to the plain evaluator that is.
    pub left_plain: Vec<(Part, Refusal)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Moves,
    Heuristic,
    Goal,
}

pub struct ChildProgram {
    pub program: Program,
    pub has_trouble: Column,

    /// A bit for each move that is allowed. A lane with trouble has none.
    pub masks: Vec<Column>,
    pub moves: Vec<MoveColumns>,
    /// On a graph, the input that has the edge.
    pub exit_input: Option<usize>,
    /// Whether a state on a graph needs a lane for its declared moves.
    pub has_choices_after_edges: bool,
}

pub struct MoveColumns {
    pub via: Column,
    pub child: Vec<Column>,
    pub cost: Column,
    pub unit: Unit,
}

pub struct AppraisalProgram {
    pub program: Program,
    /// The first is negative where the plain evaluator has to be asked.
    pub h: [Column; 2],
    pub unit: Unit,
    /// Goals are few, so the plain evaluator makes sure of each.
    pub may_be_goal: Column,
}

/// The steps that compiling may take: for the moves, and as many again for the heuristic and for the goal.
#[derive(Clone, Copy)]
pub struct Budget {
    pub steps: u64,
    /// If not, a part that takes more is tried again later, and not left to the plain evaluator.
    pub is_final: bool,
}

impl Budget {
    fn over<T>(self, translate: impl FnOnce() -> Translated<T>) -> Translated<T> {
        match (Allowance { steps: self.steps, ..Allowance::FIXED }).grant(translate) {
            (Err(Stop::Refused(refusal)), _) => Err(Stop::Refused(refusal)),
            (_, spent) if spent.excess.is_some() => Err(Obstacle::Effort.into()),
            (result, _) => result,
        }
    }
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
        let Draft { packing, translator: mut of_moves, moves } = match Draft::settled(problem, forecast) {
            // Without variables there is nothing to unpack, so the store and the frontier alone are a gain.
            Err(Stop::Refused(refusal)) if refusal.obstacle != Obstacle::Effort && forecast.shapes.is_empty() => {
                left_plain.push((Part::Moves, refusal));
                Draft::without_moves(problem)?
            }
            draft => draft?,
        };

        let mut of_states = Translator::new(problem);
        let cargo = Cargo::of_inputs(&packing, &mut of_states)?;
        let mut leave_plain = |part: Part, stop: Stop| match stop {
            Stop::Refused(refusal) if refusal.obstacle != Obstacle::Effort || budget.is_final => {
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
        if children.program.steps.len() + moves.len() > most_steps(plain_steps.of_children) || moves.len() > MOST_MOVES
        {
            return Err(Obstacle::NoGain.into());
        }
        let appraisal = AppraisalProgram::new(of_states, h.zip(trouble_of_h), goal);
        Ok(Self { problem: problem.clone(), packing, children, appraisal, scale, left_plain })
    }
}

fn most_steps(plain_steps: usize) -> usize {
    (plain_steps.saturating_add(32)).saturating_mul(STEPS_PER_PLAIN_STEP).min(MOST_STEPS)
}

/// What the plain evaluator makes of one state, and how many steps each part takes it.
struct PlainSteps {
    of_children: usize,
    of_heuristic: usize,
    of_goal: usize,
    h: Option<Number>,
    costs: Vec<Number>,
}

impl PlainSteps {
    fn at(problem: &Problem, state: &State, budget: u64) -> Self {
        fn counted<T>(budget: u64, work: impl FnOnce() -> Result<T, Fault>) -> (Option<T>, usize) {
            let (result, spent) = Allowance { steps: budget, ..Allowance::FIXED }.grant(work);
            (result.ok(), spent.steps as usize)
        }
        let (children, of_children) = counted(budget, || problem.children(state));
        let (h, of_heuristic) = counted(budget, || problem.checked_estimate(state));
        let (_, of_goal) = counted(budget, || problem.checked_is_goal(state));
        // Only work on collections is counted as it is done.
        let (effort, size) = (problem.effort(), state.heap_bytes() / 4);
        Self {
            of_children: of_children + (effort + size) * problem.space.branching(),
            of_heuristic: of_heuristic + effort + size,
            of_goal: of_goal + problem.goal.condition.as_ref().map_or(0, |condition| condition.effort(1)) + size,
            h,
            costs: children.into_iter().flatten().map(|child| child.cost).collect(),
        }
    }
}

impl<'a> Draft<'a> {
    fn settled(problem: &'a Problem, forecast: &mut Forecast) -> Translated<Self> {
        let variables: Option<&Variables> = (&*problem.space as &dyn Any).downcast_ref();
        loop {
            forecast.check_size().map_err(Stop::Refused)?;
            let (packing, mut translator) = (Packing::new(problem, &forecast.shapes)?, Translator::new(problem));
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
        if self.code.steps_for(outputs.into_iter().chain([self.trouble])) > most_steps(plain_steps) {
            return Err(Obstacle::NoGain.into());
        }
        Ok((result, self.trouble))
    }
}

fn is_goal(state: &Cargo, translator: &mut Translator) -> Translated<Symbol> {
    let goal = &translator.problem.goal;
    let mut holds = TRUE;
    if let (Geometry::Board(puzzle), [board]) = (translator.ground, &state.variables[..]) {
        holds = translator.equal(board, &Symbol::Known(tiles_of(puzzle.goal.expect_board())))?;
    } else if let Some(here) = state.place.as_ref().filter(|_| goal.is_at_states) {
        let places = translator.problem.place_values(&goal.states).map_err(|_| Obstacle::Effort)?;
        holds = translator.contains(&Symbol::Known(places), here)?;
    }
    let Some(condition) = &goal.condition else { return Ok(Symbol::Bool(holds)) };
    let is_met = translator.guarded(holds, |translator| translator.holds(condition))?;
    Ok(Symbol::Bool(translator.code.and(holds, is_met.unwrap_or(FALSE))))
}

/// As `Problem::checked_estimate`.
fn estimate(state: &Cargo, translator: &mut Translator) -> Translated<Symbol> {
    let (problem, mut least) = (translator.problem, None);
    if let Some(shares) = problem.shares() {
        let cells = shares.len().isqrt();
        return translator.sum_over_tiles(|tile, place| Ok(shares[usize::from(tile) * cells + place]));
    }
    if let Some(here) = state.place.as_ref().filter(|_| problem.heuristic.reads_goal) {
        let goals = problem.place_values(&problem.goal.states).and_then(|goals| goals.items());
        for goal in goals.map_err(|_| Obstacle::Effort)?.iter() {
            translator.scene.places = Some([here.clone(), Symbol::Known(Value::clone(goal))]);
            let h = translator.formula(&problem.heuristic)?;
            least = Some(least.map_or(Ok(h.clone()), |least| translator.least(&[least, h]))?);
        }
    }
    least.map_or_else(|| translator.formula(&problem.heuristic), Ok)
}

impl ChildProgram {
    fn new(mut translator: Translator, moves: &[Move], costs: Vec<Output>) -> Translated<Self> {
        let (code, trouble, exit) = (&mut translator.code, translator.trouble, translator.scene.exit);
        let mask_of = |moves: &[Move]| {
            let with_bit =
                |mask, (bit, each): (usize, &Move)| code.binary(Op::Insert(Field::bit(bit)), mask, each.is_allowed);
            let mask = moves.iter().enumerate().fold(ZERO, with_bit);
            code.select(trouble, ZERO, mask)
        };
        let masks: Vec<Register> = moves.chunks(MOVES_IN_MASK).map(mask_of).collect();
        let has_choices_after_edges = code.bounds(exit).low < 0;
        translator.spend(0)?;
        let of_moves = moves.iter().flat_map(|each| each.child.iter().chain([&each.via]));
        let outputs = of_moves.chain(costs.iter().map(|([cost, _], _)| cost)).chain(&masks).chain([&trouble]);
        let (program, column) = translator.code.finish(outputs.copied().collect::<Vec<_>>());
        let columns = |(each, ([cost, _], unit)): (&Move, Output)| MoveColumns {
            via: column(each.via),
            child: each.child.iter().map(|&word| column(word)).collect(),
            cost: column(cost),
            unit,
        };
        Ok(Self {
            has_trouble: column(trouble),
            masks: masks.into_iter().map(&column).collect(),
            moves: moves.iter().zip(costs).map(columns).collect(),
            exit_input: (exit != ZERO).then(|| program.inputs - 1),
            has_choices_after_edges,
            program,
        })
    }
}

impl AppraisalProgram {
    /// Each part comes with its trouble.
    fn new(mut translator: Translator, h: Option<(Output, Register)>, goal: Option<(Symbol, Register)>) -> Self {
        let code = &mut translator.code;
        let (([h, more_of_h], unit), trouble) = h.unwrap_or((([ZERO; 2], Unit::Scale(Scale::WHOLE)), TRUE));
        let unknown = code.constant(-1);
        let h = [code.select(trouble, unknown, h), more_of_h];
        let may_be_goal = goal.map_or(TRUE, |(holds, trouble)| code.or(holds.as_condition(), trouble));
        let (program, column) = translator.code.finish(h.into_iter().chain([may_be_goal]));
        Self { program, h: h.map(&column), unit, may_be_goal: column(may_be_goal) }
    }
}
