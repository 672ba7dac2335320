//! The markers that stay in the corners of a made-up map, such as the four dots of Pacman's corners problem.
//!
//! Where a map has a ring of walls, its corners are those inside the ring.

use super::Grid;
use super::legend::{Marker, has_ring};

/// The index of the marker in each corner, in reading order.
pub(super) type CornerLayout = [Option<usize>; 4];

/// The markers that the examples keep in their corners.
pub(super) struct CornerMarkers {
    /// The layout of each example. A made-up map takes one of them.
    pub layouts: Vec<CornerLayout>,
    /// By marker: whether no example has it anywhere else.
    pub is_only_in_corners: Vec<bool>,
}

impl CornerMarkers {
    /// A marker stays in a corner if it is there in every example, or if no example has it outside the corners.
    pub fn new(grids: &[&Grid], markers: &[Marker], may_stay: impl Fn(&Marker) -> bool) -> Self {
        let marker_with = |text: &str| markers.iter().position(|marker| marker.text == text && may_stay(marker));
        let seen: Vec<CornerLayout> = grids.iter().map(|grid| layout_of(grid, marker_with)).collect();
        let is_only_in_corners = |(index, marker): (usize, &Marker)| {
            seen.iter().zip(&marker.counts).all(|(layout, &count)| count_in(layout, index) == count)
        };
        let is_only_in_corners: Vec<bool> = markers.iter().enumerate().map(is_only_in_corners).collect();
        let stays = |corner: usize, marker: usize| {
            is_only_in_corners[marker] || seen.iter().all(|layout| layout[corner] == Some(marker))
        };
        let staying = |layout: &CornerLayout| {
            std::array::from_fn(|corner| layout[corner].filter(|&marker| stays(corner, marker)))
        };
        Self { layouts: seen.iter().map(staying).collect(), is_only_in_corners }
    }

    /// The indices of the markers that stay in a corner in any layout.
    pub fn staying(&self) -> impl Iterator<Item = usize> {
        (0..self.is_only_in_corners.len())
            .filter(|&marker| self.layouts.iter().any(|layout| count_in(layout, marker) > 0))
    }
}

pub(super) fn count_in(layout: &CornerLayout, marker: usize) -> usize {
    layout.iter().filter(|corner| **corner == Some(marker)).count()
}

/// The column and the row of each corner, in reading order.
pub(super) fn corners_of(width: usize, height: usize) -> [[usize; 2]; 4] {
    let (right, bottom) = (width.saturating_sub(1), height.saturating_sub(1));
    [[0, 0], [right, 0], [0, bottom], [right, bottom]]
}

/// A map of one row or one column has ends, but no corners.
fn layout_of(grid: &Grid, marker_with: impl Fn(&str) -> Option<usize>) -> CornerLayout {
    let (width, height) = (grid.frame.width as usize, grid.frame.height as usize);
    let ring = usize::from(width.min(height) > 2 && has_ring(grid));
    if width.min(height) - 2 * ring < 2 {
        return [None; 4];
    }
    corners_of(width - 2 * ring, height - 2 * ring).map(|[col, row]| {
        let cell = ((row + ring) * width + col + ring) as u32;
        marker_with(grid.map.text(cell)).filter(|_| !grid.is_wall(cell))
    })
}
