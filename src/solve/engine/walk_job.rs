//! Runs a walk on each engine.

use std::rc::Rc;

use super::fast::{FastGrid, FastPuzzle};
use super::general::{CompiledProblem, CostType, PackedWorld};
use super::job::{Job, Room};
use crate::solve::search::{Halt, Meter, Walk, Walkable};
use crate::solve::world::Problem;

/// A question that a walk answers, written once for all worlds. It is asked anew if an engine turns out unfit.
pub trait WalkTask {
    type Output;

    /// The `walk` has no states yet.
    fn run<W: Walkable>(&self, walk: &mut Walk<W>) -> Result<Self::Output, Halt>;
}

/// One walk to be run.
pub struct WalkJob<'a, T> {
    pub problem: &'a Problem,
    pub task: &'a T,
    pub room: Room,
}

impl<T: WalkTask> WalkJob<'_, T> {
    fn run_on(&self, world: &impl Walkable, meter: &mut Meter) -> Result<(T::Output, u64), Halt> {
        let mut walk = Walk::new(world, meter);
        let output = self.task.run(&mut walk)?;
        Ok((output, walk.work()))
    }
}

impl<T: WalkTask> Job for WalkJob<'_, T> {
    /// The task's answer, and the work that it took.
    type Output = (T::Output, u64);

    fn plain(&mut self, meter: &mut Meter) -> Result<Self::Output, Halt> {
        self.run_on(self.problem, meter)
    }

    fn fast_puzzle(&mut self, meter: &mut Meter) -> Result<Self::Output, Halt> {
        let puzzle = self.problem.space.geometry().board().ok_or(Halt::Unfit)?;
        self.run_on(&FastPuzzle::new(self.problem, puzzle).ok_or(Halt::Unfit)?, meter)
    }

    fn fast_grid(&mut self, meter: &mut Meter) -> Result<Self::Output, Halt> {
        let grid = self.room.dense_grid(self.problem).ok_or(Halt::Unfit)?;
        self.run_on(&FastGrid::new(self.problem, grid).ok_or(Halt::Unfit)?, meter)
    }

    fn general<C: CostType>(&mut self, world: &PackedWorld<C>, meter: &mut Meter) -> Result<Self::Output, Halt> {
        self.run_on(world, meter)
    }

    fn packed_world<C: CostType>(&self, compiled: &Rc<CompiledProblem>) -> Option<PackedWorld<C>> {
        PackedWorld::new(compiled.clone(), self.room.is_direct::<u32>(compiled), false)
    }

    fn work((_, work): &Self::Output) -> u64 {
        *work
    }
}
