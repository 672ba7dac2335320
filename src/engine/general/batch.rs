//! Works out the children of many entries at once, ahead of their turns.

use std::ops::Range;
use std::rc::Rc;

use super::amounts::Currency;
use super::machine::{ChildProgram, MOVES_IN_MASK, Machine};
use super::program::{Column, MOST_LANES, Sheet, Sheets};
use super::registry::{Id, Registry};
use super::world::Packed;
use crate::engine::bits::Bits;
use crate::search::{Entry, Numbered, Outlook};
use crate::world::Geometry;

#[derive(Clone, Copy)]
pub struct Child<C> {
    pub state: Id,
    pub via: u32,
    pub cost: C,
    /// As the program gives it.
    pub h: i32,
}

impl<C> Numbered for Child<C> {
    #[inline(always)]
    fn via(&self) -> u32 {
        self.via
    }
}

/// One entry's children. They share the batch's list, so that nothing is copied.
pub struct Children<C> {
    pub all: Rc<Vec<Child<C>>>,
    pub own: Range<usize>,
}

impl<C: Copy> Iterator for Children<C> {
    type Item = Child<C>;

    #[inline(always)]
    fn next(&mut self) -> Option<Child<C>> {
        self.own.next().map(|index| self.all[index])
    }
}

pub struct Parent<C: Currency> {
    entry: Entry<Packed<C>>,
    pub children: Range<usize>,
    /// How many of its children were hopeless.
    pub left_out: u64,
    /// If so, its children are not known.
    pub has_trouble: bool,
}

/// Entries in the order in which they will be taken, with their children.
pub struct Batch<C: Currency> {
    parents: Vec<Parent<C>>,
    /// How many of them have had their turn.
    served: usize,
    /// Beyond the last parent's, it has room that is filled with anything.
    pub children: Rc<Vec<Child<C>>>,
}

impl<C: Currency> Default for Batch<C> {
    fn default() -> Self {
        Self { parents: Vec::new(), served: 0, children: Rc::default() }
    }
}

impl<C: Currency> Batch<C> {
    /// Passes over those that will never get children, and says whether `entry` is next.
    #[inline(always)]
    pub fn goes_on_with(&mut self, entry: &Entry<Packed<C>>, outlook: &impl Outlook<Packed<C>>) -> bool {
        while let Some(next) = self.parents.get(self.served) {
            if next.entry.link == entry.link {
                return true;
            } else if outlook.is_due(&next.entry) {
                break;
            }
            self.served += 1;
        }
        false
    }

    pub fn is_spent(&self) -> bool {
        self.served == self.parents.len()
    }

    #[inline(always)]
    pub fn serve(&mut self) -> &Parent<C> {
        self.served += 1;
        &self.parents[self.served - 1]
    }
}

/// One run of the children's program: for a state or, on a graph, for one of its edges.
#[derive(Clone, Copy)]
struct Lane {
    state: Id,
    parent: u32,
    exit: i32,
    first_via: u32,
}

/// What the programs are run with.
#[derive(Default)]
pub struct Workshop {
    of_children: Sheets,
    of_appraisals: Sheets,
    lanes: Vec<Lane>,
}

impl Workshop {
    /// Fills `batch` anew, for `first` and as many of `later` as are due and fit.
    #[inline(never)]
    pub fn fill<C: Currency>(
        &mut self,
        batch: &mut Batch<C>,
        (first, later): (&Entry<Packed<C>>, &[Entry<Packed<C>>]),
        (machine, registry): (&Machine, &mut Registry),
        outlook: &impl Outlook<Packed<C>>,
    ) {
        // A long run of entries that are not due is not gone through again and again.
        let due = later.iter().take(3 * MOST_LANES).filter(|entry| outlook.is_due(entry));
        let parent =
            |entry: &Entry<Packed<C>>| Parent { entry: entry.clone(), children: 0..0, left_out: 0, has_trouble: false };
        batch.parents.clear();
        batch.parents.extend([first].into_iter().chain(due).take(MOST_LANES).map(parent));
        batch.served = 0;
        let children = Rc::make_mut(&mut batch.children);
        self.deal_lanes(&batch.parents, machine, registry);
        let (mut litter, compiled) = (Litter { parents: &mut batch.parents, children, count: 0 }, &machine.children);
        for lanes in self.lanes.chunks(MOST_LANES) {
            let mut sheet = compiled.program.sheet(&mut self.of_children, lanes.len());
            registry.load(lanes.iter().map(|lane| lane.state), &mut sheet);
            compiled
                .exit_input
                .into_iter()
                .for_each(|input| sheet.set_input(input, lanes.iter().map(|lane| lane.exit)));
            sheet.run();
            // The commonest kind of state is compiled once more on its own.
            match registry.is_direct() {
                true => {
                    litter.gather(lanes, compiled, &sheet, outlook, |words, lane| sheet.get(words[0], lane) as usize)
                }
                false => litter.gather(lanes, compiled, &sheet, outlook, |words, lane| {
                    registry.number(|word| sheet.get(words[word], lane))
                }),
            }
        }
        let count = litter.count;
        self.appraise(&mut children[..count], machine, registry);
    }

