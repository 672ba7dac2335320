//! All the values that a variable has room for. A range is a guess: it is widened to what the moves seem able to make,
//! and again if a search outgrows it.

use std::rc::Rc;

use super::bounds::IntRange;
use super::builder::ProgramBuilder;
use super::translate::{BITS_IN_SET_WORD, Symbol, ValuePool};
use crate::lang::expr::{Items, Value};
use crate::solve::world::Geometry;

/// The values that one variable can be packed with. It has the structure of the variable's type.
#[derive(Clone, PartialEq)]
pub enum ValueRange {
    /// No value yet, as for the items of a list that has always been empty.
    Nothing,
    Number(IntRange),
    Bool,
    Cell {
        right: IntRange,
        down: IntRange,
    },
    Node(IntRange),
    /// Any one of these texts.
    Text(ValuePool),
    /// A text that is packed as the list of its characters, which has this range.
    Letters(Box<ValueRange>),
    /// Any subset of these values.
    Set(ValuePool),
    /// `items` has a range for each position, and its last also serves all later ones. Numbers and texts have one for
    /// all, as moves shuffle them.
    List {
        length: IntRange,
        items: Vec<ValueRange>,
    },
}

/// How far a range grows towards numbers and lengths that it lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    /// Not at all: following what a counter seems able to reach would never end.
    None,
    /// Just far enough.
    Exact,
    /// Beyond them, as a search has really reached them and may soon go further.
    Generous,
}

impl Growth {
    /// `current`, grown towards `other`. Generous growth adds `slack` times what there was.
    fn of(self, current: IntRange, other: IntRange, slack: f64) -> IntRange {
        let (both, more) = (current.with(other), (current.count() as f64 * slack) as i64);
        match self {
            Self::None => current,
            Self::Exact => both,
            Self::Generous => {
                // Many numbers count down to 0, and no further.
                let floor = if both.low < 0 { i64::MIN } else { 0 };
                let low = if both.low < current.low { (both.low - more).max(floor) } else { current.low };
                let high = if both.high > current.high { both.high + more } else { current.high };
                IntRange { low, high }
            }
        }
    }
}

/// The characters of `text`, as a list.
pub fn letters_of(text: &str) -> Value {
    Value::List(Items::without_fuel(text.split_inclusive(|_| true).map(Value::text).collect()))
}

impl ValueRange {
    pub fn of_value(value: &Value, geometry: Geometry) -> Self {
        match value {
            Value::Number(number) => Self::Number(IntRange::exactly(number.key() as i64)),
            Value::Bool(_) => Self::Bool,
            Value::Text(_) => Self::Text(Rc::new([value.clone()].into_iter().collect())),
            Value::Cell(..) => match geometry.frame().and_then(|frame| frame.offset_of(value).ok()) {
                Some(way) => Self::Cell { right: IntRange::exactly(way.right), down: IntRange::exactly(way.down) },
                None => Self::Nothing,
            },
            Value::Node(_) => Self::of_nodes(geometry),
            Value::Set(items) => Self::Set(Rc::new(items.iter().cloned().collect())),
            Value::List(items) => {
                let ranges =
                    (0..).zip(items.iter()).map(|(at, item)| (IntRange::exactly(at), Self::of_value(item, geometry)));
                Self::of_list(IntRange::exactly(items.len() as i64), ranges)
            }
        }
    }

    pub fn of_symbol(symbol: &Symbol, code: &ProgramBuilder, geometry: Geometry) -> Self {
        match symbol {
            Symbol::Known(value) => Self::of_value(value, geometry),
            Symbol::Number(number) => Self::Number(code.bounds(number.top)),
            Symbol::Length(_) => Self::Nothing,
            Symbol::Bool(_) => Self::Bool,
            // A cell that moves at all is given the whole way across the map.
            Symbol::Cell(cell) => {
                let (width, height) = geometry.frame().map_or((1, 1), |frame| (frame.width, frame.height));
                let along = |axis, side: u32| match code.bounds(axis) {
                    fixed if fixed.count() == 1 && IntRange::below(side as usize).covers(fixed) => fixed,
                    _ => IntRange::below(side as usize),
                };
                Self::Cell { right: along(cell.right, width), down: along(cell.down, height) }
            }
            Symbol::Node(_) => Self::of_nodes(geometry),
            Symbol::OneOf(_, pool) => Self::Text(Rc::new(pool.iter().cloned().collect())),
            Symbol::Letters(letters) => {
                Self::Letters(Box::new(Self::of_symbol(&Symbol::List(letters.clone()), code, geometry)))
            }
            Symbol::Set(set) => Self::Set(set.universe.clone()),
            Symbol::List(list) => {
                let (positions, length) = (IntRange::below(list.items.len()), IntRange::below(list.items.len() + 1));
                let ranges = list
                    .items
                    .iter()
                    .map(|item| (code.bounds(item.at).within(positions), Self::of_symbol(&item.value, code, geometry)));
                Self::of_list(code.bounds(list.length).within(length), ranges)
            }
        }
    }

    fn of_nodes(geometry: Geometry) -> Self {
        Self::Node(IntRange::below(if let Geometry::Nodes(graph) = geometry { graph.nodes.len() } else { 1 }))
    }

