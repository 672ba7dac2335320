//! Writes a search's results in the form of `output`, as a program would.

use std::collections::BTreeSet;

use crate::base::number::Number;
use crate::base::source::Diagnostics;
use crate::check::model::{AnswerForm, FormPart, Measure, ResultValue, Results, Run};
use crate::lang::expr::{WrittenPiece, parse_template};
use crate::lang::syntax::{EachUnit, FieldKind, Key, SettingValue, TextSource, WrittenField};
use crate::solve::search::State;

/// A run with the results of its search, to be written as an answer. Its lists and its path are recorded whole.
#[derive(Clone, Copy)]
pub struct SolvedRun<'a> {
    pub run: &'a Run,
    pub form: &'a AnswerForm,
    pub results: &'a Results,
    /// What is printed if there is no `output`.
    pub named: &'a BTreeSet<Measure>,
}

/// How lists are written, which a form leaves open.
#[derive(Clone, Copy, PartialEq)]
pub enum ListStyle {
    Plain,
    /// On one line, as a file writes it.
    Bracketed,
}

impl ListStyle {
    pub const ALL: [Self; 2] = [Self::Plain, Self::Bracketed];
}

/// One step of the path. At the start, it leads from nowhere.
struct PathStep<'a> {
    from: &'a State,
    to: &'a State,
    name: &'a str,
    cost: Number,
    g: Number,
}

/// Writes one answer in a form.
struct AnswerWriter<'a> {
    solution: SolvedRun<'a>,
    layout: ListStyle,
}

/// `solutions` are those of the cases that are sent together.
pub fn write_answers(solutions: &[SolvedRun], layout: ListStyle) -> String {
    let run = solutions[0].run;
    let writers: Vec<AnswerWriter> = solutions.iter().map(|&solution| AnswerWriter { solution, layout }).collect();
    let (text, otherwise) = match run.settings.form(&Key::Output) {
        Some(SettingValue::Channel { text, otherwise, .. }) => (text, otherwise.first()),
        _ if solutions[0].form.is_json => return writers.iter().map(AnswerWriter::json).collect(),
        _ => return writers[0].named_lines(),
    };
    let pieces = |text: &TextSource| {
        run.text(text).map_or(Vec::new(), |text| parse_template(&text, &mut Diagnostics::default()))
    };
    let (main, otherwise) = (pieces(text), otherwise.map(pieces));
    let each = |form: &[WrittenPiece], separator: &Option<String>| {
        let answers: Vec<String> = writers.iter().map(|writer| writer.answer(form, otherwise.as_deref())).collect();
        answers.join(separator.as_deref().unwrap_or("\n"))
    };
    let is_each_case = |piece: &WrittenPiece| {
        matches!(piece, WrittenPiece::Each(WrittenField { kind: FieldKind::EachOf(EachUnit::Case), .. }, _))
    };
    let around = |piece: &WrittenPiece| match piece {
        WrittenPiece::Literal(literal) => literal.clone(),
        WrittenPiece::Each(field, body) => each(body, &field.separator),
        WrittenPiece::Field(field) if field.expr.span.text() == "_" => String::new(),
        WrittenPiece::Field(_) => writers.len().to_string(),
    };
    let text: String =
        if main.iter().any(is_each_case) { main.iter().map(around).collect() } else { each(&main, &None) };
    text.trim_end().to_string() + "\n"
}

