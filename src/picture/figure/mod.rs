//! Figures for handouts and sheets. They are drawn for paper: dark on white, and legible in grey.
//!
//! [`solved_figure`] and [`unsolved_figure`] take a run, choose the figure that suits its world, and return a
//! [`Drawing`], which `svg.rs` and `tikz.rs` write out. Each figure has a file of its own, and draws on a `Canvas`.

mod boards;
mod canvas;
mod drawing;
mod edge_labels;
mod graph;
mod graph_content;
mod lattice_layout;
mod map;
mod network;
mod search_tree;
mod stress_layout;
mod summary;
mod svg;
mod tikz;

pub use drawing::Drawing;
pub use graph_content::{GraphContent, Layouts};
pub use map::CellNotes;
use summary::summary;
pub use svg::is_figure;

use super::coverage::Coverage;
use super::replay::Replay;
use super::road_map::{NodeStatuses, RoadMap};
use crate::check::model::{Run, SEARCH};
use crate::lang::expr::Fault;
use crate::solve::engine::{Engine, solve};
use crate::solve::search::{Limits, State};
use crate::solve::world::{Geometry, Graph, Grid, Puzzle};

/// A tree of more expansions is no use on a page.
const MOST_IN_TREE: u64 = 150;
const MOST_ON_MAP: usize = 500_000;

/// The map with its path, or the search tree.
pub fn solved_figure(run: &Run, limits: Limits) -> Result<Drawing, Fault> {
    if let Geometry::Nodes(nodes) = run.problem.space.geometry()
        && let Some(map) = RoadMap::of(nodes, MOST_ON_MAP)
    {
        let mut visits = NodeStatuses::new(map.places.len());
        let solved = solve(&run.problem, &run.strategy, limits, Engine::Plain, Some(&mut visits));
        let outcome = solved.result.map_err(|halt| run.halted(halt, SEARCH, limits))?;
        let path = outcome.route.as_ref().map_or(Ok(Vec::new()), |route| run.problem.states_along(route))?;
        let search = network::GraphSearch { visits, path: path.iter().filter_map(State::place).collect() };
        let canvas = if map.is_roomy {
            // A search may end before it meets a move that fails.
            graph::draw(&GraphContent::new(run, nodes, false)?, Some(&map), Some(&search), &mut Layouts::default())
        } else {
            network::draw(run, &map, Some(&search))
        };
        return Ok(canvas.framed(&run.name, &summary(&outcome)));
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
    let canvas = map::draw(run, grid, Some(map::MapSearch { coverage: &coverage, path: &path }));
    Ok(canvas.framed(&run.name, &summary(&outcome)))
}

/// The problem alone.
pub fn unsolved_figure(run: &Run) -> Result<Drawing, Fault> {
    let canvas = match run.problem.space.backdrop() {
        Geometry::Map(grid) => map::draw(run, grid, None),
        Geometry::Board(puzzle) => boards::draw(puzzle),
        Geometry::Nodes(nodes) => match RoadMap::of(nodes, MOST_ON_MAP) {
            Some(map) if !map.is_roomy => network::draw(run, &map, None),
            map => graph::draw(&GraphContent::new(run, nodes, true)?, map.as_ref(), None, &mut Layouts::default()),
        },
        Geometry::None => boards::draw_start(run),
    };
    Ok(canvas.framed(&run.name, ""))
}

/// The figures of a question sheet, which are black and white, and have no title or legend.
impl Drawing {
    pub fn of_graph(content: &GraphContent, graph: &Graph, layouts: &mut Layouts) -> Self {
        let map = RoadMap::of(graph, MOST_ON_MAP).filter(|map| map.is_roomy);
        graph::draw(content, map.as_ref(), None, layouts).unframed()
    }

    pub fn of_map(run: &Run, grid: &Grid, notes: &[CellNotes]) -> Self {
        map::draw_question(run, grid, notes).unframed()
    }

    pub fn of_boards(puzzle: &Puzzle) -> Self {
        boards::draw(puzzle).unframed()
    }

    pub fn of_start(run: &Run) -> Self {
        boards::draw_start(run).unframed()
    }
}
