//! Reads a whole form: its sections, its trace and its `else`, in every way that has a claim to be the answer.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::answer::Answer;
use super::candidates::{Candidate, FormSection};
use super::denials::{denies_path, is_denial};
use crate::check::matching::{ItemReader, Printout, StepReader, Tolerance, Trace, Unreadable, overlap};
use crate::check::model::{AnswerForm, FormPart, FormText, Measure, Results, Run};

const TRACE: FormPart = FormPart::Result(Measure::Trace);

/// Finds the readings of one printout by one run's form.
pub struct AnswerReader<'a> {
    run: &'a Run,
    form: &'a AnswerForm,
    reference: &'a Results,
    printout: &'a Printout<'a>,
    styles: Vec<ItemReader<'a>>,
    trace: OnceCell<Trace>,
}

/// One way to read a printout: a place for each section of the form.
#[derive(Clone, Default)]
pub struct Reading {
    /// One for each section of the form.
    parts: Vec<Rc<Candidate>>,
    /// Whether the form that it has means that there is a path. `None` if there is no `else`.
    has_path: Option<bool>,
    /// It has as good a claim as the first reading, so the two must earn the same.
    pub is_tied: bool,
    /// It says that there is no path only in that it gives none.
    pub is_by_silence: bool,
    /// How the printout differs from the form as a whole.
    difference: Option<String>,
}

/// For each section of a form, its candidates. The one that counts comes first.
type Sections = Vec<Vec<Rc<Candidate>>>;

impl Reading {
    pub fn answer(&self) -> Result<Answer, Unreadable> {
        let mut answer = Answer::default();
        for part in &self.parts {
            answer.absorb(part.answer.clone()?);
        }
        // In the main form, `[]` still says that there is no path.
        answer.solved = if self.has_path == Some(false) { Some(false) } else { answer.solved.or(self.has_path) };
        Ok(answer)
    }

    /// How the words that it has read differ from the form's.
    pub fn differences(&self) -> Vec<String> {
        let of_parts: Vec<String> = self.parts.iter().flat_map(|part| part.differences.clone()).collect();
        if of_parts.is_empty() { Vec::from_iter(self.difference.clone()) } else { of_parts }
    }

    /// The first token that it reads in another way than `other` does.
    pub fn departure_from(&self, other: &Self) -> usize {
        let is_own = |part: &&Rc<Candidate>| !other.parts.iter().any(|shared| Rc::ptr_eq(part, shared));
        self.parts.iter().find(is_own).map_or(0, |part| part.span.start)
    }

    fn spans(&self) -> impl Iterator<Item = &Range<usize>> {
        self.parts.iter().map(|part| &part.span)
    }

    /// Whether its cost or length is 0, as programs leave it where they have found no path.
    fn has_zero_for_path(&self) -> bool {
        let answers = self.parts.iter().filter_map(|part| part.answer.as_ref().ok());
        let mut numbers = answers.flat_map(|answer| &answer.numbers);
        numbers.any(|(measure, written)| measure.needs_path() && written.parse() == Ok(0.0))
    }

    /// Whether any problem like this one could have its values.
    fn is_possible(&self) -> bool {
        self.parts.iter().all(|part| part.answer.as_ref().is_ok_and(Answer::is_possible))
    }
}

/// The candidates that count; then those with one section read elsewhere; then those with every section read earlier.
fn readings(sections: &Sections, has_path: Option<bool>) -> Vec<Reading> {
    let counted =
        Reading { parts: sections.iter().map(|own| own[0].clone()).collect(), has_path, ..Reading::default() };
    let mut all = vec![counted.clone()];
    for (index, candidates) in sections.iter().enumerate() {
        for other in &candidates[1..] {
            let mut reading = Reading { is_tied: other.is_tied, ..counted.clone() };
            reading.parts[index] = other.clone();
            let reads_twice = reading.spans().filter(|span| overlap(span, &other.span)).count() > 1;
            all.extend((!reads_twice).then_some(reading));
        }
    }
    if sections.iter().filter(|own| own.len() > 1).count() > 1 {
        let parts = sections.iter().map(|own| own.get(1).unwrap_or(&own[0]).clone()).collect();
        all.push(Reading { parts, ..counted });
    }
    all
}

