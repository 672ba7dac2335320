//! Cuts the output of cases that were sent together into their answers.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::items::Vocabulary;
use super::matching::Matcher;
use super::page::{Company, Page};
use super::{Excerpt, Unreadable};
use crate::run::{AnswerForm, Measure, Part, Run, Surroundings};
use crate::syntax::{Key, Setting};
use crate::world::Spelling;

/// An answer for each case, as far as they go.
pub type Allotment<'a> = Vec<Excerpt<'a>>;

/// The ways to give the answers to the cases, the plainest first. There are several only if
/// answers are missing, as a line that is no answer may then stand for one.
pub fn allotments<'a>(runs: &[&Run], form: &AnswerForm, text: &'a str) -> Result<Vec<Allotment<'a>>, Unreadable> {
    let Some(Surroundings { before, after }) = &form.around_cases else { return Ok(vec![vec![Excerpt::whole(text)]]) };
    let page = Page::new(Excerpt::whole(text), true);
    let lines: Vec<Range<usize>> = page.lines().collect();
    let cutter = Cutter { page: &page, lines: &lines, cases: runs.len() };

    let vocabulary = Vocabulary { problem: &runs[0].problem, style: 0, has_any_start: true };
    let mut start = 0;
    if !before.is_empty() {
        let mut matcher = Matcher::new(&page, vocabulary, before, false);
        start = matcher.matches().first().ok_or_else(|| matcher.stop())?.end;
    }
    let matches = all_matches(runs, form, &page);
    let endings = if after.is_empty() { Vec::new() } else { Matcher::new(&page, vocabulary, after, false).matches() };
    let ending = endings.into_iter().max_by_key(|span| (span.end, span.len())).map(|span| span.start);

    // A program that broke off has not printed the ending, and its last answer may look like one.
    let mut ways = Vec::new();
    for end in ending.into_iter().chain([page.tokens.len()]) {
        if ways.first().is_none_or(|plainest: &Vec<_>| plainest.len() < runs.len()) {
            ways.extend(cutter.ways(&matches, start..end.max(start)));
        }
    }
    let excerpt = |tokens: Range<usize>| Excerpt {
        text: &text[page.offset(tokens.start)..page.offset(tokens.end)],
        lines_before: cutter.line_of(tokens.start),
    };
    Ok(ways.into_iter().map(|way| way.into_iter().map(excerpt).collect()).collect())
}

/// Every match of one answer's form or its `else`, without the signs at its ends: the last first, and then the longest.
fn all_matches(runs: &[&Run], form: &AnswerForm, page: &Page) -> Vec<Range<usize>> {
    let mut seen = FxHashSet::default();
    let may_have_no_moves = runs.iter().any(|run| run.problem.starts_at_goal());
    let mut ends = vec![0; page.tokens.len()];
    for run in runs.iter().filter(|run| seen.insert(Words::of(run, form))) {
        for vocabulary in Vocabulary::styles(&run.problem) {
            for pattern in form.patterns.iter().chain(&form.otherwise) {
                let mut matcher = Matcher::new(page, Vocabulary { has_any_start: true, ..vocabulary }, pattern, false);
                if may_have_no_moves && pattern.iter().any(|part| !is_route(part)) {
                    matcher.allow_nothing();
                }
                for span in matcher.matches().into_iter().filter(|span| !page.ends_line(span.start)) {
                    ends[span.start] = ends[span.start].max(span.end);
                }
            }
        }
    }
    let solid_from = solid_from(page);
    let trimmed = |(start, &end): (usize, &usize)| {
        let first = Some(solid_from[start]).filter(|&first| first < end).unwrap_or(start);
        (end > start).then_some(first..end)
    };
    let mut matches: Vec<Range<usize>> = ends.iter().enumerate().filter_map(trimmed).collect();
    matches.sort_by_key(|span| (Reverse(span.end), span.start));
    matches
}

/// What decides the words of a case's answer. The output is gone through once for each.
#[derive(PartialEq, Eq, Hash)]
enum Words<'a> {
    Numbers,
    /// The numbers in a state, the `moves` line, and the size of a map that is printed.
    Places(usize, Option<*const Setting>, Option<[u32; 2]>),
    Nodes(Vec<&'a str>),
    /// What variables print depends on the start, and a graph's moves on its edges.
    Own(*const Run),
}

impl<'a> Words<'a> {
    fn of(run: &'a Run, form: &AnswerForm) -> Self {
        let parts = [form.parts(true), form.parts(false)].concat();
        let measures: Vec<Measure> = parts.iter().flat_map(|part| part.measures()).collect();
        let has_map = parts.iter().any(|part| matches!(part, Part::Grid(_)));
        match run.problem.space.spelling() {
            _ if measures.iter().all(|measure| measure.scalar_type().is_some()) => Self::Numbers,
            _ if run.problem.has_variables() => Self::Own(run),
            Some(Spelling::Name(_)) if measures.contains(&Measure::Moves) => Self::Own(run),
            Some(Spelling::Name(names)) if names.iter().all(|name| name.parse::<u64>().is_ok()) => Self::Numbers,
            Some(Spelling::Name(names)) => Self::Nodes(names),
            Some(spelling) => {
                let frame = run.problem.space.geometry().frame().filter(|_| has_map);
                let moves = run.settings.get(&Key::Moves).map(std::ptr::from_ref);
                Self::Places(spelling.words(), moves, frame.map(|frame| [frame.width, frame.height]))
            }
            None => Self::Own(run),
        }
    }
}

