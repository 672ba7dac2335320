//! Reads the steps of a trace: lines that have the values of `print`, whatever labels are around them.

use std::collections::BTreeMap;
use std::ops::Range;

use compact_str::CompactString;

use super::interned::Interned;
use super::items::{ItemReader, PrintedItem};
use super::matcher::{Match, Matcher, Tolerance};
use super::numbers::written;
use super::pattern::{PatternNode, PatternOp};
use super::printout::{OutputText, Printout};
use super::styles::likeliest;
use crate::base::number::Number;
use crate::base::words::{Token, TokenKind, Tokens, agrees, is_infinity};
use crate::check::model::{Measure, Run};
use crate::lang::expr::{Fault, TemplateField, TemplatePiece, Term, Type};
use crate::solve::search::{State, Visit};
use crate::solve::world::{EvalContext, Input};

/// The values of one expansion.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PrintedStep {
    /// `None` if the template has no state, or the text names none.
    pub state: Option<State>,
    pub text: CompactString,
    /// The bytes of the text that are the state.
    state_bytes: Range<u32>,
    /// The numbers outside the state as they were written, each with a space after it.
    numbers: CompactString,
}

/// The steps of a trace that were found in a printout.
#[derive(Default)]
pub struct Trace {
    pub steps: Interned<PrintedStep>,
    /// The tokens of each.
    pub spans: Vec<Range<u32>>,
    is_usual: Vec<bool>,
}

/// Reads the steps of a trace, with a pattern that is made from the run's `print`.
pub struct StepReader<'a> {
    run: &'a Run,
    nodes: Vec<PatternNode<'a>>,
    /// For each number of a step, up to the first text or collection: the input that it is, if it is just one.
    numbers: Vec<Option<&'a Input>>,
    /// The word before each of those numbers in `print`, in lower case. It is empty where there is none.
    number_labels: Vec<String>,
    /// A field may print any count of numbers.
    is_open: bool,
    /// A field prints words.
    has_words: bool,
}

fn is_state(field: &TemplateField<Input>) -> bool {
    matches!(field.term, Term::Input(Input::StateText))
}

fn words_of<'t>(tokens: impl Iterator<Item = Token<'t>>) -> Vec<String> {
    tokens.filter(|token| !token.is_number() && !token.is_separator()).map(|token| token.text.to_lowercase()).collect()
}

/// In lower case. It is empty if `text` has no word.
fn last_word_of(text: &str) -> String {
    Tokens::new(text).iter().rfind(|token| token.kind == TokenKind::Word).map_or("", |word| word.text).to_lowercase()
}

fn has_in_order(words: &[String], wanted: &[String]) -> bool {
    let mut words = words.iter();
    wanted.iter().all(|wanted| words.any(|word| word == wanted))
}

fn count_lines(text: &str) -> usize {
    text.lines().filter(|line| !line.trim().is_empty()).count().max(1)
}

impl Trace {
    /// Most steps end with the same word, such as `g`. A line that only has as many numbers seldom does.
    fn find_usual_steps(&mut self) {
        let mut times = BTreeMap::new();
        self.steps.iter().take(1000).for_each(|step| *times.entry(step.last_word()).or_insert(0) += 1);
        let usual = times.into_iter().max_by_key(|(_, times)| *times).unwrap_or_default().0;
        self.is_usual = self.steps.iter().map(|step| step.last_word() == usual).collect();
    }

    /// Whether some of these tokens are in a usual step.
    pub fn claims(&self, tokens: &Range<usize>) -> bool {
        let first = self.spans.partition_point(|step| step.end as usize <= tokens.start);
        let mut steps = (first..self.spans.len()).take_while(|&step| (self.spans[step].start as usize) < tokens.end);
        steps.any(|step| self.is_usual[step])
    }
}

impl PrintedStep {
    /// Its text without the state.
    fn rest(&self) -> String {
        [&self.text[..self.state_bytes.start as usize], &self.text[self.state_bytes.end as usize..]].join(" ")
    }

    fn last_word(&self) -> String {
        last_word_of(&self.rest())
    }
}

