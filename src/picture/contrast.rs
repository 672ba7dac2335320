//! A small problem's right answer in plain characters, beside the path that a program gave.

use super::boards::{boards_side_by_side, shown_states};
use super::coverage::Coverage;
use super::grid_text::grid_picture;
use super::text::padded;
use crate::check::model::Run;
use crate::solve::engine::{Engine, solve};
use crate::solve::search::{Limits, State};
use crate::solve::world::{Geometry, Graph, Grid, Problem};

/// The right answer to `run`, beside `theirs`: the program's path, as far as it gave one.
pub fn contrast_picture(run: &Run, theirs: &[State], limits: Limits) -> Option<String> {
    let (problem, geometry) = (&run.problem, run.problem.space.geometry());
    if problem.is_unsolvable() {
        return None;
    }
    let mut coverage = geometry.map().map(|map| Coverage::new(problem, map));
    let observer = coverage.as_mut().map(|coverage| coverage as _);
    let route = solve(problem, &run.strategy, limits, Engine::Plain, observer).result.ok()?.route;
    let path = route.as_ref().map_or(Ok(Vec::new()), |route| problem.states_along(route)).ok()?;
    match geometry {
        Geometry::Map(map) => Some(maps(problem, map, coverage?, &path, theirs)),
        Geometry::Nodes(graph) => Some(roads(graph, &path, theirs)),
        Geometry::Board(board) => boards_side_by_side(problem, board, &route?).ok(),
        Geometry::None => shown_states(problem, &route?).ok(),
    }
}

fn maps(problem: &Problem, map: &Grid, mut right: Coverage, path: &[State], theirs: &[State]) -> String {
    right.finish(problem, path);
    let picture = grid_picture(map, &right, false);
    if theirs.is_empty() {
        return format!("the right search\n{picture}");
    }
    let mut other = Coverage::new(problem, map);
    other.finish(problem, theirs);
    let other = grid_picture(map, &other, false);
    let (rows, legend) = picture.split_once("\n\n").unwrap_or_default();
    let (other_rows, _) = other.split_once("\n\n").unwrap_or_default();
    let left: Vec<&str> = ["the right search"].into_iter().chain(rows.lines()).collect();
    let width = left.iter().map(|row| row.len()).max().unwrap_or(0);
    let both = left.iter().zip(["your path"].into_iter().chain(other_rows.lines()));
    both.map(|(left, right)| format!("{}    {right}\n", padded(left, width))).chain([format!("\n{legend}")]).collect()
}

/// Each node with the ways out of it.
fn roads(graph: &Graph, path: &[State], theirs: &[State]) -> String {
    let takes = |path: &[State], from: u32, to: u32| {
        path.windows(2).any(|step| step[0].place() == Some(from) && step[1].place() == Some(to))
    };
    let width = graph.nodes.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let mut lines: Vec<String> = graph.nodes.iter().map(|name| padded(name, width)).collect();
    for (from, to, weight) in graph.directed_edges() {
        let arrow = match (takes(path, from, to), takes(theirs, from, to)) {
            (true, _) => format!("=={weight}==>"),
            (false, true) => format!("~~{weight}~~>"),
            (false, false) => format!("--{weight}-->"),
        };
        lines[from as usize] += &format!("   {arrow} {}", graph.node_name(to));
    }
    let legend = if theirs.is_empty() { "" } else { "  ~~> yours, where it leaves that" };
    format!("{}\n\n==> the right path{legend}", lines.join("\n"))
}
