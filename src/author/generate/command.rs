//! `scn generate`: plans a suite from the examples, and holds its file to `scn check` before it is written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::generated_file::{GeneratedFile, ScenarioWriter, scenarios_text, with_checksum};
use super::versions::{self, Versions};
use super::{
    MadeUpCase, ProblemGenerator, SuitePlan, SuiteRequest, UnstatedPolicy, Visibility, file_text, learn_generators,
    report,
};
use crate::author::scenarios::{by_scenario, failures};
use crate::base::source::wording::{count, quote, safe_line, series_of_first};
use crate::base::source::{Diagnostic, Source, Text};
use crate::check::compile::{CompiledRun, Compiler, Suite};
use crate::check::evaluate::Status;
use crate::check::explain::Budget;
use crate::host::Checker;
use crate::host::command::{Abort, CommandResult, Console, Job};
use crate::host::output::{OutputGuard, unwritable};
use crate::host::paths::{folder_of, has_extension};
use crate::lang::syntax::in_style;

/// These are the options of `scn generate`.
pub struct GenerateOptions {
    /// The file with the rules and the examples.
    pub file: PathBuf,
    /// How many scenarios to write.
    pub count: usize,
    /// If it is set, each scenario is written so many times instead.
    pub versions: Option<usize>,
    pub seed: String,
    /// The most cells on a side, nodes, moves or items. Without it, sizes are as in the examples.
    pub size: Option<usize>,
    pub output: PathBuf,
    /// Whether a file that is no earlier output may be replaced.
    pub is_forced: bool,
}

/// A grading setup is what `scn generate` needs of `[grade]`, as only grading can start the instructor's `solution`.
pub trait GradingSetup: Sync {
    /// The instructor's files, which no output may replace.
    fn staff_files(&self) -> Vec<PathBuf>;

    /// `None` if there is no solution. It is an error if the solution fails a run of `suites`.
    fn solution_veto(&self, checker: &Checker, suites: &[Suite]) -> Result<Option<SolutionVeto>, Abort>;

    /// Whether Ctrl-C was pressed since the solution was first started.
    fn is_interrupted(&self) -> bool;

    /// The error for when the solution fails every scenario that was tried.
    fn all_vetoed(&self) -> Diagnostic;
}

/// A solution's veto says whether the solution fails a made-up scenario, which is then not used.
pub type SolutionVeto = Box<dyn Fn(&ProblemGenerator, &[MadeUpCase]) -> bool>;

/// Writes a file of made-up scenarios under the rules of the job's one file. It fails if too few could be made.
pub fn generate(job: &Job, options: &GenerateOptions, grading: &dyn GradingSetup, console: &Console) -> CommandResult {
    job.perform(console, || {
        let suites = job.compile();
        let path = &options.output;
        if !has_extension(path, "scn") {
            return Err(unwritable(path, "its name must end in `.scn`").into());
        }
        let guard = job.guard(&suites, grading.staff_files(), options.is_forced);
        guard.check(path, &GeneratedFile)?;
        check_examples(job, &suites, options)?;
        if let Some(wanted) = options.versions {
            return generate_versions(job, &suites, wanted, options, &guard, console);
        }
        let (mut generators, refusals) = usable_generators(&suites)?;
        if let Some(size) = options.size {
            generators.iter_mut().for_each(|generator| generator.allow_size(size));
        }

        let plan = plan(job, &suites, &generators, options, grading)?;
        if plan.scenarios.is_empty() {
            let error =
                Diagnostic::error("no problem could be made up that fits the rules and what the examples expect");
            let error = error.help("add an example that is smaller, or easier to solve");
            return Err(Abort::Errors(refusals.into_iter().chain([error]).collect()));
        }

        let stem = options.file.file_stem().unwrap_or_default().to_string_lossy();
        write_file(job, &|import_path| file_text(&generators, &plan, &stem, import_path), options, &guard)?;
        refusals.into_iter().try_for_each(|refusal| console.show(&refusal.warning()))?;
        console.print(&summary(&generators, &plan, options))?;
        Ok(if plan.scenarios.len() < options.count { Status::Failed } else { Status::Passed })
    })
}

fn generate_versions(
    job: &Job,
    suites: &[Suite],
    wanted: usize,
    options: &GenerateOptions,
    guard: &OutputGuard,
    console: &Console,
) -> CommandResult {
    let scenarios =
        by_scenario(suites.iter().flat_map(|suite| &suite.entries).filter(|entry| entry.is_chosen).collect());
    let found: Vec<_> = scenarios.par_iter().map(|entries| Versions::new(entries, wanted, &options.seed)).collect();
    let (mut all, mut complaints) = (Vec::new(), Vec::new());
    for versions in found {
        complaints.extend(
            versions.as_ref().map_or_else(|refusal| Some(refusal.clone()), |versions| versions.shortfall(wanted)),
        );
        all.extend(versions.ok().filter(|versions| versions.count() > 0));
    }
    if all.is_empty() {
        return Err(Abort::Errors(complaints));
    }
    write_file(job, &|import_path| versions::file_text(&all, import_path), options, guard)?;
    let status = if complaints.is_empty() { Status::Passed } else { Status::Failed };
    complaints.into_iter().try_for_each(|complaint| console.show(&complaint.warning()))?;
    let made =
        all.iter().map(|versions| format!("{} of {}", count(versions.count(), "version"), quote(versions.name())));
    let summary = format!("wrote {}: {}", options.output.display(), series_of_first(made, 10, "and"));
    console.print(&(safe_line(&summary) + "\n")).map(|()| status)
}

