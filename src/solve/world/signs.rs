//! Proves that no move which can be reached has a negative cost. Beyond one, no cheapest path can be trusted.
//!
//! The form of the costs is often enough: `1 + abs(to.x - from.x)` is never below 1. If it is not, as with
//! `to.x - from.x`, every move that can be reached is tried.

use std::any::Any;

use super::input::{CellField, Input};
use super::problem::{NEGATIVE_COST, Problem};
use super::space::Geometry;
use super::variables::{Domain, Members, Variables};
use super::walk::{StateWalk, WalkVisitor};
use crate::lang::expr::{Bounds, Fault, KnownBounds};
use crate::solve::search::{Counts, Halt, Meter, State};

impl Problem {
    /// Fails on the nearest move that has a negative cost. Other failures count only where a search meets them.
    pub fn check_signs(&self, meter: &mut Meter, counts: &mut Counts) -> Result<(), Halt> {
        if self.least_cost_by_form() >= 0.0 {
            return Ok(());
        }
        StateWalk::from_starts(self).finish(&mut NegativeCostCheck, meter, counts)
    }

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

/// The visitor that ends a walk at the first move with a negative cost.
struct NegativeCostCheck;

impl WalkVisitor<'_> for NegativeCostCheck {
    const COUNTS_EVERY_ATTEMPT: bool = true;

    fn bytes(&self, walk: &StateWalk, next: &State) -> usize {
        walk.states().len() * (2 * size_of::<State>() + next.heap_bytes())
    }

    fn failed(&mut self, fault: Fault) -> Result<(), Fault> {
        if fault.message.starts_with(NEGATIVE_COST) {
            return Err(Box::new(fault.note("this move can be reached, so `optimal` cannot be decided")));
        }
        Ok(())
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
