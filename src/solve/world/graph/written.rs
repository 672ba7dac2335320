//! A graph whose edges are written in braces.

use rustc_hash::FxHashMap;

use super::builder::GraphBuilder;
use crate::base::number::Number;
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Diagnostics, Span};
use crate::lang::expr::Environment;
use crate::lang::syntax::WrittenEdge;

pub fn read(lines: &[WrittenEdge], environment: Environment, errors: &mut Diagnostics) -> GraphBuilder {
    let mut graph = GraphBuilder::default();
    let mut spans: FxHashMap<(u32, u32, Option<&str>), &Span> = FxHashMap::default();
    for line in lines {
        let (from, to) = (graph.node(&line.from.text), line.to.as_ref().map(|to| graph.node(&to.text)));
        let Some(to) = to else { continue };
        let weight =
            line.weight.as_ref().and_then(|weight| errors.keep(environment.number(weight))).unwrap_or(Number::ONE);
        let name = line.name.as_ref().map(|name| name.text.as_str());
        let mut directions =
            [(from, to), (to, from)].into_iter().take(if line.both_ways && from != to { 2 } else { 1 });
        if let Some((from, to, first)) =
            directions.find_map(|(from, to)| Some((from, to, spans.insert((from, to, name), &line.span)?)))
        {
            let [from, to] = [from, to].map(|node| quote(&graph.nodes[node as usize]));
            let error = Diagnostic::error(format!("there are two edges from {from} to {to}"))
                .label(&line.span, "again here")
                .label(first, "first here");
            errors.push(error.help("`--` already goes both ways; two different moves need different names: `as NAME`"));
        }
        let place = || line.weight.as_ref().map_or(&line.span, |weight| &weight.span).clone();
        match graph.edge([from, to], weight, line.both_ways, place) {
            Ok(()) => name.into_iter().for_each(|name| graph.name_last_edge(name)),
            Err(why) => errors.push(Diagnostic::at(&line.span, why)),
        }
    }
    let edges: Vec<&WrittenEdge> = lines.iter().filter(|line| line.to.is_some()).collect();
    graph.warn_of_lookalikes(|edge| edges.get(edge).map_or(&lines[0].span, |line| &line.span).clone());
    if graph.edge_count() == 0 && looks_like_csv(lines) {
        let warning = Diagnostic::at(&lines[0].span, "this graph has no edges, as `;` ends a statement");
        let help =
            "for lines such as `A;B;3`, write `graph undirected file \"name\"` or `graph directed file \"name\"`";
        graph.warnings.push(warning.help(help).warning());
    }
    graph
}

/// Whether the statements come from several lines such as `A;B;3`, each of which is parsed as three nodes.
fn looks_like_csv(statements: &[WrittenEdge]) -> bool {
    let [first, second, .., last] = statements else { return false };
    first.span.to(&second.span).text().contains(';') && first.span.line_index() != last.span.line_index()
}
