//! The command line: arguments, `scn.toml`, output and exit statuses.

mod arguments;
mod bless;
mod config;
mod console;
mod export;
mod fmt;
mod generate;
mod grade;
mod init;
mod languages;
mod output;
mod run;
mod solution;

use std::path::PathBuf;
use std::process::ExitCode;

use arguments::{AuditFormat, CheckArguments, CheckFormat, Cli, Command, Common, RunSelection};
use clap::{CommandFactory, Parser};
use config::Config;
use console::Console;
use output::OutputGuard;

use crate::author::audit::{self, audit};
use crate::base::source::{Diagnostic, Sources};
use crate::check::compile::Suite;
use crate::check::evaluate::Status;
use crate::check::report::{self, FileReport, Palette, Report, Tally};
use crate::grade::{Overlay, SolutionCommand};
use crate::host::Checker;
use crate::lang::syntax::parse_setting;
use crate::solve::search::Limits;

/// Why a command could not do its work.
enum Abort {
    Errors(Vec<Diagnostic>),
    /// Standard output cannot be written.
    Output(std::io::Error),
}

impl From<Diagnostic> for Abort {
    fn from(error: Diagnostic) -> Self {
        Self::Errors(vec![error])
    }
}

type CommandResult = Result<Status, Abort>;

/// Runs the `scn` command. This is not part of the library's interface.
pub fn main() -> ExitCode {
    if let Some(status) = crate::grade::run_as_launcher() {
        return status;
    }
    let cli = Cli::parse();
    let console = Console::new(cli.common.color);
    let status = dispatch(&cli, &console).unwrap_or_else(|abort| {
        match abort {
            Abort::Errors(errors) => errors.iter().for_each(|error| console.complain(error)),
            // Whoever closed the pipe has read enough.
            Abort::Output(error) if error.kind() == std::io::ErrorKind::BrokenPipe => {}
            Abort::Output(error) => console.complain(&Diagnostic::error(format!("cannot write the output: {error}"))),
        }
        Status::Error
    });
    ExitCode::from(match status {
        _ if crate::grade::is_stopped() => 130,
        Status::Passed => 0,
        Status::Failed => 1,
        Status::Error => 2,
    })
}

fn dispatch(Cli { command, common }: &Cli, console: &Console) -> CommandResult {
    match command {
        Command::Check(arguments) => {
            let mut job = Job::new(common, &arguments.paths, &arguments.selection)?;
            job.checker.explains = !arguments.no_explain;
            job.perform(console, || check(&job, arguments, console))
        }
        Command::Run(arguments) => {
            let mut job = Job::new(common, std::slice::from_ref(&arguments.file), &arguments.selection)?;
            job.checker.compiler.keeps_expectations = false;
            job.perform(console, || run::run(&job, arguments, console))
        }
        Command::Bless { paths, all } => {
            let job = Job::new(common, paths, &RunSelection::default())?;
            job.perform(console, || bless::bless(&job, *all, console))
        }
        Command::Fmt { paths, check } => {
            let job = Job::new(common, paths, &RunSelection::default())?;
            job.perform(console, || fmt::fmt(&job, *check, console))
        }
        Command::Lsp { .. } => Ok(crate::editor::server::serve()?),
        Command::Audit { paths, selection, format } => {
            let job = Job::new(common, paths, selection)?;
            job.perform(console, || review(&job, *format, console))
        }
        Command::Generate(arguments) => {
            let selection = RunSelection { filter: arguments.filter.clone(), set: Vec::new() };
            let job = Job::new(common, std::slice::from_ref(&arguments.file), &selection)?;
            job.perform(console, || generate::generate(&job, arguments, console))
        }
        Command::Export(what) => export::export(common, what, console),
        Command::Grade(arguments) => grade::grade(common, arguments, console),
        Command::Init { folder } => init::init(folder, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "scn", &mut script);
            console.print(&String::from_utf8_lossy(&script)).map(|()| Status::Passed)
        }
    }
}

/// What a command works on, from its flags and `scn.toml` together.
struct Job {
    checker: Checker,
    paths: Vec<PathBuf>,
    config: Config,
}

