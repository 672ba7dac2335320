//! Made-up maps.

use std::sync::Arc;

use indexmap::IndexSet;

use super::corner_markers::{CornerLayout, corners_of, count_in};
use super::profile::{MadeUpCell, MapProfile};
use super::size_rule::SizeRule;
use crate::base::source::Text;
use crate::base::source::wording::quote;
use crate::lang::syntax::Key;
use crate::solve::world::frame::CoordinateFrame;
use crate::solve::world::made_up::{EdgeCase, PartRequest, ProblemPart, SeededRng, SettingText, SharedPart, Sizes};

/// A random map with its endpoints. The ring of walls around it, if any, is added only when it is written.
#[derive(Clone)]
struct MadeUpMap {
    profile: Arc<MapProfile>,
    width: usize,
    cells: Vec<MadeUpCell>,
    /// The cells of each of the profile's `endpoint_lines`.
    ends: Vec<Vec<usize>>,
    corners: CornerLayout,
    /// Whether new draws are changed copies of the first example.
    follows_example: bool,
}

pub fn made_up_map(request: &PartRequest) -> Option<SharedPart> {
    let profile = MapProfile::new(request).filter(|profile| !profile.is_shuffled || profile.example.is_some())?;
    Some(Arc::new(MadeUpMap::filled(&Arc::new(profile), [1, 1], &mut SeededRng::new(""))))
}

impl MadeUpMap {
    fn filled(profile: &Arc<MapProfile>, sides: [usize; 2], rng: &mut SeededRng) -> Self {
        let share = if profile.legend.wall.is_some() { profile.legend.wall_share * rng.between(2, 5) / 4 } else { 0 };
        let terrain = profile.terrain(sides, rng).into_iter();
        let cells: Vec<MadeUpCell> = terrain
            .map(|level| if rng.below(100) < share { MadeUpCell::Wall } else { MadeUpCell::Ground(level) })
            .collect();
        let corners = match &profile.corners.layouts[..] {
            layouts if layouts.iter().all(|layout| *layout == layouts[0]) => layouts[0],
            layouts => layouts[rng.below(layouts.len())],
        };
        let mut map = Self {
            profile: profile.clone(),
            width: sides[0],
            cells,
            ends: Vec::new(),
            corners,
            follows_example: false,
        };
        for (cell, marker) in map.corner_markers() {
            map.cells[cell] = MadeUpCell::Marker(marker);
        }
        let mut places: Vec<usize> = (0..map.cells.len()).filter(|&cell| !map.is_marked_corner(cell)).collect();
        rng.shuffle(&mut places);
        let counts = profile.marker_counts(map.cells.len(), &corners, rng).into_iter().enumerate();
        let markers = counts.flat_map(|(marker, count)| {
            std::iter::repeat_n(MadeUpCell::Marker(marker), count - count_in(&corners, marker))
        });
        places.into_iter().zip(markers).for_each(|(place, marker)| map.cells[place] = marker);
        map.ends = profile.endpoint_lines.iter().map(|line| line.draw(&map.open_cells(), rng)).collect();
        map
    }

    /// The example, maybe mirrored, with other ends.
    fn mirrored_example(&self, rng: &mut SeededRng) -> Option<Self> {
        let (profile, mut cells) = (&self.profile, self.profile.example.clone()?);
        let width = profile.frame.width as usize - 2 * profile.ring();
        let corners = profile.corners.layouts[0];
        let may_mirror = corners == [None; 4];
        if rng.one_in(2) && may_mirror {
            cells.reverse();
        }
        if rng.one_in(2) && may_mirror {
            cells.chunks_mut(width.max(1)).for_each(<[MadeUpCell]>::reverse);
        }
        let mut map = Self { width, cells, corners, ..self.clone() };
        map.ends = profile.endpoint_lines.iter().map(|line| line.draw(&map.open_cells(), rng)).collect();
        (!map.cells.is_empty()).then_some(map)
    }

    /// The map with two cells swapped or, if they are made up, with other ends.
    fn with_swap(&self, rng: &mut SeededRng) -> Self {
        let mut map = self.clone();
        let [cell, other] = [(); 2].map(|()| rng.below(self.cells.len()));
        map.cells.swap(cell, other);
        map.ends = self.profile.endpoint_lines.iter().map(|line| line.draw(&map.open_cells(), rng)).collect();
        map
    }

    fn height(&self) -> usize {
        self.cells.len() / self.width.max(1)
    }

