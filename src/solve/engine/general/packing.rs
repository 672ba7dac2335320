//! Packs a state into a few words, and unpacks it.

use super::bounds::IntRange;
use super::program::WordBits;
use super::translate::BITS_IN_SET_WORD;
use super::unsupported::UnsupportedReason;
use super::value_range::{ValueRange, letters_of};
use crate::lang::expr::{Items, Value, joined};
use crate::solve::engine::bits::SetBits;
use crate::solve::search::State;
use crate::solve::world::{Direction, Geometry, PlaceSpace, Problem};

/// A word is never negative.
const BITS_IN_WORD: u32 = 31;

/// Where one number of a packed state is kept: these `bits` of the word with index `word`. A fuel in 0..=5 takes three
/// bits.
#[derive(Clone, Copy)]
pub struct BitField {
    pub word: usize,
    pub bits: WordBits,
    pub bounds: IntRange,
}

/// The layout of a packed state: a bit field for each number of its place and its variables.
pub struct Packing {
    /// A cell's column and row, or a node.
    pub place: Vec<BitField>,
    pub variables: Vec<(ValueRange, Vec<BitField>)>,
    /// How many bits each word uses.
    pub words: Vec<u32>,
}

/// A board as its one variable.
pub fn tiles_of(board: &[u8]) -> Value {
    Value::List(Items::without_fuel(board.iter().map(|&tile| Value::number(u32::from(tile))).collect()))
}

/// Calls `read` on the variables of `state`.
pub fn with_values<T>(state: &State, read: impl FnOnce(&[Value]) -> T) -> T {
    if let State::Board(board) = state { read(&[tiles_of(board)]) } else { read(state.values()) }
}

impl Packing {
    pub fn new(problem: &Problem, ranges: &[ValueRange]) -> Result<Self, UnsupportedReason> {
        let place = match problem.space.geometry() {
            Geometry::Map(grid) => {
                [grid.frame.width, grid.frame.height].map(|side| IntRange::below(side as usize)).into()
            }
            Geometry::Nodes(graph) => vec![IntRange::below(graph.nodes.len())],
            Geometry::Board(_) | Geometry::None => Vec::new(),
        };
        let variables = ranges.iter().map(|range| (range.clone(), Vec::new())).collect();
        let mut packing = Self { place: Vec::new(), variables, words: vec![0] };
        // States that a search meets together should be near each other, so what changes seldom gets the high bits.
        let is_collection = |index: &usize| {
            matches!(ranges[*index], ValueRange::Set(_) | ValueRange::List { .. } | ValueRange::Letters(_))
        };
        let (collections, others): (Vec<usize>, Vec<usize>) = (0..ranges.len()).partition(is_collection);
        for index in others {
            packing.variables[index].1 = packing.allocate_all(&ranges[index].fields())?;
        }
        packing.place = packing.allocate_all(&place)?;
        for index in collections {
            packing.variables[index].1 = packing.allocate_all(&ranges[index].fields())?;
        }
        Ok(packing)
    }

    fn allocate_all(&mut self, numbers: &[IntRange]) -> Result<Vec<BitField>, UnsupportedReason> {
        numbers.iter().map(|&bounds| self.allocate(bounds)).collect()
    }

    /// Takes a field for `bounds` from the first word that has room.
    fn allocate(&mut self, bounds: IntRange) -> Result<BitField, UnsupportedReason> {
        if bounds.low.abs().max(bounds.high.abs()) >= 1 << (BITS_IN_WORD - 1) {
            return Err(UnsupportedReason::LargeNumbers);
        }
        let width = bounds.count().next_power_of_two().ilog2();
        let word = self.words.iter().position(|used| used + width <= BITS_IN_WORD).unwrap_or(self.words.len());
        self.words.resize(self.words.len().max(word + 1), 0);
        let bits = WordBits { shift: self.words[word], mask: ((1u32 << width) - 1) as i32, low: bounds.low as i32 };
        self.words[word] += width;
        Ok(BitField { word, bits, bounds })
    }

    /// `None` if a variable has no room for its value.
    pub fn pack(&self, state: &State, geometry: Geometry) -> Option<Vec<i32>> {
        let mut packer = Packer { words: vec![0; self.words.len()], fields: &self.place, geometry };
        match (state.place(), geometry) {
            (Some(cell), Geometry::Map(grid)) => {
                let (col, row) = grid.frame.col_row(cell);
                [col, row].into_iter().try_for_each(|number| packer.put(number.into()))?;
            }
            (Some(node), _) => packer.put(node.into())?,
            (None, _) => {}
        }
        with_values(state, |values| {
            self.variables.iter().zip(values).try_for_each(|((range, fields), value)| {
                packer.fields = fields;
                packer.value(range, value)
            })
        })?;
        Some(packer.words)
    }

    /// The cell or the node of a state that has one.
    #[inline]
    pub fn place_of(&self, words: &[i32]) -> Option<u32> {
        let number = |field: &BitField| field.bits.of(words[field.word]) as u32;
        match &self.place[..] {
            [col, row] => Some(number(row) * col.bounds.count() as u32 + number(col)),
            place => place.first().map(number),
        }
    }

