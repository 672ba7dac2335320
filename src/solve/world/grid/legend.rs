//! What the cells of the examples' maps are, so that a made-up map means something to the same rules.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::Grid;
use super::map::MapFormat;
use crate::base::number::Number;
use crate::base::source::Text;
use crate::lang::syntax::{Key, SettingValue};
use crate::solve::search::State;
use crate::solve::world::made_up::{Example, PartRequest, SettingText};

/// So many cells of each example stand for all.
const SAMPLES: usize = 400;
/// Between the least and the greatest number, at most so many others are added.
const MOST_FILLED: i64 = 2000;

/// The cell texts of the examples' maps, sorted into ground, walls and markers, with how often each occurs.
pub struct Legend {
    /// The texts that fill the map: its floor, and all that have a value, ascending. An index into it is called a
    /// level.
    pub ground: Vec<String>,
    /// Indices into `ground`, as often as the examples have them.
    pub usual: Vec<usize>,
    /// How far apart in `ground` the examples' neighbours are.
    pub slopes: Vec<usize>,
    pub wall: Option<String>,
    /// The percentage of cells that are walls, not counting the ring.
    pub wall_share: usize,
    /// The corner, the top and the side, if every example has walls all round. Programs may count on that.
    pub ring: Option<[String; 3]>,
    pub markers: Vec<Marker>,
    /// A `walls` setting for made-up maps, if the example's own would not do for them.
    pub walls_line: Option<SettingText>,
}

/// A cell text that stands for something, such as the start, a key or a box.
pub struct Marker {
    pub text: String,
    /// How many each example has. Markers with the same counts, such as boxes and their places, keep equal counts.
    pub counts: Vec<usize>,
}

impl Marker {
    pub fn least(&self) -> usize {
        usize::from(!self.counts.contains(&0))
    }

    pub fn most(&self) -> usize {
        self.counts.iter().copied().max().unwrap_or(0)
    }
}

/// The statistics of one cell text across the examples.
#[derive(Default)]
struct CellCounts {
    value: Option<Number>,
    /// How many cells of each example have the text.
    counts: Vec<usize>,
    /// Whether some example has it only on starts, or only on goals.
    marks_an_end: bool,
}

impl Legend {
    /// `grids` are those of the request's examples.
    pub fn new(grids: &[&Grid], request: &PartRequest) -> Self {
        let cell_counts = cell_counts(grids, request.examples);
        let plain = cell_counts.iter().filter(|(_, counted)| counted.value.is_none() && !counted.marks_an_end);
        let commonest = plain.min_by_key(|(_, counted)| std::cmp::Reverse(counted.counts.iter().sum::<usize>()));
        let has_values = cell_counts.values().any(|counted| counted.value.is_some() && !counted.marks_an_end);
        // Among numbers, a text that is rare is no floor.
        let floor = commonest.filter(|(_, counted)| !has_values || counted.counts[0] * 4 > grids[0].frame.cells());
        let is_ground = |text: &str, counted: &CellCounts| {
            !counted.marks_an_end && (counted.value.is_some() || floor.is_some_and(|(floor, _)| *floor == text))
        };
        let markers = cell_counts.iter().filter(|(text, counted)| !is_ground(text, counted));
        let markers = markers.map(|(text, counted)| Marker { text: text.to_string(), counts: counted.counts.clone() });
        let seen = cell_counts.iter().filter(|(text, counted)| is_ground(text, counted));
        let ground =
            with_gaps_filled(seen.map(|(text, counted)| (counted.value, text.to_string())).collect(), &cell_counts);

        let ring = grids
            .iter()
            .all(|grid| has_ring(grid))
            .then(|| [0, 1, grids[0].frame.width].map(|cell| grids[0].drawn(cell).to_string()));
        let (mut usual, mut slopes, mut walls, mut sampled) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let index: IndexMap<&str, usize> = ground.iter().map(String::as_str).zip(0..).collect();
        for grid in grids {
            let level = |cell: u32| index.get(grid.map.text(cell)).copied().filter(|_| !grid.is_wall(cell));
            let cells = (0..grid.frame.cells() as u32).step_by((grid.frame.cells() / SAMPLES) | 1);
            for cell in cells.filter(|&cell| ring.is_none() || !is_on_border(grid, cell)) {
                sampled += 1;
                usual.extend(level(cell));
                walls.extend(grid.is_wall(cell).then(|| grid.drawn(cell)));
                let left = (cell % grid.frame.width > 0).then(|| level(cell - 1)).flatten();
                slopes.extend(left.zip(level(cell)).map(|(left, here)| left.abs_diff(here)));
            }
        }
        let wall = walls.first().map(|wall| wall.to_string()).or_else(|| unused_wall(grids[0], request, has_values));
        let wall_share = if walls.is_empty() { 20 } else { (100 * walls.len() / sampled).clamp(10, 35) };
        let walls_line = walls_line(grids, request, wall.as_deref());
        Self { ground, usual, slopes, wall, wall_share, ring, markers: markers.collect(), walls_line }
    }
}

