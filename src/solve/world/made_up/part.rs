//! What every made-up part of a problem can do.

use std::sync::Arc;

use super::rng::SeededRng;
use crate::lang::syntax::Key;

/// The source text of one setting. Its later lines are indented as if the first stood at the margin.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SettingText {
    pub key: Key,
    pub text: String,
}

/// A part of any sort. Problems that differ in one part share the others.
pub type SharedPart = Arc<dyn ProblemPart>;

/// One part of a problem, such as its map or the number that a `let` gives. It need not make a valid problem.
pub trait ProblemPart: Send + Sync {
    /// The settings that state it, the most important first.
    fn lines(&self) -> Vec<SettingText>;

    /// The same for the example with this index, where several examples share the part but differ in its settings.
    fn lines_for(&self, _example: usize) -> Vec<SettingText> {
        self.lines()
    }

    /// A new random part of the same sort.
    fn drawn(&self, size: usize, rng: &mut SeededRng) -> SharedPart;

    /// A copy that differs in one place, or by chance in none.
    fn changed(&self, rng: &mut SeededRng) -> SharedPart;

    /// The copies that are simpler by one step, the largest steps first. No chain of these is endless.
    fn smaller(&self) -> Vec<SharedPart>;

    /// A part that has a good chance of being such a case, if this sort of part can bring it about.
    fn edge_case(&self, _case: EdgeCase, _size: usize, _rng: &mut SeededRng) -> Option<SharedPart> {
        None
    }

    /// One whose draws are the example with some changes, for rules under which chance makes no path.
    fn after_example(&self) -> Option<SharedPart> {
        None
    }

    /// The values to which the examples hold it, in words, if those may be few.
    fn range(&self) -> Option<String> {
        None
    }

    /// What all its draws take over from the examples, each in words and with the reason.
    fn kept(&self) -> Vec<String> {
        Vec::new()
    }

    /// `None` if it takes no notice of a size.
    fn sizes(&self) -> Option<Sizes> {
        None
    }
}

/// The sizes at which a part is worth drawing. A size is a map's longer side, a graph's nodes, a puzzle's moves or a
/// list's items.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub least: usize,
    /// Enough to show most mistakes, and still to be followed by eye.
    pub small: usize,
    /// That of the largest example.
    pub largest: usize,
}

/// A kind of problem that programs often forget.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EdgeCase {
    NoPath,
    StartAtGoal,
    OneRow,
}