    /// Each item's range comes with the positions at which the item can be.
    fn of_list(length: IntRange, ranges: impl Iterator<Item = (IntRange, Self)>) -> Self {
        let mut items = vec![Self::Nothing];
        for (positions, range) in ranges {
            let positions =
                if matches!(range, Self::Cell { .. } | Self::List { .. }) { positions } else { IntRange::exactly(0) };
            items.resize(items.len().max((positions.high + 1).max(0) as usize), Self::Nothing);
            (positions.low..=positions.high)
                .for_each(|position| items[position as usize].include(&range, Growth::Exact));
        }
        Self::List { length, items }
    }

    /// The range of a list's item at `position`.
    pub fn item(items: &[Self], position: usize) -> &Self {
        &items[position.min(items.len() - 1)]
    }

    /// Widens it towards the values of `other`.
    pub fn include(&mut self, other: &Self, growth: Growth) {
        match (self, other) {
            (current @ Self::Nothing, _) => *current = other.clone(),
            (Self::Number(current), Self::Number(other)) => *current = growth.of(*current, *other, 3.0),
            (Self::Cell { right, down }, Self::Cell { right: other_right, down: other_down }) => {
                let growth = if growth == Growth::None { Growth::Exact } else { growth };
                (*right, *down) = (growth.of(*right, *other_right, 1.0), growth.of(*down, *other_down, 1.0));
            }
            (Self::Text(current), Self::Text(other)) | (Self::Set(current), Self::Set(other))
                if !Rc::ptr_eq(current, other) && !other.is_subset(current) =>
            {
                Rc::make_mut(current).extend(other.iter().cloned());
            }
            // What a text seems able to grow to is far more than it does, so only real states make it longer.
            (Self::Letters(current), Self::Letters(other)) => {
                current.include(other, if growth == Growth::Generous { growth } else { Growth::None });
            }
            (current @ Self::Text(_), Self::Letters(_)) => {
                current.spell_out(0);
                current.include(other, growth);
            }
            (current @ Self::Letters(_), Self::Text(_)) => {
                let mut other = other.clone();
                other.spell_out(0);
                current.include(&other, growth);
            }
            (Self::List { length, items }, Self::List { length: other_length, items: others }) => {
                *length = growth.of(*length, *other_length, 0.5);
                let last = items[items.len() - 1].clone();
                items.resize(items.len().max(others.len()), last);
                items
                    .iter_mut()
                    .enumerate()
                    .for_each(|(position, item)| item.include(Self::item(others, position), growth));
            }
            _ => {}
        }
    }

    /// Makes letters of each text in it that has more values than `fewest`.
    pub fn spell_out(&mut self, fewest: usize) {
        match self {
            Self::Text(texts) if texts.len() > fewest => {
                let mut letters = Self::Nothing;
                for text in texts.iter() {
                    let of_text = Self::of_value(&letters_of(text.as_text().unwrap_or_default()), Geometry::None);
                    letters.include(&of_text, Growth::Exact);
                }
                *self = Self::Letters(Box::new(letters));
            }
            Self::List { items, .. } => items.iter_mut().for_each(|item| item.spell_out(fewest)),
            _ => {}
        }
    }

    /// Makes the parts that are `depth` collections deep just as large as their domain, which has these `members` and
    /// the range `member`.
    pub fn fit_to(&mut self, members: &ValuePool, member: &Self, depth: usize) {
        match (self, depth) {
            (current, 0) => *current = member.clone(),
            (Self::Set(universe), 1) => *universe = members.clone(),
            (Self::List { items, .. }, _) => items.iter_mut().for_each(|item| item.fit_to(members, member, depth - 1)),
            _ => {}
        }
    }

    /// About how many fields it has, without making them.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(universe) | Self::Set(universe) => 1 + universe.len() / 2,
            Self::Letters(letters) => letters.size(),
            Self::List { length, items } => {
                let largest = items.iter().map(Self::size).max().unwrap_or(0);
                largest.saturating_mul(length.high as usize).saturating_add(1)
            }
            _ => 1,
        }
    }

    /// Adds the bounds of each of the numbers that a value in this range is packed as.
    pub fn add_fields(&self, fields: &mut Vec<IntRange>) {
        match self {
            Self::Nothing => {}
            Self::Number(bounds) | Self::Node(bounds) => fields.push(*bounds),
            Self::Bool => fields.push(IntRange::CONDITION),
            Self::Cell { right, down } => fields.extend([*right, *down]),
            Self::Text(universe) => fields.push(IntRange::below(universe.len())),
            Self::Letters(letters) => letters.add_fields(fields),
            Self::Set(universe) => {
                let firsts = (0..universe.len()).step_by(BITS_IN_SET_WORD);
                fields.extend(firsts.map(|first| IntRange::below(1 << (universe.len() - first).min(BITS_IN_SET_WORD))));
            }
            Self::List { length, items } => {
                fields.push(*length);
                (0..length.high as usize).for_each(|position| Self::item(items, position).add_fields(fields));
            }
        }
    }

    pub fn fields(&self) -> Vec<IntRange> {
        let mut fields = Vec::new();
        self.add_fields(&mut fields);
        fields
    }
}