fn write_file(job: &Job, write: &ScenarioWriter, options: &GenerateOptions, guard: &OutputGuard) -> Result<(), Abort> {
    let (path, folder) = (&options.output, folder_of(&options.output));
    let folder = std::fs::create_dir_all(folder)
        .and_then(|()| folder.canonicalize())
        .map_err(|error| unwritable(path, error))?;
    let header = header(options, job.checker.compiler.filter.as_ref());
    let text = with_checksum(&in_style(header + &scenarios_text(write, &options.file, &folder)));
    check_text(job, path, &text)?;
    Ok(guard.write(path, &GeneratedFile, text)?)
}

/// Chooses the scenarios. It is an error if that is interrupted, or if the solution's veto leaves none.
fn plan<'a>(
    job: &Job,
    suites: &[Suite],
    generators: &'a [ProblemGenerator],
    options: &GenerateOptions,
    grading: &dyn GradingSetup,
) -> Result<SuitePlan<'a>, Abort> {
    // A solution has no say where a program is sent nothing.
    let has_say = generators.iter().all(|generator| generator.is_sent);
    let veto = if has_say { grading.solution_veto(&job.checker, suites)? } else { None };
    let request = SuiteRequest {
        count: options.count,
        seed: &options.seed,
        size: options.size,
        effort: 4 * Budget::SECOND,
        is_small: false,
        is_vetoed: &|generator, cases| veto.as_ref().is_some_and(|rejects| rejects(generator, cases)),
    };
    let plan = SuitePlan::new(generators, &request);
    if grading.is_interrupted() {
        return Err(Diagnostic::error("generating was interrupted, so nothing is written").into());
    } else if plan.scenarios.is_empty() && plan.vetoed > 0 {
        return Err(grading.all_vetoed().into());
    }
    Ok(plan)
}

/// What is printed once the file is written.
fn summary(generators: &[ProblemGenerator], plan: &SuitePlan, options: &GenerateOptions) -> String {
    let made = plan.scenarios.len();
    let mut text = format!("wrote {}: {}\n", safe_line(&options.output.to_string_lossy()), count(made, "scenario"));
    text += &report::report(generators, plan);
    if options.size.is_some() && !generators.iter().any(ProblemGenerator::has_sizes) {
        text += "note: `--size` changes nothing, as nothing that varies here has a size\n";
    }
    if plan.vetoed > 0 {
        text += &format!("note: `solution` vetoed {}\n", count(plan.vetoed, "made-up scenario"));
    }
    if made < options.count {
        text += &shortfall(generators, made, options.count);
    }
    text
}

/// Says why there are fewer scenarios than were asked for.
fn shortfall(generators: &[ProblemGenerator], made: usize, wanted: usize) -> String {
    let mut text = format!("\nonly {made} of the {wanted} could be made, as no more different problems were found\n");
    let ranges: BTreeSet<String> = generators.iter().flat_map(ProblemGenerator::ranges).collect();
    if !ranges.is_empty() {
        let ranges = safe_line(&series_of_first(ranges.into_iter(), 5, "and"));
        text += &format!("note: numbers keep to the examples' range: {ranges}\n");
        text += "help: add an example with the least values that the handout allows, and one with the greatest\n";
    }
    text
}

/// It is an error if an example fails.
fn check_examples(job: &Job, suites: &[Suite], options: &GenerateOptions) -> Result<(), Abort> {
    if options.file.is_dir() {
        return Err(Diagnostic::error(format!("`{}` is a folder", options.file.display()))
            .help("name one file")
            .into());
    }
    let entries = suites.iter().flat_map(|suite| &suite.entries);
    let mut errors = failures(job, suites);
    errors.extend(entries.filter_map(|entry| entry.protocol.as_ref().err()).flatten().cloned());
    if !errors.is_empty() {
        errors.push(Diagnostic::error("nothing is made until the examples pass").help("`scn check` says more"));
        return Err(Abort::Errors(errors));
    }
    Ok(())
}

/// The generators that the examples give, and why other runs give none. It is an error if no run has one.
fn usable_generators(suites: &[Suite]) -> Result<(Vec<ProblemGenerator>, Vec<Diagnostic>), Abort> {
    let entries: Vec<&CompiledRun> = suites.iter().flat_map(|suite| &suite.entries).collect();
    let (mut usable, mut errors) = (Vec::new(), Vec::new());
    for generator in learn_generators(&entries, &[], UnstatedPolicy::Tested, Visibility::AsExamples) {
        match generator {
            Ok(generator) => usable.push(generator),
            Err(refusal) => errors.push(refusal),
        }
    }
    if usable.is_empty() { Err(Abort::Errors(errors)) } else { Ok((usable, errors)) }
}

/// Fails unless `text` would pass `scn check` as the file `path`.
fn check_text(job: &Job, path: &Path, text: &str) -> Result<(), Abort> {
    let compiler = Compiler::new(job.checker.compiler.assets.clone());
    let mut errors = failures(job, &[compiler.source(&Source::new(path, text.into()))]);
    if errors.is_empty() {
        return Ok(());
    }
    errors.push(unwritable(path, "it would not pass `scn check`"));
    Err(Abort::Errors(errors))
}

/// The file's first line, which says how to make it again.
fn header(
    GenerateOptions { file, count, versions, seed, size, .. }: &GenerateOptions,
    filter: Option<&String>,
) -> String {
    let mut flags = versions.map_or(format!("--count {count}"), |versions| format!("--versions {versions}"));
    flags.extend(size.map(|size| format!(" --size {size}")));
    let texts = [("filter", filter), ("seed", Some(seed).filter(|seed| !seed.is_empty()))];
    flags.extend(texts.into_iter().filter_map(|(flag, text)| Some(format!(" --{flag} {}", Text::literal(text?)))));
    let origin = safe_line(&format!("{} with {flags}", file.file_name().unwrap_or_default().to_string_lossy()));
    format!("# Made by `scn generate` from {origin}.\n\n")
}
