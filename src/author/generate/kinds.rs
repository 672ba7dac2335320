//! The kinds of results that the examples expect. A made-up scenario asks for no more than they do.

use super::family::ExampleRun;
use crate::base::number::Number;
use crate::check::evaluate::{Evaluation, Needs, number_literal, number_within, written_list};
use crate::check::explain::Budget;
use crate::check::model::{Clause, Measure, Query, ResultValue, Results, Run, Subject};
use crate::lang::expr::{Term, Value};
use crate::lang::syntax::{Called, Comparison};
use crate::solve::search::Limits;

/// An expectation without its value, such as "`cost` is equal to something".
#[derive(Clone, Copy)]
struct ExpectationKind {
    measure: Measure,
    relation: Relation,
}

/// The way in which an expectation constrains its result.
#[derive(Clone, Copy)]
enum Relation {
    /// The result is true, as in `expect optimal`.
    Holds,
    Equal,
    Within(Number),
    /// So many items, and then `...`.
    Begins(usize),
    /// So many times the search's own value. If the example's bound allows for every tie-break, so does this.
    AtMost {
        slack: Number,
        allows_ties: bool,
    },
}

/// An `expect` line without its values: the kinds that it joins with `and`, and any points of its own.
struct ExpectLine {
    kinds: Vec<ExpectationKind>,
    points: Option<Number>,
}

/// The pattern of the examples' expectations, which is filled in with each made-up problem's results.
pub struct ExpectationKinds {
    expect_lines: Vec<ExpectLine>,
    /// What a run earns apart from the lines that have points of their own.
    points: Number,
    /// Expectations of an answer that say nothing about another problem.
    pub left_out: Vec<String>,
}

impl ExpectationKinds {
    pub fn new(family: &[ExampleRun]) -> Self {
        let first = &family[0];
        let mut all = Self { expect_lines: Vec::new(), points: first.protocol.points, left_out: Vec::new() };
        // Points in parts are a marking scheme, which lines from elsewhere would change.
        for example in &family[..if first.protocol.part_points.is_empty() { family.len() } else { 1 }] {
            for (line, clauses) in example.run.expectations.iter().enumerate() {
                let stated = example.protocol.form().measures(true);
                let is_answered = |measure: &Measure| measure.is_of_answer() || stated.contains(measure);
                let of_answer = clauses.iter().filter(|clause| clause.measures().iter().any(is_answered));
                let kinds: Vec<ExpectationKind> = of_answer.filter_map(|clause| all.kind_of(clause, example)).collect();
                match first.protocol.part_points.iter().find(|reward| reward.line == line) {
                    Some(reward) if !kinds.is_empty() => {
                        all.expect_lines.push(ExpectLine { kinds, points: Some(reward.points) })
                    }
                    _ => kinds.into_iter().for_each(|kind| all.require(kind)),
                }
            }
        }
        // A student's problem is compared with the scenario's, whatever is expected.
        if first.protocol.calls(Called::Problem) && !first.run.clauses().any(Clause::wants_flaw) {
            all.require(ExpectationKind { measure: Measure::Solved, relation: Relation::Holds });
        }
        all
    }

    /// Adds a line without points, unless there is one for that measure.
    fn require(&mut self, kind: ExpectationKind) {
        let mut required = self.expect_lines.iter().filter(|line| line.points.is_none());
        if required.all(|line| line.kinds[0].measure != kind.measure) {
            self.expect_lines.push(ExpectLine { kinds: vec![kind], points: None });
        }
    }

    /// Also notes a clause that has no kind in `left_out`.
    fn kind_of(&mut self, clause: &Clause, example: &ExampleRun) -> Option<ExpectationKind> {
        let with_path = given_a_path(clause);
        let kind = ExpectationKind::of(with_path.as_ref().unwrap_or(clause), example)
            .filter(|kind| kind.is_fair(clause, example));
        let is_denial = matches!(clause.measures()[..], [Measure::Optimal]);
        if kind.is_none() && !is_denial && !self.left_out.iter().any(|known| known == clause.span.text()) {
            self.left_out.push(clause.span.text().into());
        }
        kind
    }

    /// A trace gives the order too, which is much shorter to write.
    pub fn prefer_order(&mut self) {
        if self.measures().all(|measure| measure != Measure::Order) {
            let kinds = self.expect_lines.iter_mut().flat_map(|line| &mut line.kinds);
            kinds.filter(|kind| kind.measure == Measure::Trace).for_each(|kind| kind.measure = Measure::Order);
        }
    }

    pub fn measures(&self) -> impl Iterator<Item = Measure> {
        self.expect_lines.iter().flat_map(|line| &line.kinds).map(|kind| kind.measure)
    }

    /// The statements for a run that gives `results`. They need not hold: its answer may not be `optimal`.
    pub fn lines(&self, run: &Run, results: &Results) -> Vec<String> {
        let written = |kind: &ExpectationKind| kind.written(run, results);
        if results.contains_key(&Measure::Cost) {
            let line = |ExpectLine { kinds, points }: &ExpectLine| {
                let points = points.map_or(String::new(), |points| format!(" points {points}"));
                format!("expect {}{points}", kinds.iter().filter_map(written).collect::<Vec<_>>().join(" and "))
            };
            return self.expect_lines.iter().map(line).collect();
        }
        let required = self.expect_lines.iter().filter(|line| line.points.is_none()).map(|line| &line.kinds[0]);
        let counts = required.filter(|kind| kind.measure != Measure::Solved && !kind.measure.needs_path());
        let conditions = ["not solved".into()].into_iter().chain(counts.filter_map(written));
        conditions.map(|condition| format!("expect {condition}")).collect()
    }

