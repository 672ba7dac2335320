//! `scn.toml`.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::arguments::GradingFlags;
use crate::base::source::wording::{lookalike, one_of, quote};
use crate::base::source::{Diagnostic, Diagnostics, Source, Sources, Span};
use crate::grade::report::gradescope::VISIBILITIES;
use crate::grade::{Fresh, ProbeSuite, SolutionCommand};
use crate::host::Disk;
use crate::solve::search::Limits;

pub const FILE_NAME: &str = "scn.toml";
const KEYS: [(&str, &[&str]); 4] = [
    ("", &["paths", "jobs", "limits", "grade"]),
    ("limits", &["expanded", "seconds", "megabytes"]),
    (
        "grade",
        &[
            "command",
            "build",
            "timeout",
            "deadline",
            "files",
            "explain",
            "hidden_visibility",
            "language",
            "fresh",
            "probe",
            "seed",
            "solution",
            "confine",
            "memory",
            "readable",
        ],
    ),
    (LANGUAGE, &["when", "build", "command"]),
];
const LANGUAGE: &str = "[grade.language]";

const MOST_MEMORY: u64 = 1 << 30;
const DEFAULT_TIMEOUT: f64 = 10.0;

pub struct Config {
    /// Unless there is none.
    pub file: Option<PathBuf>,
    /// Whether `--config` names the file, or it was found from the scenarios.
    pub is_chosen_by_course: bool,
    /// Whether the working folder would have led to another file, or to none.
    pub is_not_the_nearest: bool,
    pub paths: Vec<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    pub limits: Limits,
    pub grade: GradeConfig,
}

#[derive(Default)]
pub struct GradeConfig {
    /// For a submission that is in none of the `languages`.
    pub usual: Language,
    pub languages: Vec<Language>,
    pub timeout: Option<f64>,
    pub deadline: Option<f64>,
    pub files: Vec<PathBuf>,
    pub explain: Option<bool>,
    pub hidden_visibility: Option<&'static str>,
    pub fresh: usize,
    pub probe: usize,
    pub seed: String,
    pub solution: Option<SolutionCommand>,
    pub confine: Option<bool>,
    /// In megabytes, for a confined program.
    pub memory: Option<u64>,
    pub readable: Vec<PathBuf>,
}

impl GradeConfig {
    pub fn time_for_run(&self) -> Duration {
        duration(self.timeout.unwrap_or(DEFAULT_TIMEOUT))
    }

    pub fn time_for_submission(&self) -> Option<Duration> {
        self.deadline.map(duration)
    }

    /// Every build and command of a submission.
    pub fn commands(&self) -> impl Iterator<Item = &Vec<OsString>> {
        let languages = self.languages.iter().chain([&self.usual]);
        languages.flat_map(|language| language.build.iter().chain(&language.command))
    }

    /// Fresh runs without a seed could be worked out by anyone, so they get a random one. Returns whether they did.
    pub fn draw_missing_seed(&mut self) -> bool {
        let is_missing = self.fresh > 0 && self.seed.is_empty();
        if is_missing {
            // The keys of this hasher come from the system's source of randomness.
            self.seed = format!("{:016x}", RandomState::new().hash_one("seed"));
        }
        is_missing
    }

    /// Lets the flags win. A command on the command line is for every submission.
    pub fn take_in(&mut self, flags: &GradingFlags) -> Result<(), Diagnostic> {
        let build = flags.build.as_deref().map(command_words).transpose();
        let build = build.map_err(|why| Diagnostic::error(format!("--build: {why}")))?;
        if !flags.command.is_empty() {
            (self.usual.command, self.languages) = (Some(flags.command.clone()), Vec::new());
        }
        for language in self.languages.iter_mut().chain([&mut self.usual]) {
            language.build = build.clone().or(language.build.take());
        }
        self.timeout = flags.timeout.or(self.timeout);
        self.deadline = flags.deadline.or(self.deadline);
        self.fresh = flags.fresh.unwrap_or(self.fresh);
        self.probe = flags.probe.unwrap_or(self.probe);
        self.seed = flags.seed.clone().unwrap_or(self.seed.clone());
        self.explain = if flags.no_explain { Some(false) } else { self.explain };
        Ok(())
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

#[derive(Default)]
pub struct Language {
    pub when: Vec<glob::Pattern>,
    pub command: Option<Vec<OsString>>,
    pub build: Option<Vec<OsString>>,
}

struct ConfigReader<'a> {
    source: &'a Arc<Source>,
    config: Config,
    errors: Diagnostics,
}

impl Config {
    fn default_in(folder: &Path) -> Self {
        Self {
            file: None,
            is_chosen_by_course: false,
            is_not_the_nearest: false,
            paths: vec![folder.join("scenarios")],
            jobs: None,
            limits: Limits::default(),
            grade: GradeConfig::default(),
        }
    }

