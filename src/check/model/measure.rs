//! The results that a run can expect, and their values.

use std::collections::BTreeMap;

use crate::base::number::Number;
use crate::lang::expr::Type;
use crate::solve::search::{State, Strategy};
use crate::solve::world::{Space, word_literal};

/// A measure is a result that has a plain name, such as `cost` or `order`.
///
/// The order matters: a program can state those up to `Trace`, and those up to `Optimal` are about one answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    Solved,
    Cost,
    Length,
    Path,
    Moves,
    Expanded,
    Order,
    Generated,
    Discovered,
    Discovery,
    MaxFrontier,
    MaxDepth,
    Popped,
    Trace,
    Optimal,
    LeastExpanded,
    MostExpanded,
    Admissible,
    Consistent,
    Reachable,
}

impl Measure {
    /// In the order of the variants.
    pub const NAMED: [(&str, Self); 20] = [
        ("solved", Self::Solved),
        ("cost", Self::Cost),
        ("length", Self::Length),
        ("path", Self::Path),
        ("moves", Self::Moves),
        ("expanded", Self::Expanded),
        ("order", Self::Order),
        ("generated", Self::Generated),
        ("discovered", Self::Discovered),
        ("discovery", Self::Discovery),
        ("max_frontier", Self::MaxFrontier),
        ("max_depth", Self::MaxDepth),
        ("popped", Self::Popped),
        ("trace", Self::Trace),
        ("optimal", Self::Optimal),
        ("least_expanded", Self::LeastExpanded),
        ("most_expanded", Self::MostExpanded),
        ("admissible", Self::Admissible),
        ("consistent", Self::Consistent),
        ("reachable", Self::Reachable),
    ];

    /// The results that a program can state.
    pub fn readable() -> impl Iterator<Item = Self> {
        Self::NAMED.into_iter().map(|(_, measure)| measure).filter(|measure| *measure <= Self::Trace)
    }

    /// Those that the template of an `output` can read. A program may also judge the heuristic.
    pub fn printable() -> impl Iterator<Item = Self> {
        Self::readable().chain([Self::Admissible, Self::Consistent])
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|(known, _)| *known == name).map(|(_, measure)| *measure)
    }

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// `None` for a list or the trace, which can only be compared.
    pub fn scalar_type(self) -> Option<Type> {
        match self {
            Self::Path | Self::Moves | Self::Order | Self::Discovery | Self::Trace => None,
            Self::Solved | Self::Optimal | Self::Admissible | Self::Consistent => Some(Type::Bool),
            _ => Some(Type::Number),
        }
    }

    /// Whether it is a list of states.
    pub fn is_states(self) -> bool {
        matches!(self, Self::Path | Self::Order | Self::Discovery)
    }

    /// What an answer has to state for this to be judged.
    pub fn judged_from(self) -> Self {
        if self == Self::Optimal { Self::Cost } else { self }
    }

    /// Whether it has no value when there is no path.
    pub fn needs_path(self) -> bool {
        matches!(self, Self::Cost | Self::Length | Self::Path | Self::Moves | Self::Optimal)
    }

    /// Whether it describes one search's answer, not the scenario itself.
    pub fn is_of_answer(self) -> bool {
        self <= Self::Optimal
    }

    /// Whether it is a property of the heuristic.
    pub fn is_of_heuristic(self) -> bool {
        matches!(self, Self::Admissible | Self::Consistent)
    }

    /// Whether it is an end of the range of `expanded` over all tie-breaks.
    pub fn is_of_range(self) -> bool {
        matches!(self, Self::LeastExpanded | Self::MostExpanded)
    }

    /// Whether only a search that keeps a frontier has it.
    pub fn is_of_frontier(self) -> bool {
        matches!(self, Self::Discovered | Self::Discovery | Self::MaxFrontier | Self::Popped)
    }

    /// Why a search by `strategy` does not have this result, if it does not.
    pub fn why_lacking(self, strategy: &Strategy) -> Option<&'static str> {
        match strategy.algorithm {
            algorithm if !algorithm.keeps_frontier() && self.is_of_frontier() => Some("`ida_star` keeps no frontier"),
            algorithm if algorithm.deepens_by_depth() && matches!(self, Self::Discovered | Self::Discovery) => {
                Some("`iterative_deepening` finds each state anew in every round")
            }
            _ => None,
        }
    }
}

/// The value that one measure has in one search.
#[derive(Clone, Debug, PartialEq)]
pub enum ResultValue {
    Bool(bool),
    Number(Number),
    States(Vec<State>),
    /// Moves by name, or the text of each step of a trace.
    Words(Vec<String>),
}

impl ResultValue {
    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn states(&self) -> &[State] {
        match self {
            Self::States(states) => states,
            _ => &[],
        }
    }

    pub fn words(&self) -> &[String] {
        match self {
            Self::Words(words) => words,
            _ => &[],
        }
    }

    /// The items of a list as a file writes them.
    pub fn literals(&self, space: &dyn Space) -> impl Iterator<Item = String> {
        let states = self.states().iter().map(|state| space.literal(state));
        states.chain(self.words().iter().map(|word| word_literal(word)))
    }

    /// States are left out unless there is a `space` to write them.
    pub fn json(&self, space: Option<&dyn Space>) -> serde_json::Value {
        match self {
            Self::Bool(truth) => (*truth).into(),
            Self::Number(number) => number.as_whole().map_or_else(|| number.key().into(), serde_json::Value::from),
            Self::Words(words) => words.clone().into(),
            Self::States(states) => states.iter().filter_map(|state| Some(space?.json(state))).collect(),
        }
    }

    /// On one line, with at most `most` items of a list.
    pub fn show(&self, space: &dyn Space, most: usize) -> String {
        match self {
            Self::Bool(truth) => truth.to_string(),
            Self::Number(number) => number.to_string(),
            _ => {
                let is_cut = self.states().len() + self.words().len() > most;
                let items: Vec<String> = self.literals(space).take(most).chain(is_cut.then(|| "...".into())).collect();
                format!("[{}]", items.join(", "))
            }
        }
    }
}

/// The results that one search, or one program, gave.
pub type Results = BTreeMap<Measure, ResultValue>;
