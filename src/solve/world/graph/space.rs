//! A graph as a [`Space`].

use std::sync::Arc;

use compact_str::CompactString;

use super::{Graph, OutEdge};
use crate::base::source::Diagnostic;
use crate::base::words::{Lexicon, MoveReader, PrintedMove, Tokens};
use crate::lang::expr::{Environment, Fault, NodeValue, Type, Value};
use crate::lang::syntax::{Expr, ExprKind};
use crate::solve::search::State;
use crate::solve::world::choice::{Choice, Choices, Target};
use crate::solve::world::input::{CellField, CellRole, Distance, EvalContext, Input};
use crate::solve::world::space::{
    Endpoint, Geometry, Notation, ParsedState, PlaceNotation, PlaceSpace, Rows, Space, Successors, ToolSupport,
    WorldConvention,
};

impl Space for Graph {
    fn name(&self) -> &'static str {
        "graph"
    }

    fn geometry(&self) -> Geometry<'_> {
        Geometry::Nodes(self)
    }

    fn read(&self, input: &Input, context: &EvalContext) -> Result<Value, Fault> {
        let position = |role: CellRole| {
            self.positions.as_ref().map(|all| all[context.place(role) as usize]).ok_or_else(|| input.foreign())
        };
        match input {
            Input::Cell(role, CellField::Text) => Ok(Value::text(self.node_name(context.place(*role)))),
            Input::Cell(role, CellField::Whole) => Ok(self.value_of(context.place(*role))),
            Input::Weight => {
                Ok(Value::Number(self.weight(self.out_edges(context.place(CellRole::From))[context.via as usize])))
            }
            Input::Cell(role, CellField::X) => Ok(Value::Number(position(*role)?[0])),
            Input::Cell(role, CellField::Y) => Ok(Value::Number(position(*role)?[1])),
            Input::Distance(distance) => {
                Ok(Value::Number(distance.between(position(CellRole::Here)?, position(CellRole::Goal)?)))
            }
            other => Err(other.foreign()),
        }
    }
}

impl PlaceSpace for Graph {
    fn place_type(&self) -> Type {
        Type::Node
    }

    fn value_of(&self, node: u32) -> Value {
        Value::Node(self.values[node as usize].get_or_init(|| Arc::new(self.node_value(node))).clone())
    }

    fn open_place(&self, value: &Value) -> Option<u32> {
        if let Value::Node(node) = value { Some(node.index) } else { None }
    }

    fn endpoint_places(
        &self,
        Endpoint { role, written, world }: &Endpoint,
        environment: Environment,
    ) -> Result<Vec<u32>, Diagnostic> {
        if written.is_empty() {
            return Err(Diagnostic::at(world, format!("this graph has no {role}"))
                .help(format!("add `{role} NODE`"))
                .omission());
        }
        let nodes: Result<Vec<Vec<u32>>, _> =
            written.iter().map(|expr| self.nodes_written(expr, environment)).collect();
        Ok(nodes?.concat())
    }
}

impl Successors for Graph {
    fn moves(&self, state: &State) -> Result<Choices, Fault> {
        Ok(Choices::built_in(self.out_edges(state.expect_place()).len()))
    }

    fn target(&self, state: &State, choice: &Choice) -> Result<Target<'_>, Fault> {
        Ok(Target::State(State::Place(self.out_edges(state.expect_place())[choice.expect_built_in() as usize].to)))
    }

    fn move_name(&self, from: &State, choice: &Choice) -> Result<String, Fault> {
        Ok(self.move_name_of(self.out_edges(from.expect_place())[choice.expect_built_in() as usize]).into())
    }

    fn sort_key(&self, state: &State) -> State {
        State::Place(self.ranks[state.expect_place() as usize])
    }

    fn branching(&self) -> usize {
        4
    }
}

impl Graph {
    /// The nodes that `expr` comes to: one, or a list or a set of them.
    fn nodes_written(&self, expr: &Expr, environment: Environment) -> Result<Vec<u32>, Diagnostic> {
        let settings = environment.settings;
        if let Some(node) = self.node_written(expr, settings) {
            return Ok(vec![node]);
        } else if let Some(name) =
            expr.word().filter(|name| expr.name().is_none() || (name != "start" && settings.binding(name).is_none()))
        {
            return Err(self.unknown_node(&name, &expr.span));
        }
        let no_node = || Diagnostic::at(&expr.span, "a node is a name, a whole number or a string");
        if let ExprKind::Pair(_) | ExprKind::Tuple(_) | ExprKind::MapCell { .. } = expr.kind {
            return Err(no_node());
        }
        let nodes = environment.constant_by(|lowering| {
            let found = lowering.preferring_nodes(|lowering| lowering.typed(expr));
            let wanted = lowering.resolved(&found.kind).with_innermost(Type::Node);
            (lowering.fit(found, &wanted, None), wanted)
        });
        let index = |value: &Value| self.open_place(value).ok_or_else(no_node);
        match nodes?.ok_or_else(|| no_node().omission())?.0 {
            Value::List(items) | Value::Set(items) => items.iter().map(index).collect(),
            one => Ok(vec![index(&one)?]),
        }
    }

