//! The commands and their flags. A doc comment here is text of `--help`, so most types have none.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ColorChoice, Parser, Subcommand};

use crate::author::audit::command::AuditFormat;
use crate::author::generate::{MOST_VERSIONS, SuiteRequest};
use crate::author::sheet::SheetFormat;
use crate::author::{RunFormat, Show};
use crate::grade::report::GradeFormat;
use crate::grade::{Fresh, ProbeSuite};
use crate::host::command::CheckFormat;

const STATUSES: &str = "Exit status: 0 when all pass, 1 for a mismatch, 2 when something could not be checked.";

/// Executable specifications for A* search assignments
#[derive(Parser)]
#[command(name = "scn", version, after_help = STATUSES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "For every command")]
pub struct Common {
    /// Use this file, not the nearest scn.toml
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// How many runs or submissions go at once [default: all cores]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run scenarios, and compare their results with what they expect
    Check(CheckArguments),
    /// Print and draw each run's results, and ignore its expectations
    Run(RunArguments),
    /// Write actual values into holes, such as `expect cost == ?`
    Bless {
        /// Files, and folders to look for .scn files in [default: scenarios]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Also rewrite failing `RESULT == VALUE` lines
        #[arg(long)]
        all: bool,
    },
    /// Lay files out in the one style
    Fmt {
        /// Files, folders to look for .scn files in, or - for standard input [default: scenarios]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Change nothing, and exit with 1 if a file would change
        #[arg(long)]
        check: bool,
    },
    /// Serve an editor, by the Language Server Protocol
    Lsp {
        /// Changes nothing; some editors pass it
        #[arg(long)]
        stdio: bool,
    },
    /// Find what a suite leaves unstated or untested
    Audit {
        /// Files, and folders to look for .scn files in [default: scenarios]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        selection: RunSelection,
        /// The form of the report
        #[arg(long, default_value = "terminal")]
        format: AuditFormat,
    },
    /// Make up scenarios that catch the usual mistakes, or versions of a written question
    Generate(GenerateArguments),
    /// Write tests as plain files, an autograder, a handout for students, or question sheets
    #[command(subcommand)]
    Export(Export),
    /// Run a program on each scenario, and mark its answers
    Grade(GradeArguments),
    /// Write a working example and scn.toml; nothing is overwritten
    Init {
        /// Where to write them
        #[arg(value_name = "DIR", default_value = ".")]
        folder: PathBuf,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Default)]
pub struct RunSelection {
    /// Only the runs whose names contain this
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub filter: Option<String>,
    /// Override a setting, as in --set "ties lifo"; may be repeated
    #[arg(long, value_name = "SETTING")]
    pub set: Vec<String>,
}

#[derive(Args)]
pub struct CheckArguments {
    /// Files, and folders to look for .scn files in [default: scenarios]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub selection: RunSelection,
    /// List every run
    #[arg(long, short)]
    pub verbose: bool,
    /// The form of the report
    #[arg(long, default_value = "terminal")]
    pub format: CheckFormat,
    /// Do not try rival conventions on runs that fail
    #[arg(long)]
    pub no_explain: bool,
}

