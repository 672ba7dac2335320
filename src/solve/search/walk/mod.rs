//! A walk numbers the states of a world as it meets them, and gives the moves of any state that it has met.
//!
//! With the edges `A -> B`, `A -> C` and `B -> C`, a walk from `A` numbers the states A = 0, B = 1 and C = 2. Expanding
//! them in that order is a breadth-first search, which gives the moves 0 to 1, 0 to 2, and 1 to 2.
//! It answers questions about a whole space, and runs on the same worlds as the searches do.

mod contour;
mod index;

pub use contour::Contour;
pub use index::{ArrayIndex, StateIndex, Walkable};

use super::limits::Meter;
use super::outcome::{Counts, Halt};
use super::state::State;
use super::traits::{Cost, Entry, Lookahead, NONE};
use crate::base::number::Number;
use crate::lang::expr::Fault;

/// How many states a world is told of in advance, so that it can expand them at once.
pub const MOST_PLANNED: usize = 64;

/// A legal move between two states of a walk, which are given by their indices.
#[derive(Clone, Copy)]
pub struct WalkedMove<C = Number> {
    pub from: u32,
    pub to: u32,
    pub cost: C,
}

/// A walk that is under way.
pub struct Walk<'a, 'm, W: Walkable> {
    world: &'a W,
    meter: &'a mut Meter<'m>,
    index: W::Index,
    /// In the order of discovery.
    states: Vec<W::State>,
    /// The h of each of the `states`.
    estimates: Vec<W::Cost>,
    /// The moves of the state that was expanded last.
    moves: Vec<WalkedMove<W::Cost>>,
    /// States that are to be expanded in this order, from `next_planned` on. An entry's link is its state's index.
    planned: Vec<Entry<W>>,
    next_planned: usize,
    counts: Counts,
    /// What the states hold outside themselves.
    heap_bytes: usize,
    /// The memory that the caller has taken for the walk, which counts against the limit too.
    pub caller_bytes: usize,
    /// Whether moves to known states may be left out.
    pub wants_new_states_only: bool,
    /// Whether the walk goes on without a move that fails in this way.
    pub ignores: fn(&Fault) -> bool,
}

impl<'a, 'm, W: Walkable> Walk<'a, 'm, W> {
    pub fn new(world: &'a W, meter: &'a mut Meter<'m>) -> Self {
        Self {
            world,
            meter,
            index: W::Index::default(),
            states: Vec::new(),
            estimates: Vec::new(),
            moves: Vec::new(),
            planned: Vec::new(),
            next_planned: 0,
            counts: Counts::default(),
            heap_bytes: 0,
            caller_bytes: 0,
            wants_new_states_only: false,
            ignores: |_| false,
        }
    }

    /// Adds those of the world's starts that are new, and returns the indices of all.
    pub fn add_starts(&mut self) -> Result<Vec<u32>, Halt> {
        let (world, mut indices) = (self.world, Vec::new());
        for start in world.starts() {
            self.meter.admit_start()?;
            indices.push(self.add(start, || world.estimate(start))?);
        }
        Ok(indices)
    }

    /// How many states it has met.
    pub fn len(&self) -> u32 {
        self.states.len() as u32
    }

    pub fn state(&self, index: u32) -> State {
        self.world.exact_state(&self.states[index as usize])
    }

    #[inline(always)]
    pub fn is_goal(&self, index: u32) -> Result<bool, Halt> {
        self.world.is_goal(&self.states[index as usize])
    }

    #[inline(always)]
    pub fn estimates(&self) -> &[W::Cost] {
        &self.estimates
    }

    /// The moves of the state that was expanded last.
    #[inline(always)]
    pub fn moves(&self) -> &[WalkedMove<W::Cost>] {
        &self.moves
    }

    pub fn exact_cost(&self, cost: W::Cost) -> Number {
        self.world.exact_cost(cost)
    }

    pub fn work(&self) -> u64 {
        self.counts.work()
    }

    /// Works out the [`Self::moves`] of the state at `index`, and adds their new states. `upcoming` are the states
    /// that the caller will expand next, which only affects the speed.
    #[inline]
    pub fn expand(&mut self, index: u32, upcoming: impl Iterator<Item = u32>) -> Result<(), Halt> {
        self.plan(index, upcoming);
        self.expand_planned(self.counts)?;
        self.counts.expanded += 1;
        Ok(())
    }

