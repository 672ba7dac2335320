//! What the search loops are generic over.

use super::outcome::Halt;
use super::state::State;
use crate::base::number::Number;

/// No move, or no parent: a start.
pub const NONE: u32 = u32::MAX;

/// A type in which a search adds up g and h: exact numbers, or whole units for speed.
pub trait Cost: Copy + Ord + Default + 'static {
    /// Whether it is a whole number of up to 32 bits.
    const IS_WHOLE: bool;
    /// `None` if the sum is too large for this type.
    fn plus(self, other: Self) -> Option<Self>;

    /// `other` is not the greater of the two.
    fn minus(self, other: Self) -> Self;

    /// A whole number that is in the same order as the costs are.
    fn ordinal(self) -> u64;

    /// Itself under a mask of all bits, and 0 under one of none.
    fn masked(self, mask: u32) -> Self;

    /// The ordinal of a sum that is known not to be too large.
    fn ordinal_of_sum(self, other: Self) -> u64;
}

impl Cost for Number {
    const IS_WHOLE: bool = false;
    #[inline]
    fn plus(self, other: Self) -> Option<Self> {
        Some(self + other).filter(|sum| sum.in_range() || sum.is_infinite())
    }

    fn minus(self, other: Self) -> Self {
        self - other
    }

    /// Floats that are not negative are in the order of their bits.
    #[inline]
    fn ordinal(self) -> u64 {
        self.key().to_bits()
    }

    #[inline]
    fn masked(self, mask: u32) -> Self {
        if mask == 0 { Self::ZERO } else { self }
    }

    #[inline]
    fn ordinal_of_sum(self, other: Self) -> u64 {
        (self + other).ordinal()
    }
}

/// No sum may reach the greatest value, so a table can hold that for a cost that fails.
macro_rules! whole_cost {
    ($($whole:ty),*) => {$(
        impl Cost for $whole {
            const IS_WHOLE: bool = true;
            #[inline(always)]
            fn plus(self, other: Self) -> Option<Self> {
                let sum = u64::from(self) + u64::from(other);
                (sum < u64::from(Self::MAX)).then_some(sum as Self)
            }

            fn minus(self, other: Self) -> Self {
                self - other
            }

            #[inline(always)]
            fn ordinal(self) -> u64 {
                self.into()
            }

            #[inline(always)]
            fn masked(self, mask: u32) -> Self {
                self & mask as Self
            }

            #[inline(always)]
            fn ordinal_of_sum(self, other: Self) -> u64 {
                u64::from(self) + u64::from(other)
            }
        }
    )*};
}
whole_cost!(u16, u32);

/// A move that knows its index among the moves of its state.
pub trait NumberedMove {
    /// Its index among all the moves from that state, barred or not.
    fn via(&self) -> u32;
}

impl NumberedMove for u32 {
    #[inline(always)]
    fn via(&self) -> u32 {
        *self
    }
}

/// A search problem as the loops see it: starts, a goal test, moves with their costs, and a heuristic.
pub trait World {
    type State: Clone + Eq + 'static;
    type Cost: Cost;
    type Move: NumberedMove;
    type Moves: Iterator<Item = Self::Move>;
    /// How many upcoming entries it can expand at once. The frontier tries to have so many in order.
    const BATCH: usize = 0;

    fn starts(&self) -> &[Self::State];
    fn is_goal(&self, state: &Self::State) -> Result<bool, Halt>;
    /// The moves to try from `entry`, in order, and how many it has pruned because `lookahead` will reject their
    /// children. A world can test many children at once, without a branch for each.
    fn moves(&self, entry: &Entry<Self>, lookahead: &impl Lookahead<Self>) -> Result<(Self::Moves, u64), Halt>;

    /// Where a move leads, unless something is in the way.
    fn target(&self, state: &Self::State, step: &Self::Move) -> Result<Option<Self::State>, Halt>;
    /// What a move costs, unless `allow` forbids it.
    fn price(&self, state: &Self::State, step: &Self::Move, child: &Self::State) -> Result<Option<Self::Cost>, Halt>;
    /// The heuristic, h.
    fn estimate(&self, state: &Self::State) -> Result<Self::Cost, Halt>;

    /// h of a child, for worlds that can update the parent's.
    #[inline(always)]
    fn estimate_after(
        &self,
        _parent: &Entry<Self>,
        _step: &Self::Move,
        child: &Self::State,
    ) -> Result<Self::Cost, Halt> {
        self.estimate(child)
    }

    /// What to do when g or f at `state` is too large for `Cost`.
    fn overflow(&self, _state: &Self::State) -> Halt {
        Halt::Unfit
    }

    /// Bytes that a state holds outside itself.
    #[inline(always)]
    fn heap_bytes(_state: &Self::State) -> usize {
        0
    }

