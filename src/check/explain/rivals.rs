//! The one list of rival conventions. docs/guides/explain.md gives it in the same order.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::source::wording::series;
use crate::check::compile::{Patch, RunSpec};
use crate::check::model::{Measure, Protocol, Run};
use crate::lang::syntax::{Key, Setting, parse_setting};
use crate::solve::search::{Algorithm, Duplicates, StopRule};
use crate::solve::world::WorldConvention;

/// A convention is something on which search programs differ, such as how they break ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Convention {
    /// The instructor's `mistake` blocks.
    Mistake,
    CountGoal,
    CountStart,
    Stop,
    Ties,
    Duplicates,
    /// Whether `moves` names the blank's direction or the tile's.
    Mover,
    MoveOrder,
    Coordinates,
    Corners,
    Walls,
    Search,
    CountBlank,
    Heuristic,
    Cost,
}

/// A rival is another choice for one convention, as the setting that states it: `ties lifo`.
#[derive(Clone)]
pub struct Rival {
    pub convention: Convention,
    pub setting: Arc<Setting>,
}

/// A change is one rival, or two at once.
#[derive(Clone)]
pub struct Change(pub Vec<Rival>);

/// Makes rivals, and parses each line once: equal rivals share their setting.
#[derive(Default)]
pub struct Rivals(FxHashMap<String, Arc<Setting>>);

const TIE_KEYS: [&str; 7] = ["h", "g", "f", "depth", "state", "path", "move"];

/// The values of `ties` that courses use.
const USUAL_TIES: [&str; 6] = ["fifo", "lifo", "low h", "high g", "low state", "low path"];

const DISTANCES: [&str; 5] = ["manhattan", "euclidean", "chebyshev", "octile", "misplaced"];

impl Convention {
    /// The conventions that are tried when a run fails.
    const ALL: [Self; 12] = [
        Self::Mistake,
        Self::CountGoal,
        Self::CountStart,
        Self::Stop,
        Self::Ties,
        Self::Duplicates,
        Self::Mover,
        Self::MoveOrder,
        Self::Coordinates,
        Self::Corners,
        Self::Walls,
        Self::Search,
    ];
    /// What a handout should state, as its defaults are not everybody's.
    pub const OF_HANDOUT: [Self; 6] =
        [Self::CountGoal, Self::CountStart, Self::Stop, Self::Ties, Self::Duplicates, Self::MoveOrder];

    /// No handout means these, so only a student's program is compared with them.
    pub const BUGS: [Self; 3] = [Self::CountBlank, Self::Heuristic, Self::Cost];

    pub fn key(self) -> Key {
        match self {
            Self::CountGoal => Key::CountGoal,
            Self::CountStart => Key::CountStart,
            Self::Stop => Key::Stop,
            Self::Ties => Key::Ties,
            Self::Duplicates => Key::Duplicates,
            Self::Mover | Self::MoveOrder => Key::Moves,
            Self::Coordinates => Key::Coordinates,
            Self::Corners => Key::Corners,
            Self::Walls => Key::Walls,
            Self::Search => Key::Search,
            Self::CountBlank => Key::CountBlank,
            Self::Heuristic => Key::Heuristic,
            Self::Cost => Key::Cost,
            Self::Mistake => Key::Mistake(String::new()),
        }
    }