    /// The file that is `named`, or else the nearest one to `scenarios`, or else the nearest to the working folder.
    pub fn find(named: Option<&Path>, scenarios: &[PathBuf]) -> Result<Self, Vec<Diagnostic>> {
        let nearest = nearest_to(&[".".into()]);
        let of_course = named.map(PathBuf::from).or_else(|| nearest_to(scenarios));
        let Some(path) = of_course.clone().or(nearest.clone()) else {
            return Ok(Self::default_in(Path::new("")));
        };
        let source = Sources::new(Arc::new(Disk)).open(&path).map_err(|error| vec![error])?;
        let table = DeTable::parse(&source.text).map_err(|error| vec![syntax_error(&source, &error)])?;
        let mut reader =
            ConfigReader { source: &source, config: Self::default_in(source.folder()), errors: Diagnostics::default() };
        reader.config.is_chosen_by_course = of_course.is_some();
        reader.config.is_not_the_nearest = nearest.as_ref() != Some(&path);
        reader.config.file = Some(path);
        reader.table("", table.get_ref());
        reader.errors.0.sort_by_key(|error| error.span().map(|span| span.range().start));
        if reader.errors.is_empty() { Ok(reader.config) } else { Err(reader.errors.0) }
    }
}

/// The first `scn.toml` in or above the folder that holds all of `paths`, as a path from the working folder.
fn nearest_to(paths: &[PathBuf]) -> Option<PathBuf> {
    let working = std::env::current_dir().ok()?;
    let paths: Vec<PathBuf> = paths.iter().map(|path| without_dots(&working.join(path))).collect();
    let common = paths.first()?.ancestors().filter(|folder| paths.iter().all(|path| path.starts_with(folder)));
    let found = common.map(|folder| folder.join(FILE_NAME)).find(|file| file.exists())?;
    pathdiff::diff_paths(&found, working).or(Some(found))
}

/// An absolute `path` without its `.` and `..` parts.
pub fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut plain, part| {
        match part {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
        plain
    })
}

fn span(source: &Arc<Source>, range: Range<usize>) -> Span {
    let boundary =
        |at: usize| (0..=at.min(source.text.len())).rfind(|&at| source.text.is_char_boundary(at)).unwrap_or(0);
    Span::new(source, boundary(range.start)..boundary(range.end.max(range.start)))
}

fn syntax_error(source: &Arc<Source>, error: &toml::de::Error) -> Diagnostic {
    let span = span(source, error.span().unwrap_or_default());
    let line = &source.text[source.line_range(span.line_index()).unwrap_or_default()];
    let error =
        Diagnostic::at(&span, format!("this is not valid TOML: {}", error.message().trim().replace('\n', "; ")));
    match line.chars().find_map(lookalike) {
        Some((name, cure)) => error.note(format!("this line has {name}")).help(cure),
        None => error,
    }
}

/// A command written as one string is split into words as a shell would, but nothing is expanded.
pub fn command_words(text: &str) -> Result<Vec<OsString>, String> {
    let words = shlex::split(text).ok_or("a quote in this command is never closed")?;
    match words.iter().find(|word| ["&&", "||", "|", ";", ">", "<"].contains(&word.as_str())) {
        Some(sign) => Err(format!("no shell is involved, so `{sign}` means nothing; to have one, write `sh -c '…'`")),
        None if words.is_empty() => Err("this command is empty".into()),
        None => Ok(words.into_iter().map(OsString::from).collect()),
    }
}

