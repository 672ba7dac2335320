//! What everything else is built on. It knows nothing of the language or of search.
//!
//! - [`source`]: files, spans in them, and diagnostics. Begin here.
//! - [`number`]: the one type of number, in which rounding decides no tie.
//! - [`plane`]: distances and crossings, for laying out graphs.
//! - [`words`]: cuts what a program printed into tokens.

pub mod number;
pub mod plane;
pub mod source;
pub mod words;