#[derive(Args)]
pub struct RunArguments {
    /// Files, and folders to look for .scn files in [default: scenarios]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub selection: RunSelection,
    /// The form of the results
    #[arg(long, default_value = "terminal", conflicts_with_all = ["trace", "verbose", "svg", "html"])]
    pub format: RunFormat,
    /// Print only the expansions, by `print`, as they happen
    #[arg(long, conflicts_with_all = ["show", "svg", "html"])]
    pub trace: bool,
    /// Number a grid's cells, or list the frontier at each step
    #[arg(long, value_name = "WHAT", conflicts_with_all = ["svg", "html"])]
    pub show: Option<Show>,
    /// Say which engine ran, and what in the scenario kept it from a faster one
    #[arg(short, long, conflicts_with_all = ["trace", "svg", "html"])]
    pub verbose: bool,
    /// Write a figure of one run
    #[arg(long, value_name = "OUT")]
    pub svg: Option<PathBuf>,
    /// Leave the answer out of the figure
    #[arg(long, requires = "svg")]
    pub unsolved: bool,
    /// Write a page that steps through the runs
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
    /// Draw hidden runs too; not for students' eyes
    #[arg(long)]
    pub show_hidden: bool,
    /// Replace a file that is no earlier output of this kind
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct GenerateArguments {
    /// A .scn file with the rules and at least one example
    pub file: PathBuf,
    /// Learn only from the runs whose names contain this
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub filter: Option<String>,
    /// How many scenarios to write
    #[arg(long, value_name = "N", default_value = "20", value_parser = between(1, SuiteRequest::MOST_COUNT))]
    pub count: usize,
    /// Instead, write each scenario so many times, whole and as hard, with another problem
    #[arg(long, value_name = "N", value_parser = between(1, MOST_VERSIONS), conflicts_with_all = ["count", "size"])]
    pub versions: Option<usize>,
    /// One seed always gives the same file
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    pub seed: String,
    /// The most cells on a side, nodes, moves of a puzzle, or items of a list [default: as in the examples]
    #[arg(long, value_name = "N", value_parser = between(2, SuiteRequest::MOST_SIZE))]
    pub size: Option<usize>,
    /// The file to write
    #[arg(long, short, value_name = "NEW.scn")]
    pub output: PathBuf,
    /// Replace a file that is no earlier output of this kind
    #[arg(long)]
    pub force: bool,
}

#[derive(Subcommand)]
pub enum Export {
    /// Write each run's input, and a right answer in the form of `output`
    Tests {
        /// Files, and folders to look for .scn files in [default: scenarios]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Only the runs whose names contain this
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        filter: Option<String>,
        /// The folder to write to. It gets the folders `visible` and `hidden`
        #[arg(long, short, value_name = "DIR")]
        output: PathBuf,
        /// Replace tests that have been edited
        #[arg(long)]
        force: bool,
    },
    /// Write a zip file to upload to Gradescope, with the settings of scn.toml
    Gradescope(GradescopeArguments),
    /// Write the visible runs and an scn.toml, for students to grade themselves
    Handout {
        /// Files, and folders to look for .scn files in [default: scenarios]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The folder to write to
        #[arg(long, short, value_name = "DIR")]
        output: PathBuf,
        /// Replace files that have been edited
        #[arg(long)]
        force: bool,
    },
    /// Write a question sheet and a key for each scenario
    Sheet(SheetArguments),
}

#[derive(Args)]
pub struct SheetArguments {
    /// Files, and folders to look for .scn files in [default: scenarios]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Only the runs whose names contain this
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub filter: Option<String>,
    /// LaTeX with TikZ figures, or Markdown with SVG figures
    #[arg(long, default_value = "latex")]
    pub format: SheetFormat,
    /// The folder to write to. It gets the folders `sheets` and `keys`
    #[arg(long, short, value_name = "DIR")]
    pub output: PathBuf,
    /// Replace files that have been edited
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct GradescopeArguments {
    /// Files, and folders to look for .scn files in [default: scenarios]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The zip file to write
    #[arg(long, short, value_name = "FILE")]
    pub output: PathBuf,
    /// Replace a file that is no earlier output of this kind
    #[arg(long)]
    pub force: bool,
    /// An `scn` for x86-64 Linux to put in [default: this one]
    #[arg(long, value_name = "FILE")]
    pub binary: Option<PathBuf>,
    #[command(flatten)]
    pub grading: GradingFlags,
}

/// What `scn grade` does, and an exported autograder will do.
#[derive(Args)]
pub struct GradingFlags {
    /// A command to run once for each submission, before its runs
    #[arg(long, value_name = "COMMAND")]
    pub build: Option<String>,
    /// How long one run of the program may take [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<f64>,
    /// How long a whole submission may take, with its build
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub deadline: Option<f64>,
    /// Add so many hidden runs, made up for each submission
    #[arg(long, value_name = "N", value_parser = between(0, Fresh::MOST))]
    pub fresh: Option<usize>,
    /// Try up to so many small made-up problems for no marks, and show the smallest that fails
    #[arg(long, value_name = "N", value_parser = between(0, ProbeSuite::MOST))]
    pub probe: Option<usize>,
    /// What fresh runs and probes are made from; keep it secret [default with --fresh: a random one]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub seed: Option<String>,
    /// Do not say which rival a wrong program behaves as
    #[arg(long)]
    pub no_explain: bool,
    /// The program and its arguments; no shell is involved
    #[arg(last = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
}

fn between(least: usize, most: usize) -> RangedU64ValueParser<usize> {
    (least as u64..=most as u64).into()
}

#[derive(Args)]
pub struct GradeArguments {
    /// Files, and folders to look for .scn files in [default: scenarios]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub selection: RunSelection,
    /// The folder that the program is in, and is run in [default: the working folder]
    #[arg(long, value_name = "DIR", conflicts_with = "submissions")]
    pub submission: Option<PathBuf>,
    /// Grade a class: a folder or a zip, as a platform hands it over
    #[arg(long, value_name = "PATH")]
    pub submissions: Option<PathBuf>,
    /// Write this exported gradebook to --output, with the marks in --column
    #[arg(long, value_name = "FILE", requires_all = ["submissions", "column", "output"], conflicts_with = "format")]
    pub gradebook: Option<PathBuf>,
    /// The heading of the gradebook's column for the marks
    #[arg(long, value_name = "NAME", requires = "gradebook", allow_hyphen_values = true)]
    pub column: Option<String>,
    /// Write a report for each student into this folder
    #[arg(long, value_name = "DIR", requires = "submissions", conflicts_with = "show_hidden")]
    pub feedback: Option<PathBuf>,
    #[command(flatten)]
    pub grading: GradingFlags,
    /// Hold each program to its own copy; the default for other people's code
    #[arg(long)]
    pub confine: bool,
    /// Run programs with all your rights
    #[arg(long, conflicts_with_all = ["confine", "fallback_user"])]
    pub no_confine: bool,
    /// Where the kernel cannot confine programs, run them as this user instead; needs root
    #[arg(long, value_name = "UID", value_parser = clap::value_parser!(u32).range(1..i64::from(u32::MAX)))]
    pub fallback_user: Option<u32>,
    /// The form of the report
    #[arg(long, default_value = "terminal")]
    pub format: GradeFormat,
    /// Write a page that steps through the failed runs, beside the program's own search
    #[arg(long, value_name = "FILE", conflicts_with = "submissions")]
    pub html: Option<PathBuf>,
    /// Write the report to this file, and print the usual one
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace a file that is no earlier output of this kind
    #[arg(long)]
    pub force: bool,
    /// Say why hidden runs fail; not for students' eyes
    #[arg(long)]
    pub show_hidden: bool,
    /// List every run of every submission, and every failure in full
    #[arg(long, short)]
    pub verbose: bool,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds: &f64| *seconds > 0.0).ok_or("it must be a number of seconds, more than 0")
}
