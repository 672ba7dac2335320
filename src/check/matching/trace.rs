//! Reads the steps of a trace: lines that have the values of `print`, whatever labels are around them.

use std::collections::BTreeMap;
use std::ops::Range;

use compact_str::CompactString;

use super::interned::Interned;
use super::matcher::{Match, Matcher, Tolerance};
use super::numbers::written;
use super::page::{Excerpt, Page};
use super::pattern::{Node, Op};
use super::styles::likeliest;
use super::vocabulary::{Item, Vocabulary};
use crate::base::number::Number;
use crate::base::words::{Kind, Token, Tokens, agrees, is_infinity};
use crate::check::model::{Measure, Run};
use crate::lang::expr::{Fault, Piece, Slot, Term, Type};
use crate::solve::search::{State, Visit};
use crate::solve::world::{Input, Moment};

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

/// The steps on a page.
#[derive(Default)]
pub struct Trace {
    pub steps: Interned<PrintedStep>,
    /// The tokens of each.
    pub spans: Vec<Range<u32>>,
    is_usual: Vec<bool>,
}

/// A run's `print`, as a pattern.
pub struct StepReader<'a> {
    run: &'a Run,
    nodes: Vec<Node<'a>>,
    /// For each number of a step, up to the first text or collection: the input that it is, if it is just one.
    numbers: Vec<Option<&'a Input>>,
    /// A field may print any count of numbers.
    is_open: bool,
    /// A field prints words.
    has_words: bool,
}

fn is_state(field: &Slot<Input>) -> bool {
    matches!(field.term, Term::Input(Input::StateText))
}

fn words_of<'t>(tokens: impl Iterator<Item = Token<'t>>) -> Vec<String> {
    tokens.filter(|token| !token.is_number() && !token.is_separator()).map(|token| token.text.to_lowercase()).collect()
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
        let rest = self.rest();
        Tokens::new(&rest).iter().rfind(|token| token.kind == Kind::Word).map_or("", |word| word.text).to_lowercase()
    }
}

impl Vocabulary<'_> {
    /// In `#1 S: g 0`, the `g` is a label even if a node is called G. So of the names up to the next number, the likeliest is the state.
    pub fn step_state(&self, at: usize) -> Option<Item> {
        let (page, item) = (self.page, self.item(Measure::Path, at)?);
        let doubt = |item: &Item| {
            let (word, next) = (page.at(item.tokens.start), page.at(item.tokens.end));
            let has_other_case =
                item.state.as_ref().is_some_and(|node| !self.problem.space.show(node).starts_with(word.text));
            (has_other_case, matches!(next.text, "=" | ":") || (next.text == "(" && next.is_glued))
        };
        let rest = (item.tokens.end..).take(32).take_while(|&at| matches!(page.kind(at), Kind::Word | Kind::Sign));
        let mut names = rest.filter_map(|at| self.item(Measure::Path, at));
        let is_label = page.kind(at) == Kind::Word && names.any(|other| doubt(&other) < doubt(&item));
        let is_misprint = self.are_boards && item.state.is_none();
        (!is_label && !is_misprint).then_some(item)
    }
}

impl<'a> StepReader<'a> {
    pub fn new(run: &'a Run) -> Self {
        let is_closed = |piece: &Piece<Input>| match piece {
            Piece::Field(field) => is_state(field) || matches!(field.kind, Type::Number | Type::Cell | Type::Bool),
            Piece::Each { .. } => false,
            Piece::Literal(_) => true,
        };
        let is_truth = |piece: &Piece<Input>| matches!(piece, Piece::Field(field) if field.kind == Type::Bool);
        let is_open = !run.print.pieces.iter().all(is_closed);
        let has_words = is_open || run.print.pieces.iter().any(is_truth);
        let mut reader = Self { run, nodes: Vec::new(), numbers: Vec::new(), is_open, has_words };
        let mut lines: Vec<Vec<Op>> = vec![Vec::new()];
        let mut has_opened = false;
        for piece in &run.print.pieces {
            let (ops, input) = match piece {
                Piece::Literal(text) => {
                    let constant = if is_open { Op::TraceNumber } else { Op::TraceConstant };
                    let op = |token: Token| {
                        if token.is_number() {
                            Some(constant)
                        } else {
                            (token.kind == Kind::LineEnd).then_some(Op::LineEnd)
                        }
                    };
                    (Tokens::new(text).iter().filter_map(op).collect(), None)
                }
                Piece::Field(field) if is_state(field) => (vec![Op::TraceState], None),
                Piece::Field(Slot { kind: Type::Number, term: Term::Input(input), .. }) => {
                    (vec![Op::TraceNumber], Some(input))
                }
                Piece::Field(Slot { kind: Type::Number, .. }) => (vec![Op::TraceNumber], None),
                Piece::Field(Slot { kind: Type::Cell, .. }) => (vec![Op::TraceNumber; 2], None),
                Piece::Field(Slot { kind: Type::Bool, .. }) => (vec![Op::Label], None),
                // The first such field has the lines that the template and the state do not account for.
                _ if !has_opened => (vec![vec![Op::AnyValues]; 1 + reader.lines_in_fields()].join(&Op::LineEnd), None),
                _ => (vec![Op::AnyValues], None),
            };
            for op in ops {
                has_opened |= op == Op::AnyValues;
                reader.numbers.extend((op == Op::TraceNumber && !has_opened).then_some(input));
                match lines.last_mut() {
                    Some(line) if op != Op::LineEnd => line.push(op),
                    _ => lines.push(Vec::new()),
                }
            }
        }
        for line in lines.into_iter().filter(|line| line.iter().any(|op| *op != Op::TraceConstant)) {
            let is_first_line = reader.nodes.is_empty();
            for (index, op) in line.into_iter().chain([Op::LineEnd]).enumerate() {
                reader.nodes.extend([Node::new(Op::Label, index == 0 && !is_first_line), Node::new(op, false)]);
            }
        }
        reader.nodes.push(Node::new(Op::Accept, false));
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
        self.run.print.pieces.iter().any(|piece| matches!(piece, Piece::Field(field) if is_state(field)))
    }