impl ItemReader<'_> {
    /// In `#1 S: g 0`, the `g` is a label even if a node is called G. So of the names up to the next number, the likeliest is the state.
    pub fn step_state(&self, at: usize) -> Option<PrintedItem> {
        let (printout, item) = (self.printout, self.item(Measure::Path, at)?);
        let doubt = |item: &PrintedItem| {
            let (word, next) = (printout.at(item.tokens.start), printout.at(item.tokens.end));
            let has_other_case =
                item.state.as_ref().is_some_and(|node| !self.problem.space.show(node).starts_with(word.text));
            (has_other_case, matches!(next.text, "=" | ":") || (next.text == "(" && next.is_glued))
        };
        let rest = (item.tokens.end..)
            .take(32)
            .take_while(|&at| matches!(printout.kind(at), TokenKind::Word | TokenKind::Sign));
        let mut names = rest.filter_map(|at| self.item(Measure::Path, at));
        let is_label = printout.kind(at) == TokenKind::Word && names.any(|other| doubt(&other) < doubt(&item));
        let is_misprint = self.are_boards && item.state.is_none();
        (!is_label && !is_misprint).then_some(item)
    }
}

impl<'a> StepReader<'a> {
    pub fn new(run: &'a Run) -> Self {
        let is_closed = |piece: &TemplatePiece<Input>| match piece {
            TemplatePiece::Field(field) => {
                is_state(field) || matches!(field.kind, Type::Number | Type::Cell | Type::Bool)
            }
            TemplatePiece::Each { .. } => false,
            TemplatePiece::Literal(_) => true,
        };
        let is_truth =
            |piece: &TemplatePiece<Input>| matches!(piece, TemplatePiece::Field(field) if field.kind == Type::Bool);
        let is_open = !run.print.pieces.iter().all(is_closed);
        let has_words = is_open || run.print.pieces.iter().any(is_truth);
        let mut reader =
            Self { run, nodes: Vec::new(), numbers: Vec::new(), number_labels: Vec::new(), is_open, has_words };
        let mut lines: Vec<Vec<PatternOp>> = vec![Vec::new()];
        let (mut has_opened, mut label) = (false, String::new());
        for piece in &run.print.pieces {
            let (ops, input) = match piece {
                TemplatePiece::Literal(text) => {
                    let constant = if is_open { PatternOp::TraceNumber } else { PatternOp::TraceConstant };
                    let op = |token: Token| {
                        if token.is_number() {
                            Some(constant)
                        } else {
                            (token.kind == TokenKind::LineEnd).then_some(PatternOp::LineEnd)
                        }
                    };
                    (Tokens::new(text).iter().filter_map(op).collect(), None)
                }
                TemplatePiece::Field(field) if is_state(field) => (vec![PatternOp::TraceState], None),
                TemplatePiece::Field(TemplateField { kind: Type::Number, term: Term::Input(input), .. }) => {
                    (vec![PatternOp::TraceNumber], Some(input))
                }
                TemplatePiece::Field(TemplateField { kind: Type::Number, .. }) => (vec![PatternOp::TraceNumber], None),
                TemplatePiece::Field(TemplateField { kind: Type::Cell, .. }) => (vec![PatternOp::TraceNumber; 2], None),
                TemplatePiece::Field(TemplateField { kind: Type::Bool, .. }) => (vec![PatternOp::Label], None),
                // The first such field has the lines that the template and the state do not account for.
                _ if !has_opened => {
                    (vec![vec![PatternOp::AnyValues]; 1 + reader.lines_in_fields()].join(&PatternOp::LineEnd), None)
                }
                _ => (vec![PatternOp::AnyValues], None),
            };
            for op in ops {
                has_opened |= op == PatternOp::AnyValues;
                if op == PatternOp::TraceNumber && !has_opened {
                    reader.numbers.push(input);
                    reader.number_labels.push(std::mem::take(&mut label));
                }
                match lines.last_mut() {
                    Some(line) if op != PatternOp::LineEnd => line.push(op),
                    _ => lines.push(Vec::new()),
                }
            }
            label = if let TemplatePiece::Literal(text) = piece { last_word_of(text) } else { String::new() };
        }
        for line in lines.into_iter().filter(|line| line.iter().any(|op| *op != PatternOp::TraceConstant)) {
            let is_first_line = reader.nodes.is_empty();
            for (index, op) in line.into_iter().chain([PatternOp::LineEnd]).enumerate() {
                reader.nodes.extend([
                    PatternNode::new(PatternOp::Label, index == 0 && !is_first_line),
                    PatternNode::new(op, false),
                ]);
            }
        }
        reader.nodes.push(PatternNode::new(PatternOp::Accept, false));
        reader
    }

