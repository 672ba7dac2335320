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
use crate::solve::search::{ArrayIndex, Entry, Halt, Indexed, Lookahead, Sortable, State, Walkable, World};

/// The world of the general engine. Its states are numbers, its moves come from batches, and its costs are counted in
/// `C`.
pub struct PackedWorld<C: CostType> {
    compiled: Rc<CompiledProblem>,
    scale: Scale,
    starts: Vec<StateId>,
    state_table: RefCell<StateTable>,
    batches: RefCell<BatchState<C>>,
    /// Why the search has halted, if it has as unfit.
    pub restart_reason: Cell<RestartReason>,
}

/// Why a search of a [`PackedWorld`] has to start again.
#[derive(Default)]
pub enum RestartReason {
    /// The cost type cannot hold a cost, an h or a sum of them.
    #[default]
    CostOverflow,
    /// A variable of this state is outside its range.
    OutOfRange(State),
    /// A move fails. Only the plain search can tell whether it is ever tried.
    Failure,
}

/// The batches of a search in progress, and the means to fill them.
struct BatchState<C: CostType> {
    runner: BatchRunner<C>,
    /// The entries at the front of the frontier.
    ahead: ExpandedBatch<PackedWorld<C>>,
    /// A batch of one, for an entry that overtakes those in `ahead`.
    single: ExpandedBatch<PackedWorld<C>>,
    /// Under `ida_star`, by depth on the path: the state table's length once the entries at that depth were in it.
    table_len_by_depth: Option<Vec<usize>>,
}

impl<C: CostType> PackedWorld<C> {
    /// With `is_direct` a state's one word is its number. With `keeps_path_only`, as under `ida_star`,
    /// all states are forgotten but those on the path and their children.
    pub fn new(compiled: Rc<CompiledProblem>, is_direct: bool, keeps_path_only: bool) -> Option<Self> {
        let mut state_table = StateTable::new(compiled.packing.words.len(), is_direct);
        let start = |start: &State| {
            let words = compiled.packing.pack(start, compiled.problem.space.backdrop())?;
            Some(StateId::new(state_table.number(&words), true))
        };
        let starts = compiled.problem.starts.iter().map(start).collect::<Option<_>>()?;
        let table_len_by_depth = keeps_path_only.then(|| vec![state_table.len()]);
        let batches = BatchState {
            runner: BatchRunner::default(),
            ahead: ExpandedBatch::default(),
            single: ExpandedBatch::default(),
            table_len_by_depth,
        };
        let scale = compiled.scale.unwrap_or(Scale::WHOLE);
        Some(Self {
            compiled,
            scale,
            starts,
            state_table: state_table.into(),
            batches: batches.into(),
            restart_reason: Cell::default(),
        })
    }

    fn restart_for(&self, restart_reason: RestartReason) -> Halt {
        self.restart_reason.set(restart_reason);
        Halt::Unfit
    }

    /// The children of `entry`, and how many more were pruned. It runs a batch unless they are waiting.
    #[inline(always)]
    fn children(
        &self,
        batches: &mut BatchState<C>,
        entry: &Entry<Self>,
        lookahead: &impl Lookahead<Self>,
    ) -> Result<(BatchChildren<C>, u64), Halt> {
        let mut batch = &mut batches.ahead;
        if !batch.advance_to(entry, lookahead) {
            let later = if batch.is_exhausted() {
                lookahead.upcoming()
            } else {
                batch = &mut batches.single;
                &[]
            };
            batches.runner.fill(
                batch,
                entry.clone(),
                later,
                &self.compiled,
                &mut self.state_table.borrow_mut(),
                lookahead,
            );
        }
        match batch.next_children() {
            Some(served) => Ok(served),
            None => Ok((self.plain_children(entry.state, &mut batches.runner)?, 0)),
        }
    }

    /// The fallback: unpacks `state`, has the plain evaluator make its children, and packs them.
    #[inline(never)]
    fn plain_children(&self, state: StateId, runner: &mut BatchRunner<C>) -> Result<BatchChildren<C>, Halt> {
        let CompiledProblem { problem, packing, .. } = &*self.compiled;
        let plain =
            problem.children(&self.exact_state(&state)).map_err(|_| self.restart_for(RestartReason::Failure))?;
        let (mut state_table, mut children) = (self.state_table.borrow_mut(), Vec::with_capacity(plain.len()));
        for child in plain {
            let words = packing.pack(&child.state, problem.space.backdrop());
            let words = words.ok_or_else(|| self.restart_for(RestartReason::OutOfRange(child.state)))?;
            let cost = C::of_number(child.cost, self.scale).ok_or(Halt::Unfit)?;
            children.push(BatchChild {
                state: StateId::new(state_table.number(&words), false),
                via: child.choice.via,
                cost,
                h: C::UNKNOWN,
            });
        }
        runner.run_heuristic(&mut children, &self.compiled, &state_table);
        Ok(BatchChildren { indices: 0..children.len(), all: children.into() })
    }

    #[inline(never)]
    fn is_plain_goal(&self, state: StateId) -> Result<bool, Halt> {
        self.compiled.problem.is_goal(&self.exact_state(&state))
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
        let batches = &mut *self.batches.borrow_mut();
        if let Some(lengths) = &mut batches.table_len_by_depth {
            lengths.truncate(entry.depth as usize + 1);
            self.state_table.borrow_mut().truncate(lengths[entry.depth as usize]);
        }
        let children = self.children(batches, entry, lookahead);
        if let Some(lengths) = &mut batches.table_len_by_depth {
            lengths.push(self.state_table.borrow().len());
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
        C::of_number(self.compiled.problem.estimate(&self.exact_state(state))?, self.scale).ok_or(Halt::Unfit)
    }

    #[inline(always)]
    fn estimate_after(&self, _: &Entry<Self>, child: &BatchChild<C>, _: &StateId) -> Result<C, Halt> {
        if child.h == C::UNKNOWN { self.estimate(&{ child.state }) } else { Ok(child.h) }
    }

    fn bytes(&self) -> usize {
        // Each entry on the path holds a list of children.
        let depth = self.batches.borrow().table_len_by_depth.as_ref().map_or(0, Vec::len);
        let list = 64 + self.compiled.problem.space.branching() * size_of::<BatchChild<C>>();
        self.state_table.borrow().bytes() + depth * list
    }

    fn exact_state(&self, state: &StateId) -> State {
        let CompiledProblem { problem, packing, .. } = &*self.compiled;
        self.state_table.borrow().with_words(*state, |words| packing.unpack(words, problem.space.backdrop()))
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

impl<C: CostType> Walkable for PackedWorld<C> {
    type Index = ArrayIndex;
}

impl<C: CostType> Sortable for PackedWorld<C> {
    fn sort_key(&self, state: &StateId) -> State {
        self.compiled.problem.sort_key(&self.exact_state(state))
    }
}
