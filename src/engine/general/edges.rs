//! The moves of a graph that are just its edges, priced by their weights. They are read off, with no program to run.

use std::rc::Rc;
use std::sync::Arc;

use super::amounts::{Currency, Unit};
use super::batch::{Batch, Child, Tally};
use super::builder::{FALSE, Linear, Register, TRUE};
use super::moves::Move;
use super::registry::Id;
use super::translate::Translator;
use super::world::Packed;
use crate::search::{Entry, Outlook};
use crate::world::{Geometry, Graph, Weights};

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

    /// Gives the parents of `batch` their children that are not hopeless, without h. A state's number is its node.
    #[inline(never)]
    pub fn follow<C: Currency>(&self, graph: &Graph, batch: &mut Batch<C>, outlook: &impl Outlook<Packed<C>>) {
        let exits_of = |parent: &Entry<Packed<C>>| {
            let exits = graph.exits_of(parent.state.number() as u32);
            exits.start as usize..exits.end as usize
        };
        let blank = Child { state: Id::new(0, false), via: 0, cost: C::default(), h: C::UNKNOWN };
        let children = Rc::make_mut(&mut batch.children);
        children.resize(batch.parents.iter().map(|parent| exits_of(parent).len()).sum(), blank);

        let (targets, weights, cost_by_weight) = (&self.targets[..], &self.weights[..], self.cost);
        let (places, sifts, mut tally) = (&mut children[..], outlook.allows_sifting(), Tally::default());
        batch.tallies.clear();
        batch.tallies.push(tally);
        for parent in &batch.parents {
            let exits = exits_of(parent);
            tally.generated += exits.len() as u32;
            for (via, (&target, &weight)) in targets[exits.clone()].iter().zip(&weights[exits]).enumerate() {
                let state = Id::new(target as usize, false);
                let cost = C::of_outputs([cost_by_weight.at(weight), 0], &self.unit);
                let is_hopeless = parent.g.plus(cost).is_some_and(|g| outlook.is_hopeless(&state, g));
                // A hopeless child is written too, and the next one takes its place.
                places[tally.kept as usize] = Child { state, via: via as u32, cost, ..blank };
                tally.kept += u32::from(!(sifts & is_hopeless));
            }
            batch.tallies.push(tally);
        }
        children.truncate(tally.kept as usize);
    }
}
