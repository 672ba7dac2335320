//! All the values that a variable has room for.
//!
//! A shape is a guess. It is widened to what the moves seem able to make, and again if a search outgrows it.

use std::rc::Rc;

use super::bounds::IntRange;
use super::builder::ProgramBuilder;
use super::translate::{BITS_IN_SET_WORD, Symbol, ValuePool};
use crate::lang::expr::Value;
use crate::solve::world::Geometry;

#[derive(Clone, PartialEq)]
pub enum ValueRange {
    /// Of the items of a list that has always been empty.
    Nothing,
    Number(IntRange),
    Bool,
    Cell {
        right: IntRange,
        down: IntRange,
    },
    Node(IntRange),
    Text(ValuePool),
    Set(ValuePool),
    /// The last of `items` also serves all later places. Numbers and texts have one for all, as moves shuffle them.
    List {
        length: IntRange,
        items: Vec<ValueRange>,
    },
}

/// How a shape takes in numbers and lengths that it lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    /// For what a counter seems able to reach, which would never end.
    None,
    Exact,
    /// For what a search has really reached, and may soon pass again.
    Generous,
}

impl Growth {
    /// A generous one adds `slack` times what there was.
    fn of(self, own: IntRange, other: IntRange, slack: f64) -> IntRange {
        let (both, more) = (own.with(other), (own.count() as f64 * slack) as i64);
        match self {
            Self::None => own,
            Self::Exact => both,
            // Many numbers count down to 0, and no further.
            Self::Generous => IntRange {
                low: if both.low < own.low {
                    (both.low - more).max(if both.low < 0 { i64::MIN } else { 0 })
                } else {
                    own.low
                },
                high: if both.high > own.high { both.high + more } else { own.high },
            },
        }
    }
}

impl ValueRange {
    pub fn of_value(value: &Value, ground: Geometry) -> Self {
        match value {
            Value::Number(number) => Self::Number(IntRange::exactly(number.key() as i64)),
            Value::Bool(_) => Self::Bool,
            Value::Text(_) => Self::Text(Rc::new([value.clone()].into_iter().collect())),
            Value::Cell(..) => match ground.frame().and_then(|frame| frame.offset_of(value).ok()) {
                Some(way) => Self::Cell { right: IntRange::exactly(way.right), down: IntRange::exactly(way.down) },
                None => Self::Nothing,
            },
            Value::Node(_) => Self::of_nodes(ground),
            Value::Set(items) => Self::Set(Rc::new(items.iter().cloned().collect())),
            Value::List(items) => {
                let shapes =
                    (0..).zip(items.iter()).map(|(at, item)| (IntRange::exactly(at), Self::of_value(item, ground)));
                Self::of_list(IntRange::exactly(items.len() as i64), shapes)
            }
        }
    }

    pub fn of_symbol(symbol: &Symbol, code: &ProgramBuilder, ground: Geometry) -> Self {
        match symbol {
            Symbol::Known(value) => Self::of_value(value, ground),
            Symbol::Number(number) => Self::Number(code.bounds(number.top)),
            Symbol::Length(_) => Self::Nothing,
            Symbol::Bool(_) => Self::Bool,
            // A cell that moves at all is given the whole way across the map.
            Symbol::Cell(cell) => {
                let (width, height) = ground.frame().map_or((1, 1), |frame| (frame.width, frame.height));
                let along = |axis, side: u32| match code.bounds(axis) {
                    fixed if fixed.count() == 1 && IntRange::below(side as usize).covers(fixed) => fixed,
                    _ => IntRange::below(side as usize),
                };
                Self::Cell { right: along(cell.right, width), down: along(cell.down, height) }
            }
            Symbol::Node(_) => Self::of_nodes(ground),
            Symbol::OneOf(_, book) => Self::Text(Rc::new(book.iter().cloned().collect())),
            Symbol::Set(set) => Self::Set(set.universe.clone()),
            Symbol::List(list) => {
                let (places, length) = (IntRange::below(list.items.len()), IntRange::below(list.items.len() + 1));
                let shapes = list
                    .items
                    .iter()
                    .map(|item| (code.bounds(item.at).within(places), Self::of_symbol(&item.value, code, ground)));
                Self::of_list(code.bounds(list.length).within(length), shapes)
            }
        }
    }

