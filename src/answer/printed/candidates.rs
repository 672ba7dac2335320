//! Finds the places in a printout that have one section of a form, and says which of them counts.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use indexmap::IndexSet;

use super::answer::Answer;
use super::values::AnswerBuilder;
use crate::base::source::wording::quote;
use crate::base::words::{TokenKind, Tokens};
use crate::check::matching::{
    Interned, ItemReader, ListLayout, Match, Matcher, Omitted, PatternNode, PatternOp, PatternOptions, Printout,
    Tolerance, Unreadable, has_sign_of, likeliest, other_meanings, overlap, pattern,
};
use crate::check::model::{FormPart, FormText, Measure, Results};

/// Of the matches that stand out equally, so many of the last are kept.
const MOST_KEPT: usize = 10;
const MOST_DIFFERENCES: usize = 5;
/// So many tokens before a match are looked at for its label.
const MOST_BEFORE_MATCH: usize = 8;

/// One place where a section of the form can be read.
#[derive(Clone)]
pub struct Candidate {
    pub span: Range<usize>,
    pub answer: Result<Answer, Unreadable>,
    /// It has as good a claim as the one that counts, so the two must earn the same.
    pub is_tied: bool,
    /// How its words differ from the form's.
    pub differences: Vec<String>,
}

/// How much a match stands out as an answer. The last of those that stand out most counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prominence {
    /// As the node `A` is in "found a path".
    InSentence,
    /// As `G` is in `Goal: G`, or `cost` in `heuristic cost: 0` where there is no `output`.
    AfterLabel,
    Plain,
}

/// A section of a form, and how it is looked for.
#[derive(Clone, Copy)]
pub struct FormSection<'a> {
    pub parts: &'a [FormPart],
    /// The whole form, whose other labels cannot stand in for this section's.
    pub form: &'a [FormPart],
    pub tolerance: Tolerance,
    pub needs_signs: bool,
    /// It is a line such as `cost: 8`, where there is no `output`.
    pub is_named_line: bool,
    /// Whether some tokens are left for it.
    pub is_free: &'a dyn Fn(&Range<usize>) -> bool,
}

/// A match, with what it is ranked by.
struct Ranked {
    found: Match,
    prominence: Prominence,
    has_own_lines: bool,
    /// Its first list begins with a start state.
    has_start: bool,
}

/// Whether the words at `at` are no end of a longer label, as `cost` is in `heuristic cost`.
pub fn is_whole_label(printout: &Printout, at: usize) -> bool {
    let is_set_apart = |before: usize| {
        printout.kind(before) == TokenKind::Number || printout.has_sign(before..at, &[",", ";", "|", "{", "(", "["])
    };
    printout.previous_on_line(at).is_none_or(is_set_apart)
}

