//! Turns the flags and `scn.toml` into what the commands take. Where both say something, the flag wins.

use std::path::PathBuf;

use super::arguments::{
    CheckArguments, Common, GenerateArguments, GradeArguments, GradescopeArguments, GradingFlags, RunArguments,
    RunSelection, SheetArguments,
};
use super::config::Config;
use super::config_entry::command_words;
use crate::author::RunOptions;
use crate::author::generate::command::GenerateOptions;
use crate::author::sheet::SheetOptions;
use crate::base::source::Diagnostic;
use crate::grade::export::GradescopeOptions;
use crate::grade::{Course, GradeOptions, GradeSettings, GradebookOptions};
use crate::host::Checker;
use crate::host::command::{Abort, CheckOptions, Job};
use crate::lang::syntax::parse_setting;
use crate::solve::search::Limits;

impl Common {
    /// The job, with the `[grade]` settings of the `scn.toml` that is nearest to the working folder.
    pub fn job(&self, paths: &[PathBuf], selection: &RunSelection) -> Result<(Job, GradeSettings), Abort> {
        let config = Config::find(self.config.as_deref(), &[]).map_err(Abort::Errors)?;
        self.job_with(config, paths, selection)
    }

    /// For grading and exporting, where the scenarios' own `scn.toml` wins over the working folder's.
    pub fn course(
        &self,
        paths: &[PathBuf],
        selection: &RunSelection,
        flags: Option<&GradingFlags>,
    ) -> Result<Course, Abort> {
        let config = Config::find(self.config.as_deref(), paths).map_err(Abort::Errors)?;
        let (job, mut settings) = self.job_with(config, paths, selection)?;
        if let Some(flags) = flags {
            flags.apply_to(&mut settings)?;
        }
        Ok(Course::new(job, settings))
    }

    fn job_with(
        &self,
        config: Config,
        paths: &[PathBuf],
        selection: &RunSelection,
    ) -> Result<(Job, GradeSettings), Abort> {
        let mut checker = Checker { jobs: self.jobs.or(config.jobs), ..Checker::new() };
        checker.runner.limits = Limits { clock: checker.runner.limits.clock, ..config.limits };
        checker.compiler.filter = selection.filter.clone();
        let overrides = selection.set.iter().map(|text| parse_setting("--set", text));
        checker.compiler.set(overrides.collect::<Result<_, _>>()?);
        let paths = if paths.is_empty() { config.paths } else { paths.to_vec() };
        Ok((Job { checker, paths, config_file: config.file }, config.grade))
    }
}

impl RunSelection {
    /// For a command that has `--filter`, but no `--set`.
    pub fn by_filter(filter: Option<&str>) -> Self {
        Self { filter: filter.map(String::from), set: Vec::new() }
    }
}

impl GradingFlags {
    /// A command on the command line is for every submission, whatever its language.
    fn apply_to(&self, settings: &mut GradeSettings) -> Result<(), Diagnostic> {
        let build = self.build.as_deref().map(command_words).transpose();
        let build = build.map_err(|why| Diagnostic::error(format!("--build: {why}")))?;
        if !self.command.is_empty() {
            settings.default_language.command = Some(self.command.clone());
            settings.languages.clear();
        }
        for language in settings.languages.iter_mut().chain([&mut settings.default_language]) {
            language.build = build.clone().or(language.build.take());
        }
        settings.timeout = self.timeout.or(settings.timeout);
        settings.deadline = self.deadline.or(settings.deadline);
        settings.fresh = self.fresh.unwrap_or(settings.fresh);
        settings.probe = self.probe.unwrap_or(settings.probe);
        if let Some(seed) = &self.seed {
            settings.seed = seed.clone();
        }
        if self.no_explain {
            settings.explain = Some(false);
        }
        Ok(())
    }
}

impl CheckArguments {
    pub fn options(&self) -> CheckOptions {
        CheckOptions { format: self.format, is_verbose: self.verbose, explains: !self.no_explain }
    }
}

impl RunArguments {
    pub fn options(&self) -> RunOptions {
        RunOptions {
            format: self.format,
            traces: self.trace,
            show: self.show,
            is_verbose: self.verbose,
            svg: self.svg.clone(),
            is_unsolved: self.unsolved,
            html: self.html.clone(),
            shows_hidden: self.show_hidden,
            is_forced: self.force,
        }
    }
}

impl GenerateArguments {
    pub fn options(&self) -> GenerateOptions {
        GenerateOptions {
            file: self.file.clone(),
            count: self.count,
            versions: self.versions,
            seed: self.seed.clone(),
            size: self.size,
            output: self.output.clone(),
            is_forced: self.force,
        }
    }
}

impl SheetArguments {
    pub fn options(&self) -> SheetOptions {
        SheetOptions { format: self.format, output: self.output.clone(), is_forced: self.force }
    }
}

impl GradescopeArguments {
    pub fn options(&self) -> GradescopeOptions {
        GradescopeOptions { output: self.output.clone(), binary: self.binary.clone(), is_forced: self.force }
    }
}

impl GradeArguments {
    pub fn options(&self) -> GradeOptions {
        let confine =
            if self.confine || self.fallback_user.is_some() { Some(true) } else { self.no_confine.then_some(false) };
        GradeOptions {
            submission: self.submission.clone(),
            class: self.submissions.clone(),
            gradebook: self
                .gradebook
                .clone()
                .zip(self.column.clone())
                .map(|(path, column)| GradebookOptions { path, column }),
            feedback: self.feedback.clone(),
            confine,
            fallback_user: self.fallback_user,
            format: self.format,
            output: self.output.clone(),
            is_forced: self.force,
            html: self.html.clone(),
            arguments: std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect(),
            overrides: self.selection.set.clone(),
            shows_hidden: self.show_hidden,
            is_verbose: self.verbose,
        }
    }
}
