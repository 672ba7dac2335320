//! What made-up maps take over from the examples, and how their size and terrain are drawn.

use super::Grid;
use super::corner_markers::{CornerLayout, CornerMarkers, count_in};
use super::legend::{Legend, Marker};
use super::size_rule::SizeRule;
use crate::lang::syntax::{GridForm, Key, Setting, SettingValue};
use crate::solve::world::frame::CoordinateFrame;
use crate::solve::world::made_up::{EndpointLine, PartRequest, SeededRng, shared_endpoint_markers, written_pair};

/// A larger example is not copied and changed.
const MOST_FOLLOWED_CELLS: usize = 10_000;

/// The traits of the examples' maps that every made-up map keeps.
pub(super) struct MapProfile {
    pub legend: Legend,
    /// The size and the coordinates of the first example.
    pub frame: CoordinateFrame,
    /// The greatest width and height of an example, without the ring.
    pub largest: [usize; 2],
    pub size_rule: SizeRule,
    pub corners: CornerMarkers,
    /// Pairs that the rules name, which must be open.
    pub anchors: Vec<(i64, i64)>,
    pub endpoint_lines: Vec<EndpointLine>,
    pub endpoint_markers: Vec<EndpointMarker>,
    pub is_table: bool,
    /// Whether a map has just the first example's cells, in other places.
    pub is_shuffled: bool,
    /// The example is written `grid width … height …`.
    pub is_blank: bool,
    /// The first example's cells, without the ring.
    pub example: Option<Vec<MadeUpCell>>,
}

/// A marker that has to stand on the start or the goal, which are written as pairs.
pub(super) struct EndpointMarker {
    pub text: String,
    /// The index of its line in `endpoint_lines`, if that endpoint is made up.
    pub line: Option<usize>,
    /// Where it stays otherwise.
    pub pairs: Vec<(i64, i64)>,
}

/// A cell of a made-up map. Its number is an index into the legend's `ground` or `markers`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MadeUpCell {
    Ground(usize),
    Wall,
    Marker(usize),
}

fn cells_of(grid: &Grid, legend: &Legend) -> Vec<MadeUpCell> {
    let (frame, ring) = (grid.frame, u32::from(legend.ring.is_some()));
    let is_inside = |cell: &u32| {
        let (col, row) = frame.col_row(*cell);
        (ring..frame.width - ring).contains(&col) && (ring..frame.height - ring).contains(&row)
    };
    let of_text = |text: &str| match legend.markers.iter().position(|marker| marker.text == text) {
        Some(marker) => MadeUpCell::Marker(marker),
        None => MadeUpCell::Ground(legend.ground.iter().position(|ground| ground == text).unwrap_or(0)),
    };
    let cell = |cell: u32| if grid.is_wall(cell) { MadeUpCell::Wall } else { of_text(grid.drawn(cell)) };
    (0..frame.cells() as u32).filter(is_inside).map(cell).collect()
}

impl MapProfile {
    pub fn new(request: &PartRequest) -> Option<Self> {
        let grids: Vec<&Grid> =
            request.examples.iter().map(|example| example.problem.space.geometry().map()).collect::<Option<_>>()?;
        let (legend, frame, endpoint_lines) = (Legend::new(&grids, request), grids[0].frame, request.endpoint_lines());
        let replaced: Vec<Key> = endpoint_lines.iter().map(|line| line.key.clone()).chain([Key::Walls]).collect();
        let anchors: Vec<(i64, i64)> = request.kept_exprs(&replaced).into_iter().filter_map(written_pair).collect();
        // A program that is not told of a goal at (4, 4) may take it to be the last cell, or just that one.
        let origin = i64::from(frame.coordinates.origin);
        let keeps_size =
            request.keeps_size || request.is_version || anchors.iter().any(|&pair| pair != (origin, origin));
        let sides: Vec<[u32; 2]> = grids.iter().map(|grid| [grid.frame.width, grid.frame.height]).collect();
        let size_rule = match request.sent {
            _ if keeps_size => SizeRule::SameSize,
            Some(sent) => SizeRule::of(&sides, sent),
            None => SizeRule::Any,
        };
        let ring = 2 * usize::from(legend.ring.is_some());
        let sized = &grids[..if size_rule == SizeRule::SameSize { 1 } else { grids.len() }];
        let largest = |side: fn(&CoordinateFrame) -> u32| {
            sized.iter().map(|grid| side(&grid.frame) as usize - ring).max().unwrap_or(1)
        };
        let endpoint_marker = |(key, text): (Key, String)| {
            let (line, settings) =
                (endpoint_lines.iter().position(|line| line.key == key), request.examples[0].settings);
            let written = settings.get(&key).filter(|_| line.is_none()).into_iter().flat_map(Setting::exprs);
            EndpointMarker {
                text,
                line,
                pairs: written.filter_map(|expr| written_pair(settings.resolve(expr))).collect(),
            }
        };
        // On an end such as `(width - 1, 0)` a marker has to fall by chance.
        let known = shared_endpoint_markers(request.examples)
            .into_iter()
            .map(endpoint_marker)
            .filter(|endpoint_marker| endpoint_marker.line.is_some() || !endpoint_marker.pairs.is_empty());
        let endpoint_markers: Vec<EndpointMarker> = known.collect();
        let marks_no_endpoint =
            |marker: &Marker| endpoint_markers.iter().all(|endpoint_marker| endpoint_marker.text != marker.text);
        Some(Self {
            corners: CornerMarkers::new(&grids, &legend.markers, marks_no_endpoint),
            endpoint_markers,
            largest: [largest(|frame| frame.width), largest(|frame| frame.height)],
            is_shuffled: request.is_version,
            is_table: grids[0].is_table(),
            is_blank: matches!(
                request.first_example().settings.form(&Key::World),
                Some(SettingValue::Grid(GridForm::Size { .. }))
            ),
            example: (frame.cells() <= MOST_FOLLOWED_CELLS).then(|| cells_of(grids[0], &legend)),
            legend,
            frame,
            size_rule,
            anchors,
            endpoint_lines,
        })
    }