    /// The `points` of a run that has no path and so no parts, if those of the example are not enough.
    pub fn points_without_path(&self) -> Option<Number> {
        let parts = self.expect_lines.iter().filter_map(|line| line.points);
        parts.reduce(|sum, part| sum + part).map(|sum| sum + self.points)
    }
}

impl ExpectationKind {
    /// `None` if `clause` has no counterpart in another problem.
    fn of(clause: &Clause, example: &ExampleRun) -> Option<Self> {
        let measure = *clause.measures().first()?;
        let is_result = |term: &Term<Query>| matches!(term, Term::Input(Query::Result(_)));
        let has_route =
            clause.term.inputs().iter().any(|query| matches!(query, Query::CostOf(_) | Query::CostOfMoves(_)));
        let rewrite = clause.rewrite();
        let relation = match (&clause.term, rewrite.as_ref().map(|rewrite| &rewrite.subject)) {
            _ if clause.measures().len() > 1 => return None,
            _ if measure == Measure::Solved => Relation::Holds,
            _ if measure.is_of_heuristic() && example.protocol.grades_search() => Relation::Equal,
            (term, _) if measure.is_of_heuristic() => is_result(term).then_some(Relation::Holds)?,
            (term, _) if measure == Measure::Optimal => is_result(term).then_some(Relation::Holds)?,
            _ if measure == Measure::Cost && has_route => Relation::Equal,
            (Term::Input(Query::Matches(_, list)), _) if list.open && measure != Measure::Trace => {
                Relation::Begins(list.items.len())
            }
            (Term::Input(Query::Matches(..)), _) | (_, Some(Subject::List(_))) => Relation::Equal,
            (Term::Within(parts), Some(Subject::Value(subject))) if is_result(subject) => {
                Relation::Within(number(&parts[2])?)
            }
            (Term::Between(parts), _) if measure == Measure::Cost && is_result(&parts[0]) => {
                Relation::Within(number(&parts[2])? - number(&parts[1])?)
            }
            (_, Some(Subject::Value(subject))) if is_result(subject) => Relation::Equal,
            (Term::Compare(comparison, sides), _) => {
                let [lesser, greater] = match comparison {
                    Comparison::Less | Comparison::AtMost => [&sides[0], &sides[1]],
                    Comparison::Greater | Comparison::AtLeast => [&sides[1], &sides[0]],
                    Comparison::Equal | Comparison::NotEqual => return None,
                };
                let (bound, value) =
                    (number(greater).filter(|_| is_result(lesser))?, example.results.get(&measure)?.number()?);
                let allows_ties =
                    measure == Measure::Expanded && most_expanded(example.run).is_some_and(|most| most <= bound);
                Relation::AtMost { slack: bound / value.max(Number::ONE), allows_ties }
            }
            _ => return None,
        };
        Some(Self { measure, relation })
    }

    /// Whether a right program would meet it on another problem, with the value of the scenario's own search.
    /// That value says nothing about a `grade` line, or about the search with a student's heuristic.
    fn is_fair(&self, clause: &Clause, example: &ExampleRun) -> bool {
        let is_own_value = !clause.is_for_programs && !example.protocol.calls(Called::Heuristic);
        is_own_value || matches!(self.relation, Relation::Holds)
    }

    /// The condition as text, with its value from `results`.
    fn written(&self, run: &Run, results: &Results) -> Option<String> {
        let name = self.measure.name();
        let list =
            |list, beginning| written_list(list, self.measure == Measure::Trace, &*run.problem.space, beginning, "  ");
        Some(match (self.relation, results.get(&self.measure)) {
            (Relation::Holds, _) => name.into(),
            (_, None) => return None,
            (Relation::Within(tolerance), Some(ResultValue::Number(value))) => {
                format!("{name} == {} within {}", number_within(*value, tolerance), tolerance.in_full())
            }
            (Relation::AtMost { slack, allows_ties }, Some(ResultValue::Number(value))) => {
                let of_ties = allows_ties.then(|| most_expanded(run)).flatten().unwrap_or(*value);
                format!("{name} <= {}", (*value * slack).floor().max(value.ceil()).max(of_ties))
            }
            (_, Some(ResultValue::Bool(truth))) => format!("{}{name}", if *truth { "" } else { "not " }),
            (_, Some(ResultValue::Number(value))) => format!("{name} == {}", number_literal(*value)),
            (Relation::Begins(items), Some(value)) if items < value.states().len() + value.words().len() => {
                format!("{name} == {}", list(value, Some(items)))
            }
            (_, Some(value)) => format!("{name} == {}", list(value, None)),
        })
    }
}

/// The `optimal` of `not solved or optimal`. A made-up problem without a path expects `not solved` in any case.
fn given_a_path(clause: &Clause) -> Option<Clause> {
    let Term::Or(sides) = &clause.term else { return None };
    let is_unsolved = |side: &Term<Query>| matches!(side, Term::Not(inner) if matches!(**inner, Term::Input(Query::Result(Measure::Solved))));
    let term = sides[1 - sides.iter().position(is_unsolved)?].clone();
    let (span, sides) = (clause.span.clone(), Some([clause.span.clone(), clause.span.clone()]));
    Some(Clause { span, term, sides, hole: None, hidden_results: Vec::new(), is_for_programs: clause.is_for_programs })
}

fn number(term: &Term<Query>) -> Option<Number> {
    if let Value::Number(number) = term.as_constant()? { Some(number) } else { None }
}

/// The most expansions that any tie-break gives, if that is quickly found.
fn most_expanded(run: &Run) -> Option<Number> {
    let limits = Limits { work: Budget::SECOND / 4, ..Limits::default() };
    Evaluation::new(run, Needs::default(), limits).range().ok().map(|(_, most)| most.into())
}
