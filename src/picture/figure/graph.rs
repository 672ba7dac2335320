//! A graph with its nodes' h and its edges' costs, and maybe the search on it.

use super::canvas::Canvas;
use super::drawing::*;
use super::edge_labels::{Area, place_labels};
use super::graph_content::{EdgeContent, GraphContent, Layouts, NodeContent};
use super::network::GraphSearch;
use crate::base::plane::{along, distance, distance_to_segment};
use crate::picture::coverage::CellStatus;
use crate::picture::road_map::RoadMap;

const NAME_SIZE: f64 = 15.0;
const ESTIMATE_SIZE: f64 = 11.5;
const LABEL_SIZE: f64 = 14.0;
/// The length and half the width of an arrow's head.
const HEAD: Point = (11.0, 4.0);
/// How far each of two opposite arrows is from the line between their nodes.
const TWIN_OFFSET: f64 = 7.0;
const LOOP_RADIUS: f64 = 12.0;
/// About the room that a figure has on a page.
const PAGE: Point = (600.0, 500.0);

/// Nodes stand where the `map` has them, unless an edge would then pass through one.
pub fn draw(
    content: &GraphContent,
    map: Option<&RoadMap>,
    search: Option<&GraphSearch>,
    layouts: &mut Layouts,
) -> Canvas {
    let on_map = map.map(|map| areas(content, map.places.iter().copied()));
    let nodes = on_map.filter(|nodes| search.is_some() || is_clear(content, nodes));
    let nodes = nodes.unwrap_or_else(|| laid_out(content, layouts));
    let mut canvas = Canvas::default();
    let (mut lines, mut obstacles) = (Vec::new(), nodes.clone());
    for edge in &content.edges {
        if edge.ends[0] == edge.ends[1] {
            let (area, line) = draw_loop(&mut canvas, edge.ends[0], content, &nodes);
            obstacles.push(area);
            lines.push(line);
        } else {
            lines.push(draw_edge(&mut canvas, edge, &nodes));
        }
    }
    if let Some(path) = search.map(|search| &search.path).filter(|path| path.len() > 1) {
        canvas.line(&Vec::from_iter(path.iter().map(|&node| nodes[node as usize].middle)), VERMILION, 4.5);
        canvas.key("path", |canvas| canvas.line(&[(-8.0, 0.0), (8.0, 0.0)], VERMILION, 4.0));
    }
    let sizes = content.edges.iter().map(|edge| (text_width(&edge.label, LABEL_SIZE) + 5.0, LABEL_SIZE + 3.0));
    let labels = place_labels(&lines, &Vec::from_iter(sizes), &obstacles);
    for (edge, place) in content.edges.iter().zip(&labels) {
        match place.covers_line {
            true => canvas.label(place.area.middle, LABEL_SIZE, INK, &edge.label),
            false => canvas.text(place.area.middle, LABEL_SIZE, INK, Font::Plain, &edge.label),
        }
    }
    for (index, (node, area)) in content.nodes.iter().zip(&nodes).enumerate() {
        draw_node(&mut canvas, node, area, search.map(|search| search.visits.statuses[index]));
        if let Some(order) = search.map(|search| search.visits.order[index]).filter(|&order| order > 0) {
            canvas.badge((area.corner().0 + 3.0, area.corner().1 + 3.0), &order.to_string());
        }
    }
    add_legend(&mut canvas, search.is_some());

    let margin = if search.is_some() { 8.0 } else { 0.0 };
    let all = || obstacles.iter().chain(labels.iter().map(|label| &label.area));
    let points = || all().flat_map(|area| [area.corner(), area.far_corner()]);
    let least = points().fold(nodes[0].middle, |least, at| (least.0.min(at.0), least.1.min(at.1)));
    let offset = ((margin - least.0).ceil(), (margin - least.1).ceil());
    canvas.shift(offset);
    canvas.size = extent(points().map(|(x, y)| (x + offset.0, y + offset.1)));
    canvas
}