impl AnswerWriter<'_> {
    /// The results that an answer without a template names.
    fn named(&self) -> BTreeSet<&Measure> {
        let SolvedRun { results, named, .. } = self.solution;
        let lacks_path = (!results.contains_key(&Measure::Cost)).then_some(&Measure::Solved);
        named.iter().chain(lacks_path).filter(|measure| results.contains_key(measure)).collect()
    }

    fn json(&self) -> String {
        let SolvedRun { run, results, .. } = self.solution;
        let entry = |measure: &Measure| (measure.name().to_string(), results[measure].json(Some(&*run.problem.space)));
        format!("{}\n", serde_json::Value::Object(self.named().into_iter().map(entry).collect()))
    }

    fn named_lines(&self) -> String {
        let line = |measure: &Measure| {
            let value = self.result(*measure);
            format!("{}:{}{value}\n", measure.name(), if value.contains('\n') { "\n" } else { " " })
        };
        self.named().into_iter().map(line).collect()
    }

    fn answer(&self, form: &[WrittenPiece], otherwise: Option<&[WrittenPiece]>) -> String {
        let mut halves =
            form.split(|piece| matches!(piece, WrittenPiece::Field(WrittenField { kind: FieldKind::Else, .. })));
        let (main, no_path) = (halves.next().unwrap_or(form), halves.next().or(otherwise));
        let chosen = no_path.filter(|_| !self.solution.results.contains_key(&Measure::Cost)).unwrap_or(main);
        self.filled(chosen, None)
    }

    fn filled(&self, pieces: &[WrittenPiece], leg: Option<&PathStep>) -> String {
        let piece = |piece: &WrittenPiece| match piece {
            WrittenPiece::Literal(literal) => literal.clone(),
            WrittenPiece::Field(field) => self.field(field, leg),
            WrittenPiece::Each(WrittenField { kind, separator, .. }, body) => {
                let legs = self.legs().into_iter().skip(usize::from(matches!(kind, FieldKind::EachOf(EachUnit::Step))));
                legs.map(|leg| self.filled(body, Some(&leg)))
                    .collect::<Vec<_>>()
                    .join(separator.as_deref().unwrap_or("\n"))
            }
        };
        pieces.iter().map(piece).collect()
    }

    fn field(&self, field: &WrittenField, leg: Option<&PathStep>) -> String {
        match (leg, field.expr.span.text()) {
            (Some(leg), "from") => self.state(leg.from),
            (Some(leg), "to" | "state") => self.state(leg.to),
            (Some(leg), "move") => leg.name.into(),
            (Some(leg), "step_cost") => leg.cost.to_string(),
            (Some(leg), "g") => leg.g.to_string(),
            _ => self.named_field(field),
        }
    }

    /// A result, or an `{h(STATE)}`.
    fn named_field(&self, field: &WrittenField) -> String {
        let SolvedRun { run, form, .. } = self.solution;
        let name = run.settings.resolve(&field.expr).span.text();
        let estimate = |part: &FormPart| match part {
            FormPart::Estimate(state, written) if written == name => run.problem.checked_estimate(state).ok(),
            _ => None,
        };
        match Measure::named(name) {
            Some(measure) if matches!(field.kind, FieldKind::AsGrid) => self.labelled_map(measure),
            Some(measure) => self.result(measure),
            None => {
                let mut parts = form.main.iter().chain(form.otherwise.iter().flatten());
                parts.find_map(estimate).map_or(String::new(), Number::in_full)
            }
        }
    }

    fn state(&self, state: &State) -> String {
        let space = &self.solution.run.problem.space;
        match self.layout {
            ListStyle::Plain if state.place().is_some() && self.solution.run.settings.get(&Key::Show).is_none() => {
                space.show(&state.bare())
            }
            ListStyle::Plain => space.print(state).unwrap_or_default(),
            ListStyle::Bracketed => space.show(state),
        }
    }

    fn result(&self, measure: Measure) -> String {
        let SolvedRun { run, results, .. } = self.solution;
        match (results.get(&measure), self.layout) {
            (None, _) if measure.scalar_type().is_none() => "[]".into(),
            // The cost of no path is not read, but the form has a number there.
            (None, _) if measure.needs_path() => "0".into(),
            (None, _) => String::new(),
            (Some(ResultValue::Words(steps)), _) if measure == Measure::Trace => steps.join("\n") + "\n",
            (Some(ResultValue::Words(moves)), ListStyle::Plain) => listed(moves),
            (Some(ResultValue::States(states)), ListStyle::Plain) => {
                listed(&states.iter().map(|state| self.state(state)).collect::<Vec<_>>())
            }
            (Some(ResultValue::Number(number)), ListStyle::Bracketed) => number.in_full(),
            (Some(result_value), _) => result_value.show(&*run.problem.space, usize::MAX),
        }
    }

    fn labelled_map(&self, measure: Measure) -> String {
        let SolvedRun { run, results, .. } = self.solution;
        let Some(grid) = run.problem.space.geometry().map() else { return String::new() };
        let unlabelled = |cell: usize| if grid.is_wall(cell as u32) { "#" } else { "." }.to_string();
        let mut labels: Vec<String> = (0..grid.frame.cells()).map(unlabelled).collect();
        let listed = results.get(&measure).map_or(&[][..], ResultValue::states);
        listed.iter().enumerate().for_each(|(label, state)| labels[state.expect_place() as usize] = label.to_string());
        let width = listed.len().to_string().len();
        let row = |row: &[String]| row.iter().map(|label| format!("{label:>width$}")).collect::<Vec<_>>().join(" ");
        labels.chunks(grid.frame.width as usize).map(row).collect::<Vec<_>>().join("\n")
    }

    /// The first is the start alone.
    fn legs(&self) -> Vec<PathStep<'_>> {
        let SolvedRun { run: Run { problem, .. }, results, .. } = self.solution;
        let (Some(path), Some(moves)) = (results.get(&Measure::Path), results.get(&Measure::Moves)) else {
            return Vec::new();
        };
        let start = &path.states()[0];
        let mut legs = vec![PathStep { from: start, to: start, name: "", cost: Number::ZERO, g: Number::ZERO }];
        for (to, name) in path.states()[1..].iter().zip(moves.words()) {
            let PathStep { to: from, g, .. } = legs[legs.len() - 1];
            let children = problem.children(from).unwrap_or_default().into_iter();
            let taken = children.filter(|child| {
                child.state == *to && problem.space.move_name(from, &child.choice).as_ref() == Ok(name)
            });
            let cost = taken.map(|child| child.cost).min().unwrap_or_default();
            legs.push(PathStep { from, to, name, cost, g: g + cost });
        }
        legs
    }
}

/// With the lightest punctuation that keeps the items apart.
fn listed(items: &[String]) -> String {
    let has = |sign: char| items.iter().any(|item| item.contains(sign));
    match items {
        [] => "[]".into(),
        _ if has('\n') => items.join("\n\n"),
        _ if has(' ') && !items[0].starts_with(['(', '[']) => items.join(", "),
        _ => items.join(" "),
    }
}
