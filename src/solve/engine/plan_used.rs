//! Which engine has run a search, and why no faster one has.

use super::general::{ProblemFunction, Unsupported};
use crate::base::source::wording::{quote, shorten};

/// The engine that has run a search, with the reasons why it was not faster.
#[derive(Clone)]
pub enum EnginePlan {
    /// Packed boards, with buckets and a hash table or under IDA*.
    FastPuzzle,
    /// Cost tables, buckets and an array.
    FastGrid,
    /// The problem was compiled.
    General {
        has_whole_costs: bool,
        /// The setting that has kept it from buckets.
        need_of_heap: Option<&'static str>,
        /// The parts that were not compiled, and why.
        left_plain: Vec<(ProblemFunction, Unsupported)>,
    },
    /// It has the reason why the problem could not be compiled. Without one it was asked for, or the search ended
    /// before compiling was worth it.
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
                let mut lines = Vec::new();
                for (part, refusal) in left_plain {
                    let what = match part {
                        ProblemFunction::Moves => "the moves are",
                        ProblemFunction::Heuristic => "the heuristic is",
                        ProblemFunction::Goal => "the goal test is",
                    };
                    lines.push(format!("{what} not compiled, as {}", cause(refusal, "it")));
                }
                if !has_whole_costs {
                    lines.push(
                        "costs are added in 30 digits, as they or h are no simple fractions, or f passes 2^32".into(),
                    );
                }
                if let Some(setting) = need_of_heap {
                    lines.push(format!("this `{setting}` needs a heap, which is slower than buckets"));
                }
                lines
            }
        }
    }
}

/// A refusal in words. Its subject is the expression that it points at, or else `whole`.
fn cause(refusal: &Unsupported, whole: &str) -> String {
    let subject = refusal.span.as_ref().map_or(whole.into(), |span| {
        let written = span.text().split_whitespace().collect::<Vec<_>>().join(" ");
        format!("{} at {}:{}", quote(&shorten(&written, 60)), span.source.name(), span.position().0)
    });
    format!("{subject} {}", refusal.reason.phrase())
}
