//! What a graph offers to every expression: its nodes, and the functions of them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::Graph;
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::{Fault, NodeValue, Resolution, Type, Value, WorldBuiltins, WorldFunction, fault, fuel};
use crate::solve::world::compass;
use crate::solve::world::distances::{DistanceSource, Distances, Lengths, no_way};
use crate::solve::world::input::Distance;
use crate::solve::world::space::PlaceSpace;

const NEEDS_POSITIONS: &str = "this graph has no `positions`";

/// The nodes and the functions that a graph adds to every expression.
pub struct GraphBuiltins {
    graph: Arc<Graph>,
    distances: Arc<Distances<Number>>,
}

impl GraphBuiltins {
    pub fn new(graph: &Arc<Graph>) -> Self {
        Self { graph: graph.clone(), distances: Arc::default() }
    }
}

fn node_of(value: &Value) -> Result<&NodeValue, Fault> {
    if let Value::Node(node) = value { Ok(node) } else { Err(value.is_not("a node")) }
}

fn position_of(graph: &Graph, node: &Value) -> Result<[Number; 2], Fault> {
    Ok(graph.positions.as_ref().ok_or_else(|| fault(NEEDS_POSITIONS))?[node_of(node)?.index as usize])
}

/// A node's longitude and latitude.
fn on_globe(graph: &Graph, node: &Value) -> Result<[Number; 2], Fault> {
    let [x, y] = position_of(graph, node)?;
    if x.abs() > 360u32.into() || y.abs() > 90u32.into() {
        let error = Diagnostic::error(format!("{node} has x = {x} and y = {y}, which is not on the globe"));
        return Err(error.help("`haversine` takes x as the longitude and y as the latitude, in degrees").into());
    }
    Ok([x, y])
}

impl WorldBuiltins for GraphBuiltins {
    fn node(&self, name: &str) -> Option<Value> {
        Some(self.graph.value_of(self.graph.nodes.find(name)?))
    }

    fn function(&self, name: &str) -> Option<Resolution<WorldFunction>> {
        let (graph, distances) = (self.graph.clone(), self.distances.clone());
        Some(Resolution::Given(match name {
            "nodes" => WorldFunction::new(&[], Type::list(Type::Node), move |_| {
                Value::list((0..graph.nodes.len() as u32).map(|node| graph.value_of(node)))
            }),
            "distance" => WorldFunction::new(&[Type::Node, Type::Node], Type::Number, move |ends| {
                let (from, to) = (node_of(&ends[0])?.index, node_of(&ends[1])?.index);
                let distance = distances.between(from, to, |source| graph.least_weights(source))?;
                distance.filter(|distance| distance.in_range()).map(Value::Number).ok_or_else(|| no_way(ends))
            }),
            "manhattan" | "euclidean" | "chebyshev" | "octile" | "haversine" if graph.positions.is_none() => {
                return Some(Resolution::Refused(NEEDS_POSITIONS));
            }
            "manhattan" | "euclidean" | "chebyshev" | "octile" => {
                let &(_, distance) = Distance::NAMED.iter().find(|(known, _)| *known == name)?;
                WorldFunction::new(&[Type::Node, Type::Node], Type::Number, move |ends| {
                    Ok(Value::Number(distance.between(position_of(&graph, &ends[0])?, position_of(&graph, &ends[1])?)))
                })
            }
            "haversine" => WorldFunction::new(&[Type::Node, Type::Node], Type::Number, move |ends| {
                Ok(Value::Number(Number::haversine(on_globe(&graph, &ends[0])?, on_globe(&graph, &ends[1])?)))
            }),
            _ => compass::function(name)?,
        }))
    }

    fn member(&self, name: &str) -> Option<Resolution<WorldFunction>> {
        let text =
            || WorldFunction::new(&[Type::Node], Type::Text, |node| Ok(Value::Text(node_of(&node[0])?.name.clone())));
        let (graph, axis) = (self.graph.clone(), usize::from(name == "y"));
        match name {
            "text" => Some(Resolution::Given(text())),
            "x" | "y" if graph.positions.is_none() => Some(Resolution::Refused(NEEDS_POSITIONS)),
            "x" | "y" => Some(Resolution::Given(WorldFunction::new(&[Type::Node], Type::Number, move |node| {
                Ok(Value::Number(position_of(&graph, &node[0])?[axis]))
            }))),
            _ => None,
        }
    }

    fn place_written(&self, written: &Value, span: &Span) -> Result<Value, Diagnostic> {
        let name = written.to_string();
        self.node(&name).ok_or_else(|| self.graph.unknown_node(&name, span))
    }

    fn names(&self) -> Vec<String> {
        let functions = [".text", "nodes(", "distance(", "haversine(", "turn("].map(String::from);
        functions.into_iter().chain(self.graph.nodes.iter().take(2000).map(|name| name.to_string())).collect()
    }
}

impl Graph {
    /// The shortest distances from or to one node, by Dijkstra's algorithm.
    fn least_weights(&self, source: DistanceSource) -> Result<Lengths<Number>, Fault> {
        let (DistanceSource::From(origin) | DistanceSource::To(origin)) = source;
        let mut onwards: Vec<Vec<(u32, Number)>> = vec![Vec::new(); self.nodes.len()];
        fuel::spend(20 * (self.nodes.len() + self.out_edges.len()))?;
        for (from, to, weight) in self.directed_edges() {
            if weight < Number::ZERO {
                return Err(fault(format!(
                    "`distance` needs weights of 0 or more, but an edge from {} has {weight}",
                    self.node_name(from)
                )));
            }
            let (near, far) = if source == DistanceSource::From(origin) { (from, to) } else { (to, from) };
            onwards[near as usize].push((far, weight));
        }
        let mut lengths = vec![None; self.nodes.len()];
        let mut pending = BinaryHeap::from([Reverse((Number::ZERO, origin))]);
        while let Some(Reverse((length, node))) = pending.pop() {
            if lengths[node as usize].is_none() {
                lengths[node as usize] = Some(length);
                pending.extend(onwards[node as usize].iter().map(|&(far, weight)| Reverse((length + weight, far))));
            }
        }
        Ok(lengths.into())
    }
}
