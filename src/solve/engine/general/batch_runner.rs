//! Runs a machine's programs on many entries at once, and fills a batch.
//!
//! Its loops do one thing each, and none branches on what the store says. That lets many looks into the store overlap.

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

const FEW_MOVES: usize = 4;

/// One run of the children's program: for a state or, on a graph, for one of its edges.
#[derive(Clone, Copy)]
struct BatchRow<C> {
    state: StateId,
    g: C,
    /// -1 for the declared moves.
    exit: i32,
    first_via: u32,
}

#[derive(Default)]
pub struct BatchRunner<C> {
    of_children: ColumnStorage,
    of_appraisals: ColumnStorage,
    /// On a graph, by parent.
    exits: Vec<Range<u32>>,
    lanes: Vec<BatchRow<C>>,
    /// Where each parent's lanes begin, and at last their number.
    first_lanes: Vec<usize>,
    harvest: BatchOutput,
}

/// What is taken from the sheets.
#[derive(Default)]
struct BatchOutput {
    /// The move and the lane of each child on the sheet at hand.
    allowed: Vec<[u16; 2]>,
    /// Before each lane, and after the last.
    tallies: Vec<BatchTotals>,
    /// Before each child, and after the last.
    kept_before: Vec<u32>,
}

impl<C: CostType> BatchRunner<C> {
    /// Fills `batch` anew, for `first` and as many of `later` as are due and fit.
    #[inline(never)]
    pub fn fill<W: BatchWorld<C>>(
        &mut self,
        batch: &mut ExpandedBatch<W>,
        first: Entry<W>,
        later: &[Entry<W>],
        machine: &CompiledProblem,
        registry: &mut StateTable,
        lookahead: &impl Lookahead<W>,
    ) {
        let later = &later[..later.len().min(MOST_LANES - 1)];
        // An entry that would get no children is overwritten by the next.
        let mut count = 1;
        batch.parents.clear();
        batch.parents.resize(1 + later.len(), first);
        for entry in later {
            batch.parents[count] = entry.clone();
            count += usize::from(lookahead.is_due(entry));
        }
        batch.parents.truncate(count);
        batch.served = 0;
        Rc::make_mut(&mut batch.children).clear();
        batch.tallies.clear();
        batch.tallies.push(BatchTotals::default());

        match (&machine.children.bare_edges, machine.problem.space.geometry()) {
            (Some(edges), Geometry::Nodes(graph)) if registry.is_direct => edges.follow(graph, batch),
            _ => self.run_moves(batch, machine, registry),
        }
        let children = Rc::make_mut(&mut batch.children);
        self.harvest.sift(children, lookahead);
        self.appraise(children, machine, registry);
        for tally in &mut batch.tallies {
            tally.kept = self.harvest.kept_before[tally.generated as usize];
        }
    }

    /// Adds each parent's tally and children to `batch`. Until they are sifted, they have its g in place of h.
    fn run_moves<W: BatchWorld<C>>(
        &mut self,
        batch: &mut ExpandedBatch<W>,
        machine: &CompiledProblem,
        registry: &mut StateTable,
    ) {
        self.deal_lanes(&batch.parents, machine, registry);
        let (children, compiled) = (Rc::make_mut(&mut batch.children), &machine.children);
        self.harvest.tallies.clear();
        self.harvest.tallies.push(BatchTotals::default());
        for lanes in self.lanes.chunks(MOST_LANES) {
            let mut sheet = compiled.program.sheet(&mut self.of_children, lanes.len());
            registry.load(lanes.iter().map(|lane| lane.state), &mut sheet);
            if let Some(input) = compiled.exit_input {
                sheet.set_input(input, lanes.iter().map(|lane| lane.exit));
            }
            sheet.run();
            self.harvest.gather(lanes, compiled, &sheet, registry, children);
        }
        batch.tallies.extend(self.first_lanes[1..].iter().map(|&lane| self.harvest.tallies[lane]));
    }

    fn deal_lanes<W: BatchWorld<C>>(&mut self, parents: &[Entry<W>], machine: &CompiledProblem, registry: &StateTable) {
        self.lanes.clear();
        self.first_lanes.clear();
        let whole = parents.iter().map(|parent| BatchRow { state: parent.state, g: parent.g, exit: -1, first_via: 0 });
        let (Geometry::Nodes(graph), Some(_)) = (machine.problem.space.geometry(), machine.children.exit_input) else {
            self.first_lanes.extend(0..=parents.len());
            return self.lanes.extend(whole);
        };
        let node = |parent: &Entry<W>| registry.with_words(parent.state, |words| machine.packing.place_of(words));
        self.exits.clear();
        self.exits.extend(parents.iter().map(|parent| graph.exits_of(node(parent).unwrap_or(0))));
        for (lane, exits) in whole.zip(&self.exits) {
            self.first_lanes.push(self.lanes.len());
            self.lanes.extend(exits.clone().map(|exit| BatchRow {
                exit: exit as i32,
                first_via: exit - exits.start,
                ..lane
            }));
            if machine.children.has_choices_after_edges {
                self.lanes.push(BatchRow { first_via: exits.len() as u32, ..lane });
            }
        }
        self.first_lanes.push(self.lanes.len());
    }

