//! States as a few words, and back.

use super::bounds::IntRange;
use super::program::WordBits;
use super::translate::BITS_IN_SET_WORD;
use super::unsupported::UnsupportedReason;
use super::value_range::ValueRange;
use crate::lang::expr::{Items, Value};
use crate::solve::engine::bits::SetBits;
use crate::solve::search::State;
use crate::solve::world::{Direction, Geometry, PlaceSpace, Problem};

/// A word is never negative.
const BITS_IN_WORD: u32 = 31;

/// Where one number of a state is.
#[derive(Clone, Copy)]
pub struct BitField {
    pub word: usize,
    pub field: WordBits,
    pub bounds: IntRange,
}

pub struct Packing {
    /// A cell's column and row, or a node.
    pub place: Vec<BitField>,
    pub variables: Vec<(ValueRange, Vec<BitField>)>,
    /// How many bits each word uses.
    pub words: Vec<u32>,
}

/// A board as its one variable.
pub fn tiles_of(board: &[u8]) -> Value {
    Value::List(Items::unpaid(board.iter().map(|&tile| Value::number(u32::from(tile))).collect()))
}

/// Calls `read` on the variables of `state`.
pub fn with_values<T>(state: &State, read: impl FnOnce(&[Value]) -> T) -> T {
    if let State::Board(board) = state { read(&[tiles_of(board)]) } else { read(state.values()) }
}

impl Packing {
    pub fn new(problem: &Problem, shapes: &[ValueRange]) -> Result<Self, UnsupportedReason> {
        let place = match problem.space.geometry() {
            Geometry::Map(grid) => {
                [grid.frame.width, grid.frame.height].map(|side| IntRange::below(side as usize)).into()
            }
            Geometry::Nodes(graph) => vec![IntRange::below(graph.nodes.len())],
            Geometry::Board(_) | Geometry::None => Vec::new(),
        };
        let variables = shapes.iter().map(|shape| (shape.clone(), Vec::new())).collect();
        let mut packing = Self { place: Vec::new(), variables, words: vec![0] };
        // States that a search meets together should be near each other, so what changes seldom gets the high bits.
        let is_collection = |index: &usize| matches!(shapes[*index], ValueRange::Set(_) | ValueRange::List { .. });
        let (collections, others): (Vec<usize>, Vec<usize>) = (0..shapes.len()).partition(is_collection);
        for index in others {
            packing.variables[index].1 = packing.berths(&shapes[index].fields())?;
        }
        packing.place = packing.berths(&place)?;
        for index in collections {
            packing.variables[index].1 = packing.berths(&shapes[index].fields())?;
        }
        Ok(packing)
    }

    fn berths(&mut self, fields: &[IntRange]) -> Result<Vec<BitField>, UnsupportedReason> {
        fields.iter().map(|&bounds| self.berth(bounds)).collect()
    }

    fn berth(&mut self, bounds: IntRange) -> Result<BitField, UnsupportedReason> {
        if bounds.low.abs().max(bounds.high.abs()) >= 1 << (BITS_IN_WORD - 1) {
            return Err(UnsupportedReason::LargeNumbers);
        }
        let bits = bounds.count().next_power_of_two().ilog2();
        let word = self.words.iter().position(|used| used + bits <= BITS_IN_WORD).unwrap_or(self.words.len());
        self.words.resize(self.words.len().max(word + 1), 0);
        let field = WordBits { shift: self.words[word], mask: ((1u32 << bits) - 1) as i32, low: bounds.low as i32 };
        self.words[word] += bits;
        Ok(BitField { word, field, bounds })
    }

    /// `None` if a variable has no room for its value.
    pub fn pack(&self, state: &State, ground: Geometry) -> Option<Vec<i32>> {
        let mut packer = Packer { words: vec![0; self.words.len()], berths: &self.place, ground };
        match (state.place(), ground) {
            (Some(cell), Geometry::Map(grid)) => {
                let (col, row) = grid.frame.col_row(cell);
                [col, row].into_iter().try_for_each(|number| packer.put(number.into()))?;
            }
            (Some(node), _) => packer.put(node.into())?,
            (None, _) => {}
        }
        with_values(state, |values| {
            self.variables.iter().zip(values).try_for_each(|((shape, berths), value)| {
                packer.berths = berths;
                packer.value(shape, value)
            })
        })?;
        Some(packer.words)
    }

    /// The cell or the node of a state that has one.
    #[inline]
    pub fn place_of(&self, words: &[i32]) -> Option<u32> {
        let number = |berth: &BitField| berth.field.of(words[berth.word]) as u32;
        match &self.place[..] {
            [col, row] => Some(number(row) * col.bounds.count() as u32 + number(col)),
            place => place.first().map(number),
        }
    }