/// A node is a circle, which is drawn out sideways for a long name.
fn areas(content: &GraphContent, places: impl Iterator<Item = Point>) -> Vec<Area> {
    let height = if content.nodes.iter().any(|node| node.estimate.is_some()) { 50.0 } else { 38.0 };
    let area = |(node, middle): (&NodeContent, Point)| {
        let estimate = node.estimate.as_ref().map_or(0.0, |h| text_width(h, ESTIMATE_SIZE));
        let width = (text_width(&node.name, NAME_SIZE) + 20.0).max(estimate + 18.0);
        Area { middle, size: (width.max(height), height) }
    };
    content.nodes.iter().zip(places).map(area).collect()
}

/// A graph runs from left to right, or down the page if its names would make that much too wide.
fn laid_out(content: &GraphContent, layouts: &mut Layouts) -> Vec<Area> {
    let places = content.layout(layouts);
    let (widest, height) = extent(areas(content, places.iter().copied()).iter().map(|node| node.size));
    let longest_label = content.edges.iter().map(|edge| text_width(&edge.label, LABEL_SIZE)).fold(30.0, f64::max);
    let spacing = (widest + longest_label + 34.0, height + 52.0);
    let span = |of: fn(&Point) -> f64| {
        places.iter().map(of).fold(f64::MIN, f64::max) - places.iter().map(of).fold(f64::MAX, f64::min)
    };
    let (length, breadth) = (span(|place| place.0), span(|place| place.1));
    let pages =
        |across: f64, down: f64| ((across * spacing.0 + widest) / PAGE.0).max((down * spacing.1 + height) / PAGE.1);
    let runs_down = pages(length, breadth) > 1.2 * pages(breadth, length).max(1.0);
    let turned = places.iter().map(|&(x, y)| if runs_down { (y, x) } else { (x, y) });
    areas(content, turned.map(|(x, y)| (x * spacing.0, y * spacing.1)))
}

/// Where a loop at `node` has most room. `neighbours` are the places that its other edges lead to.
fn loop_area(node: &Area, neighbours: &[Point]) -> Area {
    let ((x, y), (width, height)) = (node.middle, node.size);
    let (aside, above) = ((width + LOOP_RADIUS) / 2.0, (height + LOOP_RADIUS) / 2.0);
    let room = |middle: &Point| {
        neighbours.iter().map(|&other| distance_to_segment(*middle, [node.middle, other])).fold(above, f64::min)
    };
    let middles = [(x - aside, y), (x + aside, y), (x, y + above), (x, y - above)].into_iter();
    let middle = middles.max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or(node.middle);
    Area { middle, size: (2.0 * LOOP_RADIUS, 2.0 * LOOP_RADIUS) }
}

/// Returns the loop's area, and the line beside which its label belongs.
fn draw_loop(canvas: &mut Canvas, node: usize, content: &GraphContent, nodes: &[Area]) -> (Area, [Point; 2]) {
    let joined = content.edges.iter().filter(|edge| edge.ends.contains(&node)).flat_map(|edge| edge.ends);
    let neighbours: Vec<Point> = joined.filter(|other| *other != node).map(|other| nodes[other].middle).collect();
    let (area, middle) = (loop_area(&nodes[node], &neighbours), nodes[node].middle);
    canvas.circle(area.middle, LOOP_RADIUS, stroke(INK, 1.2));
    let (x, y) = along([middle, area.middle], 1.0 + LOOP_RADIUS / distance(middle, area.middle));
    (area, if x == middle.0 { [(x - 1.0, y), (x + 1.0, y)] } else { [(x, y - 1.0), (x, y + 1.0)] })
}

/// Whether no two nodes touch, and no edge passes through a node.
fn is_clear(content: &GraphContent, nodes: &[Area]) -> bool {
    let clears_others = |edge: &EdgeContent| {
        let mut others = (0..nodes.len()).filter(|node| !edge.ends.contains(node));
        others.all(|node| nodes[node].gap_to_line(edge.ends.map(|end| nodes[end].middle)) > 3.0)
    };
    let are_apart = (0..nodes.len()).all(|node| !nodes[..node].iter().any(|other| other.overlaps(&nodes[node])));
    are_apart && content.edges.iter().all(clears_others)
}

