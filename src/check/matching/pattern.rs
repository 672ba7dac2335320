//! Compiles a form to a pattern: a row of nodes, each of which reads a few tokens and leads on to a few others.
//!
//! `cost: {cost}\n{path}` becomes `Words`, `Number`, `SymbolicList`, a `NextItem` for each layout, and `Accept`.

use super::lists::ListLayout;
use crate::base::number::Number;
use crate::base::source::wording::quote;
use crate::check::model::{FormPart, FormText, Measure, StepField};

/// One node of a pattern: what it reads, and where on the lines that may stand.
pub struct PatternNode<'p> {
    pub op: PatternOp<'p>,
    /// What it reads may begin on a later line.
    pub crosses_lines: bool,
    /// The form has a line end before it.
    pub begins_line: bool,
    /// The sign that the form has just before it.
    pub sign: &'p str,
}

/// What one node of a pattern reads.
#[derive(Clone, Copy, PartialEq)]
pub enum PatternOp<'p> {
    Words(&'p FormText),
    /// Signs that alone tell this form from another, as in `else "[]"`.
    Signs(&'p str),
    /// A number of the form itself.
    Constant(Number),
    /// A result, an `{h(STATE)}`, a `{step_cost}` or a `{g}`.
    Number(&'p FormPart),
    /// A result that is true or false.
    Truth(Measure),
    Map(Measure),
    /// A state or a move of a step.
    Item(StepField),
    /// The first item of a list, or `[]`.
    List(Measure),
    /// One more item, or the end of the list.
    NextItem(Measure, ListLayout),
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

impl PatternNode<'_> {
    pub fn new(op: PatternOp, crosses_lines: bool) -> PatternNode {
        PatternNode { op, crosses_lines, begins_line: false, sign: "" }
    }
}

impl PatternOp<'_> {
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
            Self::Truth(_) => "`true` or `false`".into(),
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
pub struct PatternOptions {
    pub is_of_cases: bool,
    /// A state takes several lines.
    pub has_tall_states: bool,
    /// The form's signs are required.
    pub needs_signs: bool,
}

/// Builds a pattern from the parts of a form. `begins_line` and `sign` are kept for the next node.
struct PatternBuilder<'p> {
    nodes: Vec<PatternNode<'p>>,
    setup: PatternOptions,
    begins_line: bool,
    sign: &'p str,
}

pub fn pattern(mut parts: &[FormPart], setup: PatternOptions) -> Vec<PatternNode<'_>> {
    // What a form begins by skipping need not be found, unless a line of it could pass for a case's answer.
    while let [FormPart::Skip | FormPart::LineEnd, next, ..] = parts
        && !(setup.is_of_cases && *next == FormPart::LineEnd)
    {
        parts = &parts[1..];
    }
    let mut builder = PatternBuilder { nodes: Vec::new(), setup, begins_line: true, sign: "" };
    builder.add(parts, false);
    builder.push(PatternOp::Accept, false);
    builder.nodes
}

impl<'p> PatternBuilder<'p> {
    fn push(&mut self, op: PatternOp<'p>, crosses_lines: bool) {
        let (begins_line, sign) = (std::mem::take(&mut self.begins_line), std::mem::take(&mut self.sign));
        self.nodes.push(PatternNode { op, crosses_lines, begins_line, sign });
    }

    /// In a step, a part stays on its line unless the form has a line end before it.
    fn add(&mut self, parts: &'p [FormPart], is_step: bool) {
        for (index, part) in parts.iter().enumerate() {
            let follows_state = matches!(self.nodes.last(), Some(PatternNode { op: PatternOp::Item(_), .. }));
            let crosses = self.begins_line || !is_step || (follows_state && self.setup.has_tall_states);
            match part {
                FormPart::LineEnd => self.begins_line = true,
                FormPart::Text(wording) => self.add_text(wording, crosses),
                FormPart::Number(number) => self.push(PatternOp::Constant(*number), crosses),
                FormPart::Skip => {
                    let may_wait = crosses && index + 1 < parts.len() && !self.setup.is_of_cases;
                    self.push(PatternOp::BeginSkip, self.begins_line || may_wait);
                    self.push(PatternOp::Skip, false);
                }
                &FormPart::Result(truth) if truth == Measure::Solved || truth.is_of_heuristic() => {
                    self.push(PatternOp::Truth(truth), true)
                }
                &FormPart::Result(list) if list.scalar_type().is_none() => {
                    self.push(PatternOp::List(list), true);
                    ListLayout::ALL.into_iter().for_each(|layout| self.push(PatternOp::NextItem(list, layout), false));
                }
                FormPart::Grid(list) => self.push(PatternOp::Map(*list), true),
                &FormPart::OfStep(field) if field.listed_in().is_some() => {
                    self.push(
                        PatternOp::Item(field),
                        crosses || (self.setup.has_tall_states && field != StepField::Move),
                    );
                }
                FormPart::Result(_) | FormPart::Estimate(..) | FormPart::OfStep(_) => {
                    self.push(PatternOp::Number(part), crosses)
                }
                FormPart::Steps { body, separator } => self.add_steps(body, separator),
            }
        }
    }

    fn add_text(&mut self, wording: &'p FormText, crosses: bool) {
        if !wording.letters.is_empty() {
            self.push(PatternOp::Words(wording), crosses);
        }
        self.sign = &wording.sign;
        let after_words = wording.written.rsplit(char::is_alphanumeric).next().unwrap_or_default();
        let signs = after_words.trim_start_matches([':', '=', ' ']);
        if self.setup.needs_signs && !signs.is_empty() {
            self.push(PatternOp::Signs(signs), crosses);
        }
    }

    fn add_steps(&mut self, body: &'p [FormPart], separator: &'p [FormPart]) {
        let entrance = self.nodes.len();
        self.push(PatternOp::Accept, true);
        self.begins_line = true;
        self.add(body, true);
        let end = self.nodes.len();
        self.push(PatternOp::Accept, false);
        self.add(separator, false);
        self.push(PatternOp::Jump(entrance + 1), false);
        let exit = self.nodes.len();
        self.nodes[entrance].op =
            PatternOp::Steps { exit, has_start: body.contains(&FormPart::OfStep(StepField::State)) };
        self.nodes[end].op = PatternOp::EndStep { exit };
    }
}
