//! What the page has to know of a run's conventions, to put the search into words.

use serde::Serialize;

use crate::check::evaluate::describe_deciding_rule;
use crate::check::explain::Convention;
use crate::check::model::Run;
use crate::solve::search::{DecidingRule, Duplicates, TieKey};

/// A run's conventions, as the page's script needs them to put the search into words.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rules {
    /// As a file writes them.
    lines: Vec<String>,
    /// `f`, `g`, `h` or `depth`: what the search orders by.
    measure: &'static str,
    /// Those that are worth showing, the measure last.
    columns: Vec<&'static str>,
    /// What can put one entry before another: the measure, each tie key, and then age.
    deciders: Vec<DecidingReason>,
    is_depth_first: bool,
    is_lifo: bool,
    inherits_age: bool,
    drops_copies: bool,
    duplicates: &'static str,
    stop: &'static str,
    depth_limit: Option<u32>,
    beam_width: Option<u32>,
}

/// One rule by which an entry can come before another, in words.
#[derive(Serialize)]
struct DecidingReason {
    reason: String,
    /// The number that it goes by, if an entry has that one.
    measure: Option<&'static str>,
}

/// The index of `decider` in `Rules::deciders`.
pub fn decider_index(run: &Run, decider: DecidingRule) -> usize {
    let ranks = run.strategy.algorithm.rank_names().len();
    match decider {
        DecidingRule::Search(index) => index,
        DecidingRule::Tie(key) => ranks + key,
        DecidingRule::Age => ranks + run.strategy.ties.len(),
    }
}

impl Rules {
    pub fn new(run: &Run) -> Self {
        let strategy = &run.strategy;
        let (ranks, is_depth_first) = (strategy.algorithm.rank_names(), !strategy.algorithm.keeps_frontier());
        let measure = ranks[ranks.len() - 1];
        let measure_of = |decider: DecidingRule| match decider {
            DecidingRule::Tie(key) if matches!(strategy.ties[key].key, TieKey::G) => Some("g"),
            DecidingRule::Tie(key) if matches!(strategy.ties[key].key, TieKey::H) => Some("h"),
            DecidingRule::Search(index) if ranks[index] != measure => Some(ranks[index]),
            _ => None,
        };
        let all = (0..ranks.len())
            .map(DecidingRule::Search)
            .chain((0..strategy.ties.len()).map(DecidingRule::Tie))
            .chain([DecidingRule::Age]);
        let deciders: Vec<DecidingReason> = all
            .map(|rule| DecidingReason {
                reason: describe_deciding_rule(run, rule).replace('`', ""),
                measure: measure_of(rule),
            })
            .collect();
        let has_h = measure == "f" || deciders.iter().any(|decider| decider.measure == Some("h"));
        let others = ["g"]
            .into_iter()
            .chain(strategy.beam_width.map(|_| "depth"))
            .chain(has_h.then_some("h"))
            .filter(|column| *column != measure);
        let conventions = [Convention::Search, Convention::Ties, Convention::Duplicates, Convention::Stop];
        let conventions =
            conventions.into_iter().filter(|convention| !is_depth_first || *convention != Convention::Ties);
        Self {
            lines: conventions.map(|convention| convention.line_of(run)).collect(),
            measure,
            columns: others.chain([measure]).collect(),
            deciders,
            is_depth_first,
            is_lifo: strategy.lifo,
            inherits_age: strategy.duplicates == Duplicates::ReplaceInPlace,
            drops_copies: strategy.duplicates.drops_copies(),
            duplicates: strategy.duplicates.name(),
            stop: strategy.stop.name(),
            depth_limit: strategy.depth_limit,
            beam_width: strategy.beam_width,
        }
    }
}
