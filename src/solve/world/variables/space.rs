//! A world with variables as a [`Space`]: what it sends to programs, and the orders of moves that they may use.

use super::{Turn, Variables};
use crate::lang::expr::{Fault, Value, permutations};
use crate::solve::search::State;
use crate::solve::world::compass;
use crate::solve::world::direction::CompassMove;
use crate::solve::world::input::{EvalContext, Input};
use crate::solve::world::space::{Geometry, Rows, Space, Successors, ToolSupport, WorldConvention};

impl Space for Variables {
    fn name(&self) -> &'static str {
        self.places().map_or("state without a place", |places| places.name())
    }

    fn geometry(&self) -> Geometry<'_> {
        self.places().map_or(Geometry::None, |places| places.geometry())
    }

    fn backdrop(&self) -> Geometry<'_> {
        self.world.as_ref().map_or(Geometry::None, |world| world.geometry())
    }

    fn read(&self, input: &Input, context: &EvalContext) -> Result<Value, Fault> {
        self.places().ok_or_else(|| input.foreign())?.read(input, context)
    }
}

impl Variables {
    /// The value of a `moves` line that lists `order`, if `moves` can give one.
    fn moves_line(&self, order: &[Turn]) -> Option<String> {
        let steps = self.world.as_ref().map_or(Some(&[][..]), |world| world.listed_moves())?;
        let name = |turn: &Turn| match *turn {
            Turn::Step(index) => Some(steps[index as usize].written()),
            Turn::Declared(index) => Some(self.declared[index as usize].name.clone()),
            Turn::Edges => None,
        };
        Some(order.iter().map(name).collect::<Option<Vec<_>>>()?.join(", "))
    }

    /// Every order of up to four moves. Of more, the steps and the declared moves are varied apart.
    fn orders(&self) -> Vec<Vec<Turn>> {
        if self.order.len() <= 4 {
            return permutations(&self.order);
        }
        let (declared, steps): (Vec<Turn>, Vec<Turn>) =
            self.order.iter().partition(|turn| matches!(turn, Turn::Declared(_)));
        // The others keep their turns.
        let with = |varied: &[Turn], new: Vec<Turn>| {
            let mut new = new.into_iter();
            self.order
                .iter()
                .map(|turn| if varied.contains(turn) { new.next().unwrap_or(*turn) } else { *turn })
                .collect::<Vec<_>>()
        };
        let listed = self.places().and_then(|places| places.listed_moves()).unwrap_or_default();
        let turn_of = |step: &CompassMove| {
            listed.iter().position(|other| other.name == step.name).map(|index| Turn::Step(index as u32))
        };
        let of_steps = compass::orders(listed)
            .into_iter()
            .map(|order| with(&steps, order.into_iter().filter_map(turn_of).collect()));
        let reversed = |order: &[Turn]| order.iter().rev().copied().collect::<Vec<_>>();
        let of_declared = if declared.len() <= 4 {
            permutations(&declared)
        } else {
            let turned = (0..declared.len().min(8)).map(|first| [&declared[first..], &declared[..first]].concat());
            turned.flat_map(|order| [reversed(&order), order]).collect()
        };
        let wholesale = [[&steps[..], &declared].concat(), [&declared[..], &steps].concat(), reversed(&self.order)];
        wholesale
            .into_iter()
            .chain(of_declared.into_iter().map(|order| with(&declared, order)))
            .chain(of_steps)
            .collect()
    }
}

impl ToolSupport for Variables {
    fn table_name(&self) -> Option<&'static str> {
        self.world.as_ref()?.table_name()
    }

    fn table(&self) -> Rows {
        self.world.as_ref().map_or(Rows { lines: Vec::new(), gap: "" }, |world| world.table())
    }

    fn edge_values(&self, as_written: bool) -> Result<Value, Fault> {
        self.world.as_ref().map_or_else(|| Value::list([]), |world| world.edge_values(as_written))
    }

    fn named_states(&self) -> Option<Vec<State>> {
        Some(self.places()?.named_states()?.iter().map(|node| self.first_state_at(node.expect_place())).collect())
    }

    fn stated(&self, convention: WorldConvention) -> Option<String> {
        let order = matches!(convention, WorldConvention::MoveOrder).then(|| self.moves_line(&self.order)).flatten();
        order.or_else(|| self.world.as_ref()?.stated(convention))
    }

    fn rivals(&self, convention: WorldConvention) -> Vec<String> {
        if matches!(convention, WorldConvention::MoveOrder) && self.moves_line(&self.order).is_some() {
            return self.orders().iter().filter_map(|order| self.moves_line(order)).collect();
        }
        self.world.as_ref().map_or(Vec::new(), |world| world.rivals(convention))
    }
}