    fn node_value(&self, node: u32) -> NodeValue {
        NodeValue { rank: self.ranks[node as usize], index: node, name: self.node_name(node).into(), edge_name: None }
    }

    /// The edge with index `edge`, in the direction that leaves `from`.
    fn edge_value(&self, from: u32, OutEdge { to, edge }: OutEdge) -> Result<Value, Fault> {
        let end = match self.edge_names.get(&edge) {
            Some(name) => {
                Value::Node(Arc::new(NodeValue { edge_name: Some(name.as_str().into()), ..self.node_value(to) }))
            }
            None => self.value_of(to),
        };
        Value::list([self.value_of(from), end, Value::Number(self.edges[edge as usize].weight)])
    }

    fn node_names(&self) -> Vec<&str> {
        self.nodes.iter().map(CompactString::as_str).collect()
    }
}

impl Notation for Graph {
    fn state(&self, expr: &Expr, environment: Environment) -> Result<Option<State>, Diagnostic> {
        match self.nodes_written(expr, environment)?[..] {
            [node] => Ok(Some(State::Place(node))),
            _ => Err(Diagnostic::at(&expr.span, "one node is needed here")),
        }
    }

    fn show(&self, state: &State) -> String {
        self.node_name(state.expect_place()).into()
    }

    fn state_words(&self, state: &State) -> Vec<Vec<String>> {
        vec![vec![self.show(state)]]
    }

    fn place_notation(&self) -> Option<PlaceNotation<'_>> {
        Some(PlaceNotation::Name(self.node_names()))
    }

    /// A node that has a number for its name may be written as that number.
    fn state_from_json(&self, json: &serde_json::Value) -> ParsedState {
        let name = json.as_str().map(String::from).or(json.as_u64().map(|number| number.to_string()));
        name.map_or(ParsedState::Nonsense, |name| self.state_from_words(&[&name]))
    }

    fn state_from_words(&self, words: &[&str]) -> ParsedState {
        self.nodes.find(words[0]).map_or(ParsedState::Nowhere, |node| ParsedState::State(State::Place(node)))
    }

    fn move_reader<'a>(&'a self, tokens: &'a Tokens) -> MoveReader<'a> {
        let names: Vec<&str> = self.out_edges.iter().map(|&out_edge| self.move_name_of(out_edge)).collect();
        let lexicon = Lexicon::new(names.iter().copied());
        Box::new(move |at| lexicon.longest(tokens, at).map(|(name, end)| PrintedMove::new(names[name as usize], end)))
    }

    fn is_spelling_of(&self, word: &str, name: &str) -> bool {
        word == name
    }

    fn move_suggestions(&self, _: &str) -> Option<Vec<String>> {
        None
    }
}

impl ToolSupport for Graph {
    fn table_name(&self) -> Option<&'static str> {
        Some("edges")
    }

    fn table(&self) -> Rows {
        let lines = self
            .directed_edges()
            .map(|(from, to, weight)| vec![self.node_name(from).into(), self.node_name(to).into(), weight.in_full()]);
        Rows { lines: lines.collect(), gap: " " }
    }

    fn edge_values(&self, as_written: bool) -> Result<Value, Fault> {
        let written = (0..).zip(&self.edges).map(|(index, edge)| (edge.from, OutEdge { to: edge.to, edge: index }));
        let directed =
            (0..self.nodes.len() as u32).flat_map(|from| self.out_edges(from).iter().map(move |&edge| (from, edge)));
        let value = |(from, out_edge)| self.edge_value(from, out_edge);
        let values: Result<Vec<Value>, Fault> =
            if as_written { written.map(value).collect() } else { directed.map(value).collect() };
        Value::list(values?)
    }

    fn named_states(&self) -> Option<Vec<State>> {
        Some((0..self.nodes.len() as u32).map(State::Place).collect())
    }

    fn stated(&self, convention: WorldConvention) -> Option<String> {
        match convention {
            WorldConvention::MoveOrder => Some(if self.is_sorted { "alphabetical" } else { "as_written" }.into()),
            WorldConvention::Mover
            | WorldConvention::Coordinates
            | WorldConvention::Corners
            | WorldConvention::Walls
            | WorldConvention::CountBlank
            | WorldConvention::Distance => None,
        }
    }

    fn rivals(&self, convention: WorldConvention) -> Vec<String> {
        match convention {
            WorldConvention::MoveOrder => vec!["as_written".into(), "alphabetical".into()],
            WorldConvention::Distance if self.positions.is_some() => Distance::of_places(),
            WorldConvention::Mover
            | WorldConvention::Coordinates
            | WorldConvention::Corners
            | WorldConvention::Walls
            | WorldConvention::CountBlank
            | WorldConvention::Distance => Vec::new(),
        }
    }
}