impl Job {
    fn new(common: &Common, paths: &[PathBuf], selection: &RunSelection) -> Result<Self, Abort> {
        let config = Config::find(common.config.as_deref(), &[]).map_err(Abort::Errors)?;
        Self::with_config(config, common, paths, selection)
    }

    /// For grading and exporting, where the scenarios' own `scn.toml` wins over the working folder's.
    fn of_course(common: &Common, paths: &[PathBuf], selection: &RunSelection) -> Result<Self, Abort> {
        let config = Config::find(common.config.as_deref(), paths).map_err(Abort::Errors)?;
        let mut job = Self::with_config(config, common, paths, selection)?;
        job.checker.compiler.keeps_batches = true;
        Ok(job)
    }

    fn with_config(
        config: Config,
        common: &Common,
        paths: &[PathBuf],
        selection: &RunSelection,
    ) -> Result<Self, Abort> {
        let mut checker = Checker { jobs: common.jobs.or(config.jobs), ..Checker::new() };
        checker.runner.limits = Limits { clock: checker.runner.limits.clock, ..config.limits };
        checker.compiler.filter = selection.filter.clone();
        checker.compiler.set(selection.set.iter().map(|text| parse_setting("--set", text)).collect::<Result<_, _>>()?);
        Ok(Self { checker, paths: if paths.is_empty() { config.paths.clone() } else { paths.to_vec() }, config })
    }

    fn sources(&self) -> &Sources {
        &self.checker.compiler.assets.sources
    }

    /// It knows the files that have been read so far, so the scenarios must be compiled first.
    fn guard(&self, suites: &[Suite], is_forced: bool) -> OutputGuard {
        let mut inputs = output::inputs(self.sources());
        inputs.extend(self.config.file.clone());
        inputs.extend(Overlay::new(&self.config.grade.files).unwrap_or_default().originals().map(PathBuf::from));
        inputs.extend(self.config.grade.solution.iter().flat_map(SolutionCommand::named_paths));
        let may_lack_inputs = suites.iter().any(|suite| !suite.errors.is_empty());
        OutputGuard { inputs, may_lack_inputs, submissions: Vec::new(), is_forced }
    }

    fn perform<T: Send>(&self, console: &Console, work: impl FnOnce() -> Result<T, Abort> + Send) -> Result<T, Abort> {
        console.showing_progress(&self.checker.runner.progress, || self.checker.on_threads(work)?)
    }
}

fn check(job: &Job, arguments: &CheckArguments, console: &Console) -> CommandResult {
    let (files, mut tally) = (job.checker.reports(&job.paths), Tally::default());
    let of_file: fn(&FileReport, bool, Palette) -> String = match arguments.format {
        CheckFormat::Terminal => report::terminal::file,
        CheckFormat::Github => |file, verbose, palette| report::github::file(file, verbose, palette, in_repository),
        CheckFormat::Json | CheckFormat::Junit => {
            let report = Report { files: files.collect() };
            let write =
                if arguments.format == CheckFormat::Json { report::json::report } else { report::junit::report };
            return console.print(&write(&report)).map(|()| report.status());
        }
    };
    for file in files {
        tally.extend(file.runs.iter().map(|run| run.status()));
        console.print(&of_file(&file, arguments.verbose, console.palette))?;
    }
    console.print(&format!("{tally}\n")).map(|()| tally.status())
}

/// GitHub reads a path from the top of the repository, whatever the job's working folder is.
fn in_repository(file: &str) -> String {
    let from_top = || {
        let top = PathBuf::from(std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        let whole = PathBuf::from(file).canonicalize().ok()?;
        Some(whole.strip_prefix(top).ok()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    };
    from_top().unwrap_or(file.into())
}

fn review(job: &Job, format: AuditFormat, console: &Console) -> CommandResult {
    let suites: Vec<_> = job.checker.batches(&job.paths).flatten().collect();
    let audit = audit(&suites, &job.checker.runner);
    console.print(&match format {
        AuditFormat::Terminal => audit::report::terminal(&audit, console.palette),
        AuditFormat::Json => audit::report::json(&audit),
    })?;
    Ok(Tally { passed: 0, failed: audit::report::totals(&audit).0, errors: audit.errors.len() }.status())
}
