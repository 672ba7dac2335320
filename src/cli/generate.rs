//! `scn generate`: decides where the new file goes, and holds it to `scn check` before it is written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::arguments::GenerateArguments;
use super::console::Console;
use super::grade::watch_for_ctrl_c;
use super::output::{OutputKind, has_extension, unwritable, with_checksum};
use super::{Abort, CommandResult, Job, solution};
use crate::author::generate::{
    ProblemGenerator, SuitePlan, SuiteRequest, UnstatedPolicy, Visibility, file_text, models, report,
};
use crate::base::source::wording::{count, safe_line, series_of_first};
use crate::base::source::{Diagnostic, Source, Text};
use crate::check::compile::{CompiledRun, Compiler, Suite};
use crate::check::evaluate::Status;
use crate::check::explain::Budget;
use crate::grade::{Exam, Veto, all_vetoed, is_interrupted};
use crate::host::Checker;
use crate::lang::syntax::{files_named, in_style};

pub fn generate(job: &Job, arguments: &GenerateArguments, console: &Console) -> CommandResult {
    let suites: Vec<Suite> = job.checker.batches(&job.paths).flatten().collect();
    let path = &arguments.output;
    if !has_extension(path, "scn") {
        return Err(unwritable(path, "its name must end in `.scn`").into());
    }
    let guard = job.guard(&suites, arguments.force);
    guard.check(path, OutputKind::Scenarios)?;
    let (mut models, refusals) = usable_models(job, &suites, arguments)?;
    models.iter_mut().zip(arguments.size.into_iter().cycle()).for_each(|(model, size)| model.allow_size(size));
    let veto = veto(job, &suites, &models)?;
    let order = SuiteRequest {
        count: arguments.count,
        seed: &arguments.seed,
        size: arguments.size,
        effort: 4 * Budget::SECOND,
        is_small: false,
        is_vetoed: &|model, cases| veto.rejects(model, cases),
    };
    let plan = SuitePlan::new(&models, &order);
    if is_interrupted() {
        return Err(Diagnostic::error("generating was interrupted, so nothing is written").into());
    } else if plan.tests.is_empty() && plan.vetoed > 0 {
        return Err(all_vetoed("scenario").into());
    } else if plan.tests.is_empty() {
        let error = Diagnostic::error("no problem could be made up that fits the rules and what the examples expect");
        return Err(Abort::Errors(
            refusals.into_iter().chain([error.help("add an example that is smaller, or easier to solve")]).collect(),
        ));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let folder = std::fs::create_dir_all(folder)
        .and_then(|()| folder.canonicalize())
        .map_err(|error| unwritable(path, error))?;
    let text = with_checksum(&in_style(header(arguments) + &placed(&models, &plan, &arguments.file, &folder)));
    check_text(job, path, &text)?;
    guard.write(path, OutputKind::Scenarios, text)?;

    refusals.into_iter().try_for_each(|refusal| console.show(&refusal.warning()))?;
    let mut report = format!("wrote {}: {}\n", safe_line(&path.to_string_lossy()), count(plan.tests.len(), "scenario"));
    report += &report::report(&models, &plan);
    if arguments.size.is_some() && !models.iter().any(ProblemGenerator::has_sizes) {
        report += "note: `--size` changes nothing, as nothing that varies here has a size\n";
    }
    if plan.vetoed > 0 {
        report += &format!("note: `solution` vetoed {}\n", count(plan.vetoed, "made-up scenario"));
    }
    let is_short = plan.tests.len() < arguments.count;
    if is_short {
        report += &shortfall(&models, plan.tests.len(), arguments.count);
    }
    console.print(&report).map(|()| if is_short { Status::Failed } else { Status::Passed })
}

/// A solution has no say where a program is sent nothing.
fn veto(job: &Job, suites: &[Suite], models: &[ProblemGenerator]) -> Result<Veto, Abort> {
    if job.config.grade.solution.is_none() || !models.iter().all(|model| model.is_sent) {
        return Ok(Veto::default());
    }
    let exam = Exam::new(suites, &job.checker.compiler, &job.checker.runner, true).map_err(Abort::Errors)?;
    watch_for_ctrl_c()?;
    Ok(solution::veto(&job.config.grade, &[], &exam)?)
}

fn shortfall(models: &[ProblemGenerator], made: usize, wanted: usize) -> String {
    let mut text = format!("\nonly {made} of the {wanted} could be made, as no more different problems were found\n");
    let ranges: BTreeSet<String> = models.iter().flat_map(ProblemGenerator::ranges).collect();
    if !ranges.is_empty() {
        let ranges = safe_line(&series_of_first(ranges.into_iter(), 5, "and"));
        text += &format!("note: numbers keep to the examples' range: {ranges}\n");
        text += "help: add an example with the least values that the handout allows, and one with the greatest\n";
    }
    text
}

/// Also returns why other runs have none. It is an error if no run has one, or if an example fails.
fn usable_models(
    job: &Job,
    suites: &[Suite],
    arguments: &GenerateArguments,
) -> Result<(Vec<ProblemGenerator>, Vec<Diagnostic>), Abort> {
    if arguments.file.is_dir() {
        return Err(Diagnostic::error(format!("`{}` is a folder", arguments.file.display()))
            .help("name one file")
            .into());
    }
    let entries: Vec<&CompiledRun> = suites.iter().flat_map(|suite| &suite.entries).collect();
    let mut errors = failures(job, suites);
    errors.extend(entries.iter().filter_map(|entry| entry.protocol.as_ref().err()).flatten().cloned());
    if !errors.is_empty() {
        errors.push(Diagnostic::error("nothing is made until the examples pass").help("`scn check` says more"));
        return Err(Abort::Errors(errors));
    }
    let mut usable = Vec::new();
    for model in models(&entries, &[], UnstatedPolicy::Tested, Visibility::AsExamples) {
        match model {
            Ok(model) => usable.push(model),
            Err(refusal) => errors.push(refusal),
        }
    }
    if usable.is_empty() { Err(Abort::Errors(errors)) } else { Ok((usable, errors)) }
}

/// What `scn check` would report.
fn failures(job: &Job, suites: &[Suite]) -> Vec<Diagnostic> {
    let files = Checker { explains: false, ..job.checker.clone() }.judge(suites);
    files.into_iter().flat_map(|file| file.runs).flat_map(|run| run.failures).take(20).collect()
}

fn check_text(job: &Job, path: &Path, text: &str) -> Result<(), Abort> {
    let compiler = Compiler::new(job.checker.compiler.assets.clone());
    let mut errors = failures(job, &[compiler.source(&Source::new(path, text.into()))]);
    if errors.is_empty() {
        return Ok(());
    }
    errors.push(unwritable(path, "it would not pass `scn check`"));
    Err(Abort::Errors(errors))
}

fn header(GenerateArguments { file, filter, count, seed, size, .. }: &GenerateArguments) -> String {
    let mut flags = format!("--count {count}");
    flags.extend(size.map(|size| format!(" --size {size}")));
    let texts = [("filter", filter.as_ref()), ("seed", Some(seed).filter(|seed| !seed.is_empty()))];
    flags.extend(texts.into_iter().filter_map(|(flag, text)| Some(format!(" --{flag} {}", Text::literal(text?)))));
    let origin = safe_line(&format!("{} with {flags}", file.file_name().unwrap_or_default().to_string_lossy()));
    format!("# Made by `scn generate` from {origin}.\n\n")
}

/// The scenarios, with every path leading from `folder`, which is canonical.
fn placed(models: &[ProblemGenerator], plan: &SuitePlan, example: &Path, folder: &Path) -> String {
    let from_folder = |path: &Path| {
        // A file's own paths lead from where it is named, so a link to it must stay one.
        let own_folder = path.parent().map(|parent| parent.join(".")).and_then(|parent| parent.canonicalize().ok());
        let whole = own_folder.zip(path.file_name()).map_or(PathBuf::from(path), |(own, name)| own.join(name));
        let relative = pathdiff::diff_paths(&whole, folder).unwrap_or(whole);
        relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    };
    let mut text = file_text(models, plan, &example.file_stem().unwrap_or_default().to_string_lossy(), from_folder);
    let source = Source::new(example, text.clone());
    for name in files_named(&source).iter().rev() {
        text.replace_range(name.span.range(), &Text::literal(&from_folder(&source.folder().join(&name.text))));
    }
    text
}