    /// Bytes that the world has taken since the search began.
    #[inline(always)]
    fn bytes(&self) -> usize {
        0
    }

    /// Converts the world's own form of a state to the common one. `exact_cost` does so for a cost.
    fn exact_state(&self, state: &Self::State) -> State;
    fn exact_cost(&self, cost: Self::Cost) -> Number;
}

/// What a search knows that lets a world work ahead. By default it knows nothing.
pub trait Lookahead<W: World + ?Sized> {
    /// Whether children that will be rejected may be left out.
    #[inline(always)]
    fn allows_pruning(&self) -> bool {
        false
    }

    /// Whether a child at this `g` is sure to be turned away, now and later.
    #[inline(always)]
    fn will_reject(&self, _child: &W::State, _g: W::Cost) -> bool {
        false
    }

    /// Some entries that will be taken in this order, though others may come between.
    fn upcoming(&self) -> &[Entry<W>] {
        &[]
    }

    /// Whether a waiting entry would get children if it were taken now.
    fn will_expand(&self, _entry: &Entry<W>) -> bool {
        true
    }
}

/// The [`Lookahead`] of a search that keeps no frontier, which knows nothing.
pub struct NoLookahead;

impl<W: World> Lookahead<W> for NoLookahead {}

/// A node of the search tree: a state, as reached by one path.
pub struct Entry<W: World + ?Sized> {
    pub state: W::State,
    pub g: W::Cost,
    pub h: W::Cost,
    pub depth: u32,
    /// What the store needs to find that path. Each store gives it its own meaning.
    pub link: u32,
}

impl<W: World> Entry<W> {
    pub fn visit(&self, world: &W) -> Visit {
        let (g, h) = (world.exact_cost(self.g), world.exact_cost(self.h));
        Visit { state: world.exact_state(&self.state), g, h, depth: self.depth, link: self.link }
    }
}

impl<W: World> Clone for Entry<W> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), ..*self }
    }
}

/// How an entry comes to the frontier. Its parent is the entry that was taken last.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub via: u32,
    /// Its age under `replace_in_place`. Otherwise it is the newest.
    pub age: Option<u32>,
}

/// The open list, which holds entries until it is their turn to be expanded.
pub trait Frontier<W: World> {
    /// Whether it is quick enough that the search's own branches matter.
    const IS_QUICK: bool = false;
    fn push(&mut self, world: &W, entry: Entry<W>, arrival: Arrival) -> Result<(), Halt>;
    fn pop(&mut self) -> Option<Entry<W>>;

    /// As [`Lookahead::upcoming`].
    fn upcoming(&self) -> &[Entry<W>] {
        &[]
    }
    fn bytes(&self) -> usize;
}

/// How far a search has got with a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StateStatus {
    #[default]
    Unseen,
    Waiting,
    Expanded,
}

/// What is known of a state: `g` is that of the entry last added for it.
#[derive(Clone, Copy, Default)]
pub struct StateRecord<C> {
    pub status: StateStatus,
    pub g: C,
}

/// The closed list, which remembers states and the paths to them. A *slot* is where it keeps one state, and is good
/// until the next `locate` or `locate_entry`.
pub trait Store<W: World> {
    /// Whether it can keep two paths to one state, as reopening needs.
    const REOPENS: bool = false;

    /// The slot and record of a start or a child.
    fn locate(&mut self, state: &W::State) -> (usize, StateRecord<W::Cost>);

    /// The record of a state, without making one. A store may say that it is unseen.
    #[inline(always)]
    fn peek(&self, _state: &W::State) -> StateRecord<W::Cost> {
        StateRecord::default()
    }

    /// Whether `state` is known to have been added with `g` or less.
    #[inline(always)]
    fn has_as_cheap(&self, state: &W::State, g: W::Cost) -> bool {
        let known = self.peek(state);
        (known.status != StateStatus::Unseen) & (known.g <= g)
    }

    /// The slot and record of an entry taken from the frontier.
    #[inline]
    fn locate_entry(&mut self, entry: &Entry<W>) -> (usize, StateRecord<W::Cost>) {
        self.locate(&entry.state)
    }

    /// Marks a state as waiting, and returns the new entry's link.
    fn add(&mut self, slot: usize, g: W::Cost, parent: u32, via: u32) -> u32;
    /// Marks a state as expanded.
    fn expand(&mut self, world: &W, slot: usize, entry: &Entry<W>);
    /// The start that `entry` comes from, and its moves from the last to the first.
    fn trace_back(&mut self, world: &W, entry: &Entry<W>) -> (W::State, Vec<u32>);

    /// How many states were added before the first entry of this slot's state, in this round.
    /// Only a store that is used for `replace_in_place` has to know.
    fn age(&mut self, _slot: usize) -> Option<u32> {
        None
    }