fn has_values(parts: &[FormPart]) -> bool {
    parts.iter().any(|part| !part.measures().is_empty() || matches!(part, FormPart::Estimate(..)))
}

fn letters(parts: &[FormPart]) -> String {
    parts.iter().filter_map(|part| if let FormPart::Text(text) = part { Some(&*text.letters) } else { None }).collect()
}

impl<'a> AnswerReader<'a> {
    /// `reference` is what the run's own search gives.
    pub fn new(run: &'a Run, form: &'a AnswerForm, reference: &'a Results, printout: &'a Printout<'a>) -> Self {
        Self {
            run,
            form,
            reference,
            printout,
            styles: ItemReader::styles(printout, &run.problem),
            trace: OnceCell::new(),
        }
    }

    /// The readings that have the form's own words. The first counts.
    pub fn exact_readings(&self) -> Result<Vec<Reading>, Unreadable> {
        if self.form.written.is_none() {
            return self.named_lines(&[]);
        }
        let main = self.template(&self.form.main, Tolerance::SameWords);
        let mut failure = main.as_ref().err().cloned().unwrap_or(Unreadable::new(""));
        let (mut readings, mut no_path) = (main.unwrap_or_default(), Vec::new());
        for parts in &self.form.otherwise {
            match self.template(parts, Tolerance::SameWords) {
                Ok(more) => no_path.extend(more),
                Err(further) if further.progress > failure.progress => failure = further,
                Err(_) => {}
            }
        }
        // The form for no path comes first. It gives way to a possible answer that it lies in, or that has later lines to itself.
        let main: Vec<Range<usize>> =
            readings.iter().take(1).filter(|main| main.is_possible()).flat_map(Reading::spans).cloned().collect();
        let is_inside = |own: &Range<usize>| {
            main.iter().any(|main| main.start <= own.start && own.end <= main.end && main.len() > own.len())
        };
        let is_before = |own: &Range<usize>| {
            let has_own_lines = |span: &Range<usize>| span.is_empty() || self.printout.has_own_lines(span);
            !has_own_lines(own) && main.iter().any(|main| main.start > own.end && has_own_lines(main))
        };
        no_path.retain(|reading| reading.parts.iter().all(|part| part.answer.is_ok() && !is_inside(&part.span)));
        if let Some(counted) = no_path.iter().position(|reading| !reading.spans().any(is_before)) {
            no_path.swap(0, counted);
            std::mem::swap(&mut readings, &mut no_path);
            let is_tied = self.is_contradicted(&readings[0], &main) && !no_path[0].has_zero_for_path();
            readings.extend(no_path.drain(..no_path.len().min(1)).map(|answer| Reading { is_tied, ..answer }));
        }
        readings.extend(no_path.into_iter().map(|rival| Reading { is_tied: false, ..rival }));
        if readings.is_empty() { Err(failure) } else { Ok(readings) }
    }

    /// Whether an answer follows the words for `no_path`, and stands out as much as they do. `answer` is its tokens.
    fn is_contradicted(&self, no_path: &Reading, answer: &[Range<usize>]) -> bool {
        let printout = self.printout;
        let (Some(denial), Some(answer)) = (no_path.spans().last(), answer.iter().rfind(|span| !span.is_empty()))
        else {
            return false;
        };
        let is_stray_number = !printout.has_own_lines(denial)
            && printout.range(denial.clone()).all(|token| token.is_number())
            && printout.has_line_end(denial.end..answer.start);
        let has_label = !letters(&self.form.main).is_empty();
        answer.start >= denial.end && (has_label || is_stray_number)
    }