    fn first_step(&self) -> String {
        let state = self.run.problem.starts[0].clone();
        self.run
            .print_step(&Visit { state, g: Number::ZERO, h: Number::ZERO, depth: 0, link: 0 }, 1)
            .unwrap_or_default()
    }

    fn lines_in_fields(&self) -> usize {
        let problem = &self.run.problem;
        let state = problem.space.print(&problem.starts[0]).ok().filter(|_| self.has_states()).unwrap_or_default();
        (count_lines(&self.first_step()) + 1).saturating_sub(count_lines(&self.run.print_form()) + count_lines(&state))
    }

    /// Enough lines of an expected trace to hold one step.
    pub fn lines_per_step(&self) -> usize {
        count_lines(&self.first_step())
    }

    pub fn has_states(&self) -> bool {
        self.run.print.pieces.iter().any(|piece| matches!(piece, TemplatePiece::Field(field) if is_state(field)))
    }

    /// The words of the template's own text.
    fn labels(&self) -> Vec<String> {
        let words = |piece: &TemplatePiece<Input>| match piece {
            TemplatePiece::Literal(text) => {
                words_of(Tokens::new(text).iter().filter(|token| token.kind == TokenKind::Word))
            }
            _ => Vec::new(),
        };
        self.run.print.pieces.iter().flat_map(words).collect()
    }

    pub fn read(&self, text: &str) -> Interned<PrintedStep> {
        let printout = Printout::new(OutputText::whole(text), false);
        self.read_printout(&ItemReader::styles(&printout, &self.run.problem)).steps
    }

    pub fn read_printout(&self, styles: &[ItemReader]) -> Trace {
        let traces =
            styles.iter().take(if self.has_states() { usize::MAX } else { 1 }).map(|style| self.read_in(style));
        let states = |trace: &Trace| vec![trace.steps.iter().map(|step| step.state.clone()).collect()];
        let mut trace = likeliest(&self.run.problem, traces.collect(), states);
        trace.find_usual_steps();
        trace
    }

    fn read_in(&self, item_reader: &ItemReader) -> Trace {
        let (printout, mut matcher) =
            (item_reader.printout, Matcher::new(item_reader, &self.nodes, Tolerance::SameWords));
        matcher.allows_infinity = self.run.problem.has_infinite_estimate();
        // With neither a state nor a count of numbers to go by, only the labels tell a step from another line.
        let labels = if self.is_open && !self.has_states() { self.labels() } else { Vec::new() };
        let is_bare_state = self.has_states() && self.run.print.pieces.len() == 1;
        let (mut trace, mut in_sentences, mut end) = (Trace::default(), Trace::default(), 0);
        for line in printout.lines(0..printout.len()) {
            let Some(found) = (line.start >= end && !line.is_empty()).then(|| matcher.match_at(line.start)).flatten()
            else {
                continue;
            };
            let (step, words) = (self.step(item_reader, &found), || words_of(printout.range(found.span.clone())));
            if found.span.is_empty() || !(labels.is_empty() || has_in_order(&words(), &labels)) {
                continue;
            }
            let is_sentence = is_bare_state && step.rest().contains(char::is_alphanumeric);
            let own = if is_sentence { &mut in_sentences } else { &mut trace };
            own.steps.push(step);
            own.spans.push(found.span.start as u32..found.span.end as u32);
            end = found.span.end;
        }
        // Where a step is just a state, a sentence that has one is a step only if no state stands alone.
        if trace.spans.is_empty() { in_sentences } else { trace }
    }

    fn step(&self, item_reader: &ItemReader, found: &Match) -> PrintedStep {
        let (printout, text) = (item_reader.printout, item_reader.printout.text_of(found.span.clone()));
        let mut step =
            PrintedStep { state: None, text: text.into(), state_bytes: 0..0, numbers: CompactString::default() };
        let mut numbers = Vec::new();
        for capture in &found.captures {
            let tokens = capture.tokens();
            match (self.nodes[capture.node()].op, printout.kind(tokens.start)) {
                _ if tokens.is_empty() => {}
                (PatternOp::TraceNumber, _) | (PatternOp::AnyValues, TokenKind::Number) => numbers.push(tokens),
                (PatternOp::TraceState, _) => {
                    step.state = item_reader.item(Measure::Path, tokens.start).and_then(|item| item.state);
                    let start = printout.offset(tokens.start) - printout.offset(found.span.start);
                    step.state_bytes = start as u32..(start + printout.text_of(tokens).len()) as u32;
                }
                _ => {}
            }
        }
        self.sort_by_labels(printout, &mut numbers);
        numbers.iter().for_each(|tokens| step.numbers.extend([&written(printout, tokens), " "]));
        step
    }

