//! Heuristics that are a sum over tiles, in which each tile has a share.
//!
//! Under `manhattan`, a tile that is two steps from home has a share of 2 wherever the others are. So h can be added up
//! from a table by tile and place.

use std::sync::Arc;

use super::Puzzle;
use crate::base::number::Number;
use crate::lang::expr::{Fault, Term, Value};
use crate::lang::syntax::Operator;
use crate::solve::search::State;
use crate::solve::world::formula::Formula;
use crate::solve::world::input::{EvalContext, Input};
use crate::solve::world::problem::{Problem, TABLE_EFFORT};

impl Problem {
    /// Whether the heuristic is a sum over a puzzle's tiles.
    fn is_additive(&self) -> bool {
        self.is_linear() && !self.heuristic.term.inputs().iter().any(|input| matches!(input, Input::Conflicts))
    }

    /// Whether it is such a sum and a multiple of `conflicts`.
    fn is_linear(&self) -> bool {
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
        self.space.geometry().board().is_some_and(|puzzle| !puzzle.counts_blank) && is_linear(&self.heuristic.term)
    }

    /// A linear heuristic of a `board` with so many `conflicts`.
    fn linear_estimate(&self, board: &[u8], conflicts: u32) -> Result<Number, Fault> {
        let context = EvalContext { board, ..EvalContext::default() };
        self.heuristic.term.number(&|input| match input {
            Input::Conflicts => Ok(Value::number(conflicts)),
            _ => context.read(&*self.space, input),
        })
    }

    /// What `tile` adds to a linear heuristic when it stands in `place`.
    fn share(&self, tile: u8, place: usize) -> Result<Number, Fault> {
        let mut board = [0; 100];
        board[place] = tile;
        self.linear_estimate(&board[..=place], 0)
    }

    fn all_shares(&self) -> Option<Arc<[Number]>> {
        let cells = self.space.geometry().board()?.frame.cells();
        let share = |index: usize| self.share((index / cells) as u8, index % cells).ok();
        (self.heuristic.effort(1) * cells * cells < TABLE_EFFORT).then(|| (0..cells * cells).map(share).collect())?
    }

    /// Every share, by tile and then place, if the heuristic is additive and never fails.
    pub fn shares(&self) -> Option<&[Number]> {
        self.shares.get_or_init(|| self.is_additive().then(|| self.all_shares())?).as_deref()
    }

    /// The shares of a linear heuristic, and what each conflict adds.
    pub fn shares_and_conflicts(&self) -> Option<(Arc<[Number]>, Number)> {
        match self.shares() {
            Some(shares) => Some((shares.into(), Number::ZERO)),
            None if self.is_linear() => self.all_shares().zip(self.linear_estimate(&[], 1).ok()),
            None => None,
        }
    }

    /// The same moves and costs under a heuristic that is surely consistent, to find the best cost.
    pub fn with_safe_heuristic(&self) -> Self {
        let shares = self.space.geometry().board().and_then(|puzzle| self.cheapest_ways_home(puzzle));
        Self { heuristic: Formula::new(Term::Number(Number::ZERO), None), shares: shares.into(), ..self.clone() }
    }

    /// For each tile and place, the cost of sliding that tile home on an otherwise empty board.
    fn cheapest_ways_home(&self, puzzle: &Puzzle) -> Option<Arc<[Number]>> {
        let cells = puzzle.frame.cells();
        if (self.cost.effort(1) + self.allow.effort(1)) * cells * cells * 4 > TABLE_EFFORT {
            return None;
        }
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
                    pending.push_back((from, rest + self.price_at(&context).ok().flatten().unwrap_or_default()));
                }
            }
            ways.iter_mut().zip(best).try_for_each(|(way, best)| best.map(|best| *way = best))?;
        }
        Some(shares.into())
    }

    /// h from the table of shares, if there is one.
    pub(in crate::solve::world) fn sum_of_shares(&self, state: &State) -> Option<Number> {
        let (shares, board) = (self.shares()?, state.expect_board());
        let share = |(place, &tile): (usize, &u8)| shares[usize::from(tile) * board.len() + place];
        Some(board.iter().enumerate().map(share).fold(Number::ZERO, |sum, share| sum + share))
    }

    /// The tile that `h(STATE, tile LABEL)` asks about.
    pub fn sharing_tile(&self, label: u32) -> Result<u8, String> {
        let puzzle = self.space.geometry().board().ok_or("only a puzzle has tiles")?;
        if puzzle.counts_blank {
            return Err("under `count_blank true` a tile has no share of its own".into());
        } else if !self.is_additive() {
            return Err("this heuristic is not a sum over tiles, so a tile has no share of it".into());
        }
        puzzle.tile(label.into()).filter(|&tile| tile != 0).ok_or_else(|| format!("there is no tile {label}"))
    }

    pub fn share_in(&self, state: &State, tile: u8) -> Result<Number, Fault> {
        let place = state.expect_board().iter().position(|&other| other == tile);
        self.share(tile, place.expect("every board has every tile"))
    }
}
