//! Compiles a form to a pattern: a row of nodes, each of which reads a few tokens and leads on to a few others.
//!
//! `cost: {cost}\n{path}` becomes `Words`, `Number`, `List`, a `NextItem` for each layout, and `Accept`.

use super::lists::Layout;
use crate::base::number::Number;
use crate::base::source::wording::quote;
use crate::check::model::{Measure, Part, StepField, Wording};

pub struct Node<'p> {
    pub op: Op<'p>,
    /// What it reads may begin on a later line.
    pub crosses_lines: bool,
    /// The form has a line end before it.
    pub begins_line: bool,
    /// The sign that the form has just before it.
    pub sign: &'p str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Op<'p> {
    Words(&'p Wording),
    /// Signs that alone tell this form from another, as in `else "[]"`.
    Signs(&'p str),
    /// A number of the form itself.
    Constant(Number),
    /// A result, a `{step_cost}` or a `{g}`.
    Number(&'p Part),
    Solved,
    Map(Measure),
    /// A state or a move of a step.
    Item(StepField),
    /// The first item of a list, or `[]`.
    List(Measure),
    /// One more item, or the end of the list.
    NextItem(Measure, Layout),
    /// Begins a `{_}`.
    BeginSkip,
    /// One more token of a `{_}`, or its end.
    Skip,
    /// Goes into `{each step}` or `{each state}`. Where there are no steps, it goes to `exit`.
    Steps {
        exit: usize,
        has_start: bool,
    },
    /// After a step: on to the next, or to `exit`.
    EndStep {
        exit: usize,
    },
    Jump(usize),
    /// In a trace: passes words and signs on the way to a value.
    Label,
    /// In a trace: passes anything, as a text or a collection may have any number of values.
    AnyValues,
    TraceNumber,
    /// In a trace: a number of `print` itself, which a program may leave out.
    TraceConstant,
    TraceState,
    LineEnd,
    Accept,
}

impl Node<'_> {
    pub fn new(op: Op, crosses_lines: bool) -> Node {
        Node { op, crosses_lines, begins_line: false, sign: "" }
    }
}

impl Op<'_> {
    pub fn is_words(self) -> bool {
        matches!(self, Self::Words(_))
    }

    /// What it reads, as a message calls it. `None` if it is no part that a form shows.
    pub fn description(self) -> Option<String> {
        Some(match self {
            Self::Words(wording) => quote(&wording.written),
            Self::Signs(signs) => quote(signs),
            Self::Constant(number) => format!("`{number}`"),
            Self::Number(_) => "a number".into(),
            Self::Solved => "`true` or `false`".into(),
            Self::Map(_) => "the map with its numbers".into(),
            Self::Item(StepField::Move) => "a move".into(),
            Self::Item(_) => "a state".into(),
            Self::List(Measure::Moves) => "a list of moves".into(),
            Self::List(_) => "a list of states".into(),
            _ => return None,
        })
    }
}

/// What a pattern depends on, beside its form.
#[derive(Clone, Copy, Default)]
pub struct Setup {
    pub is_of_cases: bool,
    /// A state takes several lines.
    pub has_tall_states: bool,
    /// The form's signs are required.
    pub needs_signs: bool,
}

struct Builder<'p> {
    nodes: Vec<Node<'p>>,
    setup: Setup,
    begins_line: bool,
    sign: &'p str,
}

pub fn pattern(mut parts: &[Part], setup: Setup) -> Vec<Node<'_>> {
    // What a form begins by skipping need not be found, unless a line of it could pass for a case's answer.
    while let [Part::Skip | Part::LineEnd, next, ..] = parts
        && !(setup.is_of_cases && *next == Part::LineEnd)
    {
        parts = &parts[1..];
    }
    let mut builder = Builder { nodes: Vec::new(), setup, begins_line: true, sign: "" };
    builder.add(parts, false);
    builder.push(Op::Accept, false);
    builder.nodes
}

impl<'p> Builder<'p> {
    fn push(&mut self, op: Op<'p>, crosses_lines: bool) {
        let (begins_line, sign) = (std::mem::take(&mut self.begins_line), std::mem::take(&mut self.sign));
        self.nodes.push(Node { op, crosses_lines, begins_line, sign });
    }

    /// In a step, a part stays on its line unless the form has a line end before it.
    fn add(&mut self, parts: &'p [Part], is_step: bool) {
        for (index, part) in parts.iter().enumerate() {
            let follows_state = matches!(self.nodes.last(), Some(Node { op: Op::Item(_), .. }));
            let crosses = self.begins_line || !is_step || (follows_state && self.setup.has_tall_states);
            match part {
                Part::LineEnd => self.begins_line = true,
                Part::Text(wording) => self.add_text(wording, crosses),
                Part::Number(number) => self.push(Op::Constant(*number), crosses),
                Part::Skip => {
                    let may_wait = crosses && index + 1 < parts.len() && !self.setup.is_of_cases;
                    self.push(Op::BeginSkip, self.begins_line || may_wait);
                    self.push(Op::Skip, false);
                }
                Part::Result(Measure::Solved) => self.push(Op::Solved, true),
                &Part::Result(list) if list.scalar_type().is_none() => {
                    self.push(Op::List(list), true);
                    Layout::ALL.into_iter().for_each(|layout| self.push(Op::NextItem(list, layout), false));
                }
                Part::Grid(list) => self.push(Op::Map(*list), true),
                &Part::OfStep(field) if field.listed_in().is_some() => {
                    self.push(Op::Item(field), crosses || (self.setup.has_tall_states && field != StepField::Move));
                }
                Part::Result(_) | Part::OfStep(_) => self.push(Op::Number(part), crosses),
                Part::Steps { body, separator } => self.add_steps(body, separator),
            }
        }
    }

    fn add_text(&mut self, wording: &'p Wording, crosses: bool) {
        if !wording.letters.is_empty() {
            self.push(Op::Words(wording), crosses);
        }
        self.sign = &wording.sign;
        let after_words = wording.written.rsplit(char::is_alphanumeric).next().unwrap_or_default();
        let signs = after_words.trim_start_matches([':', '=', ' ']);
        if self.setup.needs_signs && !signs.is_empty() {
            self.push(Op::Signs(signs), crosses);
        }
    }

    fn add_steps(&mut self, body: &'p [Part], separator: &'p [Part]) {
        let entrance = self.nodes.len();
        self.push(Op::Accept, true);
        self.begins_line = true;
        self.add(body, true);
        let end = self.nodes.len();
        self.push(Op::Accept, false);
        self.add(separator, false);
        self.push(Op::Jump(entrance + 1), false);
        let exit = self.nodes.len();
        self.nodes[entrance].op = Op::Steps { exit, has_start: body.contains(&Part::OfStep(StepField::State)) };
        self.nodes[end].op = Op::EndStep { exit };
    }
}