impl<'a> FormSection<'a> {
    pub fn nodes(&self, item_reader: &ItemReader) -> Vec<PatternNode<'a>> {
        let problem = item_reader.problem;
        let has_tall_states = problem.space.print(&problem.starts[0]).is_ok_and(|text| text.contains('\n'));
        pattern(
            self.parts,
            PatternOptions {
                is_of_cases: item_reader.printout.is_of_cases,
                has_tall_states,
                needs_signs: self.needs_signs,
            },
        )
    }

    /// The one that counts comes first. Of the `styles` in which states may be printed, the likeliest is taken.
    pub fn candidates(&self, styles: &[ItemReader], reference: &Results) -> Result<Vec<Candidate>, Unreadable> {
        let (problem, has_states) =
            (styles[0].problem, self.parts.iter().flat_map(FormPart::measures).any(Measure::is_states));
        let found =
            styles.iter().take(if has_states { usize::MAX } else { 1 }).map(|style| self.in_style(style, reference));
        likeliest(problem, found.collect(), |found| {
            let Some(Ok(answer)) = found.as_ref().ok().map(|found| &found[0].answer) else { return Vec::new() };
            let start = (answer.omitted == Omitted::First).then(|| Some(problem.starts[0].clone()));
            let lists = answer.states.values().map(|list| start.iter().chain(list.iter()).cloned().collect());
            lists.chain(answer.says_no_path().then(Interned::default)).collect()
        })
    }

    fn in_style(&self, item_reader: &ItemReader, reference: &Results) -> Result<Vec<Candidate>, Unreadable> {
        let (printout, nodes) = (item_reader.printout, &self.nodes(item_reader));
        let mut matcher = Matcher::new(item_reader, nodes, self.tolerance);
        matcher.is_free = self.is_free;
        matcher.allows_other_words |= self.is_named_line && self.tolerance != Tolerance::SameWords;
        let has_route =
            nodes.iter().any(|node| matches!(node.op, PatternOp::List(Measure::Moves) | PatternOp::Steps { .. }));
        matcher.allows_no_moves = has_route && item_reader.problem.starts_at_goal();
        let ranked = self.ranked_matches(item_reader, nodes, &mut matcher);

        let mut candidates = Vec::new();
        for own in &ranked {
            let (found, counted) = (&own.found, &ranked[0]);
            let Some(differences) = self.differences(printout, nodes, found) else { continue };
            let is_just_the_form = own.has_own_lines && !counted.has_own_lines && own.prominence >= counted.prominence;
            let is_guessed =
                self.tolerance != Tolerance::SameWords && !(differences.is_empty() && nodes[0].op.is_words());
            let has_claim = is_just_the_form || self.has_claim_by_label(printout, own, counted);
            let is_tied = (has_claim && !is_lone_item(nodes, found)) || is_guessed;
            let answer = AnswerBuilder { item_reader, nodes, reference, found }.answer();
            let candidate = Candidate { span: found.span.clone(), answer, is_tied, differences };
            let split = with_numbers_split(printout, nodes, found, &candidate);
            candidates.extend([candidate].into_iter().chain(split));
        }
        // A later label without a value has the last word, unless it is only the end of a longer one.
        let counted = candidates.first().map(|counted| counted.span.clone());
        if let Some(stop) = matcher.missing_value.filter(|stop| (self.is_free)(&(stop.start..stop.at + 1))) {
            let (is_whole, span) = (is_whole_label(printout, stop.start), stop.start..stop.at);
            let follows_prompt = printout.has_sign(printout.signs_before(stop.start), &[":"]);
            let counts = counted.map_or(self.is_named_line && (is_whole || follows_prompt), |counted| {
                stop.at >= counted.end && (is_whole || !is_whole_label(printout, counted.start))
            });
            let answer = Err(matcher.unreadable(stop));
            candidates
                .splice(0..0, counts.then_some(Candidate { span, answer, is_tied: false, differences: Vec::new() }));
        }
        if candidates.is_empty() { Err(matcher.failure()) } else { Ok(candidates) }
    }

    /// Whether the words before `rival` give it as good a claim as `counted`. So it is with `Cost: 7` above `Time: 3`
    /// for a bare `{cost}`, and with `my cost: 9` above `expected cost: 3` where there is no `output`.
    fn has_claim_by_label(&self, printout: &Printout, rival: &Ranked, counted: &Ranked) -> bool {
        let word_before = |ranked: &Ranked| {
            let start = ranked.found.span.start;
            let before = printout.range(start.saturating_sub(MOST_BEFORE_MATCH)..start).rev();
            let mut on_line = before.take_while(|token| token.kind != TokenKind::LineEnd);
            on_line.find(|token| token.kind == TokenKind::Word).map(|word| word.text.to_lowercase())
        };
        if self.is_named_line {
            let are_qualified = [rival, counted].iter().all(|ranked| ranked.prominence == Prominence::AfterLabel);
            return are_qualified && word_before(rival) != word_before(counted);
        }
        let Some(result) = self.parts.iter().flat_map(FormPart::measures).next() else { return false };
        let names_result = |ranked: &Ranked| word_before(ranked).is_some_and(|word| word == result.name());
        !counted.has_own_lines && names_result(rival) && !names_result(counted)
    }

    /// The one that counts comes first.
    fn ranked_matches(&self, item_reader: &ItemReader, nodes: &[PatternNode], matcher: &mut Matcher) -> Vec<Ranked> {
        let printout = item_reader.printout;
        let (mut kept, mut nothing, mut next) = (BTreeMap::<_, VecDeque<Ranked>>::new(), None, 0);
        while next < printout.len() {
            let found = (self.is_free)(&(next..next + 1)).then(|| matcher.match_at(next)).flatten();
            next += 1;
            let Some(own) = found
                .filter(|found| (self.is_free)(&found.span))
                .and_then(|found| self.ranked(item_reader, nodes, found))
            else {
                continue;
            };
            if own.found.span.is_empty() {
                nothing = Some(own);
                continue;
            } else if own.has_start {
                next = own.found.span.end;
            }
            let alike = kept.entry((own.prominence, own.has_own_lines)).or_default();
            alike.push_front(own);
            alike.truncate(MOST_KEPT);
        }
        let mut ranked: Vec<Ranked> = kept.into_values().flatten().collect();
        // `5 0 0 1 0` can be paired in two ways. The one that begins with the start is meant.
        let with_start: Vec<Range<usize>> =
            ranked.iter().filter(|own| own.has_start).map(|own| own.found.span.clone()).collect();
        let is_out_of_step =
            |own: &Ranked| !own.has_start && with_start.iter().any(|span| overlap(span, &own.found.span));
        ranked.sort_by_key(|own| (own.prominence, !is_out_of_step(own), own.found.span.end, own.found.span.len()));
        ranked.reverse();
        if ranked.is_empty() { Vec::from_iter(nothing) } else { ranked }
    }

    fn ranked(&self, item_reader: &ItemReader, nodes: &[PatternNode], found: Match) -> Option<Ranked> {
        let (printout, span) = (item_reader.printout, &found.span);
        let ops = || found.captures.iter().map(|capture| (nodes[capture.node()].op, capture.tokens()));
        let has_own_lines = printout.has_own_lines(span);
        let is_word = |at: Option<usize>| at.is_some_and(|at| printout.kind(at) == TokenKind::Word);
        let is_only_list = matches!(nodes[0].op, PatternOp::List(_) | PatternOp::Steps { .. })
            && !nodes.iter().any(|node| node.op.is_words());
        let prominence = match ops().next()? {
            (PatternOp::Words(wording), read) if self.is_named_line => {
                match (has_sign_of(printout, wording, read.end), is_whole_label(printout, span.start)) {
                    (true, true) => Prominence::Plain,
                    (true, false) => Prominence::AfterLabel,
                    _ if self.tolerance == Tolerance::SameWords => return None,
                    (false, true) => Prominence::InSentence,
                    (false, false) if is_word(Some(read.end)) => Prominence::InSentence,
                    (false, false) => return None,
                }
            }
            (PatternOp::Words(wording), read) if !has_own_lines && !has_sign_of(printout, wording, read.end) => {
                Prominence::InSentence
            }
            _ if has_own_lines || !is_only_list => Prominence::Plain,
            _ if is_lone_item(nodes, &found) => match printout.previous_on_line(span.start) {
                _ if is_word(printout.next_on_line(span.end)) || matches!(printout.at(span.end).text, ":" | "=") => {
                    Prominence::InSentence
                }
                Some(before) if printout.has_sign(before..span.start, &[":", "="]) => Prominence::AfterLabel,
                before if is_word(before) => Prominence::InSentence,
                _ => Prominence::Plain,
            },
            _ if ops().take(3).any(|(op, _)| matches!(op, PatternOp::NextItem(_, ListLayout::Labelled))) => {
                Prominence::AfterLabel
            }
            _ => Prominence::Plain,
        };
        let has_start =
            match ops().find(|(op, _)| matches!(op, PatternOp::List(_) | PatternOp::Item(_) | PatternOp::Map(_))) {
                Some((PatternOp::Map(_), read)) => {
                    let cells = crate::check::matching::numbered_cells(item_reader, read.start, &[]);
                    cells.is_ok() && !is_word(Some(printout.line(read.end - 1).start))
                }
                Some((_, read)) => item_reader
                    .item(Measure::Path, read.start)
                    .is_some_and(|item| item.tokens == read && item_reader.is_start(&item)),
                None => false,
            };
        Some(Ranked { found, prominence, has_own_lines, has_start })
    }

    /// How the words of a match differ from the form's. `None` if one of its labels is that of another field.
    fn differences(&self, printout: &Printout, nodes: &[PatternNode], found: &Match) -> Option<Vec<String>> {
        let (mut differences, mut unmatched) = (IndexSet::new(), None);
        if self.tolerance == Tolerance::SameWords {
            return Some(Vec::new());
        }
        let mut note = |between: Range<usize>, wording: Option<&FormText>| {
            let words: Vec<usize> = between.clone().filter(|&at| !printout.is_punctuation(at)).take(100).collect();
            let printed =
                words.first().zip(words.last()).map(|(&first, &last)| FormText::new(printout.text_of(first..last + 1)));
            let is_other_label = |part: &FormPart| match (part, &printed) {
                (FormPart::Text(other), Some(printed)) => other.letters == printed.letters && Some(other) != wording,
                _ => false,
            };
            let difference = match (&printed, wording) {
                (None, None) => return Some(()),
                (Some(printed), Some(wording)) if printed.letters == wording.letters => return Some(()),
                _ if self.form.iter().any(is_other_label) => return None,
                (Some(printed), Some(wording)) => {
                    format!("has {} where the form has {}", quote(&printed.written), words_of(wording))
                }
                (Some(printed), None) => format!("has {}, which the form does not", quote(&printed.written)),
                (None, Some(wording)) => format!("lacks {}", words_of(wording)),
            };
            if differences.len() < MOST_DIFFERENCES {
                differences.insert(format!(
                    "line {} {difference}",
                    printout.line_number(words.first().copied().unwrap_or(between.start))
                ));
            }
            Some(())
        };
        // A label that was not matched stands before the first value, or after the last.
        let is_in_label =
            |at: &usize| matches!(printout.kind(*at), TokenKind::Word | TokenKind::Sign | TokenKind::Suffix);
        let mut end = found.span.start;
        for capture in &found.captures {
            match (nodes[capture.node()].op, capture.tokens()) {
                (PatternOp::Words(wording), read) if read.is_empty() => {
                    if end == found.span.start && unmatched.is_none() {
                        end -= (0..end).rev().take(30).take_while(is_in_label).count();
                    }
                    unmatched = unmatched.or(Some(wording));
                }
                (_, read) if read.is_empty() => {}
                (PatternOp::NextItem(..) | PatternOp::Skip, read) => end = read.end,
                (op, read) => {
                    note(end..read.start, unmatched.take())?;
                    if let PatternOp::Words(wording) = op {
                        note(read.clone(), Some(wording))?;
                    }
                    end = read.end;
                }
            }
        }
        if unmatched.is_some() {
            note(end..end + (end..).take(30).take_while(is_in_label).count(), unmatched)?;
        }
        Some(Vec::from_iter(differences))
    }
}