    pub fn unpack(&self, words: &[i32], ground: Geometry) -> State {
        let value = |(shape, berths): &(ValueRange, Vec<BitField>)| Unpacker { words, berths, ground }.value(shape);
        let values: Vec<Value> = self.variables.iter().map(value).collect();
        match (ground, &values[..]) {
            (Geometry::Board(_), [Value::List(tiles)]) => {
                State::Board(tiles.iter().map(|tile| tile.as_whole().unwrap_or(0) as u8).collect())
            }
            _ => State::new(self.place_of(words), values),
        }
    }
}

struct Packer<'a> {
    words: Vec<i32>,
    /// Those that are still to fill.
    berths: &'a [BitField],
    ground: Geometry<'a>,
}

impl Packer<'_> {
    fn put(&mut self, number: i64) -> Option<()> {
        let berth = self.berths.split_off_first().filter(|berth| berth.bounds.has(number))?;
        self.words[berth.word] = berth.field.put(self.words[berth.word], number as i32);
        Some(())
    }

    fn value(&mut self, shape: &ValueRange, value: &Value) -> Option<()> {
        match (shape, value) {
            (ValueRange::Number(_), _) => self.put(value.as_whole().ok()?),
            (ValueRange::Bool, Value::Bool(truth)) => self.put((*truth).into()),
            (ValueRange::Node(_), Value::Node(node)) => self.put(node.index.into()),
            (ValueRange::Cell { .. }, _) => {
                let way = self.ground.frame()?.offset_of(value).ok()?;
                self.put(way.right).and_then(|()| self.put(way.down))
            }
            (ValueRange::Text(universe), _) => self.put(universe.get_index_of(value)? as i64),
            (ValueRange::Set(universe), Value::Set(items)) => {
                let mut words = vec![0; universe.len().div_ceil(BITS_IN_SET_WORD)];
                for item in items.iter() {
                    let place = universe.get_index_of(item)?;
                    words[place / BITS_IN_SET_WORD] |= 1 << (place % BITS_IN_SET_WORD);
                }
                words.into_iter().try_for_each(|word| self.put(word))
            }
            (ValueRange::List { length, items: shapes }, Value::List(items)) => {
                self.put(items.len() as i64)?;
                (0..length.high as usize).try_for_each(|place| {
                    match (ValueRange::item(shapes, place), items.get(place)) {
                        (shape, Some(item)) => self.value(shape, item),
                        // Beyond the end, each number is the least that it can be.
                        (shape, None) => shape.fields().into_iter().try_for_each(|bounds| self.put(bounds.low)),
                    }
                })
            }
            _ => None,
        }
    }
}

struct Unpacker<'a> {
    words: &'a [i32],
    /// Those that are still to read.
    berths: &'a [BitField],
    ground: Geometry<'a>,
}

impl Unpacker<'_> {
    fn number(&mut self) -> i64 {
        let berth = self.berths.split_off_first().expect("a shape has its berths");
        berth.field.of(self.words[berth.word]).into()
    }

    fn value(&mut self, shape: &ValueRange) -> Value {
        match (shape, self.ground) {
            (ValueRange::Nothing, _) => Value::Bool(false),
            (ValueRange::Bool, _) => Value::Bool(self.number() == 1),
            (ValueRange::Node(_), Geometry::Nodes(graph)) => graph.value_of(self.number() as u32),
            (ValueRange::Number(_) | ValueRange::Node(_), _) => Value::number(self.number()),
            (ValueRange::Cell { .. }, ground) => {
                let way = Direction { right: self.number(), down: self.number() };
                let (first, second) = ground.frame().expect("only a map has cells").pair_at(way);
                Value::Cell(first, second)
            }
            (ValueRange::Text(universe), _) => universe[self.number() as usize].clone(),
            (ValueRange::Set(universe), _) => {
                let mut items = Vec::new();
                for first in (0..universe.len()).step_by(BITS_IN_SET_WORD) {
                    items.extend(SetBits(self.number() as u32).map(|bit| universe[first + bit as usize].clone()));
                }
                items.sort();
                Value::Set(Items::unpaid(items))
            }
            (ValueRange::List { length: room, items: shapes }, _) => {
                let length = self.number() as usize;
                let mut items: Vec<Value> =
                    (0..room.high as usize).map(|place| self.value(ValueRange::item(shapes, place))).collect();
                items.truncate(length);
                Value::List(Items::unpaid(items))
            }
        }
    }
}