    /// The words of the template's own text.
    fn labels(&self) -> Vec<String> {
        let words = |piece: &Piece<Input>| match piece {
            Piece::Literal(text) => words_of(Tokens::new(text).iter().filter(|token| token.kind == Kind::Word)),
            _ => Vec::new(),
        };
        self.run.print.pieces.iter().flat_map(words).collect()
    }

    pub fn read(&self, text: &str) -> Interned<PrintedStep> {
        let page = Page::new(Excerpt::whole(text), false);
        self.read_page(&Vocabulary::styles(&page, &self.run.problem)).steps
    }

    pub fn read_page(&self, styles: &[Vocabulary]) -> Trace {
        let traces =
            styles.iter().take(if self.has_states() { usize::MAX } else { 1 }).map(|style| self.read_in(style));
        let states = |trace: &Trace| vec![trace.steps.iter().map(|step| step.state.clone()).collect()];
        let mut trace = likeliest(&self.run.problem, traces.collect(), states);
        trace.find_usual_steps();
        trace
    }

    fn read_in(&self, vocabulary: &Vocabulary) -> Trace {
        let (page, mut matcher) = (vocabulary.page, Matcher::new(vocabulary, &self.nodes, Tolerance::SameWords));
        matcher.allows_infinity = self.run.problem.has_infinite_estimate();
        // With neither a state nor a count of numbers to go by, only the labels tell a step from another line.
        let labels = if self.is_open && !self.has_states() { self.labels() } else { Vec::new() };
        let is_bare_state = self.has_states() && self.run.print.pieces.len() == 1;
        let (mut trace, mut in_sentences, mut end) = (Trace::default(), Trace::default(), 0);
        for line in page.lines(0..page.len()) {
            let Some(found) = (line.start >= end && !line.is_empty()).then(|| matcher.match_at(line.start)).flatten()
            else {
                continue;
            };
            let (step, words) = (self.step(vocabulary, &found), || words_of(page.range(found.span.clone())));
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

    fn step(&self, vocabulary: &Vocabulary, found: &Match) -> PrintedStep {
        let (page, text) = (vocabulary.page, vocabulary.page.text_of(found.span.clone()));
        let mut step =
            PrintedStep { state: None, text: text.into(), state_bytes: 0..0, numbers: CompactString::default() };
        for capture in &found.captures {
            let tokens = capture.tokens();
            match (self.nodes[capture.node()].op, page.kind(tokens.start)) {
                _ if tokens.is_empty() => {}
                (Op::TraceNumber, _) | (Op::AnyValues, Kind::Number) => {
                    step.numbers.extend([&written(page, &tokens), " "])
                }
                (Op::TraceState, _) => {
                    step.state = vocabulary.item(Measure::Path, tokens.start).and_then(|item| item.state);
                    let start = page.offset(tokens.start) - page.offset(found.span.start);
                    step.state_bytes = start as u32..(start + page.text_of(tokens).len()) as u32;
                }
                _ => {}
            }
        }
        step
    }

    /// What `print` gives but for the state, with every digit, and then what its fields alone give.
    fn expected(&self, visit: &Visit, count: u64) -> Result<(String, String), Fault> {
        let (space, mut fields) = (&*self.run.problem.space, String::new());
        let moment = Moment { count, state_text: " ", ..Moment::of_visit(space, visit) };
        let text = self.run.print.fill(&|input| moment.read(space, input), &mut |value, _| {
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
            Kind::Number => Number::parse(token.text),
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
