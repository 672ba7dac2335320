//! Finds and reads `scn.toml`.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::config_entry::Entry;
use crate::base::source::wording::{lookalike, quote};
use crate::base::source::{Diagnostic, Diagnostics, Source, Sources, Span};
use crate::grade::report::gradescope::VISIBILITIES;
use crate::grade::{Fresh, GradeSettings, Language, ProbeSuite, SolutionCommand};
use crate::host::Disk;
use crate::host::command::{ConfigFile, ConfigOrigin};
use crate::host::paths::without_dots;
use crate::solve::search::Limits;

/// The keys of each table. The top one has the empty name.
const KEYS: [(&str, &[&str]); 4] = [
    ("", &["paths", "jobs", "limits", "grade"]),
    ("limits", &["expanded", "seconds", "megabytes"]),
    (
        "grade",
        &[
            "command",
            "build",
            "python",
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

/// In megabytes.
const MOST_MEMORY: u64 = 1 << 30;

/// A config is all that `scn.toml` says.
pub struct Config {
    /// `None` if there is no such file, and all else has its default.
    pub file: Option<ConfigFile>,
    pub paths: Vec<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    pub limits: Limits,
    pub grade: GradeSettings,
}

/// A reader fills in a [`Config`] key by key, and gathers every error.
struct ConfigReader<'a> {
    source: &'a Arc<Source>,
    config: Config,
    errors: Diagnostics,
}

impl Config {
    fn default_in(folder: &Path) -> Self {
        Self {
            file: None,
            paths: vec![folder.join("scenarios")],
            jobs: None,
            limits: Limits::default(),
            grade: GradeSettings::default(),
        }
    }

    /// The `[limits]` for an editor's `file`. An editor's working folder means nothing.
    pub fn limits_for(file: &Path) -> Result<Limits, Vec<Diagnostic>> {
        let mut places = file.ancestors().skip(1).map(|folder| folder.join(ConfigFile::NAME));
        let config = places.find(|path| path.is_absolute() && path.exists()).map(|path| Self::find(Some(&path), &[]));
        Ok(config.transpose()?.map_or(Limits::default(), |config| config.limits))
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
        let origin = match (named, of_course) {
            (Some(_), _) => ConfigOrigin::Flag,
            (None, Some(_)) => ConfigOrigin::Scenarios,
            (None, None) => ConfigOrigin::WorkingFolder,
        };
        reader.config.file = Some(ConfigFile { is_nearest: nearest.as_ref() == Some(&path), path, origin });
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
    let found = common.map(|folder| folder.join(ConfigFile::NAME)).find(|file| file.exists())?;
    pathdiff::diff_paths(&found, working).or(Some(found))
}

/// The span of `range`, moved back to whole characters.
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

impl ConfigReader<'_> {
    /// Reads each key of the table that [`KEYS`] has under `name`.
    fn table(&mut self, name: &str, table: &DeTable) {
        for (key, value) in table {
            let (key_span, key) = (span(self.source, key.span()), key.get_ref().as_ref());
            let right_table = KEYS.iter().find(|(_, keys)| keys.contains(&key)).map(|(right_table, _)| *right_table);
            let known = KEYS.iter().find(|(table, _)| *table == name).map_or(&[][..], |(_, keys)| keys);
            let misplaced = |place: String| {
                Diagnostic::at(&key_span, format!("unknown key {} here", quote(key))).help(format!("put it {place}"))
            };
            let result = match right_table {
                _ if known.contains(&key) => {
                    self.entry(name, key, value).map_err(|why| Diagnostic::at(&span(self.source, value.span()), why))
                }
                Some("") => Err(misplaced("above the first table".into())),
                Some(right_table) => Err(misplaced(format!("under `[{right_table}]`"))),
                None => Err(Diagnostic::unknown(&key_span, "key", key, known)),
            };
            self.errors.keep(result);
        }
    }

    /// Reads one `[[grade.language]]`. It gives `None` if that is no table.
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

    /// Reads a key that is known in `table`. The error says what its value must be.
    fn entry(&mut self, table: &str, key: &str, value: &Spanned<DeValue>) -> Result<(), String> {
        let entry = Entry { key, value: value.get_ref() };
        let (config, folder) = (&mut self.config, self.source.folder());
        let GradeSettings { default_language, languages, .. } = &mut config.grade;
        let language = languages.last_mut().filter(|_| table == LANGUAGE).unwrap_or(default_language);
        match key {
            "paths" => config.paths = entry.paths(folder)?,
            "jobs" => {
                let jobs = entry.whole().and_then(|jobs| NonZeroUsize::new(jobs as usize));
                config.jobs = Some(jobs.ok_or_else(|| entry.must_be("a whole number, 1 or more"))?);
            }
            "expanded" => {
                config.limits.expanded = entry.whole().ok_or_else(|| entry.must_be("a whole number, 0 or more"))?
            }
            "seconds" => config.limits.seconds = entry.positive()?,
            "megabytes" => config.limits.megabytes = entry.positive()?,
            "timeout" => config.grade.timeout = Some(entry.positive()?),
            "deadline" => config.grade.deadline = Some(entry.positive()?),
            "fresh" => config.grade.fresh = entry.between(0, Fresh::MOST as u64)? as usize,
            "probe" => config.grade.probe = entry.between(0, ProbeSuite::MOST as u64)? as usize,
            "seed" => config.grade.seed = entry.text_or_digits()?,
            "solution" => {
                let folder = Path::new(".").join(folder);
                config.grade.solution = Some(SolutionCommand { words: entry.command()?, folder });
            }
            "python" => config.grade.python = Some(entry.program_from(folder)?),
            "confine" => config.grade.confine = Some(entry.switch()?),
            "memory" => config.grade.memory = Some(entry.between(16, MOST_MEMORY)?),
            "files" | "readable" if entry.value.as_array().is_some_and(|items| items.is_empty()) => {}
            "files" => config.grade.files = entry.paths(folder)?,
            "readable" => config.grade.readable = entry.paths(folder)?,
            "explain" => config.grade.explain = Some(entry.switch()?),
            "hidden_visibility" => config.grade.hidden_visibility = Some(entry.choice(&VISIBILITIES)?),
            "command" => language.command = Some(entry.command()?),
            "build" => language.build = Some(entry.command()?),
            "when" => language.when = entry.patterns()?,
            "language" => {
                let tables =
                    entry.value.as_array().and_then(|tables| tables.iter().try_for_each(|table| self.language(table)));
                tables.ok_or_else(|| entry.must_be("written `[[grade.language]]`, with two brackets"))?;
            }
            _ => self.table(key, entry.value.as_table().ok_or_else(|| entry.must_be(&format!("a table: `[{key}]`")))?),
        }
        Ok(())
    }
}
