//! A pattern as a row of nodes. Each reads a few tokens at most, and leads on to a few others.

use crate::run::{Measure, Part, StepField};

pub struct Node<'p> {
    pub action: Action<'p>,
    /// Nothing of the form stands before it.
    pub is_first: bool,
    /// Nothing but a `{_}` does, so it must not begin inside a list or a number.
    pub is_free: bool,
    /// It may begin on a later line.
    pub crosses_lines: bool,
}

#[derive(Clone, Copy)]
pub enum Action<'p> {
    /// A part of fixed length.
    Read(&'p Part),
    /// Begins a list, or reads an empty one. Its `Item` comes next.
    BeginList {
        part: &'p Part,
        measure: Measure,
        follows_list: bool,
    },
    /// Reads one item, and goes on with the next or with the rest of the form.
    Item(Measure),
    /// Begins a `{_}`. Its `Skip` comes next.
    BeginSkip,
    Skip,
    /// Passes any punctuation.
    Signs,
    /// The same, and the heading of the first item of a list.
    SignsBefore(Measure),
    /// Goes into the steps, or if there are none, to `exit`.
    EnterSteps {
        part: &'p Part,
        exit: usize,
    },
    BeginStep(&'p Part),
    /// After a step: on to the separator, or to `exit`.
    EndStep {
        exit: usize,
    },
    /// After the separator: back to the `BeginStep`.
    Repeat(usize),
    Accept,
}

/// What the nodes depend on, beside the pattern.
#[derive(Clone, Copy)]
pub struct Setup {
    /// The pattern follows a label, and is not looked for.
    pub is_anchored: bool,
    pub is_of_cases: bool,
    /// A state takes several lines.
    pub has_tall_states: bool,
}

struct Builder<'p> {
    nodes: Vec<Node<'p>>,
    setup: Setup,
    /// The last part, but for line ends.
    last: Option<&'p Part>,
    is_on_new_line: bool,
}

pub fn nodes(mut pattern: &[Part], setup: Setup) -> Vec<Node<'_>> {
    // What a pattern begins by skipping need not be found, unless a line of it could pass for a case's answer.
    while let [Part::Skip | Part::LineEnd, next, ..] = pattern
        && !(setup.is_of_cases && *next == Part::LineEnd)
    {
        pattern = &pattern[1..];
    }
    let mut builder = Builder { nodes: Vec::new(), setup, last: None, is_on_new_line: true };
    builder.add(pattern, false);
    builder.push(Action::Accept, false);
    builder.nodes
}

impl Part {
    /// The result, if it is a list that is read item by item.
    pub(super) fn list(&self) -> Option<Measure> {
        match *self {
            Self::Result(measure) if measure.is_states() || measure == Measure::Moves => Some(measure),
            _ => None,
        }
    }
}

impl<'p> Builder<'p> {
    fn push(&mut self, action: Action<'p>, crosses_lines: bool) {
        let is_first = self.last.is_none() && !self.setup.is_anchored;
        self.nodes.push(Node { action, is_first, is_free: is_first || self.last == Some(&Part::Skip), crosses_lines });
    }

    /// In a step, a part stays on its line unless the form has a line end before it.
    fn add(&mut self, parts: &'p [Part], is_step: bool) {
        for (index, part) in parts.iter().enumerate() {
            let (next, crosses) = (parts.get(index + 1), self.is_on_new_line || !is_step);
            match (part, part.list()) {
                (Part::LineEnd | Part::Result(Measure::Trace), _) => {
                    self.is_on_new_line = true;
                    continue;
                }
                (Part::Skip, _) => {
                    let may_wait = crosses && next.is_some() && !self.setup.is_of_cases;
                    self.push(Action::BeginSkip, self.is_on_new_line || may_wait);
                    self.push(Action::Skip, false);
                }
                (_, Some(measure)) => {
                    if self.last.is_some() || self.setup.is_anchored {
                        self.push(Action::SignsBefore(measure), true);
                    }
                    let follows_list = self.last.is_some_and(|last| last.list().is_some());
                    self.push(Action::BeginList { part, measure, follows_list }, false);
                    self.push(Action::Item(measure), false);
                    if next.is_some() {
                        self.push(Action::Signs, true);
                    }
                }
                (Part::OfStep(field), _) if field.listed_in().is_some() => {
                    self.push(Action::Signs, crosses || (self.setup.has_tall_states && *field != StepField::Move));
                    self.push(Action::Read(part), false);
                    self.push(Action::Signs, next == Some(&Part::LineEnd));
                }
                (Part::Steps { body, separator }, _) => self.add_steps(part, body, separator, next.is_some()),
                (Part::Grid(_), _) => {
                    self.push(Action::Signs, self.last.is_some());
                    self.push(Action::Read(part), true);
                    self.push(Action::Signs, next.is_some());
                }
                _ => self.push(Action::Read(part), crosses),
            }
            (self.last, self.is_on_new_line) = (Some(part), false);
        }
    }

    fn add_steps(&mut self, part: &'p Part, body: &'p [Part], separator: &'p [Part], has_next: bool) {
        let entrance = self.nodes.len();
        self.push(Action::Accept, true);
        self.push(Action::BeginStep(part), false);
        (self.last, self.is_on_new_line) = (Some(part), true);
        self.add(body, true);
        let end = self.nodes.len();
        self.push(Action::Accept, false);
        self.add(separator, false);
        self.push(Action::Signs, true);
        self.push(Action::Repeat(entrance + 1), false);
        let exit = self.nodes.len();
        self.nodes[entrance].action = Action::EnterSteps { part, exit };
        self.nodes[end].action = Action::EndStep { exit };
        if has_next {
            self.push(Action::Signs, true);
        }
    }
}
