//! Compiles the settings that say how to search: `search`, `ties`, `duplicates`, `stop`, `limit` and the like.

use std::sync::Arc;

use crate::base::source::{Diagnostic, Diagnostics};
use crate::check::model::OwnLimits;
use crate::lang::expr::{Environment, Lowering, Term, Type};
use crate::lang::syntax::{self, Expr, ExprKind, Key, Keyword, LimitKind, SettingValue, Settings, Word};
use crate::solve::search::{Algorithm, Duplicates, StopRule, Strategy, TieBreak, TieKey, Visit};
use crate::solve::world::{EvalContext, Formula, Input, PartialProblem, SettingKind};

/// `None` if a setting is wrong. Without a world, what may need its names is not looked into.
pub fn strategy(
    environment: Environment,
    world: Option<&PartialProblem>,
    errors: &mut Diagnostics,
) -> Option<Strategy> {
    let settings = environment.settings;
    let algorithm = errors.keep(algorithm(settings));
    let stop = errors.keep(settings.choice(&Key::Stop, &StopRule::NAMED));
    let mut switch = |key| errors.keep(settings.switch(&key));
    let (count_goal, count_start) = (switch(Key::CountGoal), switch(Key::CountStart));
    let duplicates = errors.keep(duplicates(settings));
    let (ties, lifo) = ties(environment, world, errors);
    let mut count = |key: Key, what: &str, least: u32| {
        let written = settings.expr(&key).filter(|count| world.is_some() || matches!(count.kind, ExprKind::Number(_)));
        errors.keep(written.map(|count| whole_number(count, what, least, environment)).transpose())
    };
    let depth_limit = count(Key::DepthLimit, "`depth_limit`", 0);
    let beam_width = count(Key::Search, "the width of a beam", 1);
    let default = Strategy::default();
    let algorithm = algorithm?.unwrap_or(default.algorithm);

    Some(Strategy {
        algorithm,
        ties: if !algorithm.keeps_frontier() { Vec::new() } else { ties },
        lifo,
        duplicates: duplicates?.unwrap_or(algorithm.default_duplicates()),
        stop: stop?.unwrap_or(default.stop),
        count_goal: count_goal?.unwrap_or(default.count_goal),
        count_start: count_start?.unwrap_or(default.count_start),
        depth_limit: depth_limit?,
        beam_width: beam_width?,
    })
}

/// The value of `search` is an expression only if that is the width of a beam.
fn algorithm(settings: &Settings) -> Result<Option<Algorithm>, Diagnostic> {
    let Some(search) = settings.get(&Key::Search) else { return Ok(None) };
    match settings.choice(&Key::Search, &Algorithm::NAMED)? {
        None => Ok(Some(Algorithm::Beam)),
        Some(algorithm) if algorithm.has_beam() => Err(Diagnostic::at(&search.span, "a beam needs a width")
            .help("write `search beam 2` to expand two entries of each depth")),
        algorithm => Ok(algorithm),
    }
}

fn whole_number(expr: &Expr, what: &str, least: u32, environment: Environment) -> Result<u32, Diagnostic> {
    let number = environment.number(expr)?.as_whole().and_then(|number| u32::try_from(number).ok());
    number.filter(|number| *number >= least).ok_or_else(|| {
        Diagnostic::at(&expr.span, format!("{what} must be a whole number from {least} to {}", u32::MAX))
    })
}

/// Reports the settings that `ida_star` or `iterative_deepening` cannot be combined with.
pub fn check_conflicts(strategy: &Strategy, starts: usize, settings: &Settings, errors: &mut Diagnostics) {
    let Some(search) = settings.get(&Key::Search) else { return };
    let is_ida = !strategy.algorithm.keeps_frontier();
    let conflicts = [
        (is_ida && strategy.stop != StopRule::AtExpansion, Key::Stop, "`ida_star` needs `stop at_expansion`"),
        (
            is_ida && !strategy.duplicates.is_tree_search(),
            Key::Duplicates,
            "`ida_star` needs `duplicates allow`, `allow except parent` or `allow except path`",
        ),
        (is_ida && starts > 1, Key::Start, "`ida_star` searches from one start"),
        (
            strategy.algorithm.deepens_by_depth() && strategy.stop == StopRule::AfterTies,
            Key::Stop,
            "`iterative_deepening` needs `stop at_expansion` or `stop at_generation`",
        ),
    ];
    for (_, key, message) in conflicts.into_iter().filter(|(applies, ..)| *applies) {
        errors.push(match settings.get(&key) {
            Some(setting) => Diagnostic::at(&setting.span, message).label(&search.span, "chosen here"),
            None => Diagnostic::at(&search.span, message),
        });
    }
}

