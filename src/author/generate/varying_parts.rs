//! Finds the parts of a problem that may vary.
//!
//! A program may take for granted whatever it is not sent. So a part varies only if each change to it shows in
//! the input, which is found out by trying. Where nothing is sent, a part varies unless it stands in `rules`.

use super::family::ExampleRun;
use super::templates::Templates;
use super::text::SharedSettings;
use crate::base::source::wording::{quote, shorten};
use crate::check::model::{CaseBatch, ProgramInput};
use crate::lang::syntax::{BlockKind, ExprKind, Key, Setting, SettingValue};
use crate::solve::world::Geometry;
use crate::solve::world::made_up::{
    Example, HeuristicGuarantee, MadeUpEndpoints, PartRequest, RandomWalk, SeededRng, SharedPart, numbers,
    written_numbers,
};

/// How many changes of a part must all show, and how many draws may go into finding those.
const CHANGES: usize = 30;
const DRAWS: usize = 120;
/// At most so many of a run's `let`s and variables are looked at.
const MOST_NUMBERS: usize = 20;

/// The parts of an example that may vary, and those that may not.
pub struct VaryingParts {
    pub varied: Vec<SharedPart>,
    /// What stays as the example has it, and why.
    pub fixed: Vec<String>,
}

/// The state of the search for the parts that may vary.
struct PartFinder<'a> {
    first: &'a ExampleRun<'a>,
    shared: &'a SharedSettings,
    templates: Templates<'a>,
    examples: Vec<Example<'a>>,
    parts: VaryingParts,
}

impl VaryingParts {
    pub fn new(family: &[ExampleRun], shared: &SharedSettings, guarantee: HeuristicGuarantee) -> Self {
        let mut finder = PartFinder {
            first: &family[0],
            shared,
            templates: Templates::of(family[0].run),
            examples: family.iter().map(ExampleRun::as_example).collect(),
            parts: Self { varied: Vec::new(), fixed: Vec::new() },
        };
        let constants = finder.constants_sent();
        let keeps_size = finder.examples[0].dimensions().iter().any(|&size| constants.contains(&(size as i64)));
        finder.add_world(guarantee, keeps_size);
        finder.add_numbers(&constants);
        finder.parts
    }
}

