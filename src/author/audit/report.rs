//! `scn audit`, as diagnostics and as JSON.

use serde_json::{Value, json};

use super::Audit;
use super::group::{GroupAudit, UnstatedConvention, UntestedRule};
use super::properties::{CountRange, Property, PropertyViolation};
use crate::base::source::wording::{count, quote, safe_line, safe_text, series_of_first};
use crate::base::source::{Diagnostic, Severity};
use crate::check::explain::Convention;
use crate::check::report::json::{self, JsonFailure, JsonPlace};
use crate::check::report::{Palette, render};

const MOST_LISTED: usize = 12;

pub fn terminal(audit: &Audit, palette: Palette) -> String {
    let mut text: String = audit.errors.iter().map(|error| render(error, palette) + "\n").collect();
    for group in &audit.groups {
        let heading = format!("{:?}: {} ({})", group.span, group.heading, count(group.runs, "run"));
        text += &format!("{}\n\n", palette.bold(&safe_line(&heading)));
        if !group.failing.is_empty() {
            let message =
                format!("these runs do not pass as they are written: {}", quoted_series(&group.failing, "and"));
            let warning = Diagnostic::new(Severity::Warning, message).note("until they do, nothing is called untested");
            text += &(render(&warning.help("`scn check` says why"), palette) + "\n");
        }
        for unstated in &group.unstated {
            text += &(render(&of_unstated(group, unstated), palette) + "\n");
        }
        for untested in &group.untested {
            text += &(render(&of_untested(untested), palette) + "\n");
            // Scenarios stand at the margin, so that they can be pasted as they are.
            text.extend(untested.witnesses.iter().map(|witness| {
                safe_text(&format!(
                    "# fails under {}\n{}\n\n",
                    quoted_series(&witness.tells_apart, "and"),
                    witness.text
                ))
            }));
        }
        text.extend(remarks(group).iter().map(|remark| render(remark, palette) + "\n"));
    }
    let (unstated, untested) = totals(audit);
    text += &format!("{} audited: {unstated} unstated, {untested} untested", count(audit.groups.len(), "group"));
    if !audit.errors.is_empty() {
        text += &format!(", {} errors", audit.errors.len());
    }
    text + "\n"
}

/// How many settings are unstated, and how many have untested rivals.
pub fn totals(audit: &Audit) -> (usize, usize) {
    let groups = || audit.groups.iter();
    (groups().map(|group| group.unstated.len()).sum(), groups().map(|group| group.untested.len()).sum())
}

/// As many of `lines` as can be read at a glance.
fn quoted_series(lines: &[String], conjunction: &str) -> String {
    let longest = lines.iter().map(String::len).max().unwrap_or(0);
    let listed = if lines.len() * longest > 270 && lines.len() > 8 { 3 } else { 16 };
    series_of_first(lines.iter().map(|line| quote(line)), listed, conjunction)
}

fn of_unstated(
    group: &GroupAudit,
    UnstatedConvention { convention, line, rival, difference }: &UnstatedConvention,
) -> Diagnostic {
    Diagnostic::new(
        Severity::Warning,
        format!("{} is unstated, but decides the answer of {}", convention.noun(), quote(&difference.run)),
    )
    .label(&difference.span, "this depends on it")
    .note(format!("under the default `{line}`, {} is {}", difference.what, difference.original))
    .note(format!("under `{rival}`, it is {}", difference.rival))
    .help(format!("add `{line}` to `{}`, and say so in the handout", group.heading))
}

fn of_immaterial(UntestedRule { line, rivals, problems_tried, .. }: &UntestedRule) -> Diagnostic {
    let tried = if *problems_tried > 0 {
        format!(", and none of {},", count(problems_tried, "small problem"))
    } else {
        String::new()
    };
    Diagnostic::new(Severity::Note, format!("no run{tried} tells `{line}` from {}", quoted_series(rivals, "or")))
}

fn of_untested(untested: &UntestedRule) -> Diagnostic {
    let UntestedRule { convention, line, span, rivals, witnesses, problems_tried } = untested;
    let message = match convention {
        Convention::Mistake => format!("{} is untested: every run passes under it", quote(line)),
        _ => format!(
            "{} is untested: every run passes under {} of `{line}`",
            convention.noun(),
            count(rivals.len(), "rival")
        ),
    };
    let mut diagnostic =
        span.iter().fold(Diagnostic::new(Severity::Warning, message), |warning, span| warning.label(span, ""));
    let is_caught = |rival: &&String| witnesses.iter().any(|witness| witness.tells_apart.contains(rival));
    let uncaught: Vec<String> = rivals.iter().filter(|rival| !is_caught(rival)).cloned().collect();
    if *problems_tried == 0 {
        let note = format!(
            "no small problem like these could be made up, so add a run that fails under {}",
            quoted_series(&uncaught, "or")
        );
        diagnostic = diagnostic.note(note);
    } else if !uncaught.is_empty() {
        diagnostic = diagnostic.note(format!(
            "no scenario was found for {} among {}",
            quoted_series(&uncaught, "or"),
            count(problems_tried, "small problem")
        ));
    }
    match witnesses.len() {
        0 => diagnostic,
        1 => diagnostic.help("add the scenario below"),
        several => diagnostic.help(format!("add the {several} scenarios below")),
    }
}

