//! Runs the compiled programs on many entries at once, and fills a batch. Its loops do one thing each, and none
//! branches on what the store says. That lets many reads of the store overlap.

use std::ops::Range;
use std::rc::Rc;

use super::batch::{BatchChild, BatchTotals, BatchWorld, ExpandedBatch};
use super::children::{ChildProgram, MOVES_IN_MASK};
use super::compiled::CompiledProblem;
use super::costs::CostType;
use super::program::{ColumnStorage, ColumnView, MOST_LANES};
use super::state_table::{StateId, StateTable};
use crate::solve::engine::bits::SetBits;
use crate::solve::search::{Entry, Lookahead};
use crate::solve::world::Geometry;

/// Up to so many moves are listed without a branch.
const FEW_MOVES: usize = 4;

/// The input of one lane of the children's program: a state or, on a graph, one of its edges.
#[derive(Clone, Copy)]
struct BatchRow<C> {
    state: StateId,
    g: C,
    /// The edge's index among all the graph's exits, or -1 for the state's other moves.
    exit: i32,
    /// The index of the lane's first move among those of its state.
    first_via: u32,
}

/// The working memory for filling batches, which is kept so that a batch allocates nothing.
#[derive(Default)]
pub struct BatchRunner<C> {
    child_columns: ColumnStorage,
    heuristic_columns: ColumnStorage,
    /// On a graph, the edges of each parent.
    exits: Vec<Range<u32>>,
    lanes: Vec<BatchRow<C>>,
    /// Where each parent's lanes begin, and at last their number.
    first_lanes: Vec<usize>,
    output: BatchOutput,
}

/// The lists that are made while children are read out of a program's columns.
#[derive(Default)]
struct BatchOutput {
    /// The move and the lane of each child in the current run of the program.
    allowed: Vec<[u16; 2]>,
    /// The words of those children, one child after another.
    words: Vec<i32>,
    /// The totals before each lane, and after the last.
    totals: Vec<BatchTotals>,
    /// How many children survive pruning before each one, and after the last.
    kept_before: Vec<u32>,
}

impl<C: CostType> BatchRunner<C> {
    /// Fills `batch` anew, for `first` and as many of `later` as will be expanded and fit.
    #[inline(never)]
    pub fn fill<W: BatchWorld<C>>(
        &mut self,
        batch: &mut ExpandedBatch<W>,
        first: Entry<W>,
        later: &[Entry<W>],
        compiled: &CompiledProblem,
        state_table: &mut StateTable,
        lookahead: &impl Lookahead<W>,
    ) {
        let later = &later[..later.len().min(MOST_LANES - 1)];
        // An entry that would get no children is overwritten by the next.
        let mut count = 1;
        batch.parents.clear();
        batch.parents.resize(1 + later.len(), first);
        for entry in later {
            batch.parents[count] = entry.clone();
            count += usize::from(lookahead.will_expand(entry));
        }
        batch.parents.truncate(count);
        batch.served = 0;
        Rc::make_mut(&mut batch.children).clear();
        batch.totals.clear();
        batch.totals.push(BatchTotals::default());

        match (&compiled.children.bare_edges, compiled.problem.space.geometry()) {
            (Some(edges), Geometry::Nodes(graph)) if state_table.is_direct => edges.follow(graph, batch),
            _ => self.run_moves(batch, compiled, state_table),
        }
        let children = Rc::make_mut(&mut batch.children);
        self.output.prune(children, lookahead);
        self.run_heuristic(children, compiled, state_table);
        for total in &mut batch.totals {
            total.kept = self.output.kept_before[total.generated as usize];
        }
    }

    /// Adds each parent's totals and children to `batch`. Until they are pruned, they have its g in place of h.
    fn run_moves<W: BatchWorld<C>>(
        &mut self,
        batch: &mut ExpandedBatch<W>,
        compiled: &CompiledProblem,
        state_table: &mut StateTable,
    ) {
        self.assign_lanes(&batch.parents, compiled, state_table);
        let (children, child_program) = (Rc::make_mut(&mut batch.children), &compiled.children);
        self.output.totals.clear();
        self.output.totals.push(BatchTotals::default());
        for lanes in self.lanes.chunks(MOST_LANES) {
            let mut view = child_program.program.view(&mut self.child_columns, lanes.len());
            state_table.load(lanes.iter().map(|lane| lane.state), &mut view);
            if let Some(input) = child_program.exit_input {
                view.set_input(input, lanes.iter().map(|lane| lane.exit));
            }
            view.run();
            self.output.gather(lanes, child_program, &view, state_table, children);
        }
        batch.totals.extend(self.first_lanes[1..].iter().map(|&lane| self.output.totals[lane]));
    }

    /// Gives each parent one lane or, on a graph, one for each edge and maybe one for its declared moves.
    fn assign_lanes<W: BatchWorld<C>>(
        &mut self,
        parents: &[Entry<W>],
        compiled: &CompiledProblem,
        state_table: &StateTable,
    ) {
        self.lanes.clear();
        self.first_lanes.clear();
        let of_states =
            parents.iter().map(|parent| BatchRow { state: parent.state, g: parent.g, exit: -1, first_via: 0 });
        let (Geometry::Nodes(graph), Some(_)) = (compiled.problem.space.geometry(), compiled.children.exit_input)
        else {
            self.first_lanes.extend(0..=parents.len());
            return self.lanes.extend(of_states);
        };
        let node = |parent: &Entry<W>| state_table.with_words(parent.state, |words| compiled.packing.place_of(words));
        self.exits.clear();
        self.exits.extend(parents.iter().map(|parent| graph.out_edge_range(node(parent).unwrap_or(0))));
        for (lane, exits) in of_states.zip(&self.exits) {
            self.first_lanes.push(self.lanes.len());
            self.lanes.extend(exits.clone().map(|exit| BatchRow {
                exit: exit as i32,
                first_via: exit - exits.start,
                ..lane
            }));
            if compiled.children.has_choices_after_edges {
                self.lanes.push(BatchRow { first_via: exits.len() as u32, ..lane });
            }
        }
        self.first_lanes.push(self.lanes.len());
    }