    /// Gives each child its h, and says whether it may be a goal.
    pub fn appraise(&mut self, children: &mut [BatchChild<C>], machine: &CompiledProblem, registry: &StateTable) {
        let compiled = &machine.appraisal;
        for children in children.chunks_mut(MOST_LANES) {
            let mut sheet = compiled.program.sheet(&mut self.of_appraisals, children.len());
            registry.load(children.iter().map(|child| child.state), &mut sheet);
            sheet.run();
            let [h, more_of_h] = compiled.h.map(|column| sheet.column(column));
            let outputs = h.iter().zip(more_of_h).zip(sheet.column(compiled.may_be_goal));
            for (child, ((&h, &more_of_h), &may_be_goal)) in children.iter_mut().zip(outputs) {
                child.h = if h < 0 { C::UNKNOWN } else { C::of_outputs([h, more_of_h], &compiled.unit) };
                child.state = StateId::new(child.state.number(), may_be_goal != 0);
            }
        }
    }
}

impl BatchOutput {
    /// Fills `allowed`, and tallies each of the `lanes` after `before` children. Returns how many moves are allowed.
    #[inline(never)]
    fn list_allowed(&mut self, lanes: usize, compiled: &ChildProgram, sheet: &ColumnView, before: usize) -> usize {
        let (mut troubles, mut count) = (self.tallies[self.tallies.len() - 1].troubles, 0);
        self.allowed.resize(self.allowed.len().max(compiled.moves.len() * lanes + 1), [0; 2]);
        let (allowed, has_trouble) = (&mut self.allowed[..], &sheet.column(compiled.has_trouble)[..lanes]);
        let mut tally_after = |lane: usize, count: usize| {
            troubles += has_trouble[lane] as u32;
            BatchTotals { generated: (before + count) as u32, kept: 0, troubles }
        };
        // A few moves are gone through without a branch. Of many, most are barred.
        if let [mask] = compiled.masks[..]
            && compiled.moves.len() <= FEW_MOVES
        {
            let moves = compiled.moves.len() as u16;
            self.tallies.extend(sheet.column(mask)[..lanes].iter().enumerate().map(|(lane, mask)| {
                let mut try_move = |index: u16| {
                    allowed[count] = [index, lane as u16];
                    count += (mask >> index & 1) as usize;
                };
                if moves == 1 {
                    try_move(0)
                } else {
                    (0..FEW_MOVES as u16).for_each(try_move)
                }
                tally_after(lane, count)
            }));
        } else {
            self.tallies.extend((0..lanes).map(|lane| {
                for (&mask, first) in compiled.masks.iter().zip((0..u16::MAX).step_by(MOVES_IN_MASK)) {
                    for bit in SetBits(sheet.get(mask, lane) as u32) {
                        allowed[count] = [first + bit as u16, lane as u16];
                        count += 1;
                    }
                }
                tally_after(lane, count)
            }));
        }
        count
    }

    /// Adds the children on `sheet`, lane by lane.
    #[inline(never)]
    fn gather<C: CostType>(
        &mut self,
        lanes: &[BatchRow<C>],
        compiled: &ChildProgram,
        sheet: &ColumnView,
        registry: &mut StateTable,
        children: &mut Vec<BatchChild<C>>,
    ) {
        let count = self.list_allowed(lanes.len(), compiled, sheet, children.len());
        children.extend(self.allowed[..count].iter().map(|place| {
            let (columns, lane) = (&compiled.moves[usize::from(place[0])], usize::from(place[1]));
            BatchChild {
                state: StateId::new(registry.number(|word| sheet.get(columns.child[word], lane)), false),
                via: lanes[lane].first_via + sheet.get(columns.via, lane) as u32,
                cost: C::of_outputs([sheet.get(columns.cost, lane), 0], &columns.unit),
                h: lanes[lane].g,
            }
        }));
    }

    /// Leaves out the hopeless children.
    #[inline(never)]
    fn sift<C: CostType, W: BatchWorld<C>>(
        &mut self,
        children: &mut Vec<BatchChild<C>>,
        lookahead: &impl Lookahead<W>,
    ) {
        let (sifts, mut kept) = (lookahead.allows_sifting(), 0);
        self.kept_before.clear();
        self.kept_before.push(0);
        self.kept_before.extend(children.iter().map(|&BatchChild { state, cost, h: g, .. }| {
            kept += u32::from(!(sifts & g.plus(cost).is_some_and(|g| lookahead.is_hopeless(&state, g))));
            kept
        }));
        // A hopeless child is copied too, and the next one takes its place.
        for (index, &place) in self.kept_before[..children.len()].iter().enumerate() {
            children[place as usize] = children[index];
        }
        children.truncate(kept as usize);
    }
}
