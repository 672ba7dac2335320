//! Cuts the output of cases that were sent together into their answers.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::candidates::FormSection;
use super::json::objects;
use crate::check::matching::{ItemReader, Matcher, OutputText, Printout, Tolerance, overlap};
use crate::check::model::{AnswerForm, FormPart, Measure, Run, TextAroundCases};
use crate::lang::syntax::Key;
use crate::solve::world::PlaceNotation;

/// One way to give the answers to the cases.
#[derive(Default)]
pub struct CaseAssignment<'a> {
    /// By case. `None` where it has none.
    pub answers: Vec<Option<OutputText<'a>>>,
    /// The rules do not give it, but a person might.
    pub is_rival: bool,
    /// The form's text before the answers is not there.
    pub lacks_heading: bool,
}

/// Some ranges of tokens.
type Spans = Vec<Range<usize>>;

/// The plainest comes first. There are several if there are more or fewer answers than cases.
pub fn assignments<'a>(runs: &[&Run], form: &AnswerForm, text: &'a str) -> Vec<CaseAssignment<'a>> {
    let only = |answers| vec![CaseAssignment { answers, ..CaseAssignment::default() }];
    let Some(TextAroundCases { before, after }) = &form.around_cases else {
        return only(vec![Some(OutputText::whole(text))]);
    };
    if form.is_json {
        let lines: Vec<&str> = objects(text).map(|(line, _)| line).take(runs.len()).collect();
        return only(lines.into_iter().rev().map(|line| Some(OutputText::whole(line))).collect());
    }
    let printout = Printout::new(OutputText::whole(text), true);
    let item_reader = &ItemReader::styles(&printout, &runs[0].problem)[0];
    let find = |parts: &[FormPart]| {
        let has_tokens = parts.iter().any(|part| !matches!(part, FormPart::Text(text) if text.letters.is_empty()));
        has_tokens.then(|| matches(item_reader, parts, Tolerance::SameWords, false))
    };
    let (heading, ending) =
        (find(before).map(|found| found.first().cloned()), find(after).and_then(|found| found.last().cloned()));
    let start = heading.clone().flatten().map_or(0, |heading| heading.end);

    // A program that broke off has not printed the ending, and its last answer may look like one.
    let mut ways = Vec::new();
    for tolerance in [Tolerance::SameWords, Tolerance::AnyWords] {
        let found = all_matches(runs, form, &printout, tolerance);
        for end in ending.iter().map(|ending| ending.start).chain([printout.len()]) {
            let splitter = CaseSplitter { printout: &printout, region: start..end.max(start), cases: runs.len() };
            let (more, has_enough) = splitter.ways(&found);
            ways.extend(more);
            if has_enough {
                return assign_to_cases(&printout, ways, heading == Some(None));
            }
        }
    }
    assign_to_cases(&printout, ways, heading == Some(None))
}

fn assign_to_cases<'a>(
    printout: &Printout<'a>,
    ways: Vec<AnswerSpans>,
    lacks_heading: bool,
) -> Vec<CaseAssignment<'a>> {
    let assignment = |way: AnswerSpans| {
        let (mut counted, mut lines) = (0, 0);
        let excerpt = |span: Range<usize>| {
            lines += printout
                .range(std::mem::replace(&mut counted, span.start)..span.start)
                .filter(|token| token.text == "\n")
                .count();
            Some(printout.excerpt(span, lines))
        };
        let answers = std::iter::repeat_n(None, way.skipped).chain(way.answers.into_iter().map(excerpt)).collect();
        CaseAssignment { answers, is_rival: way.is_rival, lacks_heading }
    };
    ways.into_iter().map(assignment).collect()
}

fn matches(item_reader: &ItemReader, parts: &[FormPart], tolerance: Tolerance, allows_no_moves: bool) -> Spans {
    let needs_signs = parts.iter().all(|part| matches!(part, FormPart::Text(text) if text.letters.is_empty()));
    let nodes = FormSection { parts, form: parts, tolerance, needs_signs, is_named_line: false, is_free: &|_| true }
        .nodes(item_reader);
    let mut matcher = Matcher::new(item_reader, &nodes, tolerance);
    matcher.allows_no_moves = allows_no_moves;
    let starts = (0..item_reader.printout.len()).filter(|&start| item_reader.printout.at(start).text != "\n");
    starts.filter_map(|start| matcher.match_at(start)).map(|found| found.span).filter(|span| !span.is_empty()).collect()
}

/// Every match of one answer's form or its `else`: the last first, and then the longest.
fn all_matches(runs: &[&Run], form: &AnswerForm, printout: &Printout, tolerance: Tolerance) -> Spans {
    let (mut seen, mut found) = (FxHashSet::default(), Spans::new());
    let allows_no_moves = runs.iter().any(|run| run.problem.starts_at_goal());
    for run in runs.iter().filter(|run| seen.insert(words_of_answer(run, form))) {
        for item_reader in ItemReader::styles(printout, &run.problem) {
            found.extend(matches(&item_reader, &form.main, tolerance, allows_no_moves));
            found.extend(
                form.otherwise.iter().flat_map(|parts| matches(&item_reader, parts, Tolerance::SameWords, false)),
            );
            found.sort_by_key(|span| (Reverse(span.end), span.start));
            found.dedup();
        }
    }
    found
}

