//! The `scn.toml` of an autograder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::grade::course::{Course, Language};

/// Gradescope gives up after 10 minutes, and its default machine has 768 MB.
const DEADLINE: f64 = 420.0;
const MEGABYTES: u32 = 512;

/// What `readable` lists, as it is written.
pub fn readable(course: &Course) -> Vec<String> {
    let folder = course.job.config_path().and_then(|file| file.parent()).unwrap_or(Path::new(""));
    let written = |path: &PathBuf| {
        let is_relative = path.is_relative() || folder.is_absolute();
        path.strip_prefix(folder).ok().filter(|_| is_relative).unwrap_or(path).to_string_lossy().into_owned()
    };
    course.settings.readable.iter().map(written).collect()
}

/// The course's settings, fitted to Gradescope. `paths` name the scenarios in the zip, which may have a folder `files`.
pub fn text(course: &Course, paths: &[&str], has_files: bool) -> String {
    let (limits, grade) = (&course.job.checker.runner.limits, &course.settings);
    let words = |words: &Vec<OsString>| {
        Value::from(words.iter().map(|word| word.to_string_lossy().into_owned()).collect::<Vec<_>>())
    };
    let table = |entries: Vec<(&str, Option<Value>)>| -> Table {
        entries.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
    };
    let of_language = |Language { when, command, build }: &Language| {
        let when = (!when.is_empty()).then(|| when.iter().map(|pattern| pattern.as_str()).collect::<Vec<_>>().into());
        vec![("when", when), ("command", command.as_ref().map(words)), ("build", build.as_ref().map(words))]
    };
    let languages: Vec<Table> = grade.languages.iter().map(of_language).map(table).collect();
    let number = |number: usize| Some(Value::from(number as i64)).filter(|_| number > 0);
    let mut of_grade = of_language(&grade.default_language);
    of_grade.extend([
        ("python", grade.python.as_ref().map(words)),
        ("timeout", grade.timeout.map(Value::from)),
        ("deadline", Some(grade.deadline.unwrap_or(DEADLINE).into())),
        ("files", has_files.then(|| vec!["files"].into())),
        ("explain", grade.explain.map(Value::from)),
        ("hidden_visibility", grade.hidden_visibility.map(Value::from)),
        ("fresh", number(grade.fresh)),
        ("probe", number(grade.probe)),
        ("seed", (!grade.seed.is_empty()).then(|| grade.seed.as_str().into())),
        ("solution", grade.solution.as_ref().map(|solution| words(&solution.words))),
        ("confine", Some(true.into())),
        ("memory", number(grade.memory.unwrap_or(MEGABYTES.into()) as usize)),
        ("readable", (!grade.readable.is_empty()).then(|| readable(course).into())),
        ("language", (!languages.is_empty()).then(|| languages.into())),
    ]);
    let of_limits = vec![
        ("expanded", i64::try_from(limits.expanded).ok().map(Value::from)),
        ("seconds", Some(limits.seconds.into())),
        ("megabytes", Some(limits.megabytes.min(MEGABYTES.into()).into())),
    ];
    let all = vec![
        ("paths", Some(paths.to_vec().into())),
        ("limits", Some(table(of_limits).into())),
        ("grade", Some(table(of_grade).into())),
    ];
    table(all).to_string()
}
