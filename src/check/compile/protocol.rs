//! Compiles a run's grading settings.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::call::{call, returns};
use super::form::answer_form;
use super::input_templates::input_template;
use super::run_spec::RunSpec;
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Diagnostics, Text};
use crate::check::model::{AnswerForm, CaseBatch, Measure, PartPoints, Protocol, Run};
use crate::lang::expr::{Environment, Type, Value};
use crate::lang::syntax::{
    Called, Expectation, Expr, ExprKind, Key, Setting, SettingValue, Settings, TextSource, Word,
};
use crate::solve::world::PartialProblem;

/// Compiles what `run` needs to be graded. The errors are warnings to `scn check`, and stop `scn grade`.
pub fn protocol(spec: &RunSpec, run: &Run, world: &PartialProblem) -> Result<Protocol, Vec<Diagnostic>> {
    let (settings, errors) = (&run.settings, &mut Diagnostics::default());
    let environment = world.environment(settings, &run.assets.sources);
    let load = |text: &TextSource, errors: &mut Diagnostics| errors.keep(run.text(text));
    let template = |text: &TextSource, errors: &mut Diagnostics| {
        load(text, errors).map(|text| input_template(run, world, &text, errors))
    };
    let accepted = errors.keep(accepted(settings)).unwrap_or_default();
    let rewards = rewards(spec, environment, errors);
    let usual_points = if rewards.is_empty() { Number::ONE } else { Number::ZERO };
    let call = call(run, environment, errors);
    // A called function has no arguments and no standard input.
    let arguments = if call.is_some() { &[] } else { settings.texts(&Key::Arguments) };
    // With a student's heuristic or problem, the ties are broken by the scenario's own search.
    let has_own_search = call.as_ref().is_some_and(|call| !call.calls(Called::Search));
    let mut protocol = Protocol {
        arguments: arguments.iter().filter_map(|text| template(text, errors)).collect(),
        inputs: Vec::new(),
        form: call.as_ref().map(|call| AnswerForm::of_results(call.measures(&run.strategy))),
        call,
        output_file: None,
        accepts_any_ties: accepted.contains(&Accepted::AnyTies) && !has_own_search,
        accepts_any_exit: accepted.contains(&Accepted::AnyExit),
        accepts_any_wording: accepted.contains(&Accepted::AnyWording),
        is_hidden: errors.keep(is_hidden(environment)).unwrap_or(true),
        points: settings
            .expr(&Key::Points)
            .and_then(|expr| errors.keep(points(expr, environment)))
            .unwrap_or(usual_points),
        part_points: rewards,
        hint: settings.texts(&Key::Hint).first().and_then(|text| load(text, errors)).map(|text| text.value()),
        question: errors.keep(question(environment)).flatten(),
        key: settings.texts(&Key::Answer).first().and_then(|text| errors.keep(environment.text(text))),
    };
    if let Some(answer) = settings.get(&Key::Answer).filter(|_| protocol.call.is_some()) {
        errors.push(Diagnostic::at(&answer.span, "an `answer` is printed text, and a run that calls has none"));
    }
    for setting in (0..).map_while(|line| settings.get(&Key::Input(line))) {
        let SettingValue::Channel { file, text, .. } = &setting.value else { continue };
        let file = file.as_ref().and_then(|file| errors.keep(inside_submission(file)));
        if file.is_none() && protocol.call.is_some() {
            continue;
        } else if file.is_some() && protocol.inputs.iter().any(|(other, _)| *other == file) {
            errors.push(Diagnostic::at(&setting.span, "another `input` goes to this file too"));
        }
        protocol.inputs.extend(template(text, errors).map(|template| (file, template)));
    }
    protocol.inputs.sort_by(|(file, _), (other, _)| file.cmp(other));
    match settings.form(&Key::Output) {
        Some(SettingValue::Channel { file, text, otherwise }) => {
            let otherwise: Vec<Text> = otherwise.iter().filter_map(|text| load(text, errors)).collect();
            protocol.form = load(text, errors).map(|text| answer_form(run, environment, &text, &otherwise, errors));
            protocol.output_file = file.as_ref().and_then(|file| errors.keep(inside_submission(file)));
        }
        Some(SettingValue::Json { file }) => {
            protocol.form = Some(AnswerForm { is_json: true, ..AnswerForm::named_lines() });
            protocol.output_file = file.as_ref().and_then(|file| errors.keep(inside_submission(file)));
        }
        _ => {}
    }
    if errors.is_empty() {
        errors.keep(fit_form_to_batch(&mut protocol, run));
        errors.keep(CaseBatch::of_one(run, &protocol).check_first_case().map_err(|error| *error));
    }
    errors.0.extend(errors_of_variations(spec, run));
    if errors.is_empty() { Ok(protocol) } else { Err(std::mem::take(&mut errors.0)) }
}

/// Where the cases are sent together, an `output` without `{each case}` is the answer to each.
fn fit_form_to_batch(protocol: &mut Protocol, run: &Run) -> Result<(), Diagnostic> {
    let sent_each =
        protocol.templates().flat_map(|template| &template.sections).find(|section| section.case_separator.is_some());
    match (sent_each.map(|section| section.span.clone()), &mut protocol.form) {
        (Some(each), _) if protocol.call.is_some() => {
            return Err(Diagnostic::at(&each, "a `call` is made for each case alone, so it cannot be sent them all"));
        }
        (Some(each), None) => {
            return Err(Diagnostic::at(&each, "the cases are sent together, so their answers need an `output`")
                .help("write their form, as in `output \"{each case}cost: {cost}{end}\"`"));
        }
        (Some(_), Some(form)) => drop(form.around_cases.get_or_insert_default()),
        (None, _) => {}
    }
    let has_trace = !protocol.form().is_json && protocol.form().measures(true).contains(&Measure::Trace);
    match run.settings.get(&Key::Output) {
        Some(output) if protocol.is_of_batch() && has_trace => Err(Diagnostic::at(
            &output.span,
            "a `{trace}` cannot be read for each case, as its steps may stand anywhere",
        )
        .help("read `{order}`, or run the program once for each case")),
        _ => Ok(()),
    }
}