/// A text that is the same for runs whose answers are made of the same words. The output is gone through once for each.
fn words_of_answer(run: &Run, form: &AnswerForm) -> String {
    let (space, measures) = (&run.problem.space, [form.measures(true), form.measures(false)].concat());
    let moves = run.settings.get(&Key::Moves).map_or("", |moves| moves.span.text());
    let has_map = form.main.iter().any(|part| matches!(part, FormPart::Grid(_)));
    match space.place_notation().filter(|_| !run.problem.has_variables()) {
        _ if measures.iter().all(|measure| measure.scalar_type().is_some()) => String::new(),
        Some(PlaceNotation::Cell) if !has_map => format!("cells {moves}"),
        Some(PlaceNotation::Board { width, height }) => format!("boards {width} {height} {moves}"),
        Some(PlaceNotation::Name(names)) if !measures.contains(&Measure::Moves) => {
            match names.iter().all(|name| name.parse::<u64>().is_ok()) {
                true => "numbered nodes".into(),
                false => format!("nodes {names:?}"),
            }
        }
        // What variables print depends on the start, and a graph's moves on its edges.
        _ => format!("run {}", run.name),
    }
}

/// The tokens of the answers, which go to the cases in order from the one with index `skipped`.
struct AnswerSpans {
    answers: Spans,
    skipped: usize,
    is_rival: bool,
}

/// Decides which matches of the form are the answers to the cases.
struct CaseSplitter<'a> {
    printout: &'a Printout<'a>,
    /// The tokens between the form's heading and its ending.
    region: Range<usize>,
    cases: usize,
}

impl CaseSplitter<'_> {
    /// `span` with the rest of its lines, as far as they are in the region.
    fn widened(&self, span: &Range<usize>) -> Range<usize> {
        self.printout.line(span.start).start.max(self.region.start)
            ..self.printout.line(span.end - 1).end.min(self.region.end)
    }

    /// The answers that have no other text on their lines, and those that have.
    fn answers(&self, matches: &Spans) -> [Spans; 2] {
        let printout = self.printout;
        let matches = || matches.iter().filter(|span| self.region.start <= span.start && span.end <= self.region.end);
        let mut alone = apart(matches().filter(|span| printout.has_own_lines(span)));
        let is_free = |span: &&Range<usize>| {
            alone.get(alone.partition_point(|own| own.end <= span.start)).is_none_or(|own| !overlap(own, span))
        };
        let (others, mut embedded) = (apart(matches().filter(is_free)), Spans::new());
        alone.iter_mut().for_each(|span| *span = self.widened(span));
        for shared in others.chunk_by(|earlier, later| !printout.has_line_end(earlier.end..later.start)) {
            let whole = self.widened(&(shared[0].start..shared[shared.len() - 1].end));
            let ends = [whole.start].into_iter().chain(shared.iter().map(|span| span.end));
            let mut gaps = ends.zip(shared.iter().map(|span| span.start).chain([whole.end]));
            match gaps.all(|(from, to)| (from..to).all(|at| printout.is_punctuation(at))) {
                true => alone.extend_from_slice(shared),
                false => embedded.push(whole),
            }
        }
        [merged(&alone, &[]), embedded]
    }

    /// Also says whether every case has an answer in the form.
    fn ways(&self, matches: &Spans) -> (Vec<AnswerSpans>, bool) {
        let way =
            |answers: &[Range<usize>], is_rival: bool| AnswerSpans { answers: answers.to_vec(), skipped: 0, is_rival };
        let [alone, embedded] = self.answers(matches);
        if let Some(extra) = alone.len().checked_sub(self.cases) {
            let first = (extra > 0).then(|| way(&alone[..self.cases], true));
            return ([way(&alone[extra..], false)].into_iter().chain(first).collect(), true);
        }
        let missing = self.cases - alone.len();
        let answers = merged(&alone, &embedded[embedded.len().saturating_sub(missing)..]);
        // A line that is no answer may stand for one: one after the first answer, any written one, or an empty one.
        let taken = merged(&alone, &embedded);
        let is_unmatched = |line: &Range<usize>| {
            taken
                .get(taken.partition_point(|own| own.end <= line.start))
                .is_none_or(|own| own.start >= line.end.max(line.start + 1))
        };
        let unmatched = |is_wanted: &dyn Fn(&Range<usize>) -> bool| -> Spans {
            let lines = self.printout.lines(self.region.clone()).filter(|line| is_unmatched(line) && is_wanted(line));
            lines.take(self.cases + 1).map(|line| line.start..line.end.max(line.start + 1)).collect()
        };
        let is_between =
            |line: &Range<usize>| !line.is_empty() && answers.first().is_some_and(|first| first.start < line.start);
        let filled = [unmatched(&is_between), unmatched(&|line| !line.is_empty()), unmatched(&Range::is_empty)]
            .map(|lines| merged(&answers, &lines));
        let filled = filled.iter().filter(|filled| filled.len() == self.cases && **filled != answers);
        let mut ways: Vec<AnswerSpans> = filled.chain([&answers]).map(|answers| way(answers, false)).collect();
        ways.extend((!alone.is_empty() && alone != answers).then(|| way(&alone, false)));
        ways.extend((embedded.len() > missing).then(|| way(&merged(&alone, &embedded[..missing]), true)));
        ways.extend(
            (answers.len() < self.cases)
                .then(|| AnswerSpans { skipped: self.cases - answers.len(), ..way(&answers, true) }),
        );
        (ways, answers.len() == self.cases)
    }
}

/// In order, those of `matches` that do not overlap a later one. They come with the last first.
fn apart<'m>(matches: impl Iterator<Item = &'m Range<usize>>) -> Spans {
    let mut kept = Spans::new();
    for span in matches {
        if kept.last().is_none_or(|later| span.end <= later.start) {
            kept.push(span.clone());
        }
    }
    kept.reverse();
    kept
}

fn merged(some: &[Range<usize>], others: &[Range<usize>]) -> Spans {
    let mut all = [some, others].concat();
    all.sort_by_key(|span| span.start);
    all
}