    pub fn unpack(&self, words: &[i32], geometry: Geometry) -> State {
        let value = |(range, fields): &(ValueRange, Vec<BitField>)| Unpacker { words, fields, geometry }.value(range);
        let values: Vec<Value> = self.variables.iter().map(value).collect();
        match (geometry, &values[..]) {
            (Geometry::Board(_), [Value::List(tiles)]) => {
                State::Board(tiles.iter().map(|tile| tile.as_whole().unwrap_or(0) as u8).collect())
            }
            _ => State::new(self.place_of(words), values),
        }
    }
}

/// A writer of one state's numbers into their fields.
struct Packer<'a> {
    words: Vec<i32>,
    /// The fields that are still to fill.
    fields: &'a [BitField],
    geometry: Geometry<'a>,
}

impl Packer<'_> {
    fn put(&mut self, number: i64) -> Option<()> {
        let field = self.fields.split_off_first().filter(|field| field.bounds.has(number))?;
        self.words[field.word] = field.bits.put(self.words[field.word], number as i32);
        Some(())
    }

    fn value(&mut self, range: &ValueRange, value: &Value) -> Option<()> {
        match (range, value) {
            (ValueRange::Number(_), _) => self.put(value.as_whole().ok()?),
            (ValueRange::Bool, Value::Bool(truth)) => self.put((*truth).into()),
            (ValueRange::Node(_), Value::Node(node)) => self.put(node.index.into()),
            (ValueRange::Cell { .. }, _) => {
                let way = self.geometry.frame()?.offset_of(value).ok()?;
                self.put(way.right).and_then(|()| self.put(way.down))
            }
            (ValueRange::Text(universe), _) => self.put(universe.get_index_of(value)? as i64),
            (ValueRange::Letters(letters), Value::Text(text)) => self.value(letters, &letters_of(text)),
            (ValueRange::Set(universe), Value::Set(items)) => {
                let mut words = vec![0; universe.len().div_ceil(BITS_IN_SET_WORD)];
                for item in items.iter() {
                    let place = universe.get_index_of(item)?;
                    words[place / BITS_IN_SET_WORD] |= 1 << (place % BITS_IN_SET_WORD);
                }
                words.into_iter().try_for_each(|word| self.put(word))
            }
            (ValueRange::List { length, items: ranges }, Value::List(items)) => {
                self.put(items.len() as i64)?;
                (0..length.high as usize).try_for_each(|place| {
                    match (ValueRange::item(ranges, place), items.get(place)) {
                        (range, Some(item)) => self.value(range, item),
                        // Beyond the end, each number is the least that it can be.
                        (range, None) => range.fields().into_iter().try_for_each(|bounds| self.put(bounds.low)),
                    }
                })
            }
            _ => None,
        }
    }
}

/// A reader of one variable's numbers from their fields.
struct Unpacker<'a> {
    words: &'a [i32],
    /// The fields that are still to read.
    fields: &'a [BitField],
    geometry: Geometry<'a>,
}

impl Unpacker<'_> {
    fn number(&mut self) -> i64 {
        let field = self.fields.split_off_first().expect("each number of a range has a field");
        field.bits.of(self.words[field.word]).into()
    }

    fn value(&mut self, range: &ValueRange) -> Value {
        match (range, self.geometry) {
            (ValueRange::Nothing, _) => Value::Bool(false),
            (ValueRange::Bool, _) => Value::Bool(self.number() == 1),
            (ValueRange::Node(_), Geometry::Nodes(graph)) => graph.value_of(self.number() as u32),
            (ValueRange::Number(_) | ValueRange::Node(_), _) => Value::number(self.number()),
            (ValueRange::Cell { .. }, geometry) => {
                let way = Direction { right: self.number(), down: self.number() };
                let (first, second) = geometry.frame().expect("only a map has cells").pair_at(way);
                Value::Cell(first, second)
            }
            (ValueRange::Text(universe), _) => universe[self.number() as usize].clone(),
            (ValueRange::Letters(letters), _) => {
                let letters = self.value(letters).items().unwrap_or_default();
                Value::text(&joined(&letters, ""))
            }
            (ValueRange::Set(universe), _) => {
                let mut items = Vec::new();
                for first in (0..universe.len()).step_by(BITS_IN_SET_WORD) {
                    items.extend(SetBits(self.number() as u32).map(|bit| universe[first + bit as usize].clone()));
                }
                items.sort();
                Value::Set(Items::without_fuel(items))
            }
            (ValueRange::List { length: lengths, items: ranges }, _) => {
                let length = self.number() as usize;
                let mut items: Vec<Value> =
                    (0..lengths.high as usize).map(|place| self.value(ValueRange::item(ranges, place))).collect();
                items.truncate(length);
                Value::List(Items::without_fuel(items))
            }
        }
    }
}
