//! Made-up problems, as the lines that state them. A sketch can be drawn anew, changed a little and made smaller.

mod endpoints;
mod numbers;
mod rng;
mod walk;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use endpoints::{EndpointLine, MadeUpEndpoints};
pub use numbers::{numbers, written_numbers};
pub use rng::SeededRng;
pub use walk::RandomWalk;

use super::problem::Problem;
use super::space::Geometry;
use crate::base::number::Number;
use crate::lang::syntax::{Expr, ExprKind, Key, Setting, SettingValue, Settings};
use crate::solve::search::State;

/// One setting. Its later lines are indented as if the first stood at the margin.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SettingText {
    pub key: Key,
    pub text: String,
}

pub type SharedPart = Arc<dyn ProblemPart>;

/// One part of a problem, such as its map or the number that a `let` gives. It need not make a valid problem.
pub trait ProblemPart: Send + Sync {
    /// The most important comes first.
    fn lines(&self) -> Vec<SettingText>;

    /// Another of its sort.
    fn drawn(&self, size: usize, rng: &mut SeededRng) -> SharedPart;

    /// It differs in one place, or by chance in none.
    fn changed(&self, rng: &mut SeededRng) -> SharedPart;

    /// Each is simpler by one step, the largest steps first. No chain of these is endless.
    fn smaller(&self) -> Vec<SharedPart>;

    /// One that has a good chance of being such a case, if this part can bring it about.
    fn extreme(&self, _extreme: EdgeCase, _size: usize, _rng: &mut SeededRng) -> Option<SharedPart> {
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

/// A size is a map's longer side, a graph's nodes, a puzzle's moves or a list's items.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub least: usize,
    /// Enough to show most mistakes, and still to be followed by eye.
    pub small: usize,
    /// Of the examples.
    pub largest: usize,
}

/// The cases that programs forget.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EdgeCase {
    NoPath,
    StartAtGoal,
    OneRow,
}

/// What is known to be true of a heuristic, the strongest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum HeuristicGuarantee {
    Nothing,
    Admissible,
    Consistent,
}

#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub problem: &'a Problem,
    pub settings: &'a Settings,
    /// The moves of its answer.
    pub length: usize,
}

/// What a world is asked to make up.
pub struct PartRequest<'a> {
    /// They share their rules. What is not made up comes from the first.
    pub examples: &'a [Example<'a>],
    /// Those of the start and the goal that may be other places.
    pub free_ends: &'a [Key],
    /// A program is told the size in a way that would not follow a change.
    pub keeps_size: bool,
    /// `None` unless a program gets the problem, and so may know nothing of what no example has.
    pub sent: Option<SentSizes>,
    pub promise: HeuristicGuarantee,
}

/// What a program's input says of a world's two sizes: a map's width and height, or a graph's nodes and edges.
#[derive(Clone, Copy)]
pub struct SentSizes {
    /// Whether each of the two is sent as a number.
    pub as_numbers: [bool; 2],
    pub layout: SentLayout,
}

/// How a map's rows or a graph's edges are sent.
#[derive(Clone, Copy, PartialEq)]
pub enum SentLayout {
    /// Each on a line, so that a program can count them.
    Lines,
    OneLine,
    /// In a layout of the instructor's own, or not at all.
    Other,
}

impl PartRequest<'_> {
    pub fn lead(&self) -> Example<'_> {
        self.examples[0]
    }

    /// The lines for those free ends that name their places one by one.
    pub fn end_lines(&self) -> Vec<EndpointLine> {
        let named = self.free_ends.iter().filter(|key| self.lead().names_places(key));
        named.filter_map(|key| EndpointLine::new(key, self.examples)).collect()
    }

    /// Every expression, with all its parts, of the settings that are not `replaced`.
    pub fn kept_exprs(&self, replaced: &[Key]) -> Vec<&Expr> {
        let kept = self.examples[0].settings.iter().filter(|setting| !replaced.contains(&setting.key));
        kept.flat_map(Setting::exprs).flat_map(Expr::descendants).collect()
    }
}

impl Example<'_> {
    /// Whether the setting for `key` lists pairs or nodes, as against a rule for finding them such as `"S"`.
    pub fn names_places(&self, key: &Key) -> bool {
        let Some(SettingValue::States { states, .. }) = self.settings.form(key) else { return false };
        let is_place = |expr: &Expr| match (self.problem.space.backdrop(), &self.settings.resolve(expr).kind) {
            (Geometry::Map(_), ExprKind::MapCell { .. }) => true,
            (Geometry::Map(_), _) => written_pair(self.settings.resolve(expr)).is_some(),
            (Geometry::Nodes(graph), _) => expr.word().is_some_and(|word| graph.nodes.find(&word).is_some()),
            (Geometry::Board(_) | Geometry::None, _) => false,
        };
        states.iter().any(is_place)
    }

    /// The text, such as `S`, that the map has on the start or the goal and nowhere else, although that end is written
    /// as a pair. A program may well go by the text.
    pub fn badge(&self, key: &Key) -> Option<&str> {
        let (grid, Some(SettingValue::States { states, .. })) =
            (self.problem.space.geometry().map()?, self.settings.form(key))
        else {
            return None;
        };
        let is_pair = |state: &Expr| matches!(self.settings.resolve(state).kind, ExprKind::Pair(_));
        let ends = if *key == Key::Start {
            Vec::from_iter(&self.problem.starts)
        } else {
            Vec::from_iter(&self.problem.goal.states)
        };
        let cells: BTreeSet<u32> = ends.into_iter().filter_map(State::place).collect();
        let text = grid.map.text(*cells.first()?);
        let is_badge = states.iter().all(is_pair) && Number::parse(text).is_none() && ![".", " "].contains(&text);
        (is_badge && grid.map.cells_with(text).eq(cells)).then_some(text)
    }

    /// Whether `setting` says which problem this is, as against the rules for all of its sort.
    pub fn is_instance(&self, setting: &Setting) -> bool {
        match (&setting.key, self.problem.space.backdrop()) {
            (Key::World | Key::Positions, _) | (Key::Start, Geometry::Board(_)) => true,
            (Key::Start | Key::Goal | Key::Walls, _) => self.names_places(&setting.key),
            (Key::Heuristic, Geometry::Nodes(graph)) => graph.has_table_of_estimates(self.settings),
            _ => written_numbers(setting).is_some(),
        }
    }

    /// The numbers by which a program may be told how large the world is.
    pub fn dimensions(&self) -> Vec<usize> {
        match self.problem.space.backdrop() {
            Geometry::Map(grid) => vec![grid.frame.width as usize, grid.frame.height as usize],
            Geometry::Nodes(graph) => graph.dimensions().into(),
            Geometry::Board(_) | Geometry::None => Vec::new(),
        }
    }
}

/// The ends that have one [`Example::badge`] in all the examples, each with that.
pub fn badges(examples: &[Example]) -> Vec<(Key, String)> {
    let common = |key: Key| {
        let text = examples[0].badge(&key)?;
        examples.iter().all(|example| example.badge(&key) == Some(text)).then(|| (key, text.into()))
    };
    [Key::Start, Key::Goal].into_iter().filter_map(common).collect()
}

/// The two numbers, if `expr` is a pair of plain ones.
pub fn written_pair(expr: &Expr) -> Option<(i64, i64)> {
    let ExprKind::Pair(parts) = &expr.kind else { return None };
    parts[0].whole_number().zip(parts[1].whole_number())
}