impl PartFinder<'_> {
    /// What a program would be sent for the example with `part` in it.
    fn message(&self, part: &SharedPart) -> Option<ProgramInput> {
        let suite = self.shared.compiled_alone(&part.lines())?;
        let (run, protocol) = suite.entries[0].gradable()?;
        CaseBatch::of_one(run, protocol).program_input().ok()
    }

    /// Whether each of many random changes of `part` shows in what is sent.
    fn may_vary(&self, part: &SharedPart) -> bool {
        if !self.first.is_sent() {
            let is_rule = |key: &Key| self.first.spec.owner(key).is_some_and(|block| block.kind == BlockKind::Rules);
            return !part.lines().first().is_some_and(|line| is_rule(&line.key));
        }
        let (mut rng, mut shown) = (SeededRng::new("what is sent"), 0);
        // The input of a large world takes long to write, and a part that is not the world has few ways to hide.
        let is_large =
            self.examples[0].dimensions().iter().any(|&size| size > 100) && part.lines()[0].key != Key::World;
        for _ in 0..if is_large { DRAWS / 20 } else { DRAWS } {
            let before = part.drawn(part.sizes().map_or(0, |sizes| sizes.small), &mut rng);
            let after = before.changed(&mut rng);
            if shown < CHANGES && before.lines() != after.lines() {
                match self.message(&before).zip(self.message(&after)) {
                    Some((before, after)) if before == after => return false,
                    Some(_) => shown += 1,
                    None => {}
                }
            }
        }
        shown > 0
    }

    /// Records that `what` does not vary.
    fn keep(&mut self, what: &str) {
        let why = if self.first.is_sent() { "a program is not sent all of it" } else { "it stands in `rules`" };
        self.parts.fixed.push(format!("{what}, as {why}"));
    }

    fn keep_setting(&mut self, key: &Key) {
        let line = self.first.run.settings.get(key).map_or(key.keyword(), |setting| setting.span.text());
        self.keep(&quote(&shorten(line, 40)));
    }

    /// Lets the map, the graph or the board vary if it may, and otherwise the start and the goal.
    fn add_world(&mut self, guarantee: HeuristicGuarantee, keeps_size: bool) {
        let (examples, space) = (self.examples.clone(), &self.first.run.problem.space);
        let is_free_end = |key: &Key| {
            MadeUpEndpoints::of(std::slice::from_ref(key), &examples).is_some_and(|end| self.may_vary(&end))
        };
        let (mut free_ends, others): (Vec<Key>, Vec<Key>) = [Key::Start, Key::Goal].into_iter().partition(is_free_end);
        others.iter().filter(|key| examples[0].names_places(key)).for_each(|key| self.keep_setting(key));
        let is_read_as_text = self.first.is_sent() && self.first.protocol.call.is_none();
        let sent = is_read_as_text.then(|| self.templates.sizes_of_world());
        let request = PartRequest {
            examples: &examples,
            free_endpoints: &free_ends,
            keeps_size,
            is_version: false,
            sent,
            guarantee,
        };
        let name = match space.backdrop() {
            Geometry::Map(_) => "the map",
            Geometry::Nodes(_) => "the graph, with any table of h",
            Geometry::Board(_) => "the start",
            Geometry::None => return,
        };
        match space.made_up_world(&request) {
            Some(world) if self.may_vary(&world) => {
                self.parts.fixed.extend(world.kept());
                return self.parts.varied.push(world);
            }
            Some(_) => self.keep(name),
            None => self.parts.fixed.push(format!("{name}, as no other could be relied on to suit the rules")),
        }
        free_ends.retain(|key| self.can_move(key));
        self.parts.varied.extend(MadeUpEndpoints::of(&free_ends, &examples));
    }

    /// Whether an end can be elsewhere in the example's own world.
    fn can_move(&self, key: &Key) -> bool {
        let Example { problem, settings, .. } = self.examples[0];
        let is_marked = match settings.form(key) {
            Some(SettingValue::States { states, .. }) => {
                states.iter().all(|state| matches!(state.kind, ExprKind::Text(_)))
            }
            _ => true,
        };
        let is_table = settings.get(&Key::Heuristic).is_some_and(|heuristic| self.examples[0].is_instance(heuristic));
        let has_h_for_one_goal = *key == Key::Goal && is_table && !problem.heuristic.reads_goal;
        let has_marker = self.examples[0].endpoint_marker(key).is_some();
        (is_marked || self.examples[0].names_places(key)) && !has_h_for_one_goal && !has_marker
    }

    /// Lets the numbers of `let`s and variables vary. `constants` are those that are sent whatever the problem is.
    fn add_numbers(&mut self, constants: &[i64]) {
        let (examples, settings) = (self.examples.clone(), &self.first.run.settings);
        let written: Vec<_> = settings
            .iter()
            .filter_map(|setting| Some((setting, written_numbers(setting)?)))
            .take(MOST_NUMBERS)
            .collect();
        // A number that is a list's length or a side of the world may have to go with it.
        let lengths: Vec<i64> =
            written.iter().filter(|(_, value)| value.is_list).map(|(_, value)| value.items.len() as i64).collect();
        let mut has_varied_variable = false;
        for (setting, value) in &written {
            let is_length = |number: &i64| lengths.contains(number);
            let singles = written.iter().filter(|(_, other)| !other.is_list).map(|(_, other)| &other.items[0]);
            let keeps_length =
                lengths.len() > 1 || singles.chain(constants).any(is_length) || self.has_unsent_common_length(setting);
            let is_independent = self.is_used_by_rules(setting)
                && (value.is_list || !is_length(&value.items[0]) || self.differs_from_length(setting));
            match numbers(setting, &examples, keeps_length).filter(|_| is_independent) {
                Some(part) if self.may_vary(&part) => {
                    has_varied_variable |= matches!(setting.key, Key::State(_));
                    self.parts.varied.push(part);
                }
                Some(_) if self.first.is_sent() || self.parts.varied.is_empty() => self.keep_setting(&setting.key),
                _ => {}
            }
        }
        let is_computed = |setting: &Setting| {
            let mut parts = setting.exprs().into_iter().flat_map(|expr| expr.descendants());
            matches!(setting.key, Key::State(_))
                && parts.any(|part| part.name().is_some_and(|name| settings.binding(name).is_some()))
        };
        if !has_varied_variable && (self.parts.varied.is_empty() || !settings.declarations().any(is_computed)) {
            let walk = RandomWalk::of_variables(&examples).filter(|walk| self.may_vary(walk));
            self.parts.varied.extend(walk);
        }
    }

    /// Whether the list of `setting` has one length in all the examples, which a program is not sent.
    fn has_unsent_common_length(&self, setting: &Setting) -> bool {
        let (Key::Let(name) | Key::State(name)) = &setting.key else { return false };
        let length = |example: &Example| Some(written_numbers(example.settings.get(&setting.key)?)?.items.len());
        let is_common = self.examples.iter().all(|example| length(example) == length(&self.examples[0]));
        is_common && self.first.is_sent() && !self.templates.sends_length_of(name)
    }

    /// Whether some example shows that the number of `setting` is no list's length.
    fn differs_from_length(&self, setting: &Setting) -> bool {
        self.examples.iter().any(|Example { settings, .. }| {
            let number = settings.get(&setting.key).and_then(written_numbers).map(|list| list.items[0]);
            settings
                .iter()
                .filter_map(written_numbers)
                .all(|other| !other.is_list || Some(other.items.len() as i64) != number)
        })
    }

    fn is_used_by_rules(&self, setting: &Setting) -> bool {
        let Key::Let(name) = &setting.key else { return true };
        let rules = self.first.run.settings.iter().filter(|setting| !setting.key.is_of_grading());
        rules.flat_map(Setting::exprs).flat_map(|expr| expr.descendants()).any(|part| part.name() == Some(name))
    }

    /// The numbers that are sent whatever the problem is: those in the templates, and `let`s that only they use.
    fn constants_sent(&self) -> Vec<i64> {
        let mut constants = self.templates.literal_numbers();
        for setting in self.first.run.settings.iter() {
            let unused = written_numbers(setting)
                .filter(|_| self.first.is_sent() && constants.len() < 1000 && !self.is_used_by_rules(setting));
            constants.extend(unused.into_iter().flat_map(|value| value.items));
        }
        constants
    }
}
