//! A compiled problem as a [`World`].

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::amounts::Currency;
use super::batch::{Batch, Child, Children};
use super::machine::Machine;
use super::program::MOST_LANES;
use super::registry::{Id, Registry};
use super::workshop::Workshop;
use crate::base::number::Number;
use crate::solve::engine::scale::Scale;
use crate::solve::search::{Entry, Halt, Indexed, Outlook, Sortable, State, World};

/// Its states are numbers, and its costs are counted in `C`.
pub struct Packed<C: Currency> {
    machine: Rc<Machine>,
    scale: Scale,
    starts: Vec<Id>,
    registry: RefCell<Registry>,
    work: RefCell<Work<C>>,
    /// Why the search has halted, if it has as unfit.
    pub setback: Cell<Setback>,
}

#[derive(Default)]
pub enum Setback {
    /// A cost, an h or a sum of them that the currency cannot hold.
    #[default]
    Amount,
    /// The variables have no room for this state.
    Outgrown(State),
    /// A move fails. Only the plain search can tell whether it is ever tried.
    Failure,
}

struct Work<C: Currency> {
    workshop: Workshop<C>,
    ahead: Batch<C>,
    /// For an entry that comes before those that are worked out ahead.
    aside: Batch<C>,
    /// Under `ida_star`, by depth on the path: how many states were registered when the entries at that depth were.
    registered_by_depth: Option<Vec<usize>>,
}

impl<C: Currency> Packed<C> {
    /// With `is_direct` a state's one word is its number. With `keeps_path_only`, as under `ida_star`,
    /// all states are forgotten but those on the path and their children.
    pub fn new(machine: Rc<Machine>, is_direct: bool, keeps_path_only: bool) -> Option<Self> {
        let mut registry = Registry::new(machine.packing.words.len(), is_direct);
        let start = |start: &State| {
            let words = machine.packing.pack(start, machine.problem.space.backdrop())?;
            Some(Id::new(registry.number(|word| words[word]), true))
        };
        let starts = machine.problem.starts.iter().map(start).collect::<Option<_>>()?;
        let registered_by_depth = keeps_path_only.then(|| vec![registry.len()]);
        let work = Work {
            workshop: Workshop::default(),
            ahead: Batch::default(),
            aside: Batch::default(),
            registered_by_depth,
        };
        let scale = machine.scale.unwrap_or(Scale::WHOLE);
        Some(Self { machine, scale, starts, registry: registry.into(), work: work.into(), setback: Cell::default() })
    }

    fn set_back(&self, setback: Setback) -> Halt {
        self.setback.set(setback);
        Halt::Unfit
    }

    #[inline(always)]
    fn children(
        &self,
        work: &mut Work<C>,
        entry: &Entry<Self>,
        outlook: &impl Outlook<Self>,
    ) -> Result<(Children<C>, u64), Halt> {
        let mut batch = &mut work.ahead;
        if !batch.goes_on_with(entry, outlook) {
            let later = if batch.is_spent() {
                outlook.upcoming()
            } else {
                batch = &mut work.aside;
                &[]
            };
            work.workshop.fill(
                batch,
                (entry.clone(), later),
                (&self.machine, &mut self.registry.borrow_mut()),
                outlook,
            );
        }
        match batch.serve() {
            Some(served) => Ok(served),
            None => Ok((self.plain_children(entry.state, &mut work.workshop)?, 0)),
        }
    }

    #[inline(never)]
    fn plain_children(&self, state: Id, workshop: &mut Workshop<C>) -> Result<Children<C>, Halt> {
        let Machine { problem, packing, .. } = &*self.machine;
        let plain = problem.children(&self.exact_state(&state)).map_err(|_| self.set_back(Setback::Failure))?;
        let (mut registry, mut children) = (self.registry.borrow_mut(), Vec::with_capacity(plain.len()));
        for child in plain {
            let words = packing.pack(&child.state, problem.space.backdrop());
            let words = words.ok_or_else(|| self.set_back(Setback::Outgrown(child.state)))?;
            let cost = C::of_number(child.cost, self.scale).ok_or(Halt::Unfit)?;
            children.push(Child {
                state: Id::new(registry.number(|word| words[word]), false),
                via: child.choice.via,
                cost,
                h: C::UNKNOWN,
            });
        }
        workshop.appraise(&mut children, &self.machine, &registry);
        Ok(Children { own: 0..children.len(), all: children.into() })
    }

    #[inline(never)]
    fn is_plain_goal(&self, state: Id) -> Result<bool, Halt> {
        self.machine.problem.is_goal(&self.exact_state(&state))
    }
}

impl<C: Currency> World for Packed<C> {
    type State = Id;
    type Cost = C;
    type Move = Child<C>;
    type Moves = Children<C>;
    const BATCH: usize = MOST_LANES / 2;

    fn starts(&self) -> &[Id] {
        &self.starts
    }

    #[inline(always)]
    fn is_goal(&self, state: &Id) -> Result<bool, Halt> {
        if state.may_be_goal() { self.is_plain_goal(*state) } else { Ok(false) }
    }

    #[inline(always)]
    fn moves(&self, entry: &Entry<Self>, outlook: &impl Outlook<Self>) -> Result<(Children<C>, u64), Halt> {
        let work = &mut *self.work.borrow_mut();
        if let Some(registered) = &mut work.registered_by_depth {
            registered.truncate(entry.depth as usize + 1);
            self.registry.borrow_mut().truncate(registered[entry.depth as usize]);
        }
        let children = self.children(work, entry, outlook);
        if let Some(registered) = &mut work.registered_by_depth {
            registered.push(self.registry.borrow().len());
        }
        children
    }

    #[inline(always)]
    fn target(&self, _: &Id, child: &Child<C>) -> Result<Option<Id>, Halt> {
        Ok(Some(child.state))
    }

    #[inline(always)]
    fn price(&self, _: &Id, child: &Child<C>, _: &Id) -> Result<Option<C>, Halt> {
        Ok(Some(child.cost))
    }

    #[inline(never)]
    fn estimate(&self, state: &Id) -> Result<C, Halt> {
        C::of_number(self.machine.problem.estimate(&self.exact_state(state))?, self.scale).ok_or(Halt::Unfit)
    }

    #[inline(always)]
    fn estimate_after(&self, _: &Entry<Self>, child: &Child<C>, _: &Id) -> Result<C, Halt> {
        if child.h == C::UNKNOWN { self.estimate(&{ child.state }) } else { Ok(child.h) }
    }

    fn bytes(&self) -> usize {
        // Each entry on the path holds a list of children.
        let depth = self.work.borrow().registered_by_depth.as_ref().map_or(0, Vec::len);
        let list = 64 + self.machine.problem.space.branching() * size_of::<Child<C>>();
        self.registry.borrow().bytes() + depth * list
    }

    fn exact_state(&self, state: &Id) -> State {
        let Machine { problem, packing, .. } = &*self.machine;
        self.registry.borrow().with_words(*state, |words| packing.unpack(words, problem.space.backdrop()))
    }

    #[inline]
    fn exact_cost(&self, cost: C) -> Number {
        cost.exact(self.scale)
    }
}

impl<C: Currency> Indexed for Packed<C> {
    #[inline(always)]
    fn index(state: &Id) -> usize {
        state.number()
    }

    fn state_at(index: usize) -> Id {
        Id::new(index, true)
    }
}

impl<C: Currency> Sortable for Packed<C> {
    fn sort_key(&self, state: &Id) -> State {
        self.machine.problem.sort_key(&self.exact_state(state))
    }
}
