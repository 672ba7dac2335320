//! Sends a request for a made-up world to the folder of its kind.

use super::made_up::{PartRequest, SharedPart};
use super::space::{Geometry, Space};
use super::{graph, grid, puzzle};

impl dyn Space {
    /// A world like those of the examples, if one can be made up.
    pub fn made_up_world(&self, request: &PartRequest) -> Option<SharedPart> {
        match self.geometry() {
            Geometry::Map(_) => grid::made_up_map(request),
            Geometry::Nodes(graph) if request.is_version => graph::graph_version(graph, request),
            Geometry::Nodes(_) => graph::made_up_graph(request),
            Geometry::Board(_) => Some(puzzle::made_up_start(request)),
            // Under `start none` a map is only a table to look things up in, and its meaning is not known.
            Geometry::None => None,
        }
    }
}
