//! SVG figures for handouts. They are drawn for paper: dark on white, and legible in grey.
//!
//! [`solved_figure`] and [`unsolved_figure`] take a run, choose the figure that suits its world, and return the
//! document. Each figure has a file of its own, and draws on a `Canvas`.

mod boards;
mod canvas;
mod graph;
mod map;
mod network;
mod search_tree;
mod summary;

pub use canvas::is_figure;
use summary::summary;

use super::coverage::Coverage;
use super::replay::Replay;
use super::road_map::{NodeStatuses, RoadMap};
use crate::check::model::{Run, SEARCH};
use crate::lang::expr::Fault;
use crate::solve::engine::{Engine, solve};
use crate::solve::search::{Limits, State};
use crate::solve::world::Geometry;

/// A tree of more expansions is no use on a page.
const MOST_IN_TREE: u64 = 150;
const MOST_ON_MAP: usize = 500_000;

/// The map with its path, or the search tree.
pub fn solved_figure(run: &Run, limits: Limits) -> Result<String, Fault> {
    if let Geometry::Nodes(nodes) = run.problem.space.geometry()
        && let Some(map) = RoadMap::of(nodes, MOST_ON_MAP)
    {
        let mut visits = NodeStatuses::new(map.places.len());
        let solved = solve(&run.problem, &run.strategy, limits, Engine::Plain, Some(&mut visits));
        let outcome = solved.result.map_err(|halt| run.halted(halt, SEARCH, limits))?;
        let path = outcome.route.as_ref().map_or(Ok(Vec::new()), |route| run.problem.states_along(route))?;
        let search = network::GraphSearch {
            visits,
            path: path.iter().filter_map(State::place).collect(),
            summary: summary(&outcome),
        };
        return if map.is_roomy {
            graph::draw(run, nodes, Some(&map), Some(&search))
        } else {
            Ok(network::draw(run, &map, Some(&search)))
        };
    }
    let Some(grid) = run.problem.space.geometry().map() else {
        let replay = Replay::new(run, MOST_IN_TREE, limits)?;
        return Ok(search_tree::draw(run, &replay));
    };
    let mut coverage = Coverage::new(&run.problem, grid);
    let solved = solve(&run.problem, &run.strategy, limits, Engine::Exact, Some(&mut coverage));
    let outcome = solved.result.map_err(|halt| run.halted(halt, SEARCH, limits))?;
    let path = outcome.route.as_ref().map_or(Ok(Vec::new()), |route| run.problem.states_along(route))?;
    coverage.finish(&run.problem, &path);
    Ok(map::draw(run, grid, Some(map::MapSearch { coverage: &coverage, path: &path, summary: summary(&outcome) })))
}

/// The problem alone.
pub fn unsolved_figure(run: &Run) -> Result<String, Fault> {
    match run.problem.space.backdrop() {
        Geometry::Map(grid) => Ok(map::draw(run, grid, None)),
        Geometry::Board(puzzle) => Ok(boards::draw(run, puzzle)),
        Geometry::Nodes(nodes) => match RoadMap::of(nodes, MOST_ON_MAP) {
            Some(map) if !map.is_roomy => Ok(network::draw(run, &map, None)),
            map => graph::draw(run, nodes, map.as_ref(), None),
        },
        Geometry::None => Ok(boards::draw_start(run)),
    }
}
