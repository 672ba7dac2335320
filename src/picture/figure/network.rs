//! A figure of a graph that has positions, but no room for names: roads as lines, and nodes as dots.

use super::canvas::*;
use crate::check::model::Run;
use crate::picture::coverage::CellStatus;
use crate::picture::road_map::{NodeStatuses, RoadMap};

const INSET: f64 = 12.0;

/// A finished search on a graph, as a figure shows it.
pub struct GraphSearch {
    pub visits: NodeStatuses,
    /// The nodes of the path.
    pub path: Vec<u32>,
    pub summary: String,
}

pub fn draw(run: &Run, map: &RoadMap, search: Option<&GraphSearch>) -> String {
    let mut canvas = Canvas::default();
    let place = |node: u32| (INSET + map.places[node as usize].0, INSET + map.places[node as usize].1);
    let point = |node: u32| format!("{:.1} {:.1}", place(node).0, place(node).1);
    let roads: String = map.roads.iter().map(|&[from, to]| format!("M{}L{}", point(from), point(to))).collect();
    canvas.element(format!(r#"<path d="{roads}" stroke="{RULE}" fill="none"/>"#));
    if let Some(GraphSearch { visits, path, .. }) = search {
        let size = (300.0 / (map.places.len() as f64).sqrt()).clamp(1.5, 9.0);
        for (status, colour, meaning) in
            [(CellStatus::Expanded, BLUE, "expanded"), (CellStatus::Frontier, ORANGE, "frontier")]
        {
            let dots: String = (0..)
                .zip(&visits.statuses)
                .filter(|(_, other)| **other == status)
                .map(|(node, _)| format!("M{}h0", point(node)))
                .collect();
            canvas.element(format!(
                r#"<path d="{dots}" stroke="{colour}" stroke-width="{size:.1}" stroke-linecap="round"/>"#
            ));
            canvas.key(meaning, |canvas| canvas.circle((0.0, 0.0), 4.5, &fill(colour)));
        }
        canvas.line(&path.iter().map(|&node| place(node)).collect::<Vec<_>>(), VERMILION, 3.0);
        canvas.key("path", |canvas| canvas.line(&[(-8.0, 0.0), (8.0, 0.0)], VERMILION, 4.0));
    }
    let starts = run.problem.starts.iter().map(|start| (start, "S", PAPER, INK));
    for (state, letter, inside, ink) in starts.chain(run.problem.goal.states.iter().map(|goal| (goal, "G", INK, PAPER)))
    {
        let Some(at) = state.place().map(place) else { continue };
        canvas.circle(at, 9.0, &outlined(inside, ink, 1.5));
        canvas.text(at, 11.0, ink, BOLD, letter);
    }
    let far = extent(map.places.iter().copied());
    canvas.finish(&run.name, search.map_or("", |search| &search.summary), (far.0 + 2.0 * INSET, far.1 + 2.0 * INSET))
}
