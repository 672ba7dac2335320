//! The moves of a graph that are just its edges, priced by their weights. They are read off, with no program to run.

use std::rc::Rc;
use std::sync::Arc;

use super::amounts::{Currency, Unit};
use super::batch::{Batch, Child, Tally};
use super::builder::{FALSE, Linear, Register, TRUE};
use super::moves::Move;
use super::registry::Id;
use super::translate::Translator;
use crate::solve::world::{Geometry, Graph, Weights};

pub struct BareEdges {
    /// By exit.
    targets: Arc<[i32]>,
    weights: Arc<[i32]>,
    /// Of the weight.
    cost: Linear,
    unit: Unit,
}

impl BareEdges {
    /// `None` if `step` may be barred or fail, or its `cost` depends on more than the weight.
    pub fn of(step: &Move, cost: Register, unit: &Unit, translator: &mut Translator) -> Option<Self> {
        let Geometry::Nodes(graph) = translator.ground else { return None };
        if translator.problem.has_variables() || step.is_allowed != TRUE || translator.trouble != FALSE {
            return None;
        }
        let columns = graph.exit_columns();
        let Weights::Fractions(weights) = &columns.weights else { return None };
        let weight = translator.column(weights, translator.scene.exit).top;
        Some(Self {
            targets: columns.targets.tops.clone(),
            weights: weights.tops.clone(),
            cost: translator.code.as_linear(cost, weight)?,
            unit: unit.clone(),
        })
    }

    /// As `Workshop::run_moves`, where a state's number is its node.
    #[inline(never)]
    pub fn follow<C: Currency>(&self, graph: &Graph, batch: &mut Batch<C>) {
        let (children, cost_by_weight) = (Rc::make_mut(&mut batch.children), self.cost);
        for parent in &batch.parents {
            let exits = graph.exits_of(parent.state.number() as u32);
            let exits = exits.start as usize..exits.end as usize;
            let edges = self.targets[exits.clone()].iter().zip(&self.weights[exits]);
            children.extend(edges.enumerate().map(|(via, (&target, &weight))| Child {
                state: Id::new(target as usize, false),
                via: via as u32,
                cost: C::of_outputs([cost_by_weight.at(weight), 0], &self.unit),
                h: parent.g,
            }));
            batch.tallies.push(Tally { generated: children.len() as u32, ..Tally::default() });
        }
    }
}