    /// As `expand`, for a state that has been expanded before. It does not count against `limit expanded` again.
    #[inline]
    pub fn expand_again(&mut self, index: u32, upcoming: impl Iterator<Item = u32>) -> Result<(), Halt> {
        self.plan(index, upcoming);
        self.expand_planned(Counts { expanded: self.counts.expanded.saturating_sub(1), ..self.counts })
    }

    /// Makes the state at `index` the next of the plan.
    #[inline(always)]
    fn plan(&mut self, index: u32, upcoming: impl Iterator<Item = u32>) {
        if self.planned.get(self.next_planned).is_some_and(|next| next.link == index) {
            return;
        }
        let entry = |link: u32| {
            let (state, h) = (self.states[link as usize].clone(), self.estimates[link as usize]);
            Entry { state, g: W::Cost::default(), h, depth: 0, link }
        };
        self.planned.clear();
        self.planned.extend(std::iter::once(index).chain(upcoming).take(MOST_PLANNED).map(entry));
        self.next_planned = 0;
    }

    #[inline(never)]
    fn expand_planned(&mut self, metered: Counts) -> Result<(), Halt> {
        let (world, entry) = (self.world, self.planned[self.next_planned].clone());
        self.meter.admit(&metered, || {
            let lists = 2 * (size_of_val(&self.states[..]) + size_of_val(&self.estimates[..]));
            world.bytes() + self.index.bytes() + lists + self.heap_bytes + self.caller_bytes
        })?;
        self.next_planned += 1;
        self.moves.clear();
        let (moves, left_out) = match world.moves(&entry, &*self) {
            Ok(moves) => moves,
            Err(halt) => return self.unless_ignored(halt),
        };
        for step in moves {
            if let Err(halt) = self.follow(&entry, &step) {
                self.unless_ignored(halt)?;
            }
        }
        self.counts.generated += left_out + self.moves.len() as u64;
        Ok(())
    }

    /// Adds `step` to the moves, if it is allowed.
    #[inline(always)]
    fn follow(&mut self, parent: &Entry<W>, step: &W::Move) -> Result<(), Halt> {
        let world = self.world;
        let Some(child) = world.target(&parent.state, step)? else { return Ok(()) };
        let Some(cost) = world.price(&parent.state, step, &child)? else { return Ok(()) };
        let cost = checked(cost, world, &child)?;
        let to = self.add(&child, || world.estimate_after(parent, step, &child))?;
        self.moves.push(WalkedMove { from: parent.link, to, cost });
        Ok(())
    }

    /// The index of `state`. If it is new, it gets the next one, and its h from `estimate`.
    #[inline(always)]
    fn add(&mut self, state: &W::State, estimate: impl FnOnce() -> Result<W::Cost, Halt>) -> Result<u32, Halt> {
        let index = self.index.index_mut(state);
        if *index == NONE {
            self.estimates.push(checked(estimate()?, self.world, state)?);
            *index = self.states.len() as u32;
            self.heap_bytes += W::heap_bytes(state);
            self.states.push(state.clone());
        }
        Ok(*index)
    }

    #[cold]
    fn unless_ignored(&self, halt: Halt) -> Result<(), Halt> {
        match halt {
            Halt::Failed(fault) if (self.ignores)(&fault) => Ok(()),
            halt => Err(halt),
        }
    }
}

/// A fast world marks a cost or an h that fails by a number that nothing can be added to.
#[inline(always)]
fn checked<W: Walkable>(cost: W::Cost, world: &W, state: &W::State) -> Result<W::Cost, Halt> {
    cost.plus(W::Cost::default()).ok_or_else(|| world.overflow(state))
}

impl<W: Walkable> Lookahead<W> for Walk<'_, '_, W> {
    #[inline(always)]
    fn allows_pruning(&self) -> bool {
        self.wants_new_states_only
    }

    #[inline(always)]
    fn will_reject(&self, child: &W::State, _: W::Cost) -> bool {
        self.wants_new_states_only && self.index.quick_index(child) != NONE
    }

    #[inline(always)]
    fn upcoming(&self) -> &[Entry<W>] {
        &self.planned[self.next_planned..]
    }

    /// What is left over from the search for a contour will not be.
    #[inline(always)]
    fn will_expand(&self, entry: &Entry<W>) -> bool {
        entry.link < self.len()
    }
}
