//! What a run expects.

use std::sync::Arc;

use super::measure::Measure;
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::Term;
use crate::lang::syntax::Comparison;
use crate::solve::search::{Algorithm, State, StopRule, Strategy};

/// A condition that holds or fails on its own: an `expect` line, or a part of one between `and`s.
pub struct Clause {
    pub span: Span,
    pub term: Term<Query>,
    /// The two sides, if it is written as a comparison.
    pub sides: Option<[Span; 2]>,
    /// What is asked for, if the right side is `?`. The term then compares it with 0.
    pub hole: Option<Subject>,
    /// Each use of a result's name that means a `let` instead.
    pub hidden_results: Vec<HiddenResult>,
    /// It is part of a `grade` line, which the scenario's own search need not meet.
    pub is_for_programs: bool,
}

/// A place where an expectation seems to read a result, but reads a `let` of the same name.
#[derive(PartialEq, Eq, Hash)]
pub struct HiddenResult {
    pub name: Span,
    /// The `let`.
    pub definition: Span,
}

impl HiddenResult {
    pub fn warning(&self) -> Diagnostic {
        let name = self.name.text();
        Diagnostic::error(format!("this `{name}` is a `let`, which hides the result of that name"))
            .warning()
            .label(&self.name, "not the result")
            .label(&self.definition, "this hides it")
            .help("give the `let` another name")
    }
}

/// A query is one input of an expectation's term: something that it asks of the run.
#[derive(Clone)]
pub enum Query {
    Result(Measure),
    /// h at a state, or one tile's share of it.
    Estimate {
        state: State,
        tile: Option<u8>,
        span: Span,
    },
    /// `cost_of([STATE, …])`.
    CostOf(Arc<ExpectedList>),
    /// `cost_of_moves([MOVE, …])`.
    CostOfMoves(Arc<ExpectedList>),
    /// Whether a list result is as written: `path == [A, B]`.
    Matches(ListResult, Arc<ExpectedList>),
    /// Whether two lists of states are equal: `order == path`.
    Same(ListResult, ListResult),
}

/// A result that can be compared with a list, but is no value.
#[derive(Clone, PartialEq)]
pub enum ListResult {
    Result(Measure),
    /// `children(STATE)`.
    Children(State),
}

impl ListResult {
    pub fn measure(&self) -> Option<Measure> {
        if let Self::Result(measure) = self { Some(*measure) } else { None }
    }

    pub fn is_trace(&self) -> bool {
        self.measure() == Some(Measure::Trace)
    }

    pub fn name(&self) -> &'static str {
        self.measure().map_or("children", Measure::name)
    }
}

impl Query {
    /// The named results that it reads.
    pub fn measures(&self) -> impl Iterator<Item = Measure> {
        let measures = match self {
            Self::Result(measure) => [Some(*measure), None],
            Self::Matches(list_result, _) => [list_result.measure(), None],
            Self::Same(a, b) => [a.measure(), b.measure()],
            Self::Estimate { .. } | Self::CostOf(_) | Self::CostOfMoves(_) => [None, None],
        };
        measures.into_iter().flatten()
    }
}

/// Lowering compares inputs only to turn a table into a switch on one of them, which is never worth it here.
impl PartialEq for Query {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

/// A list as it is expected, or the lines of an expected trace.
pub struct ExpectedList {
    pub items: Vec<(ExpectedItem, Span)>,
    /// It ends in `...`.
    pub open: bool,
    pub span: Span,
    /// It is the text of another file: `trace == file "name"`.
    pub is_in_file: bool,
}

/// One item of an expected list, or one line of an expected trace.
#[derive(Clone)]
pub enum ExpectedItem {
    State(State),
    /// A cell that the map does not have. It matches nothing.
    OffMap,
    /// The name of a move, or a line of a trace.
    Word(String),
}

impl ExpectedList {
    /// One for each item, and `None` for what is no state.
    pub fn states(&self) -> Vec<Option<State>> {
        self.items
            .iter()
            .map(|(item, _)| if let ExpectedItem::State(state) = item { Some(state.clone()) } else { None })
            .collect()
    }

    pub fn words(&self) -> Vec<String> {
        self.items
            .iter()
            .filter_map(|(item, _)| if let ExpectedItem::Word(word) = item { Some(word.clone()) } else { None })
            .collect()
    }

