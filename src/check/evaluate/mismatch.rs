//! Puts a failed expectation into words.

use super::evaluation::Evaluation;
use super::heuristic_flaw::HeuristicFlaw;
use crate::base::source::wording::{count, quote, series, shorten};
use crate::base::source::{Diagnostic, Span};
use crate::check::model::{Clause, ExpectedItem, ExpectedList, ListResult, Measure, Query, ResultValue, Subject};
use crate::lang::expr::{Fault, Term, Value};
use crate::lang::syntax::Comparison;
use crate::solve::search::State;

impl Evaluation<'_> {
    /// The diagnostic for a `clause` that has been evaluated, and does not hold.
    pub(super) fn mismatch(&self, clause: &Clause) -> Result<Diagnostic, Fault> {
        if let Some((list_result, expected)) = clause.list_comparison() {
            return self.list_mismatch(list_result, expected);
        }
        if let Some(mismatch) = self.of_programs_heuristic(clause) {
            return Ok(mismatch.label(&clause.span, ""));
        }
        match (&clause.term, &clause.sides) {
            (_, Some(sides)) if clause.hole.is_some() => self.hole(clause, sides),
            (Term::Compare(comparison, parts), Some(sides)) => self.comparison(*comparison, &parts[..], sides),
            (Term::Within(parts), Some(sides)) => self.comparison(Comparison::Equal, &parts[..], sides),
            (Term::Between(parts), Some([subject, range])) => {
                let actual = self.value(&parts[0])?;
                let message = format!(
                    "{} is {actual}, which is outside {}..{}",
                    short_text(subject),
                    self.value(&parts[1])?,
                    self.value(&parts[2])?
                );
                Ok(Diagnostic::mismatch(message).label(range, format!("got {actual}")))
            }
            _ if clause.span.source.is_benchmark() => {
                let message = format!(
                    "a length of 0 means that there is no path, but there is one of length {}",
                    self.scalar(Measure::Cost)?
                );
                Ok(Diagnostic::mismatch(message).label(&clause.span, ""))
            }
            (Term::Input(Query::Result(measure)), _) => self.property(*measure, &clause.span),
            (Term::Or(sides), _) if is_optimal_if_solved(sides) => self.property(Measure::Optimal, &clause.span),
            _ => Ok(self.with_values(
                Diagnostic::mismatch(format!("{} is false", quote(clause.span.text())))
                    .label(&clause.span, "this does not hold"),
                &clause.term,
            )),
        }
    }

    /// `None` unless `clause` is `admissible` or `consistent`, maybe with `not`, and a program has answered that.
    fn of_programs_heuristic(&self, clause: &Clause) -> Option<Diagnostic> {
        let term = if let Term::Not(inner) = &clause.term { inner } else { &clause.term };
        let Term::Input(Query::Result(property)) = term else { return None };
        let (heuristic, name) = (self.program_heuristic?, property.name());
        let (message, flaw) = match (heuristic.is_stated, heuristic.properties.get(property)?) {
            (true, true) => {
                (format!("the answer is that the heuristic is {name}"), self.heuristic_flaw(*property).ok().flatten())
            }
            (true, false) => (format!("the answer is that the heuristic is not {name}"), None),
            (false, true) => (format!("the heuristic is {name}, but one that is not was asked for"), None),
            (false, false) => (format!("the heuristic is not {name}"), heuristic.flaws.get(property)),
        };
        Some(flaw.into_iter().fold(Diagnostic::mismatch(message), |mismatch, HeuristicFlaw(flaw)| mismatch.note(flaw)))
    }

    /// Shows the value that a hole asks for.
    fn hole(&self, clause: &Clause, [subject, hole]: &[Span; 2]) -> Result<Diagnostic, Fault> {
        let help = if clause.hidden_results.is_empty() {
            "`scn bless` writes it into the file"
        } else {
            "`scn bless` leaves it alone, as a `let` hides a result here"
        };
        let actual = match &clause.hole {
            Some(Subject::Value(term)) => self.value(term)?.to_string(),
            Some(Subject::List(list_result)) if list_result.is_trace() => {
                let steps = self.result_value(Measure::Trace)?.words();
                let text = steps
                    .iter()
                    .take(20)
                    .map(String::as_str)
                    .chain((steps.len() > 20).then_some("..."))
                    .collect::<Vec<_>>()
                    .join("\n");
                let error = Diagnostic::mismatch(format!("trace has {}, to be filled in", count(steps.len(), "step")))
                    .label(hole, "a hole");
                return Ok(error.note(format!("the trace is\n{}", text.trim_end())).help(help));
            }
            Some(Subject::List(list_result)) => self.list(list_result)?.show(&*self.run.problem.space, 40),
            None => String::new(),
        };
        Ok(Diagnostic::mismatch(format!("{} is {actual}, to be filled in", short_text(subject)))
            .label(hole, format!("got {}", shorten(&actual, 60)))
            .help(help))
    }

    /// `parts` are the two sides, and maybe a tolerance.
    fn comparison(
        &self,
        comparison: Comparison,
        parts: &[Term<Query>],
        sides: &[Span; 2],
    ) -> Result<Diagnostic, Fault> {
        let subject = usize::from(parts[0].is_constant());
        let (actual, expected) = (self.value(&parts[subject])?, self.value(&parts[1 - subject])?);
        let [actual, expected] = match (&actual, &expected) {
            (Value::Number(a), Value::Number(b)) if a != b && a.to_string() == b.to_string() => {
                [a.in_full(), b.in_full()]
            }
            _ => [actual.to_string(), expected.to_string()],
        };
        let relation = match (comparison, subject) {
            (Comparison::Equal, _) => "",
            (Comparison::NotEqual, _) => "anything but ",
            (Comparison::Less, 0) | (Comparison::Greater, 1) => "less than ",
            (Comparison::AtMost, 0) | (Comparison::AtLeast, 1) => "at most ",
            (Comparison::Greater | Comparison::Less, _) => "more than ",
            (Comparison::AtLeast | Comparison::AtMost, _) => "at least ",
        };
        let tolerance = parts.get(2).map(|tolerance| self.value(tolerance)).transpose()?;
        let wanted = format!(
            "{relation}{expected}{}",
            tolerance.as_ref().map_or(String::new(), |tolerance| format!(" within {tolerance}"))
        );
        let mut error =
            Diagnostic::mismatch(format!("{} is {actual}, but {wanted} was expected", short_text(&sides[subject])))
                .label(&sides[1 - subject], format!("expected {wanted}, got {actual}"));
        let is_rounded = expected.contains('.')
            && actual.len() > expected.len()
            && actual.starts_with(&expected[..expected.len() - 1]);
        if is_rounded && tolerance.is_none() && relation.is_empty() {
            error = error.help("`==` is exact; a rounded value needs a tolerance, such as `within 0.01`");
        }
        Ok(if matches!(parts[subject], Term::Input(_)) { error } else { self.with_values(error, &parts[subject]) })
    }

    /// A result that should have been true.
    fn property(&self, measure: Measure, span: &Span) -> Result<Diagnostic, Fault> {
        let (message, note) = match measure {
            Measure::Solved => ("there is no path".into(), self.run.problem.space.why_unsolvable().map(String::from)),
            Measure::Optimal => {
                let (cost, best) =
                    (self.scalar(Measure::Cost)?, self.best()?.map(|best| best.cost).unwrap_or_default());
                (format!("the path is not optimal: it costs {cost}, and the best costs {best}"), None)
            }
            _ => (
                format!("the heuristic is not {}", measure.name()),
                self.heuristic_flaw(measure)?.map(|HeuristicFlaw(flaw)| flaw.clone()),
            ),
        };
        Ok(note.into_iter().fold(Diagnostic::mismatch(message).label(span, "this is false"), Diagnostic::note))
    }

    /// Adds the values that are known already of what `term` reads. Nothing new is searched for.
    fn with_values(&self, error: Diagnostic, term: &Term<Query>) -> Diagnostic {
        let queries = term.inputs();
        let mut values: Vec<String> = Vec::new();
        for query in queries.iter().take(20) {
            if let Some(value) = self.described_value(query, queries.len() == 1)
                && !values.contains(&value)
            {
                values.push(value);
            }
        }
        if values.is_empty() { error } else { error.note(series(&values, "and")) }
    }

    /// "cost is 8". A query that `is_alone` in its term has surely been worked out; another may have been skipped.
    fn described_value(&self, query: &Query, is_alone: bool) -> Option<String> {
        let described = |what: &str| Some(format!("{what} is {}", self.query(query).ok()?));
        match query {
            Query::Result(measure) if is_alone && measure.scalar_type().is_some() => described(measure.name()),
            Query::Result(measure)
            | Query::Matches(ListResult::Result(measure), _)
            | Query::Same(ListResult::Result(measure), _)
                if *measure != Measure::Trace =>
            {
                let known = self.known_results()?.get(measure)?;
                Some(format!("{} is {}", measure.name(), known.show(&*self.run.problem.space, 12)))
            }
            Query::Estimate { span, .. } => described(&short_text(span)),
            Query::CostOf(_) | Query::CostOfMoves(_) => described("the route's cost"),
            _ => None,
        }
    }

    /// Points at the first item at which a list or the trace differs.
    fn list_mismatch(&self, list_result: &ListResult, expected: &ExpectedList) -> Result<Diagnostic, Fault> {
        let at = self.first_difference(list_result, expected)?.unwrap_or(0);
        let (actual_value, space, is_trace) =
            (self.list(list_result)?, &self.run.problem.space, list_result.is_trace());
        let lines = if is_trace { self.trace_lines()? } else { Vec::new() };
        // A `show` may leave out the very part that differs.
        let look_alike = match (actual_value.states().get(at), expected.items.get(at)) {
            (Some(actual), Some((ExpectedItem::State(wanted), _))) => space.show(actual) == space.show(wanted),
            _ => false,
        };
        let show = |state: &State| if look_alike { space.literal(state) } else { space.show(state) };
        let (actual, place) = match &*actual_value {
            _ if is_trace => {
                let step = lines.get(at).map_or(actual_value.words().len(), |(step, _)| *step);
                (lines.get(at).map(|(_, line)| quote(line)), format!("step {}", step + 1))
            }
            ResultValue::States(states) => (states.get(at).map(show), format!("item {}", at + 1)),
            _ => (actual_value.words().get(at).cloned(), format!("item {}", at + 1)),
        };
        let wanted = expected.items.get(at).map(|(item, span)| match item {
            ExpectedItem::State(state) => (show(state), span),
            ExpectedItem::Word(line) if is_trace => (quote(line), span),
            ExpectedItem::Word(word) => (word.clone(), span),
            ExpectedItem::OffMap => (span.text().into(), span),
        });
        let list = list_result.name();
        let mut error = match (wanted, actual) {
            (Some((wanted, span)), Some(actual)) => {
                Diagnostic::mismatch(format!("{list} has {actual} at {place}, but {wanted} was expected"))
                    .label(span, format!("expected {wanted}, got {actual}"))
            }
            (Some((wanted, span)), None) => {
                Diagnostic::mismatch(format!("{list} ends before {place}, but {wanted} was expected"))
                    .label(span, format!("{list} ends before this"))
            }
            (None, actual) => {
                let (last, actual) =
                    (expected.items.last().map_or(&expected.span, |(_, span)| span), actual.unwrap_or_default());
                let error =
                    Diagnostic::mismatch(format!("{list} goes on with {actual} at {place}, but was expected to end"))
                        .label(last, format!("{actual} comes after this"));
                if is_trace { error } else { error.help("end the list with `...` to check only its beginning") }
            }
        };
        if expected.is_in_file {
            error = error.label(&expected.span, "expected here");
        }
        if let (Some((ExpectedItem::OffMap, span)), Some(frame)) = (expected.items.get(at), space.geometry().frame()) {
            error = error.note(format!("{} is off the map; {}", span.text(), frame.extent()));
        }
        Ok(error)
    }
}

/// What is written at `span`, on one line and cut short for a message.
fn short_text(span: &Span) -> String {
    shorten(&ExpectedList::tidy(span.text()), 60).into_owned()
}

/// Whether the two `sides` of an `or` are `optimal` and `not solved`. That fails only for a path that is too dear.
fn is_optimal_if_solved([left, right]: &[Term<Query>; 2]) -> bool {
    let is_result =
        |term: &Term<Query>, wanted| matches!(term, Term::Input(Query::Result(measure)) if *measure == wanted);
    let is_unsolved = |term: &Term<Query>| matches!(term, Term::Not(inner) if is_result(inner, Measure::Solved));
    [(left, right), (right, left)]
        .into_iter()
        .any(|(one, other)| is_result(one, Measure::Optimal) && is_unsolved(other))
}
