//! The names that an `expect` line can use, and the lists that it compares them with.

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexSet;

use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Diagnostics, Span, Text, TextForm};
use crate::check::model::{ExpectedItem, ExpectedList, HiddenResult, ListResult, Measure, Query, range_obstacle};
use crate::lang::expr::{Environment, Lowered, Lowering, Scope, Term, Type};
use crate::lang::syntax::{BinaryOp, Comparison, Expr, ExprKind, Key};
use crate::solve::search::{State, Strategy};
use crate::solve::world::{Problem, Space};

/// The results that take an argument, each with an example.
const FUNCTIONS: [(&str, &str); 4] = [
    ("h", "h(start)"),
    ("cost_of", "cost_of([A, B])"),
    ("cost_of_moves", "cost_of_moves([north, east])"),
    ("children", "children(start)"),
];

/// How far a chain of `let a = b` is followed in looking for a hidden result.
const MOST_ALIASES: usize = 100;

/// The scope of an `expect` line, in which names mean the results of the run.
#[derive(Clone, Copy)]
pub struct ResultScope<'a> {
    /// `None` if it has errors, and so is `strategy`. What is lowered then only stands in, and is never evaluated.
    pub problem: Option<&'a Problem>,
    pub strategy: Option<&'a Strategy>,
    pub environment: Environment<'a>,
    /// Gathers the names of results that turn out to mean a `let`.
    pub hidden_results: &'a RefCell<IndexSet<HiddenResult>>,
}

/// `None` if `expr` is no result that is a list.
pub fn as_list_result(lowering: &Lowering<ResultScope>, expr: &Expr) -> Option<Result<ListResult, Diagnostic>> {
    let (scope, resolved) = (lowering.scope, lowering.resolve(expr));
    if !std::ptr::eq(expr, resolved) {
        scope.note_aliases(expr);
    }
    match &resolved.kind {
        ExprKind::Call(name, arguments) if name.text() == "children" && !lowering.defines_function("children") => {
            Some(match (&arguments[..], scope.problem) {
                ([state], Some(problem)) => whole_state(problem, state, scope.environment).map(ListResult::Children),
                ([_], None) => Ok(ListResult::Result(Measure::Path)),
                _ => Err(Diagnostic::at(&resolved.span, "`children` takes one state").help("write `children(start)`")),
            })
        }
        _ => {
            let name = resolved.name().filter(|name| !lowering.is_bound_nearby(name))?;
            let measure = Measure::named(name).filter(|measure| measure.scalar_type().is_none())?;
            Some(scope.check_offered(measure, &expr.span).map(|()| ListResult::Result(measure)))
        }
    }
}

/// The query for `a == b`, if either side is a list result.
fn compare_lists(lowering: &mut Lowering<ResultScope>, sides: &[Expr; 2]) -> Option<Result<Query, Diagnostic>> {
    let (at, first) = sides.iter().enumerate().find_map(|(at, side)| Some((at, as_list_result(lowering, side)?)))?;
    Some(first.and_then(|first| compare_with(lowering, first, &sides[1 - at])))
}

fn compare_with(lowering: &mut Lowering<ResultScope>, first: ListResult, other: &Expr) -> Result<Query, Diagnostic> {
    let is_states = |list_result: &ListResult| list_result.measure().is_none_or(Measure::is_states);
    if let Some(second) = as_list_result(lowering, other).transpose()?
        && is_states(&first)
        && is_states(&second)
    {
        return Ok(Query::Same(first, second));
    }
    let expected = lowering.scope.expected_list(first.measure(), other, lowering.errors)?;
    Ok(Query::Matches(first, expected))
}

