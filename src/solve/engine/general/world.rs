//! A compiled problem as a [`World`].

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::batch::{BatchChild, BatchChildren, ExpandedBatch};
use super::batch_runner::BatchRunner;
use super::compiled::CompiledProblem;
use super::costs::CostType;
use super::program::MOST_LANES;
use super::state_table::{StateId, StateTable};
use crate::base::number::Number;
use crate::solve::engine::scale::Scale;
use crate::solve::search::{Entry, Halt, Indexed, Lookahead, Sortable, State, World};

/// Its states are numbers, and its costs are counted in `C`.
pub struct PackedWorld<C: CostType> {
    machine: Rc<CompiledProblem>,
    scale: Scale,
    starts: Vec<StateId>,
    registry: RefCell<StateTable>,
    work: RefCell<BatchState<C>>,
    /// Why the search has halted, if it has as unfit.
    pub setback: Cell<RestartReason>,
}

#[derive(Default)]
pub enum RestartReason {
    /// A cost, an h or a sum of them that the currency cannot hold.
    #[default]
    Amount,
    /// The variables have no room for this state.
    Outgrown(State),
    /// A move fails. Only the plain search can tell whether it is ever tried.
    Failure,
}

struct BatchState<C: CostType> {
    workshop: BatchRunner<C>,
    ahead: ExpandedBatch<PackedWorld<C>>,
    /// For an entry that comes before those that are worked out ahead.
    aside: ExpandedBatch<PackedWorld<C>>,
    /// Under `ida_star`, by depth on the path: how many states were registered when the entries at that depth were.
    registered_by_depth: Option<Vec<usize>>,
}

impl<C: CostType> PackedWorld<C> {
    /// With `is_direct` a state's one word is its number. With `keeps_path_only`, as under `ida_star`,
    /// all states are forgotten but those on the path and their children.
    pub fn new(machine: Rc<CompiledProblem>, is_direct: bool, keeps_path_only: bool) -> Option<Self> {
        let mut registry = StateTable::new(machine.packing.words.len(), is_direct);
        let start = |start: &State| {
            let words = machine.packing.pack(start, machine.problem.space.backdrop())?;
            Some(StateId::new(registry.number(|word| words[word]), true))
        };
        let starts = machine.problem.starts.iter().map(start).collect::<Option<_>>()?;
        let registered_by_depth = keeps_path_only.then(|| vec![registry.len()]);
        let work = BatchState {
            workshop: BatchRunner::default(),
            ahead: ExpandedBatch::default(),
            aside: ExpandedBatch::default(),
            registered_by_depth,
        };
        let scale = machine.scale.unwrap_or(Scale::WHOLE);
        Some(Self { machine, scale, starts, registry: registry.into(), work: work.into(), setback: Cell::default() })
    }

    fn set_back(&self, setback: RestartReason) -> Halt {
        self.setback.set(setback);
        Halt::Unfit
    }

    #[inline(always)]
    fn children(
        &self,
        work: &mut BatchState<C>,
        entry: &Entry<Self>,
        lookahead: &impl Lookahead<Self>,
    ) -> Result<(BatchChildren<C>, u64), Halt> {
        let mut batch = &mut work.ahead;
        if !batch.goes_on_with(entry, lookahead) {
            let later = if batch.is_spent() {
                lookahead.upcoming()
            } else {
                batch = &mut work.aside;
                &[]
            };
            work.workshop.fill(batch, entry.clone(), later, &self.machine, &mut self.registry.borrow_mut(), lookahead);
        }
        match batch.serve() {
            Some(served) => Ok(served),
            None => Ok((self.plain_children(entry.state, &mut work.workshop)?, 0)),
        }
    }

