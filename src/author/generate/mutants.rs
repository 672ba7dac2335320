//! The wrong programs that a made-up suite should catch, each as a setting that replaces the right one.

use std::sync::Arc;

use super::family::ExampleRun;
use crate::base::source::Span;
use crate::check::explain::{Convention, Rival, Rivals};
use crate::lang::syntax::{BinaryOp, Comparison, Expr, ExprKind, Key, Operator, Setting, SettingValue, parse_setting};
use crate::solve::search::{Duplicates, Objective, StopRule, Strategy};

const MOST_SLIPS: usize = 60;
/// A longer setting is a table of data, and no rule.
const LONGEST_RULE: usize = 2000;

/// A wrong program, given as a setting that replaces the right one.
#[derive(Clone)]
pub struct Mutant {
    pub setting: Arc<Setting>,
    /// `None` for a slip: one of the rules with a single sign, number or name changed. Slips stand for the bugs
    /// that are on no list.
    pub convention: Option<Convention>,
    /// It would be right on the example, and so probably is on any problem.
    pub is_unlikely: bool,
    /// What else has to change for the slip to show.
    pub companions: Vec<Arc<Setting>>,
}

impl From<Rival> for Mutant {
    fn from(Rival { convention, setting }: Rival) -> Self {
        Self { setting, convention: Some(convention), is_unlikely: false, companions: Vec::new() }
    }
}

impl Mutant {
    pub fn line(&self) -> &str {
        self.setting.line()
    }

    pub(super) fn is_slip(&self) -> bool {
        self.convention.is_none()
    }

    /// Mutants of one kind share their turns: twenty orders of the moves get no more than the one greedy search.
    pub(super) fn kind(&self) -> (Option<Convention>, &Key, &str) {
        let is_apart = matches!(self.convention, Some(Convention::Search | Convention::Stop));
        (self.convention, &self.setting.key, if is_apart { self.line() } else { "" })
    }

    /// Whether it is one of the usual ways in which a program misses the best path.
    pub(super) fn is_usual(&self) -> bool {
        ["stop at_generation", "duplicates keep_first"].contains(&self.line())
    }

    /// Whether it finds a best path as surely as `example` does, given a consistent heuristic.
    pub fn keeps_best_cost(&self, example: &ExampleRun) -> bool {
        self.convention
            .is_some_and(|convention| convention == Convention::Search || Convention::OF_HANDOUT.contains(&convention))
            && is_optimal(&example.run.strategy)
            && example.spec.lower(&[example.spec.patch(&self.setting)]).is_ok_and(|run| is_optimal(&run.strategy))
    }

    /// The wrong programs, and then those that differ from the search only in what `example` leaves open.
    pub fn all(example: &ExampleRun) -> (Vec<Self>, Vec<Self>) {
        if !example.protocol.grades_search() {
            return (Vec::new(), Vec::new());
        }
        let mut rivals = Rivals::default();
        let mut all: Vec<Rival> = rivals.singles(example.run).into_iter().flat_map(|change| change.0).collect();
        all.extend(Convention::BUGS.into_iter().flat_map(|bug| rivals.of(example.run, bug)));
        all.retain(|rival| rival.convention.is_up_to_program(example.protocol));
        all.retain(|rival| !example.run.settings.has_alternative(&rival.setting));

        let (allowed, wrong): (Vec<Rival>, Vec<Rival>) = all
            .into_iter()
            .partition(|rival| example.protocol.accepts_any_ties && rival.convention.only_breaks_ties(example.run));
        // Other coordinates may put the example's start off its map, but not that of every problem.
        let is_possible = |rival: &Rival| match rival.convention {
            Convention::Walls => false,
            Convention::Coordinates | Convention::Mistake => true,
            _ => example.spec.lower(&[example.spec.patch(&rival.setting)]).is_ok(),
        };
        let wrong = wrong.into_iter().filter(is_possible).map(Self::from);
        (wrong.chain(slips(example)).collect(), allowed.into_iter().map(Self::from).collect())
    }
}

/// Whether it finds a best path, given a consistent heuristic.
pub(super) fn is_optimal(strategy: &Strategy) -> bool {
    strategy.algorithm.objective() == Objective::Cheapest
        && strategy.stop != StopRule::AtGeneration
        && strategy.duplicates != Duplicates::KeepFirst
        && strategy.depth_limit.is_none()
}