fn duplicates(settings: &Settings) -> Result<Option<Duplicates>, Diagnostic> {
    let Some(SettingValue::Duplicates { rule, except }) = settings.form(&Key::Duplicates) else { return Ok(None) };
    let whole = match except {
        Some(except) => {
            Word { text: format!("{} except {}", rule.text, except.text), span: rule.span.to(&except.span) }
        }
        None => rule.clone(),
    };
    whole
        .choose("`duplicates` value", &Duplicates::NAMED)
        .map(Some)
        .map_err(|error| Keyword::explain("duplicates", error))
}

/// The tie keys, and whether `lifo` settles what they leave tied.
fn ties(environment: Environment, world: Option<&PartialProblem>, errors: &mut Diagnostics) -> (Vec<TieBreak>, bool) {
    let settings = environment.settings;
    let Some(SettingValue::Ties(written)) = settings.form(&Key::Ties) else { return (Vec::new(), false) };
    let (mut ties, mut lifo) = (Vec::new(), false);
    for (index, tie) in written.iter().enumerate() {
        match tie {
            syntax::WrittenTie::Word(word) => {
                lifo = errors.keep(age_order(word, index + 1 == written.len())).unwrap_or(false)
            }
            syntax::WrittenTie::Key { high, value, span } => {
                let key = match settings.resolve(value).name().filter(|name| !settings.declares_variable(name)) {
                    Some("state") => Some(TieKey::State),
                    Some("path") => Some(TieKey::Path),
                    Some("move") => Some(TieKey::Move),
                    _ => world.and_then(|world| formula_key(value, world, environment, errors)),
                };
                ties.extend(key.map(|key| TieBreak { key, high: *high, text: span.text().into() }));
            }
        }
    }
    (ties, lifo)
}

/// A tie key that is an expression. A plain `g` or `h` gets a key of its own, which is faster.
fn formula_key(
    value: &syntax::Expr,
    world: &PartialProblem,
    environment: Environment,
    errors: &mut Diagnostics,
) -> Option<TieKey> {
    Some(match Lowering::new(world.names(SettingKind::Tie), environment, errors).expect(value, &Type::Number) {
        Term::Input(Input::G) => TieKey::G,
        Term::Input(Input::H) => TieKey::H,
        term => {
            let (space, span) = (world.space()?.clone(), value.span.clone());
            let (key, goals) = (Formula::new(term, None), world.problem.as_ref()?.goal.states.clone());
            TieKey::Formula(Arc::new(move |visit: &Visit| {
                key.least_over(&goals, &EvalContext::of_visit(&*space, visit), &*space).map_err(|mut error| {
                    error.message += &format!(" in the tie key of {}", space.show(&visit.state));
                    if error.labels.is_empty() { Box::new(error.label(&span, "")) } else { error }
                })
            }))
        }
    })
}

/// Whether `word` is `lifo`.
fn age_order(word: &Word, is_last: bool) -> Result<bool, Diagnostic> {
    let at = |message: &str| Diagnostic::at(&word.span, message);
    match word.text.as_str() {
        "alphabetical" => Err(at("`ties alphabetical` has three meanings in handouts")
            .help("`moves alphabetical` generates each node's children in that order")
            .help("`ties low state` takes the tied entry whose node comes first")
            .help("`ties low path` takes the tied entry whose whole path comes first")),
        key @ ("g" | "h" | "f" | "depth" | "state" | "path" | "move") => {
            Err(at("a tie key begins with `low` or `high`").help(format!("write `low {key}` or `high {key}`")))
        }
        "fifo" | "lifo" if !is_last => Err(at("`fifo` or `lifo` settles every tie, so it comes last")),
        _ => word.choose("tie-break", &[("fifo", false), ("lifo", true)]),
    }
}

/// Compiles the `limit` lines.
pub fn limits(environment: Environment, errors: &mut Diagnostics) -> OwnLimits {
    let mut limit = |kind| {
        let expr = environment.settings.expr(&Key::Limit(kind))?;
        let value = errors.keep(environment.number(expr))?;
        let (is_valid, wanted) = match kind {
            LimitKind::Expanded => (value.as_whole().is_some_and(|whole| whole >= 0), "a whole number, 0 or more"),
            _ => (value.key() > 0.0, "more than 0"),
        };
        errors.keep(
            is_valid
                .then_some(value.key())
                .ok_or_else(|| Diagnostic::at(&expr.span, format!("this limit must be {wanted}"))),
        )
    };
    let expanded = limit(LimitKind::Expanded).map(|count| count as u64);
    let (expanded, searched) = if environment.settings.has_call() { (None, expanded) } else { (expanded, None) };
    OwnLimits { expanded, searched, seconds: limit(LimitKind::Seconds), megabytes: limit(LimitKind::Megabytes) }
}