    /// The readings that go by the values, whatever the words are. `exact` is the one that counted by the words.
    pub fn loose_readings(&self, exact: Option<&Reading>) -> Vec<Reading> {
        let misspelt = match self.form.written {
            Some(_) if letters(&self.form.main).is_empty() => Ok(Vec::new()),
            Some(_) => self.template(&self.form.main, Tolerance::Misspellings),
            None => self.named_lines(&Vec::from_iter(
                self.run.clauses().flat_map(|clause| clause.answer_measures()).map(Measure::judged_from),
            )),
        };
        let misspelt = misspelt.unwrap_or_default();
        let no_path = self.no_path_reading(exact, misspelt.first());
        // Where something has the form's own words, others only serve to read more of the same answer.
        let reads_more = |loose: &Reading| {
            let holds = |inner: &Range<usize>| {
                loose.spans().any(|own| own.start <= inner.start && inner.end <= own.end && own.len() > inner.len())
            };
            exact.is_none_or(|exact| exact.spans().any(holds))
        };
        let is_read = |at: usize| exact.is_some_and(|exact| exact.spans().any(|span| span.contains(&at)));
        let has_unread = (0..self.printout.len()).any(|at| !self.printout.is_punctuation(at) && !is_read(at));
        let mut any_words = Vec::new();
        if self.form.written.is_some() && has_unread {
            any_words = self.template(&self.form.main, Tolerance::AnyWords).unwrap_or_default();
            any_words.retain(reads_more);
        }
        let length =
            |readings: &[Reading]| readings.iter().take(1).flat_map(Reading::spans).map(Range::len).sum::<usize>();
        let is_misspelt = !misspelt.is_empty() && (exact.is_none() || length(&misspelt) >= length(&any_words));
        let mut groups = if is_misspelt { vec![misspelt, any_words] } else { vec![any_words, misspelt] };
        let place = if no_path.as_ref().is_some_and(|reading| reading.is_by_silence) { 2 } else { 0 };
        groups.insert(place, Vec::from_iter(no_path));
        groups.retain(|group| !group.is_empty());
        groups.iter_mut().skip(1).flatten().for_each(|rival| rival.is_tied = false);
        groups.concat()
    }

    /// The reading that there is no path, if the program gives none.
    fn no_path_reading(&self, exact: Option<&Reading>, misspelt: Option<&Reading>) -> Option<Reading> {
        let (form, printout) = (self.form, self.printout);
        let denial = printout.iter().position(is_denial);
        let is_route = |part: &&Rc<Candidate>| {
            part.answer.as_ref().map_or(true, |own| own.stated().iter().any(|measure| measure.needs_path()))
        };
        // "No path after 3 steps" has a number, but gives no cost.
        let gives_route = |reading: &Reading| {
            let is_meant = |part: &Rc<Candidate>| {
                let is_denied = denial.is_some_and(|denial| {
                    overlap(
                        &(printout.line(denial).start..printout.line(denial).end + 1),
                        &(part.span.start..part.span.end + 1),
                    )
                });
                !is_denied
                    || (printout.has_own_lines(&part.span) && part.answer.as_ref().is_ok_and(Answer::is_possible))
            };
            reading.parts.iter().filter(is_route).any(is_meant)
        };
        let can_say_so =
            form.has_else() || (denial.is_some() && form.measures(true).iter().any(|measure| measure.needs_path()));
        if !can_say_so || printout.text.trim().is_empty() || exact.into_iter().chain(misspelt).any(gives_route) {
            return None;
        }
        let mut reading = match form.otherwise.first() {
            Some(parts) if has_values(parts) => self.template(parts, Tolerance::AnyWords).ok()?.swap_remove(0),
            None if form.written.is_none() => exact.cloned().unwrap_or_default(),
            _ => Reading::default(),
        };
        reading.parts.retain(|part| !is_route(&part));
        let difference = Some("it gives no path, but does not say so in the words of the form".into());
        Some(Reading { has_path: Some(false), is_by_silence: !denies_path(printout), difference, ..reading })
    }

