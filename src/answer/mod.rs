//! What a program says, and its mark.
//!
//! In go a run and a program's output. Out comes right, wrong, or held for review. `printed` reads the output without
//! knowing what is right, and `mark` judges each reading. Begin at `mark::mark_output`.

pub mod mark;
pub mod printed;