    /// Whether `state` is that of an entry from `nearest` to `farthest` steps above `entry`.
    /// Only a store that is used for tree search has to know.
    fn is_above(&self, _entry: &Entry<W>, _state: &W::State, _nearest: usize, _farthest: usize) -> bool {
        false
    }

    fn bytes(&self) -> usize;
}

/// A store that can serve the rounds of `iterative_deepening`.
pub trait ResettableStore {
    /// Forgets everything. With `continues_links`, no link is given out a second time.
    fn reset(&mut self, continues_links: bool);
}

/// An entry in exact form, as an observer sees it. In the plain engine, `link` numbers the entries as they are added.
#[derive(Clone, Debug, PartialEq)]
pub struct Visit {
    pub state: State,
    pub g: Number,
    pub h: Number,
    pub depth: u32,
    pub link: u32,
}

impl Visit {
    pub fn f(&self) -> Number {
        self.g + self.h
    }
}

/// A listener that is told each event of a search. It can end the search by returning a [`Halt`].
pub trait Observer {
    /// An entry is added. It `replaces` if the waiting entry of the same state is removed for it.
    fn added(&mut self, _visit: Visit, _parent: u32, _arrival: Arrival, _replaces: bool) -> Result<(), Halt> {
        Ok(())
    }

    /// Whether to call `refused`. Most observers say no, which saves unpacking every child that is turned away.
    fn wants_refusals(&self) -> bool {
        false
    }

    /// `duplicates` does not add this child of the entry that was expanded last.
    fn refused(&mut self, _state: State, _g: Number, _via: u32) {}

    /// The search begins again at its starts. The `bound` is on f under `ida_star`, and otherwise on the depth.
    fn began_round(&mut self, _bound: Number) {}

    /// The entry was taken, but is not expanded.
    fn dropped(&mut self, _link: u32, _reason: DropReason) {}

    /// An entry is expanded. It is always `counted`, unless it is the answer and `count_goal` is off.
    fn expanded(&mut self, visit: Visit, counted: bool) -> Result<(), Halt>;

    /// A fast search turned out unfit, and the events begin again.
    fn restart(&mut self) {}

    fn bytes(&self) -> usize {
        0
    }
}

/// What a search reports besides its outcome. Without an observer, each event costs one predictable branch.
pub struct SearchHooks<'a> {
    pub observer: Option<&'a mut dyn Observer>,
    /// Whether `discovered`, `popped`, `max_frontier` and `max_depth` are wanted.
    pub counts_frontier: bool,
}

impl SearchHooks<'_> {
    pub const IDLE: Self = Self { observer: None, counts_frontier: false };

    /// The same hooks, lent to one round.
    pub fn reborrow(&mut self) -> SearchHooks<'_> {
        let observer = self.observer.as_mut().map(|observer| &mut **observer as &mut dyn Observer);
        SearchHooks { observer, counts_frontier: self.counts_frontier }
    }

    #[inline(always)]
    pub(super) fn is_idle(&self) -> bool {
        self.observer.is_none() && !self.counts_frontier
    }

    /// Calls `event` with the exact form of `entry`, if there is an observer.
    #[inline(always)]
    pub(super) fn notify<W: World>(
        &mut self,
        world: &W,
        entry: &Entry<W>,
        event: impl FnOnce(&mut dyn Observer, Visit) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        // It takes a copy, so that the caller's entry can stay in registers.
        #[cold]
        fn visit<W: World>(world: &W, entry: Entry<W>) -> Visit {
            entry.visit(world)
        }
        match &mut self.observer {
            None => Ok(()),
            Some(observer) => event(*observer, visit(world, entry.clone())),
        }
    }

    #[inline(always)]
    pub(super) fn refused<W: World>(&mut self, world: &W, state: W::State, g: W::Cost, via: u32) {
        if let Some(observer) = self.observer.as_mut().filter(|observer| observer.wants_refusals()) {
            observer.refused(world.exact_state(&state), world.exact_cost(g), via);
        }
    }

    #[inline(always)]
    pub(super) fn began_round(&mut self, bound: impl FnOnce() -> Number) {
        if let Some(observer) = &mut self.observer {
            observer.began_round(bound());
        }
    }

    #[inline(always)]
    pub(super) fn dropped(&mut self, link: u32, reason: DropReason) {
        if let Some(observer) = &mut self.observer {
            observer.dropped(link, reason);
        }
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        self.observer.as_ref().map_or(0, |observer| observer.bytes())
    }
}

/// Why an entry that is taken is not expanded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DropReason {
    /// Its state is expanded already.
    Copy,
    /// Its f is over the bound of IDA*.
    OverBound,
    /// A beam search has expanded enough entries of its depth.
    BeamFull,
}