impl ConfigReader<'_> {
    fn table(&mut self, name: &str, table: &DeTable) {
        for (key, value) in table {
            let (key_span, key) = (span(self.source, key.span()), key.get_ref().as_ref());
            let home = KEYS.iter().find(|(_, keys)| keys.contains(&key)).map(|(home, _)| *home);
            let known = KEYS.iter().find(|(table, _)| *table == name).map_or(&[][..], |(_, keys)| keys);
            let misplaced = |place: String| {
                Diagnostic::at(&key_span, format!("unknown key {} here", quote(key))).help(format!("put it {place}"))
            };
            let result = match home {
                _ if known.contains(&key) => {
                    self.entry(name, key, value).map_err(|why| Diagnostic::at(&span(self.source, value.span()), why))
                }
                Some("") => Err(misplaced("above the first table".into())),
                Some(home) => Err(misplaced(format!("under `[{home}]`"))),
                None => Err(Diagnostic::unknown(&key_span, "key", key, known)),
            };
            self.errors.keep(result);
        }
    }

    fn language(&mut self, table: &Spanned<DeValue>) -> Option<()> {
        let keys = table.get_ref().as_table()?;
        self.config.grade.languages.push(Language::default());
        self.table(LANGUAGE, keys);
        for missing in ["when", "command"].into_iter().filter(|key| !keys.contains_key(*key)) {
            let error = Diagnostic::at(&span(self.source, table.span()), format!("this language has no `{missing}`"));
            self.errors.push(error.help("for example `when = \"*.py\"` and `command = \"python3 search.py\"`"));
        }
        Some(())
    }

    fn entry(&mut self, table: &str, key: &str, value: &Spanned<DeValue>) -> Result<(), String> {
        let (value, config) = (value.get_ref(), &mut self.config);
        let must_be = |what: &str| format!("`{key}` must be {what}");
        let whole = value.as_integer().and_then(|whole| u64::from_str_radix(whole.as_str(), whole.radix()).ok());
        let number = whole.map(|whole| whole as f64).or_else(|| value.as_float()?.as_str().parse().ok());
        let positive = || number.filter(|number| *number > 0.0).ok_or_else(|| must_be("a number, more than 0"));
        let between = |least: u64, most: u64| {
            whole
                .filter(|whole| (least..=most).contains(whole))
                .ok_or_else(|| must_be(&format!("a whole number from {least} to {most}")))
        };
        let switch = || value.as_bool().ok_or_else(|| must_be("`true` or `false`"));
        let strings = || {
            let items = value.as_array().filter(|items| !items.is_empty());
            let strings =
                items.and_then(|items| items.iter().map(|item| item.get_ref().as_str()).collect::<Option<Vec<&str>>>());
            strings.or_else(|| value.as_str().map(|only| vec![only])).ok_or_else(|| must_be("a list of strings"))
        };
        let command = || match value.as_str() {
            Some(text) => command_words(text),
            None => Ok(strings()?.into_iter().map(OsString::from).collect()),
        };
        let paths = || Ok::<_, String>(strings()?.into_iter().map(|path| self.source.folder().join(path)).collect());
        let pattern = |text: &str| {
            glob::Pattern::new(text.trim_start_matches("./"))
                .map_err(|error| format!("this is no pattern: {}", error.msg))
        };
        let GradeConfig { usual, languages, .. } = &mut config.grade;
        let language = languages.last_mut().filter(|_| table == LANGUAGE).unwrap_or(usual);
        match key {
            "paths" => config.paths = paths()?,
            "jobs" => {
                config.jobs = Some(
                    whole
                        .and_then(|jobs| NonZeroUsize::new(jobs as usize))
                        .ok_or_else(|| must_be("a whole number, 1 or more"))?,
                )
            }
            "expanded" => config.limits.expanded = whole.ok_or_else(|| must_be("a whole number, 0 or more"))?,
            "seconds" => config.limits.seconds = positive()?,
            "megabytes" => config.limits.megabytes = positive()?,
            "timeout" => config.grade.timeout = Some(positive()?),
            "deadline" => config.grade.deadline = Some(positive()?),
            "fresh" => config.grade.fresh = between(0, Fresh::MOST as u64)? as usize,
            "probe" => config.grade.probe = between(0, ProbeSuite::MOST as u64)? as usize,
            "seed" => {
                config.grade.seed = value
                    .as_str()
                    .map(String::from)
                    .or(whole.map(|seed| seed.to_string()))
                    .ok_or_else(|| must_be("a string"))?
            }
            "solution" => {
                let folder = Path::new(".").join(self.source.folder());
                config.grade.solution = Some(SolutionCommand { words: command()?, folder });
            }
            "confine" => config.grade.confine = Some(switch()?),
            "memory" => config.grade.memory = Some(between(16, MOST_MEMORY)?),
            "files" | "readable" if value.as_array().is_some_and(|items| items.is_empty()) => {}
            "files" => config.grade.files = paths()?,
            "readable" => config.grade.readable = paths()?,
            "explain" => config.grade.explain = Some(switch()?),
            "hidden_visibility" => {
                let visibility = VISIBILITIES.into_iter().find(|known| value.as_str() == Some(known));
                config.grade.hidden_visibility = Some(visibility.ok_or_else(|| must_be(&one_of(&VISIBILITIES)))?);
            }
            "command" => language.command = Some(command()?),
            "build" => language.build = Some(command()?),
            "when" => language.when = strings()?.into_iter().map(pattern).collect::<Result<_, _>>()?,
            "language" => {
                let tables =
                    value.as_array().and_then(|tables| tables.iter().try_for_each(|table| self.language(table)));
                tables.ok_or_else(|| must_be("written `[[grade.language]]`, with two brackets"))?;
            }
            _ => self.table(key, value.as_table().ok_or_else(|| must_be(&format!("a table: `[{key}]`")))?),
        }
        Ok(())
    }
}
