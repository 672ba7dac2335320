//! Which engine has run a search, and why no faster one has.

use super::general::{ProblemFunction, Unsupported};
use crate::base::source::wording::{quote, shorten};

#[derive(Clone)]
pub enum EnginePlan {
    /// Packed boards, with buckets and a hash table or under IDA*.
    FastPuzzle,
    /// Cost tables, buckets and an array.
    FastGrid,
    General {
        has_whole_costs: bool,
        /// The setting that has kept it from buckets.
        need_of_heap: Option<&'static str>,
        left_plain: Vec<(ProblemFunction, Unsupported)>,
    },
    /// Without a refusal it was asked for, or had ended before another was worth setting up.
    Plain(Option<Unsupported>),
}

impl EnginePlan {
    pub fn name(&self) -> &'static str {
        match self {
            Self::FastPuzzle => "puzzle",
            Self::FastGrid => "grid",
            Self::General { .. } => "general",
            Self::Plain(_) => "plain",
        }
    }

    /// What in the scenario has made it slower than it could be.
    pub fn hindrances(&self) -> Vec<String> {
        match self {
            Self::FastPuzzle | Self::FastGrid | Self::Plain(None) => Vec::new(),
            Self::Plain(Some(refusal)) => vec![cause(refusal, "the problem")],
            Self::General { has_whole_costs, need_of_heap, left_plain } => {
                let of_part = |(part, refusal): &(ProblemFunction, Unsupported)| {
                    let what = match part {
                        ProblemFunction::Moves => "the moves are",
                        ProblemFunction::Heuristic => "the heuristic is",
                        ProblemFunction::Goal => "the goal test is",
                    };
                    format!("{what} not compiled, as {}", cause(refusal, "it"))
                };
                let of_costs = "costs are added in 30 digits, as they or h are no simple fractions, or f passes 2^32";
                let of_order =
                    need_of_heap.map(|setting| format!("this `{setting}` needs a heap, which is slower than buckets"));
                left_plain
                    .iter()
                    .map(of_part)
                    .chain((!has_whole_costs).then(|| of_costs.into()))
                    .chain(of_order)
                    .collect()
            }
        }
    }
}

/// `whole` stands for a refusal that points nowhere.
fn cause(refusal: &Unsupported, whole: &str) -> String {
    let subject = refusal.span.as_ref().map_or(whole.into(), |span| {
        let written = span.text().split_whitespace().collect::<Vec<_>>().join(" ");
        format!("{} at {}:{}", quote(&shorten(&written, 60)), span.source.name(), span.position().0)
    });
    format!("{subject} {}", refusal.obstacle.phrase())
}