impl ResultScope<'_> {
    /// Notes the use of `name`, if it is a result's and the run has a `let` with this `key`.
    fn note_if_hidden(&self, name: &Span, key: fn(String) -> Key) {
        let key = key(name.text().into());
        let is_result = match key {
            Key::Function(_) => FUNCTIONS.iter().any(|(function, _)| *function == name.text()),
            _ => Measure::named(name.text()).is_some(),
        };
        if is_result && let Some(definition) = self.environment.settings.get(&key) {
            let hidden = HiddenResult { name: name.clone(), definition: definition.span.clone() };
            self.hidden_results.borrow_mut().insert(hidden);
        }
    }

    /// The same for each `let` name on the way from `expr` to what it stands for. Lists are resolved and not
    /// lowered, so `special` does not see those names.
    fn note_aliases(&self, expr: &Expr) {
        let aliases = std::iter::successors(Some(expr), |alias| self.environment.settings.binding(alias.name()?));
        for alias in aliases.take(MOST_ALIASES) {
            if let ExprKind::Name(name) = &alias.kind {
                self.note_if_hidden(name, Key::Let);
            }
        }
    }

    /// Refuses a result that this run's search does not have.
    fn check_offered(&self, measure: Measure, span: &Span) -> Result<(), Diagnostic> {
        let (Some(strategy), name) = (self.strategy, measure.name()) else { return Ok(()) };
        match (measure.why_lacking(strategy), range_obstacle(strategy)) {
            (Some(why), _) => Err(Diagnostic::at(span, format!("{why}, so it has no `{name}`"))),
            (None, Some(need)) if measure.is_of_range() => Err(Diagnostic::at(span, format!("`{name}` needs {need}"))),
            _ => Ok(()),
        }
    }

    /// Compiles the list or text that `measure` is compared with. `None` stands for `children`.
    fn expected_list(
        &self,
        measure: Option<Measure>,
        expr: &Expr,
        errors: &mut Diagnostics,
    ) -> Result<Arc<ExpectedList>, Diagnostic> {
        self.note_aliases(expr);
        let (written, span) = (self.environment.settings.resolve(expr), expr.span.clone());
        match (&written.kind, measure) {
            (ExprKind::Text(text), Some(Measure::Trace)) => {
                let text = self.environment.text(text)?;
                let lines = text.lines().into_iter().map(str::trim).filter(|line| !line.is_empty());
                let items =
                    lines.map(|line| (ExpectedItem::Word(ExpectedList::tidy(line)), text.span_of(line))).collect();
                Ok(Arc::new(ExpectedList { items, open: false, span, is_in_file: text.form == TextForm::File }))
            }
            (_, Some(Measure::Trace)) => {
                Err(Diagnostic::at(&span, "`trace` is compared with text").help("use a text block or `file \"name\"`"))
            }
            (ExprKind::List { items, open }, _) => {
                let items =
                    items.iter().filter_map(|item| Some((errors.keep(self.item(measure, item))?, item.span.clone())));
                Ok(Arc::new(ExpectedList { items: items.collect(), open: *open, span, is_in_file: false }))
            }
            _ => Err(Diagnostic::at(&span, "expected a list")
                .help("a list is written `[A, B, C]`, or `[A, B, ...]` for its beginning")),
        }
    }

    fn item(&self, measure: Option<Measure>, expr: &Expr) -> Result<ExpectedItem, Diagnostic> {
        let Some(problem) = self.problem else { return Ok(ExpectedItem::OffMap) };
        match measure {
            None => whole_state(problem, expr, self.environment).map(ExpectedItem::State),
            Some(Measure::Moves) => move_item(&*problem.space, expr),
            Some(_) => {
                Ok(problem.space.state(expr, self.environment)?.map_or(ExpectedItem::OffMap, ExpectedItem::State))
            }
        }
    }

    /// The query for a call of `h`.
    fn estimate(&self, arguments: &[Expr], span: &Span) -> Result<Query, Diagnostic> {
        let (at, tile) = match arguments {
            [at] => (at, None),
            [at, Expr { kind: ExprKind::Tile(label), span, .. }] => (at, Some((*label, span))),
            _ => {
                return Err(Diagnostic::at(span, "`h` takes one state")
                    .help("write `h(start)`, `h((2, 3))` or `h(start, tile 6)`"));
            }
        };
        let Some(problem) = self.problem else { return Ok(Query::Result(Measure::Cost)) };
        let state = whole_state(problem, at, self.environment)?;
        let tile = tile.map(|(label, span)| problem.sharing_tile(label).map_err(|why| Diagnostic::at(span, why)));
        Ok(Query::Estimate { state, tile: tile.transpose()?, span: span.clone() })
    }

    /// The argument of the call `name`, whose items are like those of `measure`.
    fn route(
        &self,
        name: &str,
        measure: Measure,
        call: &Expr,
        errors: &mut Diagnostics,
    ) -> Result<Arc<ExpectedList>, Diagnostic> {
        let [route] = call.children().collect::<Vec<_>>()[..] else {
            return Err(Diagnostic::at(&call.span, format!("`{name}` takes one list"))
                .help(format!("write `{name}([A, B, C])`")));
        };
        let route = self.expected_list(Some(measure), route, errors)?;
        if route.open {
            Err(Diagnostic::at(&route.span, format!("`{name}` needs a whole route, without `...`")))
        } else {
            Ok(route)
        }
    }
}

