//! The general engine: any problem, with states packed into words and expressions compiled into programs.
//!
//! [`CompiledProblem::compile`] takes a problem, and [`PackedWorld`] makes the result a world to search.
//! Begin at `compiled.rs`, which runs steps 2 and 3 of this example:
//!
//! ```text
//! grid "S..G"
//! moves east, west
//! state fuel in 0..5 = 3
//! next fuel = fuel - 1
//! heuristic manhattan
//! ```
//!
//! **1. Ranges** (`ranges.rs`, `value_range.rs`). The engine guesses what each variable will hold. `fuel` has a
//! domain, so its range is 0 to 5. Without one, the range would begin as the start's 3, and be widened by what the
//! moves put into it.
//!
//! **2. Packing** (`packing.rs`). Each number of a state gets a bit field: `fuel` bits 0 to 2, and the column bits
//! 3 and 4. The only row needs none. So the start is the word `0b00_011`, or 3, and column 1 with 2 fuel is
//! `0b01_010`, or 10.
//!
//! **3. Translating** (`moves.rs`, `translate/`). Each move is evaluated once, on registers in place of values.
//! `state_registers.rs` takes the word apart and puts the child's together, and `builder.rs` records the
//! instructions. For `east` they come to about this:
//!
//! ```text
//! fuel    = extract(word, bits 0 to 2)
//! col     = extract(word, bits 3 and 4)
//! allowed = is_open(col + 1) and fuel - 1 >= 0
//! child   = insert(insert(word, col + 1), fuel - 1)
//! ```
//!
//! All moves make one program without branches (`children.rs`). A second gives a state's h, here `|col - 3|`, and
//! says whether it may be a goal (`heuristic.rs`). `costs.rs` turns costs and h into whole units if it can, and
//! `budget.rs` stops a translation that is not worth its time.
//!
//! **4. Running a batch** (`batch_runner.rs`, `program.rs`). A program runs on up to 64 states at once, each in a
//! *lane* of its own, and one instruction does all lanes before the next begins. A batch of the words 3 and 10
//! would be:
//!
//! ```text
//!                lane 0   lane 1
//! word              3       10
//! east: child      10       17
//! west: child    barred      1
//! ```
//!
//! `state_table.rs` gives each child a number; a state this small is its own. Children that the search is sure to
//! reject are pruned, the second program gives the rest their h, and they wait in `batch.rs`.
//!
//! **5. Searching** (`world.rs`). The ordinary search loop asks [`PackedWorld`] for one entry's moves. If they are
//! not waiting, a batch is run for that entry and those next in the frontier. Here the search expands 3, 10 and 17,
//! and then takes 24: column 3 with no fuel. That may be a goal, so it is unpacked, and the plain evaluator confirms
//! it.
//!
//! **Falling back.** A program cannot fail. Where an expression would, or a value does not fit its field, it sets the
//! lane's `needs_fallback` flag, and the plain evaluator makes that state's children. If one of them is out of range,
//! `engine/lazy_compiler.rs` widens the ranges, and all begins again at step 2. `unsupported.rs` lists the reasons
//! for giving up.

mod batch;
mod batch_runner;
mod bounds;
mod budget;
mod builder;
mod children;
mod compiled;
mod costs;
mod edges;
mod heuristic;
mod moves;
mod packing;
mod program;
mod ranges;
mod state_registers;
mod state_table;
#[cfg(test)]
mod tests;
mod translate;
mod unsupported;
mod value_range;
mod world;

pub use budget::CompileBudget;
pub use compiled::{CompiledProblem, ProblemFunction};
pub use costs::CostType;
pub use ranges::VariableRanges;
#[cfg(test)]
pub use tests::random_scenario;
pub use unsupported::{Unsupported, UnsupportedReason};
pub use world::{PackedWorld, RestartReason};
