//! A graph's numbers in columns, as the general engine looks them up. Each is made once, when it is first wanted.

use std::sync::{Arc, OnceLock};

use crate::base::number::Fractions;
use crate::lang::expr::Value;

/// The columns of one graph that have been made so far.
#[derive(Default)]
pub struct GraphColumns {
    pub out_edges: OnceLock<OutEdgeColumns>,
    pub positions: OnceLock<Option<[Fractions; 2]>>,
}

/// The target and the weight of each out-edge, in the graph's order.
pub struct OutEdgeColumns {
    pub targets: Fractions,
    pub weights: EdgeWeights,
}

/// A column of weights: small fractions over one denominator if they all fit, and otherwise values.
pub enum EdgeWeights {
    Fractions(Fractions),
    Others(Arc<[Value]>),
}
