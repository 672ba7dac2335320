//! The moves of a graph that are just its edges, priced by their weights. They are read off, with no program to run.

use std::rc::Rc;
use std::sync::Arc;

use super::batch::{BatchChild, BatchTotals, BatchWorld, ExpandedBatch};
use super::builder::{Affine, FALSE, Register, TRUE};
use super::costs::{CostType, CostUnit};
use super::moves::TranslatedMove;
use super::state_table::StateId;
use super::translate::Translator;
use crate::solve::search::Entry;
use crate::solve::world::{EdgeWeights, Geometry, Graph};

/// A graph's edge arrays, which stand in for the children's program when every edge is a move.
pub struct BareEdges {
    /// The node that each edge leads to, in the order of the graph's exits.
    targets: Arc<[i32]>,
    weights: Arc<[i32]>,
    /// The cost as a function of the weight.
    cost: Affine,
    unit: CostUnit,
}

impl BareEdges {
    /// `None` if `step` may be barred or fail, or its `cost` depends on more than the weight.
    pub fn of(step: &TranslatedMove, cost: Register, unit: &CostUnit, translator: &mut Translator) -> Option<Self> {
        let Geometry::Nodes(graph) = translator.geometry else { return None };
        if translator.problem.has_variables() || step.is_allowed != TRUE || translator.needs_fallback != FALSE {
            return None;
        }
        let columns = graph.out_edge_columns();
        let EdgeWeights::Fractions(weights) = &columns.weights else { return None };
        let weight = translator.column(weights, translator.context.exit).top;
        Some(Self {
            targets: columns.targets.numerators.clone(),
            weights: weights.numerators.clone(),
            cost: translator.code.as_linear(cost, weight)?,
            unit: unit.clone(),
        })
    }

    /// Does the work of `BatchRunner::run_moves`. A state's number has to be its node.
    #[inline(never)]
    pub fn follow<C: CostType, W: BatchWorld<C>>(&self, graph: &Graph, batch: &mut ExpandedBatch<W>) {
        let (children, cost_by_weight) = (Rc::make_mut(&mut batch.children), self.cost);
        // A first look at each parent's edges has no branch to wait for, so all their memory is fetched at once.
        let first_edge = |parent: &Entry<W>| {
            let first = (graph.out_edge_range(u32::from(parent.state)).start as usize).min(self.targets.len() - 1);
            self.targets[first] ^ self.weights[first]
        };
        std::hint::black_box(batch.parents.iter().map(first_edge).fold(0, |all, edge| all ^ edge));
        for parent in &batch.parents {
            let exits = graph.out_edge_range(parent.state.number() as u32);
            let exits = exits.start as usize..exits.end as usize;
            let edges = self.targets[exits.clone()].iter().zip(&self.weights[exits]);
            children.extend(edges.enumerate().map(|(via, (&target, &weight))| BatchChild {
                state: StateId::new(target as usize, false),
                via: via as u32,
                cost: C::of_outputs([cost_by_weight.at(weight), 0], &self.unit),
                h: parent.g,
            }));
            batch.totals.push(BatchTotals { generated: children.len() as u32, ..BatchTotals::default() });
        }
    }
}