    fn of_nodes(ground: Geometry) -> Self {
        Self::Node(IntRange::below(if let Geometry::Nodes(graph) = ground { graph.nodes.len() } else { 1 }))
    }

    /// Each item comes with the places at which it can be.
    fn of_list(length: IntRange, shapes: impl Iterator<Item = (IntRange, Self)>) -> Self {
        let mut items = vec![Self::Nothing];
        for (places, shape) in shapes {
            let places =
                if matches!(shape, Self::Cell { .. } | Self::List { .. }) { places } else { IntRange::exactly(0) };
            items.resize(items.len().max((places.high + 1).max(0) as usize), Self::Nothing);
            (places.low..=places.high).for_each(|place| items[place as usize].take_in(&shape, Growth::Exact));
        }
        Self::List { length, items }
    }

    /// Of a list's item at `place`.
    pub fn item(items: &[Self], place: usize) -> &Self {
        &items[place.min(items.len() - 1)]
    }

    pub fn take_in(&mut self, other: &Self, growth: Growth) {
        match (self, other) {
            (own @ Self::Nothing, _) => *own = other.clone(),
            (Self::Number(own), Self::Number(other)) => *own = growth.of(*own, *other, 3.0),
            (Self::Cell { right, down }, Self::Cell { right: other_right, down: other_down }) => {
                let growth = if growth == Growth::None { Growth::Exact } else { growth };
                (*right, *down) = (growth.of(*right, *other_right, 1.0), growth.of(*down, *other_down, 1.0));
            }
            (Self::Text(own), Self::Text(other)) | (Self::Set(own), Self::Set(other))
                if !Rc::ptr_eq(own, other) && !other.is_subset(own) =>
            {
                Rc::make_mut(own).extend(other.iter().cloned());
            }
            (Self::List { length, items }, Self::List { length: other_length, items: others }) => {
                *length = growth.of(*length, *other_length, 0.5);
                let last = items[items.len() - 1].clone();
                items.resize(items.len().max(others.len()), last);
                items.iter_mut().enumerate().for_each(|(place, item)| item.take_in(Self::item(others, place), growth));
            }
            _ => {}
        }
    }

    /// Makes the parts that are `depth` collections deep just as large as their domain.
    pub fn hold_to(&mut self, members: &ValuePool, member: &Self, depth: usize) {
        match (self, depth) {
            (own, 0) => *own = member.clone(),
            (Self::Set(universe), 1) => *universe = members.clone(),
            (Self::List { items, .. }, _) => items.iter_mut().for_each(|item| item.hold_to(members, member, depth - 1)),
            _ => {}
        }
    }

    /// About how many fields it has, without making them.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(universe) | Self::Set(universe) => 1 + universe.len() / 2,
            Self::List { length, items } => {
                let largest = items.iter().map(Self::size).max().unwrap_or(0);
                largest.saturating_mul(length.high as usize).saturating_add(1)
            }
            _ => 1,
        }
    }

    /// Adds the bounds of each of the numbers that a value of this shape is packed as.
    pub fn add_fields(&self, fields: &mut Vec<IntRange>) {
        match self {
            Self::Nothing => {}
            Self::Number(bounds) | Self::Node(bounds) => fields.push(*bounds),
            Self::Bool => fields.push(IntRange::CONDITION),
            Self::Cell { right, down } => fields.extend([*right, *down]),
            Self::Text(universe) => fields.push(IntRange::below(universe.len())),
            Self::Set(universe) => {
                let firsts = (0..universe.len()).step_by(BITS_IN_SET_WORD);
                fields.extend(firsts.map(|first| IntRange::below(1 << (universe.len() - first).min(BITS_IN_SET_WORD))));
            }
            Self::List { length, items } => {
                fields.push(*length);
                (0..length.high as usize).for_each(|place| Self::item(items, place).add_fields(fields));
            }
        }
    }

    pub fn fields(&self) -> Vec<IntRange> {
        let mut fields = Vec::new();
        self.add_fields(&mut fields);
        fields
    }
}