    /// The readings of the main form, or of one for no path.
    fn template(&self, parts: &[FormPart], tolerance: Tolerance) -> Result<Vec<Reading>, Unreadable> {
        let is_main = std::ptr::eq(parts, &self.form.main[..]);
        // With misspellings each labelled line is looked for on its own, so other lines may stand between them.
        let mut sections: Vec<&[FormPart]> = parts.split(|part| *part == TRACE).collect();
        if tolerance == Tolerance::Misspellings {
            let goes_on = |part: &FormPart, next: &FormPart| !matches!((part, next), (FormPart::LineEnd, FormPart::Text(text)) if !text.letters.is_empty());
            sections = sections.into_iter().flat_map(|section| section.chunk_by(goes_on)).collect();
        }
        sections.retain(|section| has_values(section) || (!is_main && section.iter().any(FormPart::is_literal)));
        let has_number = parts.iter().any(|part| matches!(part, FormPart::Number(_)));
        let needs_signs = !is_main && !has_number && letters(&self.form.main).contains(&letters(parts));
        let section = |own| FormSection {
            parts: own,
            form: parts,
            tolerance,
            needs_signs,
            is_named_line: false,
            is_free: &|_| true,
        };
        let sections: Vec<FormSection> = sections.into_iter().map(section).collect();
        let trace = parts.contains(&TRACE).then(|| self.trace());
        let read = |is_taken: &dyn Fn(&Range<usize>) -> bool| {
            let found: Result<Sections, _> = self.sections(&sections, trace, is_taken).into_iter().collect();
            found.map(|found| readings(&found, self.form.has_else().then_some(is_main)))
        };
        let outside_trace = read(&|span| trace.is_some_and(|trace| trace.claims(span)));
        // A line of another section may look just like a step. So the trace may also get only what the rest leaves.
        let among_steps = (trace.is_some() && !sections.is_empty()).then(|| read(&|_| false).ok()).flatten();
        let is_piece_of_step = |span: &Range<usize>| {
            !span.is_empty() && !self.printout.has_own_lines(span) && !self.printout.has_line_end(span.clone())
        };
        let has_words = sections.iter().all(|section| section.parts.iter().any(FormPart::is_literal));
        let mut readings = match (outside_trace, among_steps) {
            (Ok(readings), rivals) => {
                let rivals = rivals.into_iter().flatten().map(|rival| Reading { is_tied: false, ..rival });
                readings.into_iter().chain(rivals).collect()
            }
            (Err(why), rivals) => rivals.filter(|all| has_words || !all[0].spans().any(is_piece_of_step)).ok_or(why)?,
        };
        if tolerance != Tolerance::SameWords {
            let difference =
                "other words or lines stand between the parts of the answer, or some are missing or in another order";
            readings.iter_mut().for_each(|reading| reading.difference = Some(difference.into()));
        }
        Ok(readings)
    }

    /// Lines such as `cost: 8`. The labels of the `wanted` results may be misspelt, and lack their colon.
    fn named_lines(&self, wanted: &[Measure]) -> Result<Vec<Reading>, Unreadable> {
        let line = |measure: Measure| {
            (measure, [FormPart::Text(FormText::new(&format!("{}:", measure.name()))), FormPart::Result(measure)])
        };
        let mut lines: BTreeMap<Measure, [FormPart; 2]> = Measure::readable().map(line).collect();
        let labels: Vec<FormPart> = lines.values().map(|[label, _]| label.clone()).collect();
        let section = |parts, tolerance| FormSection {
            parts,
            form: &labels,
            tolerance,
            needs_signs: false,
            is_named_line: true,
            is_free: &|_| true,
        };
        let trace_line = lines.remove(&Measure::Trace).unwrap_or_else(|| line(Measure::Trace).1);
        let has_trace =
            section(&trace_line[..1], Tolerance::SameWords).candidates(&self.styles, self.reference).is_ok();
        let tolerance =
            |measure: &Measure| if wanted.contains(measure) { Tolerance::Misspellings } else { Tolerance::SameWords };
        let sections: Vec<FormSection> =
            lines.iter().map(|(measure, parts)| section(parts, tolerance(measure))).collect();
        let found = self.sections(&sections, has_trace.then(|| self.trace()), &|_| false);
        let mut found: Vec<(Measure, _)> =
            Measure::readable().zip(found).filter_map(|(measure, own)| Some((measure, own.ok()?))).collect();

        // A program with no path may say so in its own words, and one may print `order: fifo` about itself.
        let says_no_path = found.iter().any(|(_, own)| own[0].answer.as_ref().is_ok_and(Answer::says_no_path));
        let matters = |measure: Measure| match measure {
            _ if measure.needs_path() && says_no_path => false,
            Measure::Path | Measure::Moves => true,
            _ => self.run.expects(measure) || (measure == Measure::Cost && self.run.expects(Measure::Optimal)),
        };
        found.retain(|(measure, own)| own[0].answer.is_ok() || matters(*measure));
        if found.is_empty() {
            return Err(Unreadable::new("no line names a result"));
        }
        Ok(readings(&found.into_iter().map(|(_, own)| own).collect(), None))
    }

