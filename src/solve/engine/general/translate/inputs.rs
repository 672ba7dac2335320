//! Translates the names that a world defines, such as `here.x`, `weight` and the variables.

use super::symbol::{Symbol, SymbolicItem};
use super::{Translated, Translator, Untranslatable};
use crate::base::number::Number;
use crate::lang::expr::{Fault, Term, Value};
use crate::lang::syntax::Operator;
use crate::solve::engine::general::packing::tiles_of;
use crate::solve::engine::general::unsupported::UnsupportedReason;
use crate::solve::world::{CellRole, EdgeWeights, EvalContext, Geometry, Input, PlaceSpace, Puzzle, Space};

impl Translator<'_> {
    pub(super) fn input(&mut self, input: &Input) -> Translated<Symbol> {
        match (input, self.geometry) {
            (Input::Variable(index), _) => self.context.variables.get(*index).cloned().ok_or(Untranslatable::Fails),
            (Input::Parameter(index), _) => self.context.parameters.get(*index).cloned().ok_or(Untranslatable::Fails),
            (_, Geometry::Board(puzzle)) => self.of_board(input, puzzle),
            (Input::Weight, Geometry::Nodes(graph)) => Ok(match &graph.out_edge_columns().weights {
                EdgeWeights::Fractions(weights) => Symbol::Number(self.column(weights, self.context.exit)),
                EdgeWeights::Others(weights) => Symbol::OneOf(self.context.exit, weights.clone()),
            }),
            (Input::Cell(role, field), _) => {
                let places = self.context.places.as_ref().ok_or(Untranslatable::Fails)?;
                let place = places[usize::from(matches!(role, CellRole::To | CellRole::Goal))].clone();
                self.field(&place, *field)?.map_or_else(|| self.read_at(input, &[place]), Ok)
            }
            (Input::Distance(distance), _) => {
                let places = self.context.places.clone().ok_or(Untranslatable::Fails)?;
                self.distance(*distance, &places[0], &places[1])?.map_or_else(|| self.read_at(input, &places), Ok)
            }
            _ => self.read_at(input, &[]),
        }
    }

    /// Tabulates the world's own reading of `input` over none, one or two `places`.
    fn read_at(&mut self, input: &Input, places: &[Symbol]) -> Translated<Symbol> {
        let (space, via) = (&*self.problem.space, self.context.via);
        let graph = if let Geometry::Nodes(graph) = self.geometry { Some(graph) } else { None };
        self.tabulate(places, |places| {
            let node = |place: Option<&Value>| graph.zip(place).and_then(|(graph, place)| graph.open_place(place));
            let places = [places.first(), places.last()].map(|place| node(place).unwrap_or(0));
            space.read(input, &EvalContext { places, via, ..EvalContext::default() })
        })
    }

    fn of_board(&mut self, input: &Input, puzzle: &Puzzle) -> Translated<Symbol> {
        let board = self.context.variables[0].clone();
        match input {
            Input::IsBoard(state) => {
                self.equal(&board, &Symbol::Known(tiles_of(state.expect_board()))).map(Symbol::Bool)
            }
            Input::Board => {
                let labels = self.for_each_tile(|tile, _| Ok(puzzle.labels[usize::from(tile)].into()))?;
                Ok(Symbol::List(self.full_list(labels)))
            }
            Input::Sum(term) if !term.inputs().iter().any(|input| matches!(input, Input::Board)) => {
                self.sum_over_tiles(|tile, place| share(puzzle, term, tile, place))
            }
            _ => Err(UnsupportedReason::WholeBoard.into()),
        }
    }

    /// For each place of the board, what `number` gives for the tile that is there.
    fn for_each_tile(&mut self, number: impl Fn(u8, usize) -> Result<Number, Fault>) -> Translated<Vec<Symbol>> {
        let board = self.as_list(&self.context.variables[0].clone())?;
        let looked_up = |(place, item): (usize, &SymbolicItem)| {
            let of_tile = |tile: &[Value]| number(tile[0].as_whole()? as u8, place).map(Value::Number);
            self.tabulate(std::slice::from_ref(&item.value), of_tile)
        };
        board.items.iter().enumerate().map(looked_up).collect()
    }

    pub fn sum_over_tiles(&mut self, share: impl Fn(u8, usize) -> Result<Number, Fault>) -> Translated<Symbol> {
        let mut shares = self.for_each_tile(share)?.into_iter();
        let first = shares.next().ok_or(Untranslatable::Fails)?;
        shares.try_fold(first, |sum, share| {
            Ok(Symbol::Number(self.of_fractions(Operator::Add, &[sum, share]).ok_or(UnsupportedReason::NoFractions)?))
        })
    }
}

/// What `tile` at `place` adds to the sum of `term` over all tiles.
fn share(puzzle: &Puzzle, term: &Term<Input>, tile: u8, place: usize) -> Result<Number, Fault> {
    if tile == 0 && !puzzle.counts_blank {
        return Ok(Number::ZERO);
    }
    let context =
        EvalContext { places: [place as u32, puzzle.homes[usize::from(tile)]], tile, ..EvalContext::default() };
    term.number(&|input| puzzle.read(input, &context))
}
