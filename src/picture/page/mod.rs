//! One self-contained page that replays recorded searches. Its script has no search of its own.
//!
//! Runs are added to an [`HtmlPage`], which writes `page.html` with the style, the scripts and the data filled in.
//! The data of a run is a `Recording`, which `timeline.js` reads.

mod backdrop;
mod children;
mod encoding;
mod pieces;
mod recording;
mod rules;
mod student;

use recording::Recording;
use serde::Serialize;
pub use student::StudentSearch;

use super::text::escaped;
use crate::base::source::wording::count;
use crate::check::model::Run;
use crate::lang::expr::Fault;
use crate::solve::search::Limits;

/// Expansions that are shown of one run, and of all runs together.
const MOST_ON_GRID: u64 = 200_000;
const MOST_IN_TREE: u64 = 500;
const MOST_IN_ALL: u64 = 400_000;
/// A record is made this long, if that takes it to a student's first wrong step.
const MOST_FOR_WRONG_STEP: u64 = 20_000;
const MOST_RUNS: usize = 100;
/// Squares of all maps together.
const MOST_BLOCKS: usize = 16_000_000;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// Each after those that it imports.
const SCRIPTS: [&str; 13] = [
    include_str!("timeline.js"),
    include_str!("elements.js"),
    include_str!("narrator.js"),
    include_str!("viewport.js"),
    include_str!("map-view.js"),
    include_str!("tree-layout.js"),
    include_str!("tree-view.js"),
    include_str!("road-view.js"),
    include_str!("frontier-list.js"),
    include_str!("panels.js"),
    include_str!("student-panel.js"),
    include_str!("player.js"),
    include_str!("controls.js"),
];

/// A page that replays some searches. It is serialised as the data for its script.
#[derive(Serialize)]
pub struct HtmlPage {
    title: String,
    runs: Vec<Recording>,
    /// How many runs it was to show.
    total: usize,
}

impl HtmlPage {
    pub fn new(title: &str, total: usize) -> Self {
        Self { title: title.into(), runs: Vec::new(), total }
    }

    /// Whether `text` begins as a page does.
    pub fn is_in(text: &str) -> bool {
        TEMPLATE.split("@@").next().is_some_and(|head| text.starts_with(head))
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Says what is left out, if anything is.
    pub fn remark(&self) -> Option<String> {
        let cut = self.runs.iter().filter(|run| !run.is_whole()).count();
        let runs = (self.runs.len() < self.total).then(|| format!("{} of the {} runs", self.runs.len(), self.total));
        let steps = (cut > 0).then(|| format!("only the beginning of {}", count(cut, "long run")));
        let parts: Vec<String> = runs.into_iter().chain(steps).collect();
        (!parts.is_empty()).then(|| format!("it shows {}", parts.join(", and ")))
    }

    /// Searches `run` and records it, unless the page is full. A `student`'s search is set beside it.
    pub fn add(&mut self, run: &Run, limits: Limits, student: Option<&StudentSearch>) -> Result<(), Fault> {
        let shown: u64 = self.runs.iter().map(Recording::steps).sum();
        let blocks: usize = self.runs.iter().map(Recording::blocks).sum();
        if self.runs.len() < MOST_RUNS && blocks < MOST_BLOCKS {
            let has_map = run.problem.space.geometry().map().is_some() || backdrop::road_map(run).is_some();
            let most = if has_map { MOST_ON_GRID } else { MOST_IN_TREE };
            let wrong_step = student.and_then(|student| student.wrong_step).map_or(0, |index| index as u64 + 1);
            let least = MOST_IN_TREE.max(wrong_step.min(MOST_FOR_WRONG_STEP));
            self.runs.push(Recording::new(
                run,
                most.min(MOST_IN_ALL.saturating_sub(shown)).max(least),
                limits,
                student,
            )?);
        }
        Ok(())
    }

    pub fn html(&self) -> String {
        // With no `<` in it, the data cannot end its element.
        let data = serde_json::to_string(self).expect("a page has only string keys").replace('<', "\\u003c");
        let part = |(index, piece): (usize, &str)| match piece {
            _ if index % 2 == 0 => piece.to_string(),
            "title" => escaped(&self.title),
            "style" => STYLE.into(),
            "data" => data.clone(),
            _ => SCRIPTS.map(without_imports).concat(),
        };
        TEMPLATE.split("@@").enumerate().map(part).collect()
    }
}

/// The scripts are modules, so that tools can check them. In the page they are one.
fn without_imports(script: &str) -> String {
    script.split_inclusive('\n').filter(|line| !line.starts_with("import ")).collect()
}
