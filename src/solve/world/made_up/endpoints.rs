//! Made-up starts and goals.

use std::sync::Arc;

use super::example::Example;
use super::part::{EdgeCase, ProblemPart, SettingText, SharedPart};
use super::rng::SeededRng;
use crate::lang::syntax::{Key, Quantifier, SettingValue};
use crate::solve::search::State;
use crate::solve::world::space::{Geometry, Space};

/// The template of a `start` or `goal` line, into which places are filled.
#[derive(Clone)]
pub struct EndpointLine {
    pub key: Key,
    /// The most places that an example has.
    most: usize,
    before: &'static str,
    after: String,
}

impl EndpointLine {
    /// `None` if the examples have no such places.
    pub fn new(key: &Key, examples: &[Example]) -> Option<Self> {
        let places = |Example { problem, .. }: &Example| match key {
            Key::Start => problem.starts.iter().filter_map(State::place).count(),
            _ => problem.goal.states.iter().filter_map(State::place).count(),
        };
        let most = examples.iter().map(places).max().filter(|&most| most > 0)?;
        let (quantifier, condition) = match examples[0].settings.form(key) {
            Some(SettingValue::States { quantifier, condition, .. }) => (*quantifier, condition.as_ref()),
            _ => (Quantifier::Unstated, None),
        };
        let before = match quantifier {
            _ if *key == Key::Start => "start",
            Quantifier::All => "goal all",
            Quantifier::Unstated if most == 1 => "goal",
            Quantifier::Any | Quantifier::Unstated => "goal any",
        };
        let after = condition.map_or(String::new(), |condition| format!(" when {}", condition.span.text()));
        Some(Self { key: key.clone(), most, before, after })
    }

    /// Different ones of `places`, as many as an example might have.
    pub fn draw(&self, places: &[usize], rng: &mut SeededRng) -> Vec<usize> {
        let wanted = rng.between(1, self.most.min(20));
        let drawn: indexmap::IndexSet<usize> = (0..wanted).filter_map(|_| rng.pick(places).copied()).collect();
        drawn.into_iter().collect()
    }

    /// The line for `places`, each as `literal` writes it.
    pub fn with(&self, places: &[usize], literal: impl Fn(usize) -> String) -> SettingText {
        let distinct: indexmap::IndexSet<String> = places.iter().map(|&place| literal(place)).collect();
        let text = format!("{} {}{}", self.before, Vec::from_iter(distinct).join(", "), self.after);
        SettingText { key: self.key.clone(), text }
    }
}

/// Random starts and goals in the first example's own map or graph.
#[derive(Clone)]
pub struct MadeUpEndpoints {
    space: Arc<dyn Space>,
    /// The places that are not walls.
    open: Arc<[usize]>,
    ends: Vec<(EndpointLine, Vec<usize>)>,
    /// The example's first start and goal.
    original: [Option<u32>; 2],
}

impl MadeUpEndpoints {
    /// `None` if none of `keys` has places.
    pub fn of(keys: &[Key], examples: &[Example]) -> Option<SharedPart> {
        let problem = examples[0].problem;
        let open: Arc<[usize]> = match problem.space.geometry() {
            Geometry::Map(grid) => (0..grid.frame.cells()).filter(|&cell| !grid.is_wall(cell as u32)).collect(),
            Geometry::Nodes(graph) => (0..graph.nodes.len()).collect(),
            Geometry::Board(_) | Geometry::None => return None,
        };
        let ends: Vec<_> =
            keys.iter().filter_map(|key| Some((EndpointLine::new(key, examples)?, vec![open[0]]))).collect();
        let original = [problem.starts[0].place(), problem.goal.states.first().and_then(State::place)];
        (!ends.is_empty()).then(|| Arc::new(Self { space: problem.space.clone(), open, ends, original }) as SharedPart)
    }
}

impl ProblemPart for MadeUpEndpoints {
    fn lines(&self) -> Vec<SettingText> {
        let literal = |place: usize| self.space.literal(&State::Place(place as u32));
        self.ends.iter().map(|(line, places)| line.with(places, literal)).collect()
    }

    fn drawn(&self, _: usize, rng: &mut SeededRng) -> SharedPart {
        let ends = self.ends.iter().map(|(line, _)| (line.clone(), line.draw(&self.open, rng))).collect();
        Arc::new(Self { ends, ..self.clone() })
    }

    fn changed(&self, rng: &mut SeededRng) -> SharedPart {
        let mut changed = self.clone();
        let (line, places) = &mut changed.ends[rng.below(self.ends.len())];
        *places = line.draw(&self.open, rng);
        Arc::new(changed)
    }

    fn smaller(&self) -> Vec<SharedPart> {
        let without_last = |end: usize| {
            let mut fewer = self.clone();
            fewer.ends[end].1.pop();
            Arc::new(fewer) as SharedPart
        };
        (0..self.ends.len()).filter(|&end| self.ends[end].1.len() > 1).map(without_last).collect()
    }

    fn edge_case(&self, case: EdgeCase, _: usize, rng: &mut SeededRng) -> Option<SharedPart> {
        if case != EdgeCase::StartAtGoal {
            return None;
        }
        let place = match &self.ends[..] {
            [(only, _)] => self.original[usize::from(only.key == Key::Start)]? as usize,
            _ => *rng.pick(&self.open)?,
        };
        let ends = self.ends.iter().map(|(line, _)| (line.clone(), vec![place])).collect();
        Some(Arc::new(Self { ends, ..self.clone() }))
    }
}
