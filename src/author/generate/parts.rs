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
/// Of a run's `let`s and variables.
const MOST_NUMBERS: usize = 20;

pub struct VaryingParts {
    pub varied: Vec<SharedPart>,
    /// What stays as the example has it, and why.
    pub fixed: Vec<String>,
}

struct PartFinder<'a> {
    lead: &'a ExampleRun<'a>,
    setup: &'a SharedSettings,
    templates: Templates<'a>,
    examples: Vec<Example<'a>>,
    parts: VaryingParts,
}

impl VaryingParts {
    pub fn new(family: &[ExampleRun], setup: &SharedSettings, promise: HeuristicGuarantee) -> Self {
        let (examples, parts) =
            (family.iter().map(ExampleRun::example).collect(), Self { varied: Vec::new(), fixed: Vec::new() });
        let mut inquiry =
            PartFinder { lead: &family[0], setup, templates: Templates::of(family[0].run), examples, parts };
        let told = inquiry.numbers_told();
        inquiry.add_world(promise, inquiry.examples[0].dimensions().iter().any(|size| told.contains(&(*size as i64))));
        inquiry.add_numbers(&told);
        inquiry.parts
    }
}

impl PartFinder<'_> {
    fn message(&self, part: &SharedPart) -> Option<ProgramInput> {
        let suite = self.setup.compiled_alone(&part.lines())?;
        let (run, protocol) = suite.entries[0].gradable()?;
        CaseBatch::of_one(run, protocol).message().ok()
    }

    fn is_free(&self, part: &SharedPart) -> bool {
        if !self.lead.is_sent() {
            let is_rule = |key: &Key| self.lead.spec.owner(key).is_some_and(|block| block.kind == BlockKind::Rules);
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

    fn keep(&mut self, what: &str) {
        let why = if self.lead.is_sent() { "a program is not sent all of it" } else { "it stands in `rules`" };
        self.parts.fixed.push(format!("{what}, as {why}"));
    }

    fn keep_setting(&mut self, key: &Key) {
        let line = self.lead.run.settings.get(key).map_or(key.keyword(), |setting| setting.span.text());
        self.keep(&quote(&shorten(line, 40)));
    }

    fn add_world(&mut self, promise: HeuristicGuarantee, keeps_size: bool) {
        let (examples, space) = (self.examples.clone(), &self.lead.run.problem.space);
        let is_free_end =
            |key: &Key| MadeUpEndpoints::of(std::slice::from_ref(key), &examples).is_some_and(|end| self.is_free(&end));
        let (mut free_ends, others): (Vec<Key>, Vec<Key>) = [Key::Start, Key::Goal].into_iter().partition(is_free_end);
        others.iter().filter(|key| examples[0].names_places(key)).for_each(|key| self.keep_setting(key));
        let sent = self.lead.is_sent().then(|| self.templates.sizes_of_world());
        let brief = PartRequest { examples: &examples, free_ends: &free_ends, keeps_size, sent, promise };
        let name = match space.backdrop() {
            Geometry::Map(_) => "the map",
            Geometry::Nodes(_) => "the graph, with any table of h",
            Geometry::Board(_) => "the start",
            Geometry::None => return,
        };
        match space.sketch(&brief) {
            Some(world) if self.is_free(&world) => {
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
        let has_badge = self.examples[0].badge(key).is_some();
        (is_marked || self.examples[0].names_places(key)) && !has_h_for_one_goal && !has_badge
    }

    fn add_numbers(&mut self, told: &[i64]) {
        let (examples, settings) = (self.examples.clone(), &self.lead.run.settings);
        let written: Vec<_> = settings
            .iter()
            .filter_map(|setting| Some((setting, written_numbers(setting)?)))
            .take(MOST_NUMBERS)
            .collect();
        // A number that is a list's length or a side of the world may have to go with it.
        let lengths: Vec<i64> =
            written.iter().filter(|(_, own)| own.is_list).map(|(_, own)| own.items.len() as i64).collect();
        let mut has_varied_variable = false;
        for (setting, own) in &written {
            let is_length = |number: &i64| lengths.contains(number);
            let singles = written.iter().filter(|(_, other)| !other.is_list).map(|(_, other)| &other.items[0]);
            let keeps_length =
                lengths.len() > 1 || singles.chain(told).any(is_length) || self.has_unsent_common_length(setting);
            let is_apart = self.is_used_by_rules(setting)
                && (own.is_list || !is_length(&own.items[0]) || self.differs_from_length(setting));
            match numbers(setting, &examples, keeps_length).filter(|_| is_apart) {
                Some(part) if self.is_free(&part) => {
                    has_varied_variable |= matches!(setting.key, Key::State(_));
                    self.parts.varied.push(part);
                }
                Some(_) if self.lead.is_sent() || self.parts.varied.is_empty() => self.keep_setting(&setting.key),
                _ => {}
            }
        }
        let is_computed = |setting: &Setting| {
            let mut parts = setting.exprs().into_iter().flat_map(|expr| expr.descendants());
            matches!(setting.key, Key::State(_))
                && parts.any(|part| part.name().is_some_and(|name| settings.binding(name).is_some()))
        };
        if !has_varied_variable && (self.parts.varied.is_empty() || !settings.declarations().any(is_computed)) {
            let walk = RandomWalk::of_variables(&examples).filter(|walk| self.is_free(walk));
            self.parts.varied.extend(walk);
        }
    }

    /// Whether the list of `setting` has one length in all the examples, which a program is not sent.
    fn has_unsent_common_length(&self, setting: &Setting) -> bool {
        let (Key::Let(name) | Key::State(name)) = &setting.key else { return false };
        let length = |example: &Example| Some(written_numbers(example.settings.get(&setting.key)?)?.items.len());
        let is_common = self.examples.iter().all(|example| length(example) == length(&self.examples[0]));
        is_common && self.lead.is_sent() && !self.templates.sends_length_of(name)
    }

    /// Whether some example shows that the number of `setting` is no list's length.
    fn differs_from_length(&self, setting: &Setting) -> bool {
        self.examples.iter().any(|Example { settings, .. }| {
            let own = settings.get(&setting.key).and_then(written_numbers).map(|own| own.items[0]);
            settings
                .iter()
                .filter_map(written_numbers)
                .all(|other| !other.is_list || Some(other.items.len() as i64) != own)
        })
    }

    fn is_used_by_rules(&self, setting: &Setting) -> bool {
        let Key::Let(name) = &setting.key else { return true };
        let rules = self.lead.run.settings.iter().filter(|setting| !setting.key.is_of_grading());
        rules.flat_map(Setting::exprs).flat_map(|expr| expr.descendants()).any(|part| part.name() == Some(name))
    }

    /// The numbers that are sent whatever the problem is: those in the templates, and `let`s that only they use.
    fn numbers_told(&self) -> Vec<i64> {
        let mut told = self.templates.literal_numbers();
        for setting in self.lead.run.settings.iter() {
            let unused = written_numbers(setting)
                .filter(|_| self.lead.is_sent() && told.len() < 1000 && !self.is_used_by_rules(setting));
            told.extend(unused.into_iter().flat_map(|own| own.items));
        }
        told
    }
}
