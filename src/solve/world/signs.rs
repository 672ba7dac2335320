//! The least that a move can cost, as the forms of the costs show.
//!
//! `1 + abs(to.x - from.x)` is never below 1. So `optimal` need not look for a negative cost among all moves, as it must
//! with `to.x - from.x`.

use std::any::Any;

use super::input::{CellField, Input};
use super::problem::Problem;
use super::space::Geometry;
use super::variables::{Domain, Members, Variables};
use crate::lang::expr::{Bounds, KnownBounds};
use crate::solve::search::State;

impl Problem {
    /// No move costs less than this, as the forms of the costs show.
    pub fn least_cost_by_form(&self) -> f64 {
        let mut names = NameBounds { geometry: self.space.backdrop(), variables: Vec::new(), parameters: Vec::new() };
        let Some(world) = (&*self.space as &dyn Any).downcast_ref::<Variables>() else {
            return self.cost.term.bounds(&names).least;
        };
        names.settle_variables(world, &self.starts);
        let mut least = self.cost.term.bounds(&names).least;
        for declared in &world.declared {
            names.set_parameters(&declared.parameters);
            least = least.min(declared.cost.term.bounds(&names).least);
        }
        least
    }
}

/// The bounds of the names that a cost can read.
struct NameBounds<'a> {
    geometry: Geometry<'a>,
    variables: Vec<Bounds>,
    /// Of the declared move that is being looked at.
    parameters: Vec<Bounds>,
}

impl NameBounds<'_> {
    /// Begins with the values at the starts, and widens the bounds until no `next` line leads out of them.
    fn settle_variables(&mut self, world: &Variables, starts: &[State]) {
        let at_starts = |index| Bounds::around(starts.iter().map(|start| Bounds::of_value(&start.values()[index])));
        self.variables = (0..world.variables.len()).map(at_starts).collect();
        let declared = world.declared.iter().map(|declared| (&declared.parameters[..], &declared.effect));
        let effects: Vec<_> = declared.chain([(&[][..], &world.step)]).collect();
        loop {
            let before = self.variables.clone();
            for (parameters, effect) in &effects {
                self.set_parameters(parameters);
                for update in &effect.updates {
                    let Some(index) = update.variable else { continue };
                    let widened = self.variables[index].widened(update.value.bounds(self));
                    let domain = world.variables[index].domain.as_ref().map_or(Bounds::ANY, domain_bounds);
                    self.variables[index] = widened.within(domain);
                }
            }
            if self.variables == before {
                return;
            }
        }
    }

    /// Gives each parameter of one move the bounds of the items that it goes through.
    fn set_parameters(&mut self, parameters: &[(String, super::Formula)]) {
        self.parameters.clear();
        for (_, collection) in parameters {
            let item = collection.term.bounds(self).item();
            self.parameters.push(item);
        }
    }

    /// The bounds of the values that the map's cells have.
    fn cell_values(&self, with_walls: bool) -> Bounds {
        let Some(grid) = self.geometry.map() else { return Bounds::ANY };
        let kinds = grid.map.kinds.values().zip(&grid.obstacles.is_wall);
        let kinds = kinds.filter(|(_, is_wall)| with_walls || !**is_wall);
        Bounds::of_numbers(kinds.filter_map(|(kind, _)| Some(grid.value(kind.first)?.key())))
    }
}

fn domain_bounds(domain: &Domain) -> Bounds {
    match &domain.members {
        Members::Between(least, most) => Bounds::new(*least as f64, *most as f64),
        Members::Listed(members) => Bounds::around(members.iter().map(Bounds::of_value)),
    }
}

impl KnownBounds<Input> for NameBounds<'_> {
    fn of_input(&self, input: &Input) -> Bounds {
        match (input, self.geometry.frame()) {
            (Input::Variable(index), _) => self.variables.get(*index).copied().unwrap_or(Bounds::ANY),
            (Input::Parameter(index), _) => self.parameters.get(*index).copied().unwrap_or(Bounds::ANY),
            (Input::Cell(_, CellField::Value), _) => self.cell_values(false),
            (Input::Cell(_, field), Some(frame)) => {
                let side = if matches!(field, CellField::X | CellField::Col) { frame.width } else { frame.height };
                let first = frame.coordinates.origin;
                Bounds::new(first.into(), (first + side - 1).into())
            }
            _ => match (input, &self.geometry) {
                (Input::Weight, Geometry::Nodes(graph)) if !graph.has_negative_weight => Bounds::NOT_NEGATIVE,
                // The first label is the blank's, which no move moves.
                (Input::TileValue, Geometry::Board(puzzle)) => {
                    Bounds::of_numbers(puzzle.labels[1..].iter().map(|&label| label as f64))
                }
                _ => Bounds::ANY,
            },
        }
    }

    fn of_function(&self, name: &str) -> Bounds {
        match name {
            "distance" | "manhattan" | "euclidean" | "chebyshev" | "octile" | "haversine" => Bounds::NOT_NEGATIVE,
            "sin" | "cos" => Bounds::new(-1.0, 1.0),
            "value" => self.cell_values(true),
            _ => Bounds::ANY,
        }
    }
}