    fn deal_lanes<C: Currency>(&mut self, parents: &[Parent<C>], machine: &Machine, registry: &Registry) {
        self.lanes.clear();
        let whole = parents.iter().zip(0..).map(|(own, parent)| Lane {
            state: own.entry.state,
            parent,
            exit: -1,
            first_via: 0,
        });
        let (Geometry::Nodes(graph), Some(_)) = (machine.problem.space.geometry(), machine.children.exit_input) else {
            return self.lanes.extend(whole);
        };
        for lane in whole {
            let exits =
                graph.exits_of(registry.with_words(lane.state, |words| machine.packing.place_of(words)).unwrap_or(0));
            for exit in exits.clone() {
                self.lanes.push(Lane { exit: exit as i32, first_via: exit - exits.start, ..lane });
            }
            if machine.children.has_choices_after_edges {
                self.lanes.push(Lane { first_via: exits.len() as u32, ..lane });
            }
        }
    }

    /// Gives each child its h, and says whether it may be a goal.
    pub fn appraise<C>(&mut self, children: &mut [Child<C>], machine: &Machine, registry: &Registry) {
        let compiled = &machine.appraisal;
        for children in children.chunks_mut(MOST_LANES) {
            let mut sheet = compiled.program.sheet(&mut self.of_appraisals, children.len());
            registry.load(children.iter().map(|child| child.state), &mut sheet);
            sheet.run();
            let outputs = sheet.column(compiled.h).iter().zip(sheet.column(compiled.may_be_goal));
            for (child, (&h, &may_be_goal)) in children.iter_mut().zip(outputs) {
                (child.h, child.state) = (h, Id::new(child.state.number(), may_be_goal != 0));
            }
        }
    }
}

/// A batch's children, as they are gathered.
struct Litter<'a, C: Currency> {
    parents: &'a mut [Parent<C>],
    children: &'a mut Vec<Child<C>>,
    count: usize,
}

impl<C: Currency> Litter<'_, C> {
    /// Takes the children from a `sheet` that has been run, but for the hopeless ones. Nothing
    /// branches on what the store says, so many looks into it overlap.
    #[inline(never)]
    fn gather(
        &mut self,
        lanes: &[Lane],
        compiled: &ChildProgram,
        sheet: &Sheet,
        outlook: &impl Outlook<Packed<C>>,
        mut number: impl FnMut(&[Column], usize) -> usize,
    ) {
        let room = self.count + lanes.len() * compiled.moves.len();
        if self.children.len() < room {
            self.children.resize(room, Child { state: Id::new(0, false), via: 0, cost: C::default(), h: 0 });
        }
        let (children, mut count, sifts) = (&mut self.children[..], self.count, outlook.allows_sifting());
        for (index, (lane, &has_trouble)) in lanes.iter().zip(sheet.column(compiled.has_trouble)).enumerate() {
            let parent = &mut self.parents[lane.parent as usize];
            let (first, mut generated, mut is_troubled) = (count, 0, has_trouble != 0);
            for (&mask, moves) in compiled.masks.iter().zip(compiled.moves.chunks(MOVES_IN_MASK)) {
                let mask = if has_trouble == 0 { sheet.get(mask, index) } else { 0 };
                for allowed in Bits(mask as u32).map(|bit| &moves[bit as usize]) {
                    let cost = C::of_output(sheet.get(allowed.cost, index), &allowed.unit);
                    let via = lane.first_via + sheet.get(allowed.via, index) as u32;
                    let child = Child {
                        state: Id::new(number(&allowed.child, index), false),
                        via,
                        cost: cost.unwrap_or_default(),
                        h: 0,
                    };
                    let is_hopeless =
                        parent.entry.g.plus(child.cost).is_some_and(|g| outlook.is_hopeless(&child.state, g));
                    children[count] = child;
                    count += usize::from(!(sifts & is_hopeless));
                    generated += 1;
                    is_troubled |= cost.is_none();
                }
            }
            parent.children = first - (parent.children.end - parent.children.start)..count;
            parent.left_out += generated - (count - first) as u64;
            parent.has_trouble |= is_troubled;
        }
        self.count = count;
    }
}
