//! The formats of the ninth DIMACS challenge: `.gr` for edges, and `.co` for positions.

use compact_str::ToCompactString;

use super::bad_lines::BadLines;
use crate::base::number::Number;
use crate::base::source::wording::{count, quote};
use crate::base::source::{Diagnostic, Text};
use crate::solve::world::graph::builder::{GraphBuilder, MAX_NODES};

/// The first line that is no comment, if it has the words of `start` and then so many `sizes`.
pub fn heading<'a>(text: &'a Text, start: &[&str], sizes: usize) -> Option<&'a str> {
    let line = text.raw().lines().find(|line| !matches!(line.split_whitespace().next(), None | Some("c")))?;
    let words: Vec<&str> = line.split_whitespace().take(10).collect();
    (words.starts_with(start) && words.len() == start.len() + sizes).then_some(line)
}

/// Gives `read` the line of each node, with its name and its two coordinates.
pub fn positions<'a>(
    text: &'a Text,
    heading: &str,
    mut read: impl FnMut(&'a str, &'a str, [&'a str; 2]) -> Result<(), String>,
) -> Result<(), Diagnostic> {
    each_line(text, heading, |line, words| match *words {
        ["v", node, x, y] => read(line, node, [x, y]),
        _ => Err("expected `v NODE X Y`, or a comment after `c`".into()),
    })
}

pub fn graph(text: &Text, heading: &str) -> Result<GraphBuilder, Diagnostic> {
    let at_heading = |message: String| Diagnostic::at(&text.span_of(heading), message);
    let sizes: Vec<usize> = heading.split_whitespace().skip(2).filter_map(|size| size.parse().ok()).collect();
    let [nodes @ 1..=MAX_NODES, edges] = sizes[..] else {
        return Err(at_heading(format!("expected `p sp NODES EDGES`, with 1 to {MAX_NODES} nodes")));
    };
    let mut graph = GraphBuilder::default();
    (1..=nodes).for_each(|node| _ = graph.node(&node.to_compact_string()));
    let node = |word: &str| {
        word.parse::<u32>()
            .ok()
            .filter(|&node| (1..=nodes).contains(&(node as usize)))
            .map(|node| node - 1)
            .ok_or_else(|| format!("{} is no node from 1 to {nodes}", quote(word)))
    };
    each_line(text, heading, |_, words| match *words {
        ["a", from, to, weight] => {
            let number = Number::parse(weight)
                .filter(|number| number.in_range())
                .ok_or_else(|| format!("{} is not a weight", quote(weight)))?;
            graph.edge([node(from)?, node(to)?], number, false, || text.span_of(weight))
        }
        _ => Err("expected `a FROM TO WEIGHT`, or a comment after `c`".into()),
    })?;
    if graph.edge_count() != edges {
        return Err(at_heading(format!(
            "this line says {}, but the file has {}",
            count(edges, "edge"),
            graph.edge_count()
        )));
    }
    Ok(graph)
}

/// Gives `read` each line of data with its words, and collects the faults.
fn each_line<'a>(
    text: &'a Text,
    heading: &str,
    mut read: impl FnMut(&'a str, &[&'a str]) -> Result<(), String>,
) -> Result<(), Diagnostic> {
    let mut bad_lines = BadLines::default();
    for line in text.raw().lines().filter(|line| line.as_ptr() != heading.as_ptr()) {
        let words: smallvec::SmallVec<[&str; 4]> = line.split_whitespace().collect();
        if !matches!(words[..], [] | ["c", ..])
            && let Err(why) = read(line, &words)
        {
            bad_lines.add(text, line, why);
        }
    }
    bad_lines.into_result()
}