    fn open_cells(&self) -> Vec<usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell] != MadeUpCell::Wall && self.may_have_end(cell)).collect()
    }

    /// Whether a start or a goal may be at `cell`. Its marker must not take the place of a corner's.
    fn may_have_end(&self, cell: usize) -> bool {
        self.profile.endpoint_markers.is_empty() || !self.is_marked_corner(cell)
    }

    /// Each corner cell that has to hold a marker, with that marker.
    fn corner_markers(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let cells = corners_of(self.width, self.height()).map(|[col, row]| row * self.width + col);
        cells.into_iter().zip(self.corners).filter_map(|(cell, marker)| Some((cell, marker?)))
    }

    fn is_marked_corner(&self, cell: usize) -> bool {
        self.corner_markers().any(|(corner, _)| corner == cell)
    }

    fn has_its_markers(&self) -> bool {
        let markers = &self.profile.legend.markers;
        let count = |index: usize| self.cells.iter().filter(|cell| **cell == MadeUpCell::Marker(index)).count();
        let has_counts = markers.iter().enumerate().all(|(index, marker)| {
            let twin = markers.iter().position(|other| other.counts == marker.counts).unwrap_or(index);
            count(index) >= marker.least().max(count_in(&self.corners, index)) && count(index) == count(twin)
        });
        has_counts
            && self.corner_markers().all(|(cell, marker)| self.cells[cell] == MadeUpCell::Marker(marker))
            && self.ends.iter().flatten().all(|&cell| self.may_have_end(cell))
    }

    fn edited(&self, edit: impl FnOnce(&mut Self)) -> Self {
        let mut map = self.clone();
        edit(&mut map);
        map
    }

    /// The map with a column, a row or both cut out. `None` if an endpoint is there, or if the size rule forbids it.
    fn without(&self, column: Option<usize>, row: Option<usize>) -> Option<Self> {
        let is_kept = |cell: &usize| column != Some(cell % self.width) && row != Some(cell / self.width);
        let kept: Vec<usize> = (0..self.cells.len()).filter(is_kept).collect();
        if kept.is_empty() || !self.profile.size_rule.allows_cut(column.is_some(), row.is_some()) {
            return None;
        }
        let moved = |cells: &Vec<usize>| cells.iter().map(|cell| kept.binary_search(cell).ok()).collect();
        let ends = self.ends.iter().map(moved).collect::<Option<_>>()?;
        Some(Self {
            profile: self.profile.clone(),
            width: self.width - usize::from(column.is_some()),
            cells: kept.iter().map(|&cell| self.cells[cell]).collect(),
            ends,
            corners: self.corners,
            follows_example: self.follows_example,
        })
    }

    fn cropped(&self) -> impl Iterator<Item = Self> {
        let (columns, rows) =
            ((0..self.width).map(|col| [Some(col), None]), (0..self.height()).map(|row| [None, Some(row)]));
        // A square loses one of each. Not every pair is tried, as a large map has too many.
        let side = if self.profile.size_rule == SizeRule::Square { self.width } else { 0 };
        let pairs = (0..side).flat_map(move |at| [[at, at], [at, 0], [0, at], [at, side - 1], [side - 1, at]]);
        let both = IndexSet::<[usize; 2]>::from_iter(pairs).into_iter().map(|pair| pair.map(Some));
        rows.chain(columns).chain(both).filter_map(|[column, row]| self.without(column, row))
    }

    /// With one of its ends or markers a step nearer to the top left, so that more can be cropped.
    fn shifted_to_corner(&self) -> Vec<Self> {
        let before = |cell: usize| {
            [(!cell.is_multiple_of(self.width)).then(|| cell - 1), cell.checked_sub(self.width)].into_iter().flatten()
        };
        let mut maps = Vec::new();
        for (end, cells) in self.ends.iter().enumerate() {
            maps.extend((cells.len() > 1).then(|| self.edited(|map| map.ends[end].truncate(cells.len() - 1))));
            maps.extend(before(cells[0]).map(|nearer| self.edited(|map| map.ends[end][0] = nearer)));
        }
        let is_marker = |cell: &usize| matches!(self.cells[*cell], MadeUpCell::Marker(_));
        for cell in (0..self.cells.len()).filter(is_marker) {
            let free = before(cell).filter(|nearer| !is_marker(nearer));
            maps.extend(free.map(|nearer| self.edited(|map| map.cells.swap(cell, nearer))));
        }
        maps
    }

    /// The frame of the whole map, with the ring.
    fn frame(&self) -> CoordinateFrame {
        let ring = 2 * self.profile.ring();
        CoordinateFrame {
            width: (self.width + ring) as u32,
            height: (self.height() + ring) as u32,
            ..self.profile.frame
        }
    }

    /// The index that `cell` has once the ring is added.
    fn framed(&self, cell: usize) -> usize {
        let ring = self.profile.ring();
        (cell / self.width + ring) * (self.width + 2 * ring) + cell % self.width + ring
    }

    /// The text of every cell, with the ring.
    fn texts(&self) -> Vec<&str> {
        let (legend, frame) = (&self.profile.legend, self.frame());
        let of_ring = |cell: u32| {
            let (col, row) = frame.col_row(cell);
            let [is_side, is_top] = [col % (frame.width - 1).max(1) == 0, row % (frame.height - 1).max(1) == 0];
            legend.ring.as_ref().map_or("", |[corner, top, side]| {
                if !is_top {
                    side
                } else if is_side {
                    corner
                } else {
                    top
                }
            })
        };
        let mut texts: Vec<&str> = (0..frame.cells() as u32).map(of_ring).collect();
        let anchors = self.profile.anchors.iter().filter_map(|&(first, second)| frame.cell_of_pair(first, second));
        let ends = self.ends.iter().flatten().map(|&cell| self.framed(cell));
        let kept_open: Vec<usize> = anchors.map(|cell| cell as usize).chain(ends).collect();
        for (index, cell) in self.cells.iter().enumerate() {
            texts[self.framed(index)] = match (*cell, &legend.wall) {
                (MadeUpCell::Ground(level), _) => &legend.ground[level],
                (MadeUpCell::Marker(marker), _) => &legend.markers[marker].text,
                (MadeUpCell::Wall, Some(wall)) if !kept_open.contains(&self.framed(index)) => wall,
                (MadeUpCell::Wall, _) => &legend.ground[0],
            };
        }
        for endpoint_marker in &self.profile.endpoint_markers {
            texts.iter_mut().filter(|text| **text == endpoint_marker.text).for_each(|text| *text = &legend.ground[0]);
            let fixed = endpoint_marker
                .pairs
                .iter()
                .filter_map(|&(first, second)| Some(frame.cell_of_pair(first, second)? as usize));
            let drawn = endpoint_marker.line.iter().flat_map(|&line| &self.ends[line]).map(|&cell| self.framed(cell));
            fixed.chain(drawn).for_each(|cell| texts[cell] = &endpoint_marker.text);
        }
        texts
    }

    fn world_line(&self) -> String {
        let (texts, CoordinateFrame { width, height, .. }) = (self.texts(), self.frame());
        if self.profile.is_blank && texts.iter().all(|text| *text == ".") {
            return format!("grid width {width} height {height}");
        }
        let column = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
        let in_table = |text: &&str| {
            if text.contains([' ', ',', ';']) { format!("\"{text}\"") } else { format!("{text:>column$}") }
        };
        let row = |cells: &[&str]| match self.profile.is_table {
            true => cells.iter().map(in_table).collect::<Vec<_>>().join(" "),
            false => cells.concat(),
        };
        let rows: Vec<String> = texts.chunks(width as usize).map(row).collect();
        let keyword = if self.profile.is_table { "grid table" } else { "grid" };
        // A text block would lose spaces at the ends of rows.
        if !self.profile.is_table && rows.iter().any(|row| row.trim() != row) {
            return format!("{keyword} {}", Text::literal(&rows.join("\n")));
        }
        let is_like_size = self.profile.is_table && super::read::is_size_of_rest(&texts[..width as usize], rows.len());
        let kept = if is_like_size { " lines 1.." } else { "" };
        format!("{keyword} \"\"\"\n  {}\n  \"\"\"{kept}", rows.join("\n  "))
    }
}

