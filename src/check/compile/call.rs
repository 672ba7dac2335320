//! Compiles `call`, and the settings that go with it: `interface`, `returns` and `limit asked`.

use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Diagnostics};
use crate::check::model::{Call, Code, INTERFACES, Measure, RETURNABLE, Run};
use crate::lang::expr::{Environment, Value};
use crate::lang::syntax::{Called, Key, LimitKind, Setting, SettingValue, Settings, Word, first_word};

const USUALLY_ASKED: usize = 2000;
const MOST_ASKED: i64 = 250_000;
const MOST_CODE_BYTES: usize = 1 << 20;

/// `None` if the run calls nothing.
pub fn call(run: &Run, environment: Environment, errors: &mut Diagnostics) -> Option<Call> {
    let settings = &run.settings;
    let returns = errors.keep(returns(settings)).unwrap_or_default();
    let most_asked = errors.keep(most_asked(environment)).unwrap_or(USUALLY_ASKED);
    let codes = Called::NAMED.iter().filter_map(|&(_, called)| errors.keep(code(run, called)).flatten());
    let codes: Vec<Code> = codes.collect();
    let first = codes.first()?;
    if let (Called::Search, Some(other)) = (first.called, codes.get(1)) {
        let error =
            Diagnostic::error(format!("a run cannot have both `call search` and `call {}`", other.called.name()));
        errors.push(error.label(&other.span, "").label(&first.span, "").help("give each a case of its own"));
    }
    let interface = match settings.form(&Key::Interface) {
        Some(SettingValue::Word(name)) => name.text.clone(),
        _ => INTERFACES[0].into(),
    };
    let mut call = Call { codes, interface, returns, most_asked, constants: Vec::new() };
    if call.mentions("let") || call.hands_over_problem() {
        call.constants = constants(environment);
    }
    errors.0.extend(call.codes.iter().filter_map(|code| check_constants(code, &call.constants, settings).err()));
    errors.keep(check_starts(run, &call));
    Some(call)
}

fn code(run: &Run, called: Called) -> Result<Option<Code>, Diagnostic> {
    let key = Key::Call(called);
    let Some((setting, text)) = run.settings.get(&key).zip(run.settings.texts(&key).first()) else { return Ok(None) };
    let (text, span) = (run.text(text)?.value(), setting.span.clone());
    if text.trim().is_empty() {
        return Err(Diagnostic::at(&span, "this call has no code"));
    } else if text.len() > MOST_CODE_BYTES {
        return Err(Diagnostic::at(&span, format!("a call has at most {} MB of code", MOST_CODE_BYTES >> 20)));
    }
    Ok(Some(Code { called, text, span }))
}

/// Each result that `returns` names, with `None` for `_`.
pub fn returns(settings: &Settings) -> Result<Vec<Option<Measure>>, Diagnostic> {
    let Some(Setting { value: SettingValue::Words(words), span, .. }) = settings.get(&Key::Returns) else {
        return Ok(Vec::new());
    };
    let choices: Vec<_> =
        RETURNABLE.iter().map(|measure| (measure.name(), Some(*measure))).chain([("_", None)]).collect();
    let mut results = Vec::new();
    for word @ Word { text, span } in words {
        let result = word.choose("result to return", &choices)?;
        if result.is_some() && results.contains(&result) {
            return Err(Diagnostic::at(span, format!("{} is returned twice", quote(text))).help("`_` skips an item"));
        }
        results.push(result);
    }
    if results.iter().all(Option::is_none) { Err(Diagnostic::at(span, "this names no result")) } else { Ok(results) }
}

fn most_asked(environment: Environment) -> Result<usize, Diagnostic> {
    let Some(expr) = environment.settings.expr(&Key::Limit(LimitKind::Asked)) else { return Ok(USUALLY_ASKED) };
    let whole = environment.number(expr)?.as_whole().filter(|whole| (1..=MOST_ASKED).contains(whole));
    let wrong = || Diagnostic::at(&expr.span, format!("this limit must be a whole number from 1 to {MOST_ASKED}"));
    whole.map(|whole| whole as usize).ok_or_else(wrong)
}

/// The `let`s that have one value in all states.
fn constants(environment: Environment) -> Vec<(String, Value)> {
    let constant = |(name, _): (&str, &Setting)| {
        let expr = environment.settings.binding(name)?;
        let (value, _) = environment.constant_by(|lowering| lowering.lower(expr)).ok()??;
        Some((name.to_string(), value))
    };
    environment.settings.bindings().filter_map(constant).collect()
}

/// Fails if `code` has a `let.NAME` that is none of the `constants`.
fn check_constants(code: &Code, constants: &[(String, Value)], settings: &Settings) -> Result<(), Diagnostic> {
    let known: Vec<&str> = constants.iter().map(|(name, _)| name.as_str()).collect();
    let mut names = code.text.split("let.").skip(1).map(first_word).filter(|name| !name.is_empty());
    match names.find(|name| !known.contains(name) && code.mentions(&format!("let.{name}"))) {
        Some(name) if settings.binding(name).is_some() => {
            Err(Diagnostic::at(&code.span, format!("`let.{name}` is not a constant, so Python cannot be given it")))
        }
        Some(name) => Err(Diagnostic::unknown(&code.span, "`let`", name, &known)),
        None => Ok(()),
    }
}

/// An interface has one start, so a right function would not know of the others.
fn check_starts(run: &Run, call: &Call) -> Result<(), Diagnostic> {
    let first = &call.codes[0];
    let error = Diagnostic::at(&first.span, "this run has several starts, but a problem in Python has one");
    match first.called {
        _ if run.problem.starts.len() == 1 => Ok(()),
        Called::Problem => Err(error.help("give each start a case of its own")),
        Called::Search if !call.mentions("starts") && !call.has_own_interface() => {
            Err(error.help("hand the function the list `starts`, or give each start a case of its own"))
        }
        Called::Search | Called::Heuristic => Ok(()),
    }
}
