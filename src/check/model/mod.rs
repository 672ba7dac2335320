//! A scenario or a case as it is compiled: its problem, its conventions, what it expects and how it is graded.
//!
//! `compile` makes these types, and the rest of the program reads them. Begin with [`Run`], whose expectations are
//! [`Clause`]s about [`Measure`]s. A [`Protocol`] adds what is needed to grade a program on the run.

mod call;
mod clause;
mod form;
mod measure;
mod program_input;
mod protocol;
mod question;
mod run;

pub use call::{Call, Code, INTERFACES, RETURNABLE};
pub use clause::{Clause, ExpectedItem, ExpectedList, HiddenResult, ListResult, Query, Subject, range_obstacle};
pub use form::{AnswerForm, FormPart, FormText, StepField, TextAroundCases};
pub use measure::{Measure, ResultValue, Results};
pub use program_input::{CallInput, CaseBatch, ProgramInput};
pub use protocol::{InputSection, InputTemplate, PartPoints, Protocol};
pub use question::QuestionRule;
pub use run::{OwnLimits, Print, Run, SEARCH};
