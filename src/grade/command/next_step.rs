//! The one command that would help the author of a failed submission next.

use super::options::GradeOptions;
use crate::base::source::wording::safe_line;
use crate::grade::marks::Grade;

/// Two lines for the terminal. `None` if no search has a wrong answer that may be shown, or a page is being written.
pub fn next_step(grade: &Grade, options: &GradeOptions) -> Option<String> {
    let mut answered =
        grade.marks.iter().filter_map(|mark| Some((mark, mark.failed_search.as_ref()?.program.as_ref()?)));
    let (mark, search) = answered.next().filter(|_| options.html.is_none())?;
    let with_page = || {
        let (before, after) =
            options.arguments.split_at(options.arguments.iter().position(|word| word == "grade")? + 1);
        Some([before, &["--html".into(), "steps.html".into()], after].concat())
    };
    let traced = || {
        let mut words = Vec::from(["run", &mark.file, "--filter", &mark.name, "--trace"].map(String::from));
        words.extend(options.overrides.iter().flat_map(|setting| ["--set".into(), setting.clone()]));
        words
    };
    let (purpose, words) = match search {
        _ if search.wrong_step.is_some() => ("see this step on a page", with_page()?),
        _ if !search.path.is_empty() => ("see your path beside the right search", with_page()?),
        _ => ("list the right search's expansions, and compare them with yours", traced()),
    };
    let command = shlex::try_join(words.iter().map(String::as_str)).ok()?;
    Some(format!("next, to {purpose}:\n  scn {}\n", safe_line(&command)))
}
