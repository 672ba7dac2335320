//! The command line: `arguments` and `scn.toml` (`config`) come in, and an exit status goes out.
//!
//! `options` turns the two into plain values, and [`dispatch`] hands those to the command's function in its own room.

mod arguments;
mod config;
mod config_entry;
mod options;

use std::process::ExitCode;
use std::slice;

use arguments::{Cli, Command, Export, RunSelection};
use clap::{ColorChoice, CommandFactory, Parser};
use config::Config;

use crate::author::audit::command::audit;
use crate::author::generate::command::generate;
use crate::author::sheet::export_sheets;
use crate::author::{bless, fmt, init, run};
use crate::base::source::Diagnostic;
use crate::check::evaluate::Status;
use crate::grade::{export, grade, is_stopped, run_as_launcher};
use crate::host::command::{Abort, CommandResult, Console, check};

/// Runs the `scn` command. This is not part of the library's interface.
pub fn main() -> ExitCode {
    if let Some(status) = run_as_launcher() {
        return status;
    }
    let cli = Cli::parse();
    let console = Console::new(match cli.common.color {
        ColorChoice::Auto => None,
        ColorChoice::Always => Some(true),
        ColorChoice::Never => Some(false),
    });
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
        _ if is_stopped() => 130,
        Status::Passed => 0,
        Status::Failed => 1,
        Status::Error => 2,
    })
}

fn dispatch(Cli { command, common }: &Cli, console: &Console) -> CommandResult {
    match command {
        Command::Check(arguments) => {
            let (job, _) = common.job(&arguments.paths, &arguments.selection)?;
            check(job, &arguments.options(), console)
        }
        Command::Run(arguments) => {
            let (job, settings) = common.job(&arguments.paths, &arguments.selection)?;
            run(job, &arguments.options(), || settings.staff_files(), console)
        }
        Command::Bless { paths, all } => {
            let (job, _) = common.job(paths, &RunSelection::default())?;
            bless(&job, *all, console)
        }
        Command::Fmt { paths, check } => {
            let (job, _) = common.job(paths, &RunSelection::default())?;
            fmt(&job, *check, console)
        }
        Command::Lsp { .. } => Ok(crate::editor::server::serve(Config::limits_for)?),
        Command::Audit { paths, selection, format } => {
            let (job, _) = common.job(paths, selection)?;
            audit(&job, *format, console)
        }
        Command::Generate(arguments) => {
            let selection = RunSelection::by_filter(arguments.filter.as_deref());
            let (job, settings) = common.job(slice::from_ref(&arguments.file), &selection)?;
            generate(&job, &arguments.options(), &settings, console)
        }
        Command::Export(Export::Tests { paths, filter, output, force }) => {
            let course = common.course(paths, &RunSelection::by_filter(filter.as_deref()), None)?;
            export::tests(&course, output, *force, console)
        }
        Command::Export(Export::Gradescope(arguments)) => {
            let course = common.course(&arguments.paths, &RunSelection::default(), Some(&arguments.grading))?;
            export::gradescope(course, &arguments.options(), console)
        }
        Command::Export(Export::Handout { paths, output, force }) => {
            export::handout(&common.course(paths, &RunSelection::default(), None)?, output, *force, console)
        }
        Command::Export(Export::Sheet(arguments)) => {
            let (job, _) = common.job(&arguments.paths, &RunSelection::by_filter(arguments.filter.as_deref()))?;
            export_sheets(&job, &arguments.options(), console)
        }
        Command::Grade(arguments) => {
            let course = common.course(&arguments.paths, &arguments.selection, Some(&arguments.grading));
            grade(course, &arguments.options(), console)
        }
        Command::Init { folder } => init(folder, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "scn", &mut script);
            console.print(&String::from_utf8_lossy(&script)).map(|()| Status::Passed)
        }
    }
}
