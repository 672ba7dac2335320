//! A graph with its nodes' h and its edges' costs, and maybe the search on it.

use std::collections::BTreeMap;

use super::canvas::*;
use super::network::GraphSearch;
use crate::base::number::Number;
use crate::base::source::wording::shorten;
use crate::check::model::Run;
use crate::lang::expr::{Fault, fault};
use crate::lang::syntax::Key;
use crate::picture::coverage::CellStatus;
use crate::picture::road_map::RoadMap;
use crate::solve::search::{State, World};
use crate::solve::world::{Graph, Problem};

const MOST_NODES: usize = 100;

/// Without a `map`, the nodes are laid out here.
pub fn draw(run: &Run, graph: &Graph, map: Option<&RoadMap>, search: Option<&GraphSearch>) -> Result<String, Fault> {
    let (problem, count) = (&run.problem, graph.nodes.len());
    if count > MOST_NODES {
        return Err(fault(format!("a figure of a graph is limited to {MOST_NODES} nodes, and this has {count}")));
    }
    let mut costs: BTreeMap<(usize, usize), Vec<String>> = BTreeMap::new();
    for from in 0..count {
        // A search may end before it meets a move that fails.
        let edges = edges_from(problem, graph, from as u32)
            .or_else(|error| search.map(|_| weights_from(graph, from as u32)).ok_or(error))?;
        for (to, cost) in edges {
            costs.entry((from, to as usize)).or_default().push(cost.to_string());
        }
    }
    let names: Vec<String> = graph.nodes.iter().map(|name| shorten(name, 20).into()).collect();
    let has_heuristic = run.settings.get(&Key::Heuristic).is_some() && is_plain(problem);
    let estimate =
        |node: usize| Some(format!("h={}", has_heuristic.then(|| problem.estimate(&State::Place(node as u32)))?.ok()?));
    let size_of = |node: usize| {
        let text = text_width(&names[node], 13.0).max(estimate(node).map_or(0.0, |h| text_width(&h, 11.0)));
        (text.max(18.0) + 16.0, if has_heuristic { 38.0 } else { 28.0 })
    };
    let widest = (0..count).map(|node| size_of(node).0).fold(0.0, f64::max);
    let (edge, inset) = ((widest + 62.0).max(135.0), (widest / 2.0 + if search.is_some() { 12.0 } else { 4.0 }, 48.0));
    let start = problem.starts[0].place().unwrap_or(0) as usize;
    let laid_out = || layout(count, costs.keys(), start).iter().map(|(x, y)| (x * edge, y * edge * 0.8)).collect();
    let places: Vec<Point> =
        map.map_or_else(laid_out, |map| map.places.clone()).iter().map(|(x, y)| (inset.0 + x, inset.1 + y)).collect();

    let (mut canvas, mut labels) = (Canvas::default(), Vec::new());
    for (&(from, to), cost) in &costs {
        let (a, b, back) = (places[from], places[to], costs.get(&(to, from)));
        if from == to {
            canvas.circle((a.0, a.1 - size_of(from).1 / 2.0 - 6.0), 13.0, &outlined("none", GREY, 1.4));
            labels.push(((a.0, a.1 - size_of(from).1 / 2.0 - 19.0), cost));
        } else if back != Some(cost) {
            labels.push((arrow(&mut canvas, a, b, size_of(to), if back.is_some() { 9.0 } else { 0.0 }), cost));
        } else if from < to {
            canvas.line(&[a, b], GREY, 1.4);
            labels.push((((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0), cost));
        }
    }
    if let Some(path) = search.map(|search| &search.path).filter(|path| path.len() > 1) {
        canvas.line(&path.iter().map(|&node| places[node as usize]).collect::<Vec<_>>(), VERMILION, 4.5);
        canvas.key("path", |canvas| canvas.line(&[(-8.0, 0.0), (8.0, 0.0)], VERMILION, 4.0));
    }
    labels.into_iter().for_each(|(at, costs)| canvas.label(at, 12.0, INK, &shorten(&costs.join(", "), 20)));
    let (start_style, goal_style) = (outlined(PALE_BLUE, BLUE, 2.6), outlined(INK, INK, 1.3));
    let (expanded_style, untouched_style) = (outlined(PALE_BLUE, BLUE, 1.3), outlined(PAPER, GREY, 1.3));
    let frontier_style = outlined(PAPER, ORANGE, 2.0) + r#" stroke-dasharray="5 3""#;
    for (node, &(x, y)) in places.iter().enumerate() {
        let (state, size) = (State::Place(node as u32), size_of(node));
        let (style, ink) = match search.map(|search| search.visits.statuses[node]) {
            _ if problem.starts.iter().any(|start| start.matches(&state)) => (&start_style, INK),
            _ if problem.goal.states.contains(&state) => (&goal_style, PAPER),
            Some(CellStatus::Expanded) => (&expanded_style, INK),
            Some(CellStatus::Frontier) => (&frontier_style, INK),
            _ => (&untouched_style, INK),
        };
        canvas.rectangle((x - size.0 / 2.0, y - size.1 / 2.0), size, 9.0, style);
        canvas.text((x, y - if has_heuristic { 7.0 } else { 0.0 }), 13.0, ink, BOLD, &names[node]);
        estimate(node).into_iter().for_each(|h| canvas.text((x, y + 9.0), 11.0, ink, "", &h));
        if let Some(order) = search.map(|search| search.visits.order[node]).filter(|&order| order > 0) {
            badge(&mut canvas, (x - size.0 / 2.0, y - size.1 / 2.0), &order.to_string());
        }
    }
    for (style, meaning) in [(&start_style, "start"), (&goal_style, "goal")] {
        canvas.key(meaning, |canvas| canvas.rectangle((-9.0, -7.0), (18.0, 14.0), 4.0, style));
    }
    if search.is_some() {
        canvas.key("order of first expansion", |canvas| badge(canvas, (0.0, 0.0), "n"));
        canvas.key("frontier", |canvas| canvas.rectangle((-9.0, -7.0), (18.0, 14.0), 4.0, &frontier_style));
    }
    let far = extent(places.iter().copied());
    Ok(canvas.finish(&run.name, search.map_or("", |search| &search.summary), (far.0 + inset.0, far.1 + 24.0)))
}

/// Whether a state is just a node.
fn is_plain(problem: &Problem) -> bool {
    matches!(problem.starts[0], State::Place(_))
}

fn weights_from(graph: &Graph, node: u32) -> Vec<(u32, Number)> {
    graph.directed_edges().filter(|(from, ..)| *from == node).map(|(_, to, weight)| (to, weight)).collect()
}

/// Each with its cost or, where that may depend on variables, with its weight.
fn edges_from(problem: &Problem, graph: &Graph, from: u32) -> Result<Vec<(u32, Number)>, Fault> {
    if !is_plain(problem) {
        return Ok(weights_from(graph, from));
    }
    Ok(problem
        .children(&State::Place(from))?
        .into_iter()
        .map(|child| (child.state.expect_place(), child.cost))
        .collect())
}

/// An arrow to the edge of the node at `to`, `aside` from the line between the middles. Returns a place for its label.
fn arrow(canvas: &mut Canvas, from: Point, to: Point, target: Point, aside: f64) -> Point {
    let length = (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
    let along = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    let at = |distance: f64, across: f64| {
        (
            from.0 + along.0 * distance - along.1 * (aside + across),
            from.1 + along.1 * distance + along.0 * (aside + across),
        )
    };
    let tip = length - (target.0 / 2.0 / along.0.abs()).min(target.1 / 2.0 / along.1.abs()) - 2.0;
    canvas.line(&[at(0.0, 0.0), at(tip, 0.0), at(tip - 9.0, 4.5), at(tip, 0.0), at(tip - 9.0, -4.5)], GREY, 1.4);
    at(length * 0.48, 0.0)
}

/// Places nodes so that their distances on the page follow their distances in edges (stress majorisation).
/// The best of some seeded tries is turned so that `start` is on the left.
fn layout<'a>(count: usize, edges: impl Iterator<Item = &'a (usize, usize)>, start: usize) -> Vec<Point> {
    let pairs = || (0..count).flat_map(|a| (0..count).map(move |b| (a, b))).filter(|(a, b)| a != b);
    let mut hops = vec![vec![f64::INFINITY; count]; count];
    edges.for_each(|&(a, b)| (hops[a][b], hops[b][a]) = (1.0, 1.0));
    for via in 0..count {
        pairs().for_each(|(a, b)| hops[a][b] = hops[a][b].min(hops[a][via] + hops[via][b]));
    }
    hops.iter_mut().flatten().filter(|steps| steps.is_infinite()).for_each(|steps| *steps = 2.0);
    let distance = |a: Point, b: Point| (a.0 - b.0).hypot(a.1 - b.1).max(1e-6);
    let settle = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut places: Vec<Point> = (0..count).map(|_| (random.f64() * 4.0, random.f64() * 4.0)).collect();
        for node in (0..count).cycle().take(150 * count).filter(|_| count > 1) {
            let (mut sum, mut weights) = ((0.0, 0.0), 0.0);
            for (other, &there) in places.iter().enumerate().filter(|(other, _)| *other != node) {
                let (here, steps) = (places[node], hops[node][other]);
                let (stretch, weight) = (steps / distance(here, there), steps.powi(-2));
                sum.0 += weight * (there.0 + (here.0 - there.0) * stretch);
                sum.1 += weight * (there.1 + (here.1 - there.1) * stretch);
                weights += weight;
            }
            places[node] = (sum.0 / weights, sum.1 / weights);
        }
        (pairs().map(|(a, b)| (distance(places[a], places[b]) / hops[a][b] - 1.0).powi(2)).sum::<f64>(), places)
    };
    let places = (0..12).map(settle).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1;
    let origin = places[start];
    let mean = places.iter().fold((0.0, 0.0), |sum, at| (sum.0 + at.0 - origin.0, sum.1 + at.1 - origin.1));
    let (sin, cos) = mean.1.atan2(mean.0).sin_cos();
    let turned: Vec<Point> = places.iter().map(|(x, y)| (x * cos + y * sin, y * cos - x * sin)).collect();
    let least = turned.iter().fold(turned[0], |least, at| (least.0.min(at.0), least.1.min(at.1)));
    turned.into_iter().map(|(x, y)| (x - least.0, y - least.1)).collect()
}