/// A state with all its parts, or `start` for the first one.
pub fn whole_state(problem: &Problem, expr: &Expr, environment: Environment) -> Result<State, Diagnostic> {
    let start = &problem.starts[0];
    if expr.name() == Some("start") {
        return Ok(start.clone());
    }
    let state = problem.space.existing_state(expr, environment)?;
    if state.values().len() == start.values().len() {
        return Ok(state);
    }
    let error = Diagnostic::at(&expr.span, "a whole state is needed here, and this is only its place");
    Err(error.help(format!("the start is written {}", quote(&problem.space.literal(start)))))
}

fn move_item(space: &dyn Space, expr: &Expr) -> Result<ExpectedItem, Diagnostic> {
    let Some(word) = expr.word() else {
        let error = Diagnostic::at(&expr.span, "a move is written by its name");
        let is_call = matches!(expr.kind, ExprKind::Call(..));
        return Err(if is_call {
            error.help(format!("put it in quotes: `{}`", Text::literal(expr.span.text())))
        } else {
            error
        });
    };
    let Some(known) = space.move_suggestions(&word) else { return Ok(ExpectedItem::Word(word)) };
    Err(Diagnostic::unknown(&expr.span, "move", &word, &known.iter().map(String::as_str).collect::<Vec<_>>()))
}

impl Scope for ResultScope<'_> {
    type Input = Query;

    fn lookup(&self, name: &str) -> Option<(Query, Type)> {
        let measure = Measure::named(name).filter(|_| self.environment.settings.binding(name).is_none())?;
        Some((Query::Result(measure), measure.scalar_type()?))
    }

    fn names(&self) -> Vec<String> {
        let functions = FUNCTIONS.iter().map(|(name, _)| format!("{name}("));
        Measure::NAMED.iter().map(|(name, _)| name.to_string()).chain(functions).collect()
    }

    fn misplaced(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        let head = name.split('.').next().unwrap_or(name);
        if let Some((_, example)) = FUNCTIONS.iter().find(|(function, _)| *function == name) {
            Some(Diagnostic::at(span, format!("`{name}` needs an argument")).help(format!("write `{example}`")))
        } else if Measure::named(name).is_some() {
            Some(Diagnostic::at(span, format!("{} can only be compared, with `==` or `!=`", quote(name))))
        } else {
            let error = Diagnostic::at(span, format!("`{head}` is a variable, which has a value only in a state"));
            self.environment
                .settings
                .declares_variable(head)
                .then(|| error.help("expect whole states, as in `expect path == ?`"))
        }
    }

    fn special(lowering: &mut Lowering<Self>, expr: &Expr) -> Option<Lowered<Query>> {
        let scope = lowering.scope;
        let number = |query| (Term::Input(query), Type::Number);
        match &expr.kind {
            ExprKind::Name(name) if lowering.is_bound_nearby(name.text()) => None,
            ExprKind::Name(name) if scope.environment.settings.binding(name.text()).is_some() => {
                scope.note_if_hidden(name, Key::Let);
                None
            }
            ExprKind::Name(name) => scope.check_offered(Measure::named(name.text())?, name).err().map(Err),
            ExprKind::Call(name, _) if lowering.defines_function(name.text()) => {
                scope.note_if_hidden(name, Key::Function);
                None
            }
            ExprKind::Call(name, arguments) => Some(match name.text() {
                "h" => scope.estimate(arguments, &expr.span).map(number),
                name @ "cost_of" => {
                    scope.route(name, Measure::Path, expr, lowering.errors).map(Query::CostOf).map(number)
                }
                name @ "cost_of_moves" => {
                    scope.route(name, Measure::Moves, expr, lowering.errors).map(Query::CostOfMoves).map(number)
                }
                "children" => Err(Diagnostic::at(&expr.span, "`children` can only be compared, with `==` or `!=`")),
                _ => return None,
            }),
            ExprKind::Binary(BinaryOp::Compare(comparison), sides) if comparison.is_equality() => {
                let matches = compare_lists(lowering, sides)?.map(Term::Input);
                Some(matches.map(|term| {
                    (if *comparison == Comparison::Equal { term } else { Term::Not(Box::new(term)) }, Type::Bool)
                }))
            }
            _ => None,
        }
    }
}