    pub fn ring(&self) -> usize {
        usize::from(self.legend.ring.is_some())
    }

    /// The width and the height inside the ring. Within the examples' size, a map is no wider and no higher than they are.
    pub fn sides(&self, size: usize, rng: &mut SeededRng) -> [usize; 2] {
        let size = size.saturating_sub(2 * self.ring()).max(1);
        let is_beyond = size > self.largest[0].max(self.largest[1]);
        let mut sides = self.largest.map(|side| if is_beyond { size } else { size.min(side.max(2)) });
        let side_of_square = sides[0];
        // A square hides a width that is taken for the height.
        if !rng.one_in(4) {
            let side = &mut sides[rng.below(2)];
            *side = rng.between((*side).div_ceil(2).max(2), side.saturating_sub(1).max(2).min(*side));
        }
        match self.size_rule {
            SizeRule::Any => sides,
            SizeRule::Square => [side_of_square; 2],
            SizeRule::SameWidth => [self.largest[0], sides[1]],
            SizeRule::SameHeight => [sides[0], self.largest[1]],
            SizeRule::SameSize => self.largest,
        }
    }

    /// A level of ground for each cell, drawn in one of several styles from noise to smooth hills.
    pub fn terrain(&self, [width, height]: [usize; 2], rng: &mut SeededRng) -> Vec<usize> {
        let Legend { ground, usual, .. } = &self.legend;
        let few: Vec<usize> = (0..rng.between(2, 3)).map(|_| rng.below(ground.len())).collect();
        let (style, mut levels) = (rng.below(6), Vec::<usize>::new());
        for cell in 0..width * height {
            let neighbours = [(cell % width > 0).then(|| cell - 1), cell.checked_sub(width)];
            let neighbour = neighbours[rng.below(2)].or(neighbours[0]).or(neighbours[1]);
            levels.push(match (style, neighbour) {
                (0, _) => rng.pick(usual).copied().unwrap_or(0),
                (1, _) => few[rng.below(few.len())],
                (2, _) | (_, None) => rng.below(ground.len()),
                (_, Some(neighbour)) => self.near(levels[neighbour], rng),
            });
        }
        levels
    }

    /// A level that the examples might have beside `level`. Gentle slopes are favoured, as steep ones may bar the way.
    pub fn near(&self, level: usize, rng: &mut SeededRng) -> usize {
        let [first, second] = [(); 2].map(|()| rng.pick(&self.legend.slopes).copied().unwrap_or(0));
        let slope = first.min(second) + usize::from(rng.one_in(3));
        if rng.one_in(2) { level.saturating_sub(slope) } else { (level + slope).min(self.legend.ground.len() - 1) }
    }

    /// How many of each marker a map of `area` cells gets, with those that `layout` puts in its corners.
    pub fn marker_counts(&self, area: usize, layout: &CornerLayout, rng: &mut SeededRng) -> Vec<usize> {
        let (markers, mut counts) = (&self.legend.markers, Vec::new());
        for (index, marker) in markers.iter().enumerate() {
            let is_terrain = marker.most() > 8 && marker.most() * 10 > self.frame.cells();
            let most = if is_terrain { marker.most() * area / self.frame.cells() } else { marker.most().min(area / 4) };
            let twins: Vec<usize> =
                (0..markers.len()).filter(|&other| markers[other].counts == marker.counts).collect();
            let in_corners = twins.iter().map(|&twin| count_in(layout, twin)).max().unwrap_or(0);
            counts.push(if twins[0] < index {
                counts[twins[0]]
            } else if twins.iter().any(|&twin| self.corners.is_only_in_corners[twin]) {
                in_corners
            } else {
                rng.between(marker.least().max(most / 3), most.max(1)).max(in_corners)
            });
        }
        counts
    }
}
