//! The scenario that versions are made of, with the parts of it that are drawn again.

use indexmap::IndexMap;

use super::outcome::{Distances, Outcome};
use crate::author::generate::problem_parts::ProblemParts;
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::check::compile::{CompiledRun, RunSpec};
use crate::check::explain::Budget;
use crate::check::model::Run;
use crate::lang::syntax::{Key, Setting};
use crate::solve::search::Limits;
use crate::solve::world::Geometry;
use crate::solve::world::made_up::{
    EdgeCase, Example, HeuristicGuarantee, PartRequest, RandomWalk, SeededRng, SettingText, SharedPart,
};

const MOST_CASES: usize = 26;
/// An example that takes more is no question to be worked by hand.
const MOST_WORK: u64 = Budget::SECOND;

/// A scenario with its cases, as the example for its versions.
pub struct Question<'a> {
    pub name: &'a str,
    pub cases: Vec<ExampleCase<'a>>,
    pub parts: ProblemParts,
    /// For each part, the indices of the cases that share it.
    sharers: Vec<Vec<usize>>,
}

/// One run of the example.
pub struct ExampleCase<'a> {
    pub spec: &'a RunSpec,
    pub outcome: Outcome,
    pub guarantee: HeuristicGuarantee,
    pub distance: Option<usize>,
    /// The work that the same run of a version may take.
    pub most_work: u64,
}

impl<'a> Question<'a> {
    /// `entries` are the runs of one scenario, which pass.
    pub fn new(entries: &[&'a CompiledRun]) -> Result<Self, Diagnostic> {
        let scenario = entries[0].spec.scenario();
        let refusal = |why: &str| {
            Diagnostic::at(
                &scenario.name.span,
                format!("no version of {} can be made: {why}", quote(&scenario.name.text)),
            )
        };
        if entries.len() > MOST_CASES {
            return Err(refusal(&format!("it has more than {MOST_CASES} cases")));
        } else if !scenario.case_files.is_empty() {
            return Err(refusal("its cases are the rows of a benchmark"));
        }
        let cases: Vec<ExampleCase> =
            entries.iter().map(|entry| ExampleCase::new(&entry.spec)).collect::<Result<_, _>>().map_err(refusal)?;
        let mut groups: IndexMap<Vec<Option<*const Setting>>, Vec<usize>> = IndexMap::new();
        for (index, ExampleCase { outcome: Outcome { run, .. }, .. }) in cases.iter().enumerate() {
            let settings = problem_keys(run).into_iter().map(|key| run.settings.get(&key).map(std::ptr::from_ref));
            groups.entry(settings.collect()).or_default().push(index);
        }
        let sharers: Vec<Vec<usize>> = groups.into_values().collect();
        let part =
            |sharers: &Vec<usize>| part_for(&Vec::from_iter(sharers.iter().map(|&index| &cases[index].outcome.run)));
        let parts = sharers.iter().map(part).collect::<Result<_, _>>().map_err(refusal)?;
        Ok(Self { name: &scenario.name.text, cases, parts: ProblemParts(parts), sharers })
    }

    /// The settings that `parts` give to the case with this index.
    pub fn lines(&self, parts: &ProblemParts, case: usize) -> Vec<SettingText> {
        let of_part = |(part, sharers): (&SharedPart, &Vec<usize>)| {
            sharers.iter().position(|sharer| *sharer == case).map_or(Vec::new(), |example| part.lines_for(example))
        };
        parts.0.iter().zip(&self.sharers).flat_map(of_part).collect()
    }

    /// New parts of the sorts of `like`. A start is walked to, by a few more moves than the example's distance.
    pub fn drawn(&self, like: &ProblemParts, rng: &mut SeededRng) -> ProblemParts {
        let draw = |(part, sharers): (&SharedPart, &Vec<usize>)| {
            let case = &self.cases[sharers[0]];
            let moves = case.distance.unwrap_or(10) + 2 * rng.below(3);
            let unsolvable =
                case.outcome.run.problem.is_unsolvable().then(|| part.edge_case(EdgeCase::NoPath, moves, rng));
            unsolvable.flatten().unwrap_or_else(|| part.drawn(moves, rng))
        };
        ProblemParts(like.0.iter().zip(&self.sharers).map(draw).collect())
    }
}

impl<'a> ExampleCase<'a> {
    fn new(spec: &'a RunSpec) -> Result<Self, &'static str> {
        let budget = &mut Budget::new(0, Limits::default());
        let run = budget.lower(spec, &[]).ok_or("it has errors")?;
        if run.settings.has_call() || run.clauses().any(|clause| clause.is_for_programs) {
            return Err("it has a `call` or a `grade` line, which are for programs");
        }
        let outcome =
            Outcome::new(run, |_| true, MOST_WORK, budget).map_err(|_| "its search is too long to work by hand")?;
        let before = budget.overdraft();
        let distance = Distances::new().of(&outcome.run, spec, &[], MOST_WORK, budget);
        let most_work = 5000 + 10 * (outcome.work + budget.overdraft() - before);
        let guarantee = outcome.guarantee(HeuristicGuarantee::Consistent, budget);
        Ok(Self { spec, outcome, guarantee, distance, most_work })
    }
}

/// A map of one kind of cell has only its start and its goal to vary.
fn is_blank_map(run: &Run) -> bool {
    let map = run.problem.space.geometry().map();
    map.is_some_and(|grid| grid.map.kinds.len() == 1 && grid.obstacles.wall_cells.is_empty())
}

/// The settings that cases must have in common to share a made-up problem.
fn problem_keys(run: &Run) -> Vec<Key> {
    match run.problem.space.geometry() {
        Geometry::Nodes(_) => vec![Key::World, Key::Positions],
        Geometry::Map(_) if !is_blank_map(run) => vec![Key::World, Key::Walls],
        Geometry::Map(_) | Geometry::Board(_) => vec![Key::World, Key::Start, Key::Goal],
        Geometry::None => run.settings.declarations().map(|setting| setting.key.clone()).collect(),
    }
}

/// The part that `runs` share.
fn part_for(runs: &[&Run]) -> Result<SharedPart, &'static str> {
    let examples =
        Vec::from_iter(runs.iter().map(|run| Example { problem: &run.problem, settings: &run.settings, length: 0 }));
    let space = &runs[0].problem.space;
    let edges = |run: &Run| match run.problem.space.geometry() {
        Geometry::Nodes(graph) => {
            let mut edges = Vec::from_iter(graph.directed_edges());
            edges.sort();
            edges
        }
        _ => Vec::new(),
    };
    if runs.iter().any(|run| edges(run) != edges(runs[0])) {
        return Err("its cases change the graph through a `let`");
    }
    let request = PartRequest {
        examples: &examples,
        free_endpoints: if is_blank_map(runs[0]) { &[Key::Start, Key::Goal] } else { &[] },
        keeps_size: false,
        is_version: true,
        sent: None,
        guarantee: HeuristicGuarantee::Nothing,
    };
    let (part, why_none) = match space.geometry() {
        Geometry::None => (RandomWalk::of_variables(&examples), "it has nothing that could be drawn again"),
        Geometry::Nodes(_) => {
            (space.made_up_world(&request), "a graph needs 1 to 400 edges, none with `as`, and at most 100 nodes")
        }
        Geometry::Map(_) | Geometry::Board(_) => (space.made_up_world(&request), "a map may have at most 10,000 cells"),
    };
    part.ok_or(why_none)
}
