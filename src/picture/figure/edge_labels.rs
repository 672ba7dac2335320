//! Finds a place for each edge's label, clear of the nodes, the other labels and the other edges.

use super::drawing::Point;
use crate::base::plane::{along, distance, distance_to_segment};

/// How far along its edge a label may stand, the best first.
const PARTS: [f64; 9] = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82];

/// A rectangle around a node or a label.
#[derive(Clone, Copy)]
pub struct Area {
    pub middle: Point,
    pub size: Point,
}

/// Where a label goes.
pub struct LabelPlace {
    pub area: Area,
    /// Whether it lies on a line, and so needs a patch of paper.
    pub covers_line: bool,
}

impl Area {
    pub fn corner(&self) -> Point {
        (self.middle.0 - self.size.0 / 2.0, self.middle.1 - self.size.1 / 2.0)
    }

    pub fn far_corner(&self) -> Point {
        (self.middle.0 + self.size.0 / 2.0, self.middle.1 + self.size.1 / 2.0)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        2.0 * (self.middle.0 - other.middle.0).abs() < self.size.0 + other.size.0
            && 2.0 * (self.middle.1 - other.middle.1).abs() < self.size.1 + other.size.1
    }

    /// The line through its middle that is left if its ends are half circles, and the radius of those.
    fn core(&self) -> ([Point; 2], f64) {
        let ((x, y), radius) = (self.middle, self.size.1 / 2.0);
        let reach = (self.size.0 / 2.0 - radius).max(0.0);
        ([(x - reach, y), (x + reach, y)], radius)
    }

    /// How far `point` is outside it, with its ends rounded.
    pub fn gap_to_point(&self, point: Point) -> f64 {
        let (core, radius) = self.core();
        distance_to_segment(point, core) - radius
    }

    pub fn gap_to_line(&self, line: [Point; 2]) -> f64 {
        let (core, radius) = self.core();
        let gaps = [0.0, 0.25, 0.5, 0.75, 1.0].map(|part| distance_to_segment(along(core, part), line));
        gaps.into_iter().fold(f64::INFINITY, f64::min) - radius
    }
}

/// A place for each of `lines`, whose label has that one of `sizes`.
pub fn place_labels(lines: &[[Point; 2]], sizes: &[Point], nodes: &[Area]) -> Vec<LabelPlace> {
    let mut taken: Vec<Area> = nodes.into();
    let mut places = Vec::new();
    for (own, (&line, &size)) in lines.iter().zip(sizes).enumerate() {
        let others = || lines.iter().enumerate().filter(|(index, _)| *index != own).map(|(_, other)| *other);
        let penalty = |(area, is_on_line): &(Area, bool)| {
            let overlaps = taken.iter().filter(|other| area.overlaps(other)).count();
            // A label that is nearly as close to another edge could be taken for that one's.
            let least_gap = if *is_on_line { 2.0 } else { 9.0 };
            let rivals = others().filter(|other| area.gap_to_line(*other) < least_gap).count();
            100 * overlaps + 10 * rivals + usize::from(*is_on_line)
        };
        let candidates = PARTS.into_iter().flat_map(|part| candidates(line, part, size));
        let (area, _) = candidates.min_by_key(penalty).expect("there are candidates");
        taken.push(area);
        places.push(LabelPlace { area, covers_line: lines.iter().any(|line| area.gap_to_line(*line) < 0.0) });
    }
    places
}

/// A label above a line, below it and on it, each with whether it is on it.
fn candidates(line: [Point; 2], part: f64, size: Point) -> [(Area, bool); 3] {
    let ([from, to], (x, y)) = (line, along(line, part));
    let length = distance(from, to).max(1.0) * if to.0 < from.0 { -1.0 } else { 1.0 };
    let up = ((to.1 - from.1) / length, (from.0 - to.0) / length);
    let reach = 1.0 + (up.0.abs() * size.0 + up.1.abs() * size.1) / 2.0;
    [reach, -reach, 0.0].map(|aside| (Area { middle: (x + up.0 * aside, y + up.1 * aside), size }, aside == 0.0))
}