/// Returns the line beside which the edge's label belongs.
fn draw_edge(canvas: &mut Canvas, edge: &EdgeContent, nodes: &[Area]) -> [Point; 2] {
    let [from, to] = edge.ends.map(|end| nodes[end]);
    let length = distance(from.middle, to.middle).max(1.0);
    let forward = ((to.middle.0 - from.middle.0) / length, (to.middle.1 - from.middle.1) / length);
    let moved = |(x, y): Point, ahead: f64, aside: f64| {
        (x + forward.0 * ahead - forward.1 * aside, y + forward.1 * ahead + forward.0 * aside)
    };
    let [a, b] = [from, to].map(|node| moved(node.middle, 0.0, if edge.has_twin { TWIN_OFFSET } else { 0.0 }));
    let (tail, tip) = (exit(&from, [a, b]), exit(&to, [b, a]));
    canvas.line(&[tail, if edge.is_arrow { moved(tip, -HEAD.0 / 2.0, 0.0) } else { tip }], INK, 1.2);
    if edge.is_arrow {
        let points = vec![moved(tip, -1.0, 0.0), moved(tip, -HEAD.0, HEAD.1), moved(tip, -HEAD.0, -HEAD.1)];
        canvas.add(Shape::Line { points, style: fill(INK) });
    }
    [tail, tip]
}

/// Where a `line` that begins inside `node` leaves it.
fn exit(node: &Area, line: [Point; 2]) -> Point {
    let (mut inside, mut outside) = (0.0, 1.0);
    for _ in 0..16 {
        let half = (inside + outside) / 2.0;
        *(if node.gap_to_point(along(line, half)) < 0.0 { &mut inside } else { &mut outside }) = half;
    }
    along(line, outside)
}

fn draw_node(canvas: &mut Canvas, node: &NodeContent, area: &Area, status: Option<CellStatus>) {
    let width = if node.is_start { 3.0 } else { 1.2 };
    let style = match status {
        Some(CellStatus::Expanded) => outlined(PALE_BLUE, BLUE, width),
        Some(CellStatus::Frontier) => outlined(PAPER, ORANGE, width.max(2.0)).dashed(),
        _ => outlined(PAPER, INK, width),
    };
    outline(canvas, area, 0.0, style);
    if node.is_goal {
        outline(canvas, area, 3.5, stroke(INK, 1.2));
    }
    let (x, y) = area.middle;
    canvas.text((x, if node.estimate.is_some() { y - 7.0 } else { y }), NAME_SIZE, INK, Font::Bold, &node.name);
    if let Some(estimate) = &node.estimate {
        canvas.text((x, y + 9.0), ESTIMATE_SIZE, INK, Font::Plain, estimate);
    }
}

fn outline(canvas: &mut Canvas, area: &Area, inset: f64, style: Style) {
    let inner = Area { size: (area.size.0 - 2.0 * inset, area.size.1 - 2.0 * inset), ..*area };
    canvas.rectangle(inner.corner(), inner.size, inner.size.1 / 2.0, style);
}

fn add_legend(canvas: &mut Canvas, has_search: bool) {
    canvas.key("start", |canvas| canvas.circle((0.0, 0.0), 7.0, outlined(PAPER, INK, 3.0)));
    canvas.key("goal", |canvas| {
        [8.0, 5.0].into_iter().for_each(|radius| canvas.circle((0.0, 0.0), radius, stroke(INK, 1.2)))
    });
    if has_search {
        canvas.key("order of first expansion", |canvas| canvas.badge((0.0, 0.0), "n"));
        canvas.key("frontier", |canvas| canvas.circle((0.0, 0.0), 8.0, outlined(PAPER, ORANGE, 2.0).dashed()));
    }
}