    /// The candidates for each of `sections`, and last for the `trace`. No two of those that count share a token.
    /// `is_taken` says which tokens the trace has first claim to.
    fn sections(
        &self,
        sections: &[FormSection],
        trace: Option<&Trace>,
        is_taken: &dyn Fn(&Range<usize>) -> bool,
    ) -> Vec<Result<Vec<Rc<Candidate>>, Unreadable>> {
        let (mut found, mut used) = (Vec::new(), Vec::new());
        for &section in sections.iter().rev() {
            let is_free = |span: &Range<usize>| !is_taken(span) && !used.iter().any(|used| overlap(used, span));
            let own = FormSection { is_free: &is_free, ..section }.candidates(&self.styles, self.reference);
            used.extend(own.iter().map(|own| own[0].span.clone()));
            found.push(own);
        }
        found.reverse();
        for candidates in found.iter_mut().flatten() {
            // The trace keeps every step that the counted candidates leave, so no other candidate may read one.
            let reads_step = |span: &Range<usize>| {
                let is_left = |at: usize| !used.iter().any(|used| used.contains(&at));
                trace.is_some_and(|trace| span.clone().any(|at| is_left(at) && trace.claims(&(at..at + 1))))
            };
            candidates.retain(|candidate| !reads_step(&candidate.span));
        }
        found.extend(trace.map(|trace| trace_candidates(trace, &used)));
        found.into_iter().map(|own| Ok(own?.into_iter().map(Rc::new).collect())).collect()
    }

    fn trace(&self) -> &Trace {
        self.trace.get_or_init(|| StepReader::new(self.run).read_printout(&self.styles))
    }
}

/// All the steps that no other section has `used`; and, if some of those are odd, only the usual ones.
fn trace_candidates(trace: &Trace, used: &[Range<usize>]) -> Result<Vec<Candidate>, Unreadable> {
    let spans = trace.spans.iter().map(|span| span.start as usize..span.end as usize);
    let steps = spans.enumerate().filter(|(_, span)| !used.iter().any(|used| overlap(used, span)));
    let candidate = |keeps_odd: bool, at: usize| {
        let kept = steps.clone().filter(|(_, span)| keeps_odd || trace.claims(span)).map(|(position, _)| position);
        let answer = Ok(Answer { trace: Some(trace.steps.select(kept)), ..Answer::default() });
        Candidate { span: at..at, answer, is_tied: false, differences: Vec::new() }
    };
    let first = |is_usual: bool| steps.clone().map(|(_, span)| span).find(|span| trace.claims(span) == is_usual);
    match (first(false), first(true)) {
        (Some(odd), Some(usual)) => Ok(vec![candidate(true, odd.start), candidate(false, usual.start)]),
        (Some(only), None) | (None, Some(only)) => Ok(vec![candidate(true, only.start)]),
        (None, None) => Err(Unreadable::new("it has no step of a trace")),
    }
}