    /// Puts the `numbers` of `h=0 g=1` in the order of `g={g} h={h}`, if they have the labels of `print` in another order.
    fn sort_by_labels(&self, printout: &Printout, numbers: &mut [Range<usize>]) {
        let place_in_print = |number: &Range<usize>| {
            let word = printout.at(printout.previous_on_line(number.start)?).text;
            let mut places = (0..).zip(&self.number_labels).filter(|(_, label)| label.eq_ignore_ascii_case(word));
            places.next().filter(|_| places.next().is_none()).map(|(place, _)| place)
        };
        let labelled: Vec<(usize, usize)> =
            (0..numbers.len()).filter_map(|position| Some((position, place_in_print(&numbers[position])?))).collect();
        let is_filled = |(position, _): &(usize, usize)| labelled.iter().any(|(_, place)| place == position);
        if labelled.len() <= self.number_labels.len() && labelled.iter().all(is_filled) {
            let printed = numbers.to_vec();
            labelled.iter().for_each(|&(position, place)| numbers[place] = printed[position].clone());
        }
    }

    /// What `print` gives but for the state, with every digit, and then what its fields alone give.
    fn expected(&self, visit: &Visit, count: u64) -> Result<(String, String), Fault> {
        let (space, mut fields) = (&*self.run.problem.space, String::new());
        let context = EvalContext { count, state_text: " ", ..EvalContext::of_visit(space, visit) };
        let text = self.run.print.fill(&|input| context.read(space, input), &mut |value, _| {
            let words = format!(" {} ", value.words().join(" "));
            fields += &words;
            Ok(words)
        })?;
        Ok((text, fields))
    }

    /// Whether `step` has the values that `print` gives for expansion number `count`.
    pub fn shows(&self, step: &PrintedStep, visit: &Visit, count: u64) -> bool {
        let has_state = step.state.as_ref().is_some_and(|state| self.run.problem.space.resembles(state, &visit.state));
        let Some(Ok((text, fields))) = (has_state || !self.has_states()).then(|| self.expected(visit, count)) else {
            return false;
        };
        let value = |token: Token| match token.kind {
            TokenKind::Number => Number::parse(token.text),
            _ => is_infinity(token.text).then_some(Number::INFINITY),
        };
        let numbers: Vec<Number> =
            Tokens::new(if self.is_open { &text } else { &fields }).iter().filter_map(value).collect();
        let written = step.numbers.split_whitespace();
        written.clone().count() == numbers.len()
            && written.zip(numbers).all(|(written, value)| agrees(written, value))
            && (!self.has_words || self.has_words_of(step, &fields))
    }

    /// The words of the `fields` must be there in their order. Others count as labels, but not in a collection's brackets.
    fn has_words_of(&self, step: &PrintedStep, fields: &str) -> bool {
        let (rest, mut depth) = (step.rest(), 0);
        let (tokens, wanted) =
            (Tokens::new(&rest), words_of(Tokens::new(fields).iter().filter(|token| !is_infinity(token.text))));
        let items = words_of(tokens.iter().take(1000).filter(|token| {
            depth += if matches!(token.text, "(" | ")") { 0 } else { token.nesting() };
            depth > 0
        }));
        let known = [wanted.clone(), self.labels()].concat();
        let times = |list: &[String], word: &String| list.iter().filter(|own| *own == word).count();
        let has_extra_item = self.is_open && items.iter().any(|item| times(&items, item) > times(&known, item));
        has_in_order(&words_of(tokens.iter()), &wanted) && !has_extra_item
    }

    /// The number that `step` has for a field that is just such an input, if `print` has one in a fixed place.
    pub fn number<'s>(&self, step: &'s PrintedStep, is_input: fn(&Input) -> bool) -> Option<&'s str> {
        step.numbers.split_whitespace().nth(self.numbers.iter().position(|input| input.is_some_and(is_input))?)
    }
}
