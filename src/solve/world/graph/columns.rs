//! A graph's numbers in columns, as the general engine looks them up. Each is made once, when it is first wanted.

use std::sync::{Arc, OnceLock};

use crate::base::number::Fractions;
use crate::lang::expr::Value;

#[derive(Default)]
pub struct GraphColumns {
    pub out_edges: OnceLock<OutEdgeColumns>,
    pub positions: OnceLock<Option<[Fractions; 2]>>,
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
