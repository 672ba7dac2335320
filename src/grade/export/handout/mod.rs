//! `scn export handout`: what students may have of a course, ready for `scn grade`.
//!
//! Nothing is copied and then cleaned. Each visible run is written anew from the statements that it needs (`runs`), and
//! each of those without its comments and with only the data that it reads (`statement`). The result is compiled again
//! and compared with the course before anything is written (`verify`).

mod command;
mod layout;
mod runs;
mod solutions;
mod staff_files;
mod statement;
mod verify;

pub use command::handout;
