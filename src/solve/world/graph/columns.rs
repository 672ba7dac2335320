//! A graph's numbers in columns, as the general engine looks them up. Each is made once, when it is first wanted.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::Graph;
use crate::base::number::Fractions;
use crate::lang::expr::Value;

#[derive(Default)]
pub struct GraphColumns {
    exits: OnceLock<OutEdgeColumns>,
    positions: OnceLock<Option<[Fractions; 2]>>,
}

/// By exit.
pub struct OutEdgeColumns {
    pub targets: Fractions,
    pub weights: EdgeWeights,
}

pub enum EdgeWeights {
    Fractions(Fractions),
    Others(Arc<[Value]>),
}

impl Graph {
    /// Each edge counts once for each of its directions.
    pub fn exit_count(&self) -> usize {
        self.exits.len()
    }

    /// Where a node's exits are among all.
    #[inline]
    pub fn exits_of(&self, node: u32) -> Range<u32> {
        self.first_exits[node as usize]..self.first_exits[node as usize + 1]
    }

    /// For a graph that has an edge.
    pub fn exit_columns(&self) -> &OutEdgeColumns {
        self.columns.exits.get_or_init(|| {
            let tops = self.exits.iter().map(|exit| exit.to as i32).collect();
            let weights = self.exits.iter().map(|&exit| self.weight(exit));
            OutEdgeColumns {
                targets: Fractions { tops, bottom: 1, least: 0, most: self.nodes.len() as i32 - 1 },
                weights: Fractions::of(weights.clone())
                    .map_or_else(|| EdgeWeights::Others(weights.map(Value::Number).collect()), EdgeWeights::Fractions),
            }
        })
    }

    /// Each node's x and y, if they are simple fractions.
    pub fn position_columns(&self) -> Option<&[Fractions; 2]> {
        let along = |axis: usize| Fractions::of(self.positions.as_ref()?.iter().map(move |position| position[axis]));
        self.columns.positions.get_or_init(|| Some([along(0)?, along(1)?])).as_ref()
    }
}