fn is_route(part: &Part) -> bool {
    matches!(part, Part::Result(Measure::Moves) | Part::Steps { .. })
}

/// By token: the first word or number from there on.
fn solid_from(page: &Page) -> Vec<usize> {
    let mut solid = vec![page.tokens.len(); page.tokens.len() + 1];
    for (at, token) in page.tokens.iter().enumerate().rev() {
        solid[at] = if token.is_punctuation() { solid[at + 1] } else { at };
    }
    solid
}

struct Cutter<'a> {
    page: &'a Page<'a>,
    lines: &'a [Range<usize>],
    cases: usize,
}

/// What a line is to the answers.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Unmatched,
    Answer,
}

impl Cutter<'_> {
    fn line_of(&self, token: usize) -> usize {
        self.lines.partition_point(|line| line.end < token)
    }

    fn lines_of(&self, span: &Range<usize>) -> Range<usize> {
        self.line_of(span.start)..self.line_of(span.end - 1) + 1
    }

    /// `span` with the rest of its lines, as far as they are in `region`.
    fn widened(&self, span: &Range<usize>, region: &Range<usize>) -> Range<usize> {
        let lines = self.lines_of(span);
        self.lines[lines.start].start.max(region.start)..self.lines[lines.end - 1].end.min(region.end)
    }

    /// Whether `tokens` have anything but signs.
    fn is_solid(&self, tokens: Range<usize>) -> bool {
        self.page.tokens[tokens].iter().any(|token| !token.is_punctuation())
    }

    /// The tokens of the answers that have their lines to themselves, and of those that share them with other text.
    fn answers(&self, matches: &[Range<usize>], region: &Range<usize>, roles: &mut [Role]) -> [Vec<Range<usize>>; 2] {
        let (mut alone, mut embedded) = (Vec::new(), Vec::new());
        let matches = || matches.iter().filter(|span| region.start <= span.start && span.end <= region.end);
        for span in apart(matches().filter(|span| self.page.around(span) == Company::Signs)) {
            roles[self.lines_of(span)].fill(Role::Answer);
            alone.push(self.widened(span, region));
        }
        let mut taken_before = vec![0];
        roles.iter().for_each(|role| {
            taken_before.push(taken_before[taken_before.len() - 1] + usize::from(*role == Role::Answer))
        });
        let is_free =
            |span: &&Range<usize>| taken_before[self.lines_of(span).start] == taken_before[self.lines_of(span).end];
        let others = apart(matches().filter(is_free));
        for shared in others.chunk_by(|earlier, later| self.line_of(earlier.end - 1) == self.line_of(later.start)) {
            let (first, last) = (shared[0], shared[shared.len() - 1]);
            let whole = self.widened(&(first.start..last.end), region);
            roles[self.lines_of(&whole)].fill(Role::Answer);
            let gaps = shared.windows(2).map(|pair| pair[0].end..pair[1].start);
            match gaps.chain([whole.start..first.start, last.end..whole.end]).any(|gap| self.is_solid(gap)) {
                true => embedded.push(whole),
                false => alone.extend(shared.iter().map(|&span| span.clone())),
            }
        }
        [merged(&alone, &[]), embedded]
    }

    fn ways(&self, matches: &[Range<usize>], region: Range<usize>) -> Vec<Vec<Range<usize>>> {
        let mut roles = vec![Role::Unmatched; self.lines.len()];
        let [alone, embedded] = self.answers(matches, &region, &mut roles);
        let Some(missing) = self.cases.checked_sub(alone.len()).filter(|&missing| missing > 0) else {
            return vec![alone[alone.len() - self.cases..].to_vec()];
        };
        let answers = merged(&alone, &embedded[embedded.len().saturating_sub(missing)..]);
        let is_unmatched = |(line, role): &(&Range<usize>, &Role)| {
            **role == Role::Unmatched
                && region.start <= line.start
                && line.end < region.end + usize::from(!line.is_empty())
        };
        let (mut empty, mut written, mut between) = (Vec::new(), Vec::new(), Vec::new());
        for (line, _) in self.lines.iter().zip(&roles).filter(is_unmatched) {
            let is_between = answers.first().is_some_and(|first| first.start < line.start);
            between.extend((is_between && !line.is_empty()).then(|| line.clone()));
            if line.is_empty() { empty.push(line.start..line.end + 1) } else { written.push(line.clone()) }
        }
        let filled = [between, written, empty].map(|holes| merged(&answers, &holes));
        let filled = filled.into_iter().filter(|way| way.len() == self.cases && *way != answers);
        let mut ways: Vec<_> = filled.chain([answers.clone()]).collect();
        ways.extend((!alone.is_empty() && alone != answers).then_some(alone));
        ways
    }
}

/// In order, those of `matches` that do not overlap a later one. They come with the last first.
fn apart<'m>(matches: impl Iterator<Item = &'m Range<usize>>) -> Vec<&'m Range<usize>> {
    let mut kept: Vec<&Range<usize>> = Vec::new();
    for span in matches {
        if kept.last().is_none_or(|later| span.end <= later.start) {
            kept.push(span);
        }
    }
    kept.reverse();
    kept
}

fn merged(some: &[Range<usize>], others: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut all = [some, others].concat();
    all.sort_by_key(|span| span.start);
    all
}
