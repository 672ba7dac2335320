//! What the solver can run on any engine: a search, or a walk.

use std::any::Any;
use std::rc::Rc;

use super::fast::Bands;
use super::general::{CompiledProblem, CostType, PackedWorld};
use crate::solve::search::{DenseStore, Halt, MEGABYTE, Meter, PagedStore};
use crate::solve::world::{Grid, Problem};

/// A state of up to so many bits is its own number, and needs no hash table.
const MOST_DIRECT_BITS: u32 = 26;

/// A piece of work on one problem, with a method for each engine. One that does not apply halts with `Halt::Unfit`.
pub trait Job {
    type Output;

    fn plain(&mut self, meter: &mut Meter) -> Result<Self::Output, Halt>;
    fn fast_puzzle(&mut self, meter: &mut Meter) -> Result<Self::Output, Halt>;
    fn fast_grid(&mut self, meter: &mut Meter) -> Result<Self::Output, Halt>;
    fn general<C: CostType>(&mut self, world: &PackedWorld<C>, meter: &mut Meter) -> Result<Self::Output, Halt>;

    /// The world for `general`. `None` if a start cannot be packed.
    fn packed_world<C: CostType>(&self, compiled: &Rc<CompiledProblem>) -> Option<PackedWorld<C>>;

    /// The expansions and children that `output` took.
    fn work(output: &Self::Output) -> u64;

    /// The setting that buckets cannot serve, if there is one.
    fn need_of_heap(&self) -> Option<&'static str> {
        None
    }

    /// An engine has turned out unfit, and another begins.
    fn restart(&mut self) {}
}

/// A limit on memory, in megabytes. An array for all states is worth its place only well within it.
#[derive(Clone, Copy)]
pub struct Room(pub f64);

impl Room {
    /// The problem's grid, if it is one without variables and has room for an array of its cells.
    pub fn dense_grid(self, problem: &Problem) -> Option<&Grid> {
        let grid: &Grid = (&*problem.space as &dyn Any).downcast_ref()?;
        self.has(DenseStore::<u32>::bytes_for(Bands::count(&grid.frame))).then_some(grid)
    }

    /// Whether a packed state can be its own index into an array.
    pub fn is_direct<C: CostType>(self, compiled: &CompiledProblem) -> bool {
        match compiled.packing.words[..] {
            [_] if compiled.is_sparse() => false,
            [bits] => bits <= MOST_DIRECT_BITS && self.has(PagedStore::<C>::bytes_for(1 << bits)),
            _ => false,
        }
    }

    fn has(self, bytes: usize) -> bool {
        bytes as f64 <= self.0 * MEGABYTE / 2.0
    }
}