/// The findings that do not change the exit status: undecided rivals, the heuristic and the ranges.
fn remarks(group: &GroupAudit) -> Vec<Diagnostic> {
    let mut remarks: Vec<Diagnostic> = group.immaterial.iter().map(of_immaterial).collect();
    if !group.undecided.is_empty() {
        let message = format!("not decided, as the searches are too large: {}", quoted_series(&group.undecided, "and"));
        remarks.push(Diagnostic::new(Severity::Note, message));
    }
    match &group.heuristic {
        Some([_, consistent]) if consistent.verdict() == Some(true) => {
            remarks.push(Diagnostic::new(Severity::Note, "the heuristic is admissible and consistent"));
        }
        Some([admissible, consistent]) => {
            remarks.extend([of_property("admissible", admissible), of_property("consistent", consistent)])
        }
        None => {}
    }
    if !group.ranges.is_empty() {
        let more = (group.ranges.len() > MOST_LISTED)
            .then(|| format!("and {} more, in the JSON", group.ranges.len() - MOST_LISTED));
        let lines = group.ranges.iter().take(MOST_LISTED).map(of_range).chain(more);
        remarks.push(
            lines.fold(
                Diagnostic::new(Severity::Note, "the range of `expanded` over every tie-break"),
                Diagnostic::note,
            ),
        );
    }
    remarks
}

fn of_property(name: &str, property: &Property) -> Diagnostic {
    match (&property.counterexample, property.undecided) {
        (Some(PropertyViolation { run, heuristic, flaw }), _) => {
            Diagnostic::new(Severity::Warning, format!("the heuristic is not {name} in {}", quote(run)))
                .label(heuristic, "")
                .note(flaw)
        }
        (None, 0) => Diagnostic::new(Severity::Note, format!("the heuristic is {name}")),
        (None, undecided) => Diagnostic::new(
            Severity::Note,
            format!(
                "whether the heuristic is {name} is not decided: the space is too large in {undecided} of {}",
                count(undecided + property.holds, "run")
            ),
        ),
    }
}

fn of_range(CountRange { run, expanded, range }: &CountRange) -> String {
    let range = match range {
        Ok((least, most)) if least == most => format!("always {least}"),
        Ok((least, most)) => format!("from {least} to {most}, and {expanded} as declared"),
        Err(why) => why.clone(),
    };
    format!("{}: {range}", quote(run))
}

pub fn json(audit: &Audit) -> String {
    let (unstated, untested) = totals(audit);
    json::document(&json!({
        "version": json::VERSION,
        "unstated": unstated,
        "untested": untested,
        "errors": audit.errors.len(),
        "failures": audit.errors.iter().map(|error| JsonFailure::new(error, "")).collect::<Vec<_>>(),
        "groups": audit.groups.iter().map(group_json).collect::<Vec<_>>(),
    }))
}

fn group_json(group: &GroupAudit) -> Value {
    let unstated = |UnstatedConvention { convention, line, rival, difference }: &UnstatedConvention| {
        json!({
            "setting": convention.keyword(),
            "add": line,
            "rival": rival,
            "run": difference.run,
            "place": JsonPlace::new(&difference.span),
            "result": difference.what.replace('`', ""),
            "default_result": difference.original,
            "rival_result": difference.rival,
        })
    };
    let untested = |untested: &UntestedRule| {
        let scenarios = untested
            .witnesses
            .iter()
            .map(|witness| json!({ "text": witness.text, "fails_under": witness.tells_apart }));
        json!({
            "setting": untested.convention.keyword(),
            "declared": untested.line,
            "rivals": untested.rivals,
            "scenarios": scenarios.collect::<Vec<_>>(),
            "problems_tried": untested.problems_tried,
        })
    };
    let property = |property: &Property| {
        let counterexample =
            property.counterexample.as_ref().map(|found| json!({ "run": found.run, "text": found.flaw }));
        json!({ "holds": property.verdict(), "counterexample": counterexample })
    };
    let ranges = group.ranges.iter().map(|CountRange { run, range, .. }| {
        let (least, most) = range.as_ref().ok().copied().unzip();
        json!({ "run": run, "least_expanded": least, "most_expanded": most, "why_not": range.as_ref().err() })
    });
    json!({
        "rules": group.heading,
        "place": JsonPlace::new(&group.span),
        "runs": group.runs,
        "failing": group.failing,
        "unstated": group.unstated.iter().map(unstated).collect::<Vec<_>>(),
        // Part of the documented format, and always empty.
        "notes": [],
        "untested": group.untested.iter().map(untested).collect::<Vec<_>>(),
        "immaterial": group.immaterial.iter().map(untested).collect::<Vec<_>>(),
        "undecided": group.undecided,
        "admissible": group.heuristic.as_ref().map(|[admissible, _]| property(admissible)),
        "consistent": group.heuristic.as_ref().map(|[_, consistent]| property(consistent)),
        "ranges": ranges.collect::<Vec<_>>(),
    })
}