    pub fn keyword(self) -> &'static str {
        self.key().keyword()
    }

    /// Whether it decides no more than which of two equal entries comes first.
    pub fn only_breaks_ties(self, run: &Run) -> bool {
        self == Self::Ties || (self == Self::MoveOrder && run.strategy.algorithm.keeps_frontier())
    }

    /// Whether a program that is graded by `protocol` could differ in it.
    pub fn is_up_to_program(self, protocol: &Protocol) -> bool {
        let Some(call) = &protocol.call else { return true };
        match self {
            _ if !protocol.grades_search() => false,
            Self::CountGoal => {
                call.returned().iter().any(|measure| matches!(measure, Measure::Expanded | Measure::Order))
            }
            Self::CountStart => false,
            // A search that is handed the problem gets its states and moves from `scn`.
            Self::Mover | Self::Coordinates | Self::Corners | Self::Walls => !call.hands_over_problem(),
            _ => true,
        }
    }

    /// The convention as a sentence names it.
    pub fn noun(self) -> String {
        match self {
            Self::Mover => "blank against tile".into(),
            Self::MoveOrder => "the move order".into(),
            _ => format!("`{}`", self.keyword()),
        }
    }

    /// The line that states what `run` does.
    pub fn line_of(self, run: &Run) -> String {
        let (strategy, space) = (&run.strategy, &*run.problem.space);
        let of_world = |convention| space.stated(convention).unwrap_or_default();
        let value = match self {
            Self::CountGoal => strategy.count_goal.to_string(),
            Self::CountStart => strategy.count_start.to_string(),
            Self::Stop => strategy.stop.name().into(),
            Self::Ties => {
                let age = if strategy.lifo { Some("lifo") } else { strategy.ties.is_empty().then_some("fifo") };
                strategy.ties.iter().map(|tie| tie.text.as_str()).chain(age).collect::<Vec<_>>().join(", ")
            }
            Self::Duplicates => strategy.duplicates.name().into(),
            Self::Mover | Self::MoveOrder => of_world(WorldConvention::MoveOrder),
            Self::Coordinates => of_world(WorldConvention::Coordinates),
            Self::Corners => of_world(WorldConvention::Corners),
            Self::Walls => of_world(WorldConvention::Walls),
            Self::Search => strategy.search_name(),
            Self::CountBlank => of_world(WorldConvention::CountBlank),
            Self::Heuristic | Self::Cost | Self::Mistake => written(run, &self.key()).into(),
        };
        format!("{} {value}", self.keyword())
    }

    /// Every value that could make a difference to `run`, maybe with its own.
    pub fn values(self, run: &Run) -> Vec<String> {
        fn names<T>(named: &[(&str, T)]) -> Vec<String> {
            named.iter().map(|(name, _)| name.to_string()).collect()
        }
        let (algorithm, space) = (run.strategy.algorithm, &*run.problem.space);
        match self {
            Self::CountStart if !run.expects(Measure::Generated) => Vec::new(),
            Self::CountGoal | Self::CountStart => vec!["true".into(), "false".into()],
            Self::Stop | Self::Ties if !algorithm.keeps_frontier() => Vec::new(),
            Self::Stop => names(&StopRule::NAMED),
            Self::Ties => {
                // Entries that tie are equal in the search's own measure.
                let keys = TIE_KEYS.into_iter().filter(|key| !algorithm.rank_names().contains(key));
                let keys = keys.flat_map(|key| [format!("low {key}"), format!("high {key}")]);
                ["fifo".into(), "lifo".into()].into_iter().chain(keys).collect()
            }
            Self::Duplicates => duplicates_rules(run),
            Self::Mover => space.rivals(WorldConvention::Mover),
            Self::MoveOrder => space.rivals(WorldConvention::MoveOrder),
            Self::Coordinates => space.rivals(WorldConvention::Coordinates),
            Self::Corners => space.rivals(WorldConvention::Corners),
            Self::Walls if run.settings.get(&Key::Walls).is_some() => Vec::new(),
            Self::Walls => space.rivals(WorldConvention::Walls),
            Self::Search => searches(run),
            Self::CountBlank | Self::Heuristic if !algorithm.needs_heuristic() => Vec::new(),
            Self::CountBlank => space.rivals(WorldConvention::CountBlank),
            Self::Heuristic => with_other_distances(run),
            Self::Cost => vec!["1".into()],
            Self::Mistake => Vec::new(),
        }
    }
}

/// The values of `search` that need no width and, for a beam, the widths beside its own.
fn searches(run: &Run) -> Vec<String> {
    let plain = Algorithm::NAMED.into_iter().filter(|(_, algorithm)| !algorithm.has_beam());
    let widths = run.strategy.beam_width.into_iter().flat_map(|width| [width - 1, width.saturating_add(1)]);
    let beams = widths.filter(|width| *width > 0).map(|width| format!("beam {width}"));
    beams.chain(plain.map(|(name, _)| name.into())).collect()
}

