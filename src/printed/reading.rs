//! Chooses the match that counts, and between a form and its `else`.

use std::ops::Range;

use super::items::Vocabulary;
use super::likelihood::likeliest;
use super::matching::Matcher;
use super::named::read_named_lines;
use super::page::{Company, Page};
use super::statements::Found;
use super::{Answer, Excerpt, PrintedStep, Unreadable, step_reader};
use crate::run::{AnswerForm, Measure, Part, Run};

pub fn read_answer(run: &Run, form: &AnswerForm, excerpt: Excerpt) -> Result<Answer, Unreadable> {
    let page = &Page::new(excerpt, form.around_cases.is_some());
    if form.written.is_none() {
        return read_named_lines(run, page);
    }
    let trace = Part::Result(Measure::Trace);
    let searched = form.patterns.iter().filter(|pattern| !pattern.contains(&trace));
    let main: Result<Vec<Found>, Unreadable> = searched
        .map(|pattern| find_in_styles(run, page, pattern, false, |matcher| last_match(matcher, pattern)))
        .collect();
    let no_path = form.otherwise.as_ref().and_then(|pattern| {
        let rivals = main.as_deref().unwrap_or_default();
        find_in_styles(run, page, pattern, false, |matcher| standing_else(matcher, rivals)).ok()
    });
    let mut answer = Answer { solved: form.otherwise.as_ref().map(|_| no_path.is_none()), ..Answer::default() };
    if form.parts(no_path.is_none()).contains(&&trace) {
        answer.trace = Some(read_trace(run, page).ok_or_else(|| Unreadable::new("it has no step of a trace"))?);
    }
    for found in no_path.map_or(main, |no_path| Ok(vec![no_path]))? {
        found.flaw.map_or(Ok(()), Err)?;
        answer.absorb(found.answer);
    }
    // The steps of a trace are full of numbers and states.
    answer.choice = answer.choice.filter(|_| answer.trace.is_none());
    Ok(answer)
}

pub(super) fn read_trace(run: &Run, page: &Page) -> Option<Vec<PrintedStep>> {
    Some(step_reader(run).read(page.text())).filter(|steps| !steps.is_empty())
}

/// A program may print a state as `show` has it, part by part, or as its place alone. A match is
/// chosen in each style, and the one that makes most sense as a search is taken.
pub(super) fn find_in_styles(
    run: &Run,
    page: &Page,
    pattern: &[Part],
    is_anchored: bool,
    choose: impl Fn(&mut Matcher) -> Option<Range<usize>>,
) -> Result<Found, Unreadable> {
    let problem = &run.problem;
    let has_states = pattern.iter().flat_map(Part::measures).any(Measure::is_states);
    let find = |vocabulary: Vocabulary| {
        let mut matcher = Matcher::new(page, vocabulary, pattern, is_anchored);
        let mut span = choose(&mut matcher);
        if span.is_none() && problem.starts_at_goal() {
            matcher.allow_nothing();
            span = choose(&mut matcher);
        }
        let mut found = Found::new(&matcher, span.ok_or_else(|| matcher.stop())?);
        if !is_anchored {
            found.answer.choice = describe_choice(&mut matcher, &found.span);
        }
        Ok(found)
    };
    let readings = Vocabulary::styles(problem).take(if has_states { usize::MAX } else { 1 }).map(find).collect();
    let lists = |reading: &Result<Found, Unreadable>| reading.as_ref().map_or(Vec::new(), |found| found.lists(problem));
    likeliest(problem, readings, lists).expect("there is always the style of places alone")
}

/// A student whose timing line was taken for the cost has to be shown that.
fn describe_choice(matcher: &mut Matcher, chosen: &Range<usize>) -> Option<String> {
    let is_apart = |other: &Range<usize>| !other.is_empty() && (other.end <= chosen.start || chosen.end <= other.start);
    let page = matcher.page;
    (!chosen.is_empty() && matcher.matches().iter().any(is_apart)).then(|| {
        let (number, line) = (page.line_number(chosen.start), page.marked_line(chosen.start));
        format!("several parts of the output have the form, and the answer was read on line {number}\n{line}")
    })
}

/// Of two matches, the greater counts.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// It is more than a word in a sentence, such as the node `A` in "found a path".
    is_more_than_word: bool,
    end: usize,
    length: usize,
}

fn last_match(matcher: &mut Matcher, pattern: &[Part]) -> Option<Range<usize>> {
    let mut fields = pattern.iter().filter(|part| !matches!(part, Part::Skip | Part::LineEnd));
    let only_list = match (fields.next(), fields.next()) {
        (Some(only), None) if !matches!(only, Part::Grid(_)) => {
            only.measures().into_iter().find(|measure| measure.scalar_type().is_none())
        }
        _ => None,
    };
    let matches = matcher.matches();
    let is_word_in_sentence = |span: &Range<usize>| {
        only_list.map(|measure| matcher.items(measure)).is_some_and(|items| {
            let atoms = items.atoms_in(span);
            let own = (!atoms.is_empty()).then(|| items.tokens_of(atoms.clone()));
            own.is_some_and(|own| {
                (atoms.len() == items.per_item || own.len() == 1) && matcher.page.around(span) == Company::Words
            })
        })
    };
    matches.into_iter().max_by_key(|span| Rank {
        is_more_than_word: !is_word_in_sentence(span),
        end: span.end,
        length: span.len(),
    })
}

/// The last match of an `else` form, or else the last with lines to itself, unless it gives way to the `main` one.
fn standing_else(matcher: &mut Matcher, main: &[Found]) -> Option<Range<usize>> {
    let (page, mut matches) = (matcher.page, matcher.matches());
    matches.sort_by_key(|span| (span.end, span.len()));
    let has_own_lines = |span: &Range<usize>| page.around(span) == Company::Signs;
    let gives_way = |span: &Range<usize>| {
        main.iter().filter(|main| main.answer.is_possible()).any(|Found { span: main, .. }| {
            let is_inside = main.start <= span.start && span.end <= main.end && main.len() > span.len();
            is_inside || (!has_own_lines(span) && has_own_lines(main) && main.start > span.end)
        })
    };
    let candidates = [matches.last(), matches.iter().rfind(|span| has_own_lines(span))];
    candidates.into_iter().flatten().find(|span| !gives_way(span)).cloned()
}
