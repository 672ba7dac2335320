//! Reads an answer under `output json`: one object, with results as `scn check --format json` writes them.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::answer::Answer;
use crate::base::number::Number;
use crate::base::source::wording::{count, quote, shorten};
use crate::check::matching::{Interned, OutputText, StepReader, Unreadable};
use crate::check::model::{Measure, Run};
use crate::solve::world::ParsedState;

/// A state that is written with more bytes is none.
const MOST_STATE_BYTES: usize = 1 << 20;

/// The values stay text until they are needed, as a tree of them would take many times the room.
type Object<'a> = BTreeMap<String, &'a RawValue>;

/// The lines of `text` that are JSON objects, the last first.
pub(super) fn objects(text: &str) -> impl Iterator<Item = (&str, Object<'_>)> {
    text.lines().rev().filter_map(|line| Some((line, serde_json::from_str(line).ok()?)))
}

/// Keys that are no results are left alone, and so is a result that is `null`.
pub fn read_json(run: &Run, OutputText { text, .. }: OutputText) -> Result<Answer, Unreadable> {
    let (_, object) = objects(text).next().ok_or_else(|| why_no_object(text))?;
    let mut answer = Answer::default();
    for measure in Measure::readable() {
        let Some(value) = object.get(measure.name()).filter(|value| value.get() != "null") else { continue };
        answer.absorb(result(run, measure, value.get())?);
    }
    Ok(answer)
}

fn why_no_object(text: &str) -> Unreadable {
    let line = text.lines().rev().find(|line| line.contains('{')).map(str::trim);
    let why = match line.map(|line| (line, serde_json::from_str::<Object>(line))) {
        Some(("{", _)) => ": the object must stand on one line".into(),
        Some((line, _)) if line.contains("Infinity") || line.contains("NaN") => {
            ": JSON has no `Infinity` or `NaN`, so leave such a value out, or write `null`".into()
        }
        Some((line, Err(error))) => format!(": {} is not, at its column {}", quote(&shorten(line, 60)), error.column()),
        _ => String::new(),
    };
    Unreadable::new(format!("no line is a JSON object{why}"))
}

fn result(run: &Run, measure: Measure, value: &str) -> Result<Answer, Unreadable> {
    let (space, name, mut answer) = (&run.problem.space, measure.name(), Answer::default());
    let needs = |what: &str, found: &str| {
        Unreadable::new(format!("`{name}` needs {what}, but has {}", quote(&shorten(found, 60))))
    };
    if measure == Measure::Solved {
        answer.solved = Some(serde_json::from_str(value).map_err(|_| needs("`true` or `false`", value))?);
        return Ok(answer);
    } else if measure.scalar_type().is_some() {
        Number::parse(value).ok_or_else(|| needs("a number", value))?;
        answer.numbers.insert(measure, value.into());
        return Ok(answer);
    }
    let items: Vec<&RawValue> = serde_json::from_str(value).map_err(|_| needs("a list", value))?;
    let texts =
        items.iter().map(|item| serde_json::from_str::<String>(item.get()).map_err(|_| needs("texts", item.get())));
    match measure {
        Measure::Trace => {
            let reader = StepReader::new(run);
            let step = |text: String| {
                let steps = reader.read(&text);
                let wrong = || needs(&format!("one step in each text, and not {}", count(steps.len(), "step")), &text);
                steps.get(0).filter(|_| steps.len() == 1).cloned().ok_or_else(wrong)
            };
            answer.trace = Some(texts.map(|text| step(text?)).collect::<Result<_, _>>()?);
        }
        _ if items.is_empty() => answer = Answer::of_empty_list(measure, run.problem.starts_at_goal()),
        Measure::Moves => answer.moves = Some(texts.collect::<Result<_, _>>()?),
        _ => {
            let state = |item: &&RawValue| {
                let json = Some(item.get())
                    .filter(|json| json.len() <= MOST_STATE_BYTES)
                    .and_then(|json| serde_json::from_str(json).ok());
                match json.map_or(ParsedState::Nonsense, |json| space.state_from_json(&json)) {
                    ParsedState::Nonsense => {
                        Err(needs(&format!("states such as `{}`", space.json(&run.problem.starts[0])), item.get()))
                    }
                    reading => Ok(reading.state()),
                }
            };
            answer.states.insert(measure, items.iter().map(state).collect::<Result<Interned<_>, _>>()?);
        }
    }
    Ok(answer)
}