impl ProblemPart for MadeUpMap {
    fn lines(&self) -> Vec<SettingText> {
        let literal = |cell: usize| self.frame().show(self.framed(cell) as u32);
        let ends = self.profile.endpoint_lines.iter().zip(&self.ends).map(|(line, cells)| line.with(cells, literal));
        let world = SettingText { key: Key::World, text: self.world_line() };
        [world].into_iter().chain(self.profile.legend.walls_line.clone()).chain(ends).collect()
    }

    fn drawn(&self, size: usize, rng: &mut SeededRng) -> SharedPart {
        if let Some(mut map) = self.profile.is_shuffled.then(|| self.mirrored_example(rng)).flatten() {
            let is_free = |cell: &usize| !map.is_marked_corner(*cell) && (!self.follows_example || rng.one_in(4));
            let places: Vec<usize> = (0..map.cells.len()).filter(is_free).collect();
            let mut cells: Vec<MadeUpCell> = places.iter().map(|&place| map.cells[place]).collect();
            rng.shuffle(&mut cells);
            places.into_iter().zip(cells).for_each(|(place, cell)| map.cells[place] = cell);
            return Arc::new(map);
        }
        let fits = size >= self.profile.frame.width.max(self.profile.frame.height) as usize;
        if let Some(example) = (self.follows_example && fits).then(|| self.mirrored_example(rng)).flatten() {
            return (0..rng.between(2, 8)).fold(Arc::new(example), |map: SharedPart, _| map.changed(rng));
        }
        let mut map = Self::filled(&self.profile, self.profile.sides(size, rng), rng);
        for larger in size + 1..size + 10 {
            if !map.has_its_markers() {
                map = Self::filled(&self.profile, self.profile.sides(larger, rng), rng);
            }
        }
        Arc::new(map)
    }

