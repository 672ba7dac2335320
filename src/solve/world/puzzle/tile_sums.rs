//! Heuristics that are a sum over tiles, in which each tile has a share.
//!
//! Under `manhattan`, a tile that is two steps from home has a share of 2 wherever the others are. So h can be added up
//! from a table by tile and place.

use std::sync::Arc;

use super::Puzzle;
use crate::base::number::Number;
use crate::lang::expr::{Fault, Term, Value};
use crate::lang::syntax::Operator;
use crate::solve::world::formula::{Formula, TABLE_EFFORT};
use crate::solve::world::input::{EvalContext, Input};
use crate::solve::world::space::Space;

/// A heuristic, seen as a sum over the tiles of a puzzle. It may be none, and the world may be no puzzle.
#[derive(Clone, Copy)]
pub struct TileSum<'a> {
    pub space: &'a dyn Space,
    pub heuristic: &'a Formula,
}

impl TileSum<'_> {
    /// Whether the heuristic is a sum over a puzzle's tiles.
    fn is_additive(self) -> bool {
        self.is_linear() && !self.heuristic.term.inputs().iter().any(|input| matches!(input, Input::Conflicts))
    }

    /// Whether it is such a sum and a multiple of `conflicts`.
    fn is_linear(self) -> bool {
        self.space.geometry().board().is_some_and(|puzzle| !puzzle.counts_blank) && is_linear(&self.heuristic.term)
    }

    /// A linear heuristic of a `board` with so many `conflicts`.
    fn linear_estimate(self, board: &[u8], conflicts: u32) -> Result<Number, Fault> {
        let context = EvalContext { board, ..EvalContext::default() };
        self.heuristic.term.number(&|input| match input {
            Input::Conflicts => Ok(Value::number(conflicts)),
            _ => context.read(self.space, input),
        })
    }

    /// What `tile` adds to a linear heuristic when it stands in `place`.
    pub fn share(self, tile: u8, place: usize) -> Result<Number, Fault> {
        let mut board = [0; 100];
        board[place] = tile;
        self.linear_estimate(&board[..=place], 0)
    }

    fn all_shares(self) -> Option<Arc<[Number]>> {
        let cells = self.space.geometry().board()?.frame.cells();
        let share = |index: usize| self.share((index / cells) as u8, index % cells).ok();
        (self.heuristic.effort(1) * cells * cells < TABLE_EFFORT).then(|| (0..cells * cells).map(share).collect())?
    }

    /// Every share, by tile and then place, if the heuristic is additive and never fails.
    pub fn shares(self) -> Option<Arc<[Number]>> {
        self.is_additive().then(|| self.all_shares())?
    }

    /// The shares of a linear heuristic, and what each conflict adds.
    pub fn shares_and_conflicts(self) -> Option<(Arc<[Number]>, Number)> {
        self.is_linear().then(|| self.all_shares().zip(self.linear_estimate(&[], 1).ok()))?
    }

    /// The tile that `h(STATE, tile LABEL)` asks about.
    pub fn sharing_tile(self, label: u32) -> Result<u8, String> {
        let puzzle = self.space.geometry().board().ok_or("only a puzzle has tiles")?;
        // A heuristic with an error has this stand-in, and needs no second error.
        let is_broken = matches!(*self.heuristic.term, Term::Bool(_));
        if puzzle.counts_blank {
            return Err("under `count_blank true` a tile has no share of its own".into());
        } else if !self.is_additive() && !is_broken {
            return Err("this heuristic is not a sum over tiles, so a tile has no share of it".into());
        }
        puzzle.tile(label.into()).filter(|&tile| tile != 0).ok_or_else(|| format!("there is no tile {label}"))
    }
}

fn is_linear(term: &Term<Input>) -> bool {
    match term {
        Term::Input(Input::Sum(term)) => !term.inputs().iter().any(|input| matches!(input, Input::Board)),
        Term::Input(Input::Conflicts) => true,
        Term::Invoke { arguments, body, .. } => arguments.is_empty() && is_linear(body),
        Term::Number(number) => *number == Number::ZERO,
        Term::Negate(term) => is_linear(term),
        Term::Arithmetic(op, sides, _) => match (op, &**sides) {
            (Operator::Add | Operator::Subtract, [a, b]) => is_linear(a) && is_linear(b),
            (Operator::Multiply, [Term::Number(_), term]) => is_linear(term),
            (Operator::Multiply | Operator::Divide, [term, Term::Number(_)]) => is_linear(term),
            _ => false,
        },
        _ => false,
    }
}

/// The h of `board`, from a table of `shares`.
pub fn sum_of_shares(shares: &[Number], board: &[u8]) -> Number {
    let share = |(place, &tile): (usize, &u8)| shares[usize::from(tile) * board.len() + place];
    board.iter().enumerate().map(share).fold(Number::ZERO, |sum, share| sum + share)
}

/// For each tile and place, the cost of sliding that tile home on an otherwise empty board.
pub fn cheapest_ways_home(puzzle: &Puzzle, price: impl Fn(&EvalContext) -> Number) -> Option<Arc<[Number]>> {
    let cells = puzzle.frame.cells();
    let mut shares = vec![Number::ZERO; cells * cells];
    for (tile, ways) in shares.chunks_mut(cells).enumerate().skip(1) {
        let mut best: Vec<Option<Number>> = vec![None; cells];
        let mut pending = std::collections::VecDeque::from([(puzzle.homes[tile], Number::ZERO)]);
        while let Some((to, rest)) = pending.pop_front() {
            if best[to as usize].is_some_and(|known| known <= rest) {
                continue;
            }
            best[to as usize] = Some(rest);
            for via in 0..puzzle.moves.len() as u32 {
                let Some(from) = puzzle.frame.beside(to, puzzle.blank_step(via)) else { continue };
                let context = EvalContext { places: [from, to], via, tile: tile as u8, ..EvalContext::default() };
                pending.push_back((from, rest + price(&context)));
            }
        }
        ways.iter_mut().zip(best).try_for_each(|(way, best)| best.map(|best| *way = best))?;
    }
    Some(shares.into())
}

impl Puzzle {
    /// Every slide of every tile, from its place to the blank's.
    pub fn slides(&self) -> impl Iterator<Item = EvalContext<'static>> {
        let cells = self.frame.cells() as u32;
        let ways = (0..self.moves.len() as u32).flat_map(move |via| (0..cells).map(move |blank| (via, blank)));
        let ways =
            ways.filter_map(|(via, blank)| Some((via, [self.frame.beside(blank, self.blank_step(via))?, blank])));
        ways.flat_map(move |(via, places)| {
            (1..cells as u8).map(move |tile| EvalContext { places, via, tile, ..EvalContext::default() })
        })
    }
}
