//! Reads a program's answer out of all that it printed.

mod answer;
mod cases;
mod edges;
mod free;
mod headings;
mod items;
mod labels;
mod likelihood;
mod matching;
mod named;
mod nodes;
mod page;
mod reading;
mod slotted;
mod statements;
mod steps;
mod writing;

pub use answer::{Answer, Omitted, Toll};
pub use cases::{Allotment, allotments};
pub use page::{Excerpt, Unreadable, cleaned};
pub use reading::read_answer;
pub use steps::{PrintedStep, StepReader, step_reader};
pub use writing::{Layout, Solution, write_answers};