    #[inline(never)]
    fn plain_children(&self, state: StateId, workshop: &mut BatchRunner<C>) -> Result<BatchChildren<C>, Halt> {
        let CompiledProblem { problem, packing, .. } = &*self.machine;
        let plain = problem.children(&self.exact_state(&state)).map_err(|_| self.set_back(RestartReason::Failure))?;
        let (mut registry, mut children) = (self.registry.borrow_mut(), Vec::with_capacity(plain.len()));
        for child in plain {
            let words = packing.pack(&child.state, problem.space.backdrop());
            let words = words.ok_or_else(|| self.set_back(RestartReason::Outgrown(child.state)))?;
            let cost = C::of_number(child.cost, self.scale).ok_or(Halt::Unfit)?;
            children.push(BatchChild {
                state: StateId::new(registry.number(|word| words[word]), false),
                via: child.choice.via,
                cost,
                h: C::UNKNOWN,
            });
        }
        workshop.appraise(&mut children, &self.machine, &registry);
        Ok(BatchChildren { own: 0..children.len(), all: children.into() })
    }

    #[inline(never)]
    fn is_plain_goal(&self, state: StateId) -> Result<bool, Halt> {
        self.machine.problem.is_goal(&self.exact_state(&state))
    }
}

impl<C: CostType> World for PackedWorld<C> {
    type State = StateId;
    type Cost = C;
    type Move = BatchChild<C>;
    type Moves = BatchChildren<C>;
    const BATCH: usize = MOST_LANES / 2;

    fn starts(&self) -> &[StateId] {
        &self.starts
    }

    #[inline(always)]
    fn is_goal(&self, state: &StateId) -> Result<bool, Halt> {
        if state.may_be_goal() { self.is_plain_goal(*state) } else { Ok(false) }
    }

    #[inline(always)]
    fn moves(&self, entry: &Entry<Self>, lookahead: &impl Lookahead<Self>) -> Result<(BatchChildren<C>, u64), Halt> {
        let work = &mut *self.work.borrow_mut();
        if let Some(registered) = &mut work.registered_by_depth {
            registered.truncate(entry.depth as usize + 1);
            self.registry.borrow_mut().truncate(registered[entry.depth as usize]);
        }
        let children = self.children(work, entry, lookahead);
        if let Some(registered) = &mut work.registered_by_depth {
            registered.push(self.registry.borrow().len());
        }
        children
    }

    #[inline(always)]
    fn target(&self, _: &StateId, child: &BatchChild<C>) -> Result<Option<StateId>, Halt> {
        Ok(Some(child.state))
    }

    #[inline(always)]
    fn price(&self, _: &StateId, child: &BatchChild<C>, _: &StateId) -> Result<Option<C>, Halt> {
        Ok(Some(child.cost))
    }

    #[inline(never)]
    fn estimate(&self, state: &StateId) -> Result<C, Halt> {
        C::of_number(self.machine.problem.estimate(&self.exact_state(state))?, self.scale).ok_or(Halt::Unfit)
    }

    #[inline(always)]
    fn estimate_after(&self, _: &Entry<Self>, child: &BatchChild<C>, _: &StateId) -> Result<C, Halt> {
        if child.h == C::UNKNOWN { self.estimate(&{ child.state }) } else { Ok(child.h) }
    }

    fn bytes(&self) -> usize {
        // Each entry on the path holds a list of children.
        let depth = self.work.borrow().registered_by_depth.as_ref().map_or(0, Vec::len);
        let list = 64 + self.machine.problem.space.branching() * size_of::<BatchChild<C>>();
        self.registry.borrow().bytes() + depth * list
    }

    fn exact_state(&self, state: &StateId) -> State {
        let CompiledProblem { problem, packing, .. } = &*self.machine;
        self.registry.borrow().with_words(*state, |words| packing.unpack(words, problem.space.backdrop()))
    }

    #[inline]
    fn exact_cost(&self, cost: C) -> Number {
        cost.exact(self.scale)
    }
}

impl<C: CostType> Indexed for PackedWorld<C> {
    #[inline(always)]
    fn index(state: &StateId) -> usize {
        state.number()
    }

    fn state_at(index: usize) -> StateId {
        StateId::new(index, true)
    }
}

impl<C: CostType> Sortable for PackedWorld<C> {
    fn sort_key(&self, state: &StateId) -> State {
        self.machine.problem.sort_key(&self.exact_state(state))
    }
}