/// The statistics of each text that is no wall.
fn cell_counts<'a>(grids: &[&'a Grid], examples: &[Example]) -> IndexMap<&'a str, CellCounts> {
    let mut cell_counts: IndexMap<&str, CellCounts> = IndexMap::new();
    for (index, (grid, example)) in grids.iter().zip(examples).enumerate() {
        let is_open = |kind: usize| !grid.obstacles.is_wall[kind] && grid.obstacles.water != Some(kind);
        for (_, (text, kind)) in grid.map.kinds.iter().enumerate().filter(|(kind, _)| is_open(*kind)) {
            let counted = cell_counts.entry(text).or_default();
            counted.counts.resize(grids.len(), 0);
            (counted.counts[index], counted.value) = (kind.count as usize, grid.value(kind.first));
        }
        let Example { problem, .. } = example;
        for (key, states) in
            [(Key::Start, Vec::from_iter(&problem.starts)), (Key::Goal, Vec::from_iter(&problem.goal.states))]
        {
            let cells: BTreeSet<u32> = states.into_iter().filter_map(State::place).collect();
            let mut kinds: IndexMap<&str, usize> = IndexMap::new();
            cells.iter().for_each(|&cell| *kinds.entry(grid.map.text(cell)).or_default() += 1);
            // An end such as `(width - 1, 0)` may be on the only 7 by chance.
            let is_by_pair = example.names_places(&key) || is_computed_pair(example, &key);
            for (text, count) in
                kinds.into_iter().filter(|(text, _)| !is_by_pair || example.endpoint_marker(&key) == Some(text))
            {
                cell_counts.entry(text).and_modify(|counted| counted.marks_an_end |= counted.counts[index] == count);
            }
        }
    }
    cell_counts
}

fn is_computed_pair(example: &Example, key: &Key) -> bool {
    let Some(SettingValue::States { states, .. }) = example.settings.form(key) else { return false };
    states.iter().all(|state| matches!(example.settings.resolve(state).kind, crate::lang::syntax::ExprKind::Pair(_)))
}

/// Where the cells are whole numbers, those between them are as good.
fn with_gaps_filled(mut ground: BTreeSet<(Option<Number>, String)>, known: &IndexMap<&str, CellCounts>) -> Vec<String> {
    let whole = |(value, text): &(Option<Number>, String)| {
        value.and_then(Number::as_whole).filter(|number| number.to_string() == *text)
    };
    let numbers: Option<Vec<i64>> = ground.iter().filter(|(value, _)| value.is_some()).map(whole).collect();
    if let Some(&[least, .., most]) = numbers.as_deref() {
        let between = (least..most).step_by(((most - least) / MOST_FILLED + 1) as usize);
        let unknown = between.map(|number| number.to_string()).filter(|text| !known.contains_key(text.as_str()));
        ground.extend(unknown.map(|text| (Number::parse(&text), text)));
    }
    let texts: Vec<String> = ground.into_iter().map(|(_, text)| text).collect();
    if texts.is_empty() { vec![".".into()] } else { texts }
}

fn is_on_border(grid: &Grid, cell: u32) -> bool {
    let (col, row) = grid.frame.col_row(cell);
    col == 0 || row == 0 || col + 1 == grid.frame.width || row + 1 == grid.frame.height
}

/// Whether every cell of the border is a wall.
pub fn has_ring(grid: &Grid) -> bool {
    (0..grid.frame.cells() as u32).filter(|&cell| is_on_border(grid, cell)).all(|cell| grid.is_wall(cell))
}

/// A program knows of walls that no example has only if the rules name them.
fn unused_wall(grid: &Grid, request: &PartRequest, has_values: bool) -> Option<String> {
    let settings = request.first_example().settings;
    let lacks_corners = settings.get(&Key::Corners).is_none() && grid.moves.iter().any(|step| step.is_diagonal());
    match settings.form(&Key::Walls) {
        _ if lacks_corners => None,
        Some(SettingValue::States { states, .. }) => {
            states.iter().filter(|state| state.name().is_none()).find_map(|state| state.word())
        }
        _ => (request.sent.is_none() && !has_values).then(|| "#".into()),
    }
}

/// Walls that are listed as pairs, or that come with a map's format, are drawn in.
fn walls_line(grids: &[&Grid], request: &PartRequest, wall: Option<&str>) -> Option<SettingText> {
    let is_by_format = |grid: &&Grid| grid.map.format == MapFormat::MovingAi || grid.map.no_data.is_some();
    let is_needed =
        grids.iter().any(is_by_format) || request.examples.iter().any(|example| example.names_places(&Key::Walls));
    let named = grids[0].map.kinds.keys().zip(&grids[0].obstacles.is_wall).filter(|(_, is_wall)| **is_wall);
    let texts: BTreeSet<String> = named.map(|(text, _)| &**text).chain(wall.or(Some("#"))).map(Text::literal).collect();
    is_needed.then(|| SettingText { key: Key::Walls, text: format!("walls {}", Vec::from_iter(texts).join(", ")) })
}