/// The values of `duplicates` that `run` could have.
fn duplicates_rules(run: &Run) -> Vec<String> {
    // The two rules that drop copies differ only in what waits, so one of them is enough unless that is counted.
    let counts_waiting =
        [Measure::Popped, Measure::MaxFrontier, Measure::MaxDepth].into_iter().any(|measure| run.expects(measure));
    let twin = match run.strategy.duplicates {
        Duplicates::SkipWhenTaken => Duplicates::SkipExpanded,
        _ => Duplicates::SkipWhenTaken,
    };
    let is_possible = |rule: Duplicates| {
        (run.strategy.algorithm.keeps_frontier() || rule.is_tree_search()) && (counts_waiting || rule != twin)
    };
    Duplicates::NAMED.iter().filter(|(_, rule)| is_possible(*rule)).map(|(name, _)| name.to_string()).collect()
}

/// The expression of a setting as it is written, or nothing.
fn written<'a>(run: &'a Run, key: &Key) -> &'a str {
    run.settings.expr(key).map_or("", |expr| expr.span.text())
}

/// The heuristic with each built-in distance in the place of its own, or else each distance alone.
fn with_other_distances(run: &Run) -> Vec<String> {
    let offered = run.problem.space.rivals(WorldConvention::Distance);
    let heuristic = written(run, &Key::Heuristic);
    let is_named =
        |distance: &&&str| heuristic.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == **distance);
    match DISTANCES.iter().find(is_named).filter(|_| !heuristic.contains('\n')) {
        Some(named) => offered.iter().map(|other| heuristic.replace(named, other)).collect(),
        None => offered,
    }
}

impl Rivals {
    /// `None` if `line` does not parse.
    fn rival(&mut self, convention: Convention, line: String) -> Option<Rival> {
        if !self.0.contains_key(&line) {
            self.0.insert(line.clone(), parse_setting("a rival convention", &line).ok()?);
        }
        Some(Rival { convention, setting: self.0[&line].clone() })
    }

    /// What `run` might do instead about `convention`.
    pub fn of(&mut self, run: &Run, convention: Convention) -> Vec<Rival> {
        if convention == Convention::Mistake {
            return run.settings.mistakes().map(|setting| Rival { convention, setting: setting.clone() }).collect();
        }
        let mut lines = indexmap::IndexSet::from([convention.line_of(run)]);
        lines.extend(convention.values(run).iter().map(|value| format!("{} {value}", convention.keyword())));
        lines.into_iter().skip(1).filter_map(|line| self.rival(convention, line)).collect()
    }

    /// Every rival of `run`, each as a change of its own.
    pub fn singles(&mut self, run: &Run) -> Vec<Change> {
        let rivals = Convention::ALL.into_iter().flat_map(|convention| self.of(run, convention));
        rivals.map(|rival| Change(vec![rival])).collect()
    }

    /// Every two of `singles` that concern different conventions, in the list's order.
    pub fn pairs(&mut self, singles: &[Change]) -> Vec<Change> {
        let mut pairs = Vec::new();
        for (index, first) in singles.iter().map(|change| &change.0[0]).enumerate() {
            for second in singles[index..].iter().map(|change| &change.0[0]) {
                if (first.convention, second.convention) == (Convention::Mover, Convention::MoveOrder) {
                    // Both are one line: the first's mover with the second's order.
                    let [mover, order] = [first, second].map(|rival| rival.line().splitn(3, ' ').collect::<Vec<_>>());
                    let both = self.rival(Convention::Mover, format!("moves {} {}", mover[1], order[2]));
                    pairs.extend(both.map(|both| Change(vec![both])));
                } else if first.convention != second.convention {
                    pairs.push(Change(vec![first.clone(), second.clone()]));
                }
            }
        }
        pairs
    }
}

impl Rival {
    pub fn line(&self) -> &str {
        self.setting.line()
    }
}

impl Change {
    /// Whether it has a tie-break that hardly any course uses, and so fits only by chance.
    pub fn is_unlikely(&self) -> bool {
        self.0.iter().filter_map(|rival| rival.line().strip_prefix("ties ")).any(|ties| !USUAL_TIES.contains(&ties))
    }

    /// The change as it would be pasted for this run.
    pub fn patches(&self, spec: &RunSpec) -> Vec<Patch> {
        self.0.iter().map(|rival| spec.patch(&rival.setting)).collect()
    }

    pub fn lines(&self) -> Vec<String> {
        self.0.iter().map(|rival| rival.line().into()).collect()
    }

    /// "`stop after_ties` and `ties lifo`".
    pub fn quoted(&self) -> String {
        series(&self.0.iter().map(|rival| format!("`{}`", rival.line())).collect::<Vec<_>>(), "and")
    }
}