/// The mutants that have one small change in an expression of the rules, or lack the last move.
fn slips(example: &ExampleRun) -> Vec<Mutant> {
    use Key::*;
    let is_rule = |setting: &&Setting| {
        matches!(setting.key, Cost | Allow | Require | Heuristic | Goal | Next(..) | Move(_) | Let(_) | Function(_))
            && setting.span.text().len() <= LONGEST_RULE
            && !example.as_example().is_instance(setting)
    };
    let mut lines = Vec::new();
    for setting in example.run.settings.iter().filter(is_rule).take(MOST_SLIPS) {
        let whole = setting.exprs().into_iter().map(|expr| (expr.span.clone(), "true".into()));
        let parts = setting.exprs().into_iter().flat_map(Expr::descendants).flat_map(replacements);
        lines.extend(whole.chain(parts).map(|(span, text)| replaced(&setting.span, &span, &text)));
    }
    let moves = Convention::MoveOrder.line_of(example.run);
    let fewer = moves.rsplit_once(", ").filter(|(_, last)| !last.contains(')'));
    lines.extend(fewer.map(|(others, _)| others.to_string()));
    let spread = lines.iter().step_by(lines.len() / (2 * MOST_SLIPS) + 1);
    let settings = spread.filter_map(|line| parse_setting("a slip", line).ok());
    let possible = settings.filter(|setting| example.spec.lower(&[example.spec.patch(setting)]).is_ok());
    let wider = wider_domains(example);
    let slip = |setting: Arc<Setting>| {
        let gives_values = matches!(setting.key, Next(..) | Move(_));
        Mutant {
            companions: if gives_values { wider.clone() } else { Vec::new() },
            setting,
            convention: None,
            is_unlikely: false,
        }
    };
    possible.take(MOST_SLIPS).map(slip).collect()
}

/// A program that gives a variable one too many seldom checks the top of its range, which here would bar the move.
fn wider_domains(example: &ExampleRun) -> Vec<Arc<Setting>> {
    let wider = |setting: &Setting| {
        let SettingValue::Variable { domain: Some(domain), .. } = &setting.value else { return None };
        let [_, top] = domain.sides(BinaryOp::Range)?;
        let is_given = |other: &Setting| match &other.value {
            SettingValue::Move(declared) => declared.settings.iter().any(|inner| gives(inner, top)),
            _ => gives(other, top),
        };
        if example.as_example().is_instance(setting) || !example.run.settings.iter().any(is_given) {
            return None;
        }
        parse_setting("a slip", &replaced(&setting.span, &top.span, &format!("{} + 1", top.span.text()))).ok()
    };
    example.run.settings.declarations().filter_map(wider).collect()
}

/// Whether `setting` is a `next` line whose value is written as `value` is.
fn gives(setting: &Setting, value: &Expr) -> bool {
    matches!(&setting.value, SettingValue::Next(next) if next.value.span.text() == value.span.text())
}

/// The text of `whole`, with `text` in the place of `part`.
fn replaced(whole: &Span, part: &Span, text: &str) -> String {
    let source = &whole.source.text;
    format!(
        "{}{text}{}",
        &source[whole.range().start..part.range().start],
        &source[part.range().end..whole.range().end]
    )
}

/// What a programmer might have written in the place of `expr`.
fn replacements(expr: &Expr) -> Vec<(Span, String)> {
    let texts: Vec<String> = match &expr.kind {
        ExprKind::Binary(op, sides) => {
            let [left, right] = [0, 1].map(|side| sides[side].span.text());
            let with = |sign: &str| vec![format!("{left} {sign} {right}")];
            match op {
                BinaryOp::Compare(Comparison::Less) => with("<="),
                BinaryOp::Compare(Comparison::AtMost) => with("<"),
                BinaryOp::Compare(Comparison::Greater) => with(">="),
                BinaryOp::Compare(Comparison::AtLeast) => with(">"),
                BinaryOp::Arithmetic(Operator::Add) => [with("-"), vec![left.into()]].concat(),
                BinaryOp::Arithmetic(Operator::Subtract) => vec![format!("{right} - {left}"), left.into()],
                BinaryOp::And | BinaryOp::Or => vec![left.into(), right.into()],
                _ => Vec::new(),
            }
        }
        ExprKind::Call(name, arguments) => match (name.text(), &arguments[..]) {
            ("abs" | "floor" | "ceil", [only]) => vec![format!("({})", only.span.text())],
            ("min", _) => vec![replaced(&expr.bare, name, "max")],
            ("max", _) => vec![replaced(&expr.bare, name, "min")],
            _ => Vec::new(),
        },
        ExprKind::Name(name) => match name.text().split_once('.') {
            Some(("from", field)) => vec![format!("to.{field}")],
            Some(("to", field)) => vec![format!("from.{field}")],
            // A `let` or a variable may be a number, and then a program may be off by one.
            _ => vec![format!("({} + 1)", name.text())],
        },
        _ => expr
            .whole_number()
            .map_or(Vec::new(), |number| vec![format!("({})", number + 1), format!("({})", number - 1)]),
    };
    texts.into_iter().map(|text| (expr.bare.clone(), text)).collect()
}