    /// A line as traces are compared: without spaces at its ends, and with gaps of one space.
    pub fn tidy(line: &str) -> String {
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl Clause {
    /// The results that it reads, once for each use.
    pub fn measures(&self) -> Vec<Measure> {
        self.term.inputs().into_iter().flat_map(Query::measures).collect()
    }

    /// Whether a convention of the search could matter to it.
    pub fn is_of_search(&self) -> bool {
        self.measures().iter().any(|measure| *measure <= Measure::MostExpanded)
    }

    /// The results that it reads of a search's answer, as against the scenario itself.
    pub fn answer_measures(&self) -> impl Iterator<Item = Measure> {
        self.measures().into_iter().filter(|measure| measure.is_of_answer())
    }

    /// The list or trace, if the clause is just `RESULT == [...]`.
    pub fn list_comparison(&self) -> Option<(&ListResult, &ExpectedList)> {
        match &self.term {
            Term::Input(Query::Matches(list_result, expected)) if self.hole.is_none() => Some((list_result, expected)),
            _ => None,
        }
    }

    /// The same, for a result of the search.
    pub fn measure_comparison(&self) -> Option<(Measure, &ExpectedList)> {
        self.list_comparison().and_then(|(list_result, expected)| Some((list_result.measure()?, expected)))
    }

    /// The states whose h it reads.
    pub fn estimated_states(&self) -> impl Iterator<Item = &State> {
        self.term.inputs().into_iter().filter_map(|query| match query {
            Query::Estimate { state, tile: None, .. } => Some(state),
            _ => None,
        })
    }

    /// Whether it may ask for a heuristic that is not admissible or not consistent.
    pub fn wants_flaw(&self) -> bool {
        rests_on_flaw(&self.term, true)
    }

    /// The result and the most that it may be, if the clause is just `RESULT <= NUMBER`, or that with `<` or `==`.
    pub fn upper_bound(&self) -> Option<(Measure, Number)> {
        let Term::Compare(Comparison::Less | Comparison::AtMost, sides) = &self.term else {
            return self.exact_number();
        };
        let [Term::Input(Query::Result(measure)), Term::Number(bound)] = &**sides else { return None };
        Some((*measure, *bound))
    }

    /// The result and its value, if the clause is just `RESULT == NUMBER`.
    pub fn exact_number(&self) -> Option<(Measure, Number)> {
        let Term::Compare(Comparison::Equal, sides) = &self.term else { return None };
        match &**sides {
            [Term::Input(Query::Result(measure)), Term::Number(value)]
            | [Term::Number(value), Term::Input(Query::Result(measure))] => {
                self.hole.is_none().then_some((*measure, *value))
            }
            _ => None,
        }
    }
}

/// Whether `term` could hold, or as `wanted` fail, only because the heuristic is not admissible or not consistent.
fn rests_on_flaw(term: &Term<Query>, wanted: bool) -> bool {
    match term {
        Term::Input(Query::Result(measure)) => measure.is_of_heuristic() && !wanted,
        Term::Not(inner) => rests_on_flaw(inner, !wanted),
        Term::And(sides) | Term::Or(sides) => sides.iter().any(|side| rests_on_flaw(side, wanted)),
        Term::Compare(Comparison::Equal, sides) if matches!(sides[1], Term::Bool(true)) => {
            rests_on_flaw(&sides[0], wanted)
        }
        _ => term.inputs().into_iter().flat_map(Query::measures).any(Measure::is_of_heuristic),
    }
}

/// The side of `RESULT == VALUE` that is worked out: what a hole asks for, or `scn bless` writes anew.
#[derive(Clone)]
pub enum Subject {
    Value(Term<Query>),
    List(ListResult),
}

/// What `least_expanded` and `most_expanded` need that `strategy` lacks.
pub fn range_obstacle(strategy: &Strategy) -> Option<&'static str> {
    if strategy.algorithm != Algorithm::AStar {
        Some("`search astar`")
    } else if !strategy.duplicates.drops_copies() && !strategy.duplicates.removes() {
        Some("`duplicates skip_expanded`, `skip_when_taken`, `replace`, `replace_in_place` or `reopen`")
    } else if strategy.depth_limit.is_some() {
        Some("a search without a `depth_limit`")
    } else {
        (strategy.stop == StopRule::AtGeneration).then_some("`stop at_expansion` or `stop after_ties`")
    }
}