    /// Gives each child its h, and says whether it may be a goal.
    pub fn run_heuristic(
        &mut self,
        children: &mut [BatchChild<C>],
        compiled: &CompiledProblem,
        state_table: &StateTable,
    ) {
        let heuristic = &compiled.heuristic;
        for children in children.chunks_mut(MOST_LANES) {
            let mut view = heuristic.program.view(&mut self.heuristic_columns, children.len());
            state_table.load(children.iter().map(|child| child.state), &mut view);
            view.run();
            let [h, second_side] = heuristic.h.map(|column| view.column(column));
            let outputs = h.iter().zip(second_side).zip(view.column(heuristic.may_be_goal));
            for (child, ((&h, &second_side), &may_be_goal)) in children.iter_mut().zip(outputs) {
                child.h = if h < 0 { C::UNKNOWN } else { C::of_outputs([h, second_side], &heuristic.unit) };
                child.state = StateId::new(child.state.number(), may_be_goal != 0);
            }
        }
    }
}

impl BatchOutput {
    /// Fills `allowed`, and adds the totals of each of the `lanes`, counting on from `before` children. Returns how
    /// many moves are allowed.
    #[inline(never)]
    fn list_allowed(&mut self, lanes: usize, child_program: &ChildProgram, view: &ColumnView, before: usize) -> usize {
        let (mut fallbacks, mut count) = (self.totals[self.totals.len() - 1].fallbacks, 0);
        self.allowed.resize(self.allowed.len().max(child_program.moves.len() * lanes + 1), [0; 2]);
        let (allowed, needs_fallback) = (&mut self.allowed[..], &view.column(child_program.needs_fallback)[..lanes]);
        let mut totals_after = |lane: usize, count: usize| {
            fallbacks += needs_fallback[lane] as u32;
            BatchTotals { generated: (before + count) as u32, kept: 0, fallbacks }
        };
        // A few moves are gone through without a branch. Of many, most are barred.
        if let [mask] = child_program.masks[..]
            && child_program.moves.len() <= FEW_MOVES
        {
            let moves = child_program.moves.len() as u16;
            self.totals.extend(view.column(mask)[..lanes].iter().enumerate().map(|(lane, mask)| {
                let mut try_move = |index: u16| {
                    allowed[count] = [index, lane as u16];
                    count += (mask >> index & 1) as usize;
                };
                if moves == 1 {
                    try_move(0)
                } else {
                    (0..FEW_MOVES as u16).for_each(try_move)
                }
                totals_after(lane, count)
            }));
        } else {
            self.totals.extend((0..lanes).map(|lane| {
                for (&mask, first) in child_program.masks.iter().zip((0..u16::MAX).step_by(MOVES_IN_MASK)) {
                    for bit in SetBits(view.get(mask, lane) as u32) {
                        allowed[count] = [first + bit as u16, lane as u16];
                        count += 1;
                    }
                }
                totals_after(lane, count)
            }));
        }
        count
    }

    /// Adds the children on `view`, lane by lane.
    #[inline(never)]
    fn gather<C: CostType>(
        &mut self,
        lanes: &[BatchRow<C>],
        child_program: &ChildProgram,
        view: &ColumnView,
        state_table: &mut StateTable,
        children: &mut Vec<BatchChild<C>>,
    ) {
        let first = children.len();
        let count = self.list_allowed(lanes.len(), child_program, view, first);
        let allowed = self.allowed[..count].iter();
        let allowed = allowed.map(|&[index, lane]| (&child_program.moves[usize::from(index)], usize::from(lane)));
        children.extend(allowed.clone().map(|(columns, lane)| BatchChild {
            state: StateId::new(view.get(columns.child[0], lane) as usize, false),
            via: lanes[lane].first_via + view.get(columns.via, lane) as u32,
            cost: C::of_outputs([view.get(columns.cost, lane), 0], &columns.unit),
            h: lanes[lane].g,
        }));
        if !state_table.is_direct {
            self.words.clear();
            for (columns, lane) in allowed {
                self.words.extend(columns.child.iter().map(|&word| view.get(word, lane)));
            }
            state_table.number_all(&self.words, children[first..].iter_mut().map(|child| &mut child.state));
        }
    }

    /// Leaves out the children that the search will reject.
    #[inline(never)]
    fn prune<C: CostType, W: BatchWorld<C>>(
        &mut self,
        children: &mut Vec<BatchChild<C>>,
        lookahead: &impl Lookahead<W>,
    ) {
        let (prunes, mut kept) = (lookahead.allows_pruning(), 0);
        self.kept_before.clear();
        self.kept_before.push(0);
        self.kept_before.extend(children.iter().map(|&BatchChild { state, cost, h: g, .. }| {
            kept += u32::from(!(prunes & g.plus(cost).is_some_and(|g| lookahead.will_reject(&state, g))));
            kept
        }));
        // A pruned child is copied too, and the next one takes its place.
        for (index, &position) in self.kept_before[..children.len()].iter().enumerate() {
            children[position as usize] = children[index];
        }
        children.truncate(kept as usize);
    }
}
