//! An entry's place in the order of `search` and `ties`.

use std::cmp::Ordering;
use std::rc::Rc;

use smallvec::SmallVec;

use super::outcome::Halt;
use super::state::State;
use super::strategy::{Strategy, TieKey};
use super::traits::{Entry, NONE, World};
use crate::base::number::Number;

/// A world whose states have the order that `ties low state` uses.
pub trait Sortable: World {
    fn sort_key(&self, state: &Self::State) -> State;
}

/// All that orders an entry: its rank, then its tie keys, then its age. The lesser priority is taken first.
#[derive(Clone)]
pub struct Priority {
    rank: [f64; 2],
    keys: SmallVec<[PriorityKey; 1]>,
    age: i64,
}

/// The value of one tie key for one entry.
#[derive(Clone)]
enum PriorityKey {
    /// It is negated under `high`.
    Number(f64),
    /// A whole path, or one state as a path of length 1.
    States { last: Rc<SharedPath>, high: bool },
}

/// The rule that puts one entry before another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecidingRule {
    /// The number of the search's rank with this index.
    Search(usize),
    /// The tie key with this index.
    Tie(usize),
    Age,
}

impl Priority {
    pub fn new<W: Sortable>(
        world: &W,
        strategy: &Strategy,
        entry: &Entry<W>,
        via: u32,
        age: u64,
        parent: Option<&Priority>,
    ) -> Result<Self, Halt> {
        let (g, h, mut keys) = (world.exact_cost(entry.g), world.exact_cost(entry.h), SmallVec::new());
        for (index, tie) in strategy.ties.iter().enumerate() {
            let number = |value: Number| PriorityKey::Number(if tie.high { -value } else { value }.key());
            let states = |before: Option<Rc<SharedPath>>| {
                let length = before.as_ref().map_or(1, |before| before.length + 1);
                PriorityKey::States {
                    last: Rc::new(SharedPath { state: world.sort_key(&entry.state), before, length }),
                    high: tie.high,
                }
            };
            keys.push(match &tie.key {
                TieKey::G => number(g),
                TieKey::H => number(h),
                TieKey::Formula(formula) => number(formula(&entry.visit(world))?),
                TieKey::Move => number(if via == NONE { Number::ZERO } else { (via + 1).into() }),
                TieKey::State => states(None),
                TieKey::Path => states(match parent.map(|parent| &parent.keys[index]) {
                    Some(PriorityKey::States { last, .. }) => Some(last.clone()),
                    _ => None,
                }),
            });
        }
        let rank = strategy.algorithm.rank(g, h, entry.depth);
        let rank = [rank.first.key(), rank.second.key()];
        Ok(Self { rank, keys, age: if strategy.lifo { -(age as i64) } else { age as i64 } })
    }

    /// The heap bytes of the largest state that its keys hold.
    pub fn state_bytes(&self) -> usize {
        let bytes_of = |key: &PriorityKey| match key {
            PriorityKey::States { last, .. } => last.state.heap_bytes(),
            PriorityKey::Number(_) => 0,
        };
        self.keys.iter().map(bytes_of).max().unwrap_or(0)
    }

    #[inline]
    pub fn compare(&self, other: &Self) -> (Ordering, DecidingRule) {
        for (index, (own, other)) in self.rank.into_iter().zip(other.rank).enumerate() {
            if own != other {
                return (if own < other { Ordering::Less } else { Ordering::Greater }, DecidingRule::Search(index));
            }
        }
        for (index, pair) in self.keys.iter().zip(&other.keys).enumerate() {
            let ordering = match pair {
                (PriorityKey::Number(this), PriorityKey::Number(other)) => this.total_cmp(other),
                (PriorityKey::States { last: this, high: false }, PriorityKey::States { last: other, .. }) => {
                    this.compare(other)
                }
                (PriorityKey::States { last: this, high: true }, PriorityKey::States { last: other, .. }) => {
                    other.compare(this)
                }
                _ => Ordering::Equal,
            };
            if ordering.is_ne() {
                return (ordering, DecidingRule::Tie(index));
            }
        }
        (self.age.cmp(&other.age), DecidingRule::Age)
    }
}

impl PartialEq for Priority {
    fn eq(&self, other: &Self) -> bool {
        self.compare(other).0.is_eq()
    }
}

impl PartialOrd for Priority {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.compare(other).0)
    }
}

/// A path's last state, sharing the rest with the other paths that begin the same way.
struct SharedPath {
    state: State,
    before: Option<Rc<SharedPath>>,
    length: u32,
}

impl SharedPath {
    fn compare(&self, other: &Self) -> Ordering {
        let shared = self.length.min(other.length);
        let mut ordering = self.length.cmp(&other.length);
        for (this, other) in self.back_from(shared).zip(other.back_from(shared)) {
            if std::ptr::eq(this, other) {
                break;
            }
            // Going backwards, so the difference nearest the start has the last word.
            ordering = this.state.cmp(&other.state).then(ordering);
        }
        ordering
    }

    /// The path's first `length` states, from the last of them to the start.
    fn back_from(&self, length: u32) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |path| path.before.as_deref()).skip((self.length - length) as usize)
    }
}

/// A long path must not be freed by recursion.
impl Drop for SharedPath {
    fn drop(&mut self) {
        let mut next = self.before.take();
        while let Some(mut path) = next.and_then(Rc::into_inner) {
            next = path.before.take();
        }
    }
}