    fn changed(&self, rng: &mut SeededRng) -> SharedPart {
        let (profile, mut map) = (&self.profile, self.clone());
        let [cell, other] = [(); 2].map(|()| rng.below(self.cells.len()));
        let level = if let MadeUpCell::Ground(level) = self.cells[cell.saturating_sub(1)] { level } else { 0 };
        let may_move =
            |cell: &usize| matches!(self.cells[*cell], MadeUpCell::Marker(_)) && !self.is_marked_corner(*cell);
        let markers: Vec<usize> = (0..self.cells.len()).filter(may_move).collect();
        match rng.below(8) {
            _ if profile.is_shuffled => map = self.with_swap(rng),
            0 | 1 if !self.ends.is_empty() => {
                let end = rng.below(self.ends.len());
                map.ends[end] = profile.endpoint_lines[end].draw(&self.open_cells(), rng);
            }
            0..=2 if !markers.is_empty() => map.cells.swap(markers[rng.below(markers.len())], other),
            3 if rng.one_in(2) => {
                let (col, row) = (Some(cell % self.width), Some(cell / self.width));
                let [col, row] = if profile.size_rule == SizeRule::Square {
                    [col, row]
                } else {
                    [[col, None], [None, row]][rng.below(2)]
                };
                map = self.without(col, row).unwrap_or(map);
            }
            3..=5 if profile.legend.wall.is_some() && self.cells[cell] != MadeUpCell::Wall => {
                map.cells[cell] = MadeUpCell::Wall
            }
            4..=6 => map.cells[cell] = MadeUpCell::Ground(profile.near(level, rng)),
            _ => map.cells[cell] = MadeUpCell::Ground(rng.below(profile.legend.ground.len())),
        }
        Arc::new(if map.has_its_markers() { map } else { self.clone() })
    }

    fn smaller(&self) -> Vec<SharedPart> {
        let mut maps: Vec<Self> = self.cropped().chain(self.shifted_to_corner()).collect();
        for (index, cell) in self.cells.iter().enumerate() {
            let mut levels = match *cell {
                MadeUpCell::Ground(0) => Vec::new(),
                MadeUpCell::Ground(level) => vec![0, level / 2],
                MadeUpCell::Wall | MadeUpCell::Marker(_) => vec![0],
            };
            levels.dedup();
            maps.extend(
                levels.into_iter().map(|level| self.edited(|map| map.cells[index] = MadeUpCell::Ground(level))),
            );
        }
        maps.into_iter().filter(Self::has_its_markers).map(|map| Arc::new(map) as SharedPart).collect()
    }

    fn edge_case(&self, case: EdgeCase, size: usize, rng: &mut SeededRng) -> Option<SharedPart> {
        let [width, height] = self.profile.sides(size, rng);
        let is_row = case == EdgeCase::OneRow && self.profile.size_rule.allows_cut(false, true);
        let mut map = Self::filled(&self.profile, [width, if is_row { 1 } else { height }], rng);
        match (case, &mut map.ends[..]) {
            (EdgeCase::OneRow, _) if is_row => {}
            (EdgeCase::StartAtGoal, [start, goal]) => goal.clone_from(start),
            // With one end fixed, the other may meet it.
            (EdgeCase::StartAtGoal, [_]) => {}
            (EdgeCase::NoPath, _) if self.profile.legend.wall.is_some() && rng.one_in(2) => {
                let cut = map.cells.iter_mut().skip(width / 2).step_by(width);
                cut.filter(|cell| matches!(cell, MadeUpCell::Ground(_))).for_each(|cell| *cell = MadeUpCell::Wall);
            }
            _ => return None,
        }
        map.has_its_markers().then(|| Arc::new(map) as SharedPart)
    }

    fn after_example(&self) -> Option<SharedPart> {
        self.profile.example.as_ref().map(|_| Arc::new(self.edited(|map| map.follows_example = true)) as SharedPart)
    }

    fn kept(&self) -> Vec<String> {
        let MapProfile { size_rule, corners, legend, .. } = &*self.profile;
        let in_corner = |marker: usize| {
            format!("{} in a corner, as the examples have it there", quote(&legend.markers[marker].text))
        };
        size_rule.in_words().map(String::from).into_iter().chain(corners.staying().map(in_corner)).collect()
    }

    fn sizes(&self) -> Option<Sizes> {
        let (ring, side) = (2 * self.profile.ring(), self.profile.largest[0].max(self.profile.largest[1]));
        let small = if self.follows_example { side } else { side.clamp(5, 7) };
        Some(Sizes { least: ring + 2, small: ring + small, largest: ring + side })
    }
}
