//! The `.scn` language, apart from what a world or a search makes of it.
//!
//! [`syntax`] turns text into a tree of blocks, settings and expressions, and formats files. Begin there.
//! [`expr`] checks the types of those expressions, compiles them and evaluates them.

pub mod expr;
pub mod syntax;