/// A label in quotes, without the signs at its ends.
fn words_of(wording: &FormText) -> String {
    let tokens = Tokens::new(&wording.written);
    quote(tokens.text_of(tokens.skip(0, &[TokenKind::Sign])..tokens.skip_back(tokens.len(), &[TokenKind::Sign])))
}

/// Whether a match has read one state or one word of moves, and nothing else.
fn is_lone_item(nodes: &[PatternNode], found: &Match) -> bool {
    let mut read = found.captures.iter().filter(|capture| !capture.tokens().is_empty());
    let leads_to_exit = found.captures.len() == 1;
    let is_item =
        read.next().is_some_and(|capture| matches!(nodes[capture.node()].op, PatternOp::List(_) | PatternOp::Item(_)));
    is_item && !leads_to_exit && read.next().is_none()
}

/// The other readings of a match that has a number such as `12 345`.
fn with_numbers_split(printout: &Printout, nodes: &[PatternNode], found: &Match, whole: &Candidate) -> Vec<Candidate> {
    let mut split = Vec::new();
    for capture in &found.captures {
        let (PatternOp::Number(&FormPart::Result(measure)), Ok(answer)) = (nodes[capture.node()].op, &whole.answer)
        else {
            continue;
        };
        for piece in other_meanings(printout, &capture.tokens()) {
            let mut answer = answer.clone();
            answer.numbers.insert(measure, piece.into());
            split.push(Candidate {
                answer: Ok(answer),
                is_tied: true,
                span: whole.span.clone(),
                differences: whole.differences.clone(),
            });
        }
    }
    split
}
