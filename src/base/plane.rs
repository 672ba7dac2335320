//! Distances and crossings in the plane. They use only arithmetic and roots, so every machine gives the same.

/// A place as (x, y).
type Point = (f64, f64);

pub fn distance(a: Point, b: Point) -> f64 {
    let (across, down) = (a.0 - b.0, a.1 - b.1);
    (across * across + down * down).sqrt()
}

/// The point that is `part` of the way along a segment.
pub fn along([from, to]: [Point; 2], part: f64) -> Point {
    (from.0 + (to.0 - from.0) * part, from.1 + (to.1 - from.1) * part)
}

pub fn distance_to_segment(point: Point, [from, to]: [Point; 2]) -> f64 {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    let projection = (point.0 - from.0) * across + (point.1 - from.1) * down;
    let part = projection / (across * across + down * down).max(1e-9);
    distance(point, along([from, to], part.clamp(0.0, 1.0)))
}

/// Whether two segments cross. Those that only touch do not.
pub fn cross(first: [Point; 2], second: [Point; 2]) -> bool {
    let side =
        |[from, to]: [Point; 2], at: Point| (to.0 - from.0) * (at.1 - from.1) - (to.1 - from.1) * (at.0 - from.0);
    let parts = |segment: [Point; 2], [a, b]: [Point; 2]| side(segment, a) * side(segment, b) < 0.0;
    parts(first, second) && parts(second, first)
}
