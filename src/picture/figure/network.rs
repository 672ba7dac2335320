//! A figure of a graph that has positions, but no room for names: roads as lines, and nodes as dots.

use super::canvas::Canvas;
use super::drawing::*;
use crate::check::model::Run;
use crate::picture::coverage::CellStatus;
use crate::picture::road_map::{NodeStatuses, RoadMap};

const INSET: f64 = 12.0;

/// A finished search on a graph, as a figure shows it.
pub struct GraphSearch {
    pub visits: NodeStatuses,
    /// The nodes of the path.
    pub path: Vec<u32>,
}

pub fn draw(run: &Run, map: &RoadMap, search: Option<&GraphSearch>) -> Canvas {
    let mut canvas = Canvas::default();
    let place = |node: u32| (INSET + map.places[node as usize].0, INSET + map.places[node as usize].1);
    let ends = map.roads.iter().map(|road| road.map(place)).collect();
    canvas.add(Shape::Segments { ends, style: stroke(RULE, 1.0) });
    if let Some(GraphSearch { visits, path, .. }) = search {
        let size = (300.0 / (map.places.len() as f64).sqrt()).clamp(1.5, 9.0);
        for (status, colour, meaning) in
            [(CellStatus::Expanded, BLUE, "expanded"), (CellStatus::Frontier, ORANGE, "frontier")]
        {
            let nodes = (0..).zip(&visits.statuses).filter(|(_, other)| **other == status);
            let ends = nodes.map(|(node, _)| [place(node); 2]).collect();
            canvas.add(Shape::Segments { ends, style: stroke(colour, size) });
            canvas.key(meaning, |canvas| canvas.circle((0.0, 0.0), 4.5, fill(colour)));
        }
        canvas.line(&path.iter().map(|&node| place(node)).collect::<Vec<_>>(), VERMILION, 3.0);
        canvas.key("path", |canvas| canvas.line(&[(-8.0, 0.0), (8.0, 0.0)], VERMILION, 4.0));
    }
    let starts = run.problem.starts.iter().map(|start| (start, "S", PAPER, INK));
    for (state, letter, inside, ink) in starts.chain(run.problem.goal.states.iter().map(|goal| (goal, "G", INK, PAPER)))
    {
        let Some(at) = state.place().map(place) else { continue };
        canvas.circle(at, 9.0, outlined(inside, ink, 1.5));
        canvas.text(at, 11.0, ink, Font::Bold, letter);
    }
    let far = extent(map.places.iter().copied());
    canvas.size = (far.0 + 2.0 * INSET, far.1 + 2.0 * INSET);
    canvas
}