/// The errors that the run would have under each of its `mistake` and `alternative` blocks.
fn errors_of_variations(spec: &RunSpec, run: &Run) -> Vec<Diagnostic> {
    let errors = |variation: &Arc<Setting>| {
        let is_alternative = matches!(variation.key, Key::Alternative(_));
        let varied = RunSpec { has_expectations: spec.has_expectations && is_alternative, ..spec.clone() };
        let has_same_ends = |other: &Run| {
            other.problem.starts[..] == run.problem.starts[..]
                && other.problem.goal.states[..] == run.problem.goal.states[..]
        };
        let mut errors = match varied.lower(&[varied.patch(variation)]) {
            Ok(other) if is_alternative && !has_same_ends(&other) => {
                vec![Diagnostic::at(&variation.span, "an alternative cannot change the start or the goal")]
            }
            lowered => lowered.err().unwrap_or_default(),
        };
        errors.extend(variation.hint().and_then(|hint| run.text(hint).err()));
        errors.into_iter().map(|error| error.note(format!("that is under `{}`", variation.line()))).collect::<Vec<_>>()
    };
    run.settings.mistakes().chain(run.settings.alternatives()).flat_map(errors).collect()
}

fn is_hidden(environment: Environment) -> Result<bool, Diagnostic> {
    let Some(condition) = environment.settings.expr(&Key::Hidden) else { return Ok(false) };
    let value = environment.constant(condition, &Type::Bool);
    Ok(value.map_err(|error| error.help("write `hidden true`, `hidden false` or a condition"))?
        != Some(Value::Bool(false)))
}

fn question(environment: Environment) -> Result<Option<Word>, Diagnostic> {
    let Some(SettingValue::Name(name)) = environment.settings.form(&Key::Question) else { return Ok(None) };
    Ok(Some(Word { text: environment.filled_in(name)?, span: name.word.span.clone() }))
}

/// The `expect` lines that have points of their own.
fn rewards(spec: &RunSpec, environment: Environment, errors: &mut Diagnostics) -> Vec<PartPoints> {
    let part = |(line, expectation): (usize, &Expectation)| {
        let points = errors.keep(points(expectation.points.as_ref()?, environment))?;
        Some(PartPoints { line, condition: expectation.condition.span.clone(), points })
    };
    spec.expectations().enumerate().filter_map(part).collect()
}

/// What is wrong with the grading settings of some `rules`, whatever run uses them.
pub fn grading_errors_of_rules(environment: Environment) -> Vec<Diagnostic> {
    fn has_names(expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Name(_) | ExprKind::Call(..)) || expr.children().any(has_names)
    }
    let settings = environment.settings;
    let plain_points = settings.expr(&Key::Points).filter(|expr| !has_names(expr));
    let points = plain_points.and_then(|expr| points(expr, environment).err());
    let is_hidden_plain = settings.expr(&Key::Hidden).is_some_and(|expr| !has_names(expr));
    let hidden = is_hidden_plain.then(|| is_hidden(environment).err()).flatten();
    let errors = [accepted(settings).err(), returns(settings).err(), hidden, points];
    errors.into_iter().flatten().collect()
}

/// One word of the `accept` setting.
#[derive(Clone, Copy, PartialEq)]
enum Accepted {
    DeclaredTies,
    AnyTies,
    AnyExit,
    AnyWording,
}

fn accepted(settings: &Settings) -> Result<Vec<Accepted>, Diagnostic> {
    use Accepted::*;
    let Some(Setting { value: SettingValue::Words(words), span, .. }) = settings.get(&Key::Accept) else {
        return Ok(Vec::new());
    };
    let choices =
        [("declared_ties", DeclaredTies), ("any_ties", AnyTies), ("any_exit", AnyExit), ("any_wording", AnyWording)];
    let accepted: Vec<Accepted> =
        words.iter().map(|word| word.choose("`accept` value", &choices)).collect::<Result<_, _>>()?;
    if accepted.contains(&DeclaredTies) && accepted.contains(&AnyTies) {
        return Err(Diagnostic::at(span, "`declared_ties` and `any_ties` exclude each other"));
    }
    Ok(accepted)
}

pub fn points(expr: &Expr, environment: Environment) -> Result<Number, Diagnostic> {
    let points = environment.number(expr)?;
    if points < Number::ZERO { Err(Diagnostic::at(&expr.span, "points cannot be negative")) } else { Ok(points) }
}

/// The path that `name` gives, unless it could lead out of the submission's folder.
fn inside_submission(name: &Word) -> Result<PathBuf, Diagnostic> {
    let path = Path::new(&name.text);
    if path.file_name().is_some()
        && path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    {
        return Ok(path.components().filter(|part| *part != Component::CurDir).collect());
    }
    Err(Diagnostic::at(&name.span, "this file must be inside the submission's folder")
        .help("name it as in `\"input.txt\"`"))
}
