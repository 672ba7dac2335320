//! Writes what goes back to the platform and the students: the filled gradebook, and a report for each.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::base::number::Number;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, safe_line};
use crate::grade::class::{EnteredMark, Gradebook};
use crate::grade::programs::is_stopped;
use crate::grade::report::{GradeFormat, Grades, review, terminal};
use crate::host::output::{OutputGuard, OutputKind};

/// This is a gradebook that `scn` has filled in. Nothing tells it from one that a person has, so none is replaced.
pub struct FilledCopy;

impl OutputKind for FilledCopy {
    fn is_in(&self, _: &Path) -> bool {
        false
    }

    fn why_kept(&self) -> String {
        "it exists, and may have marks that were entered by hand".into()
    }
}

/// Writes the copy of `gradebook` with the marks of `grades` to `path`. Returns what is said of it.
pub fn write_gradebook(
    gradebook: &Gradebook,
    grades: &Grades,
    path: &Path,
    guard: &OutputGuard,
) -> Result<String, Diagnostic> {
    if is_stopped() {
        return Err(Diagnostic::error("grading was stopped, so the gradebook is not filled in"));
    }
    let graded = grades.submissions.iter().zip(&grades.handed_in).map(|(grade, handed_in)| {
        let (score, _) = grade.score();
        // A 0 for work that was not found may be for right work under another name.
        let missing = handed_in.missing.clone().filter(|_| score == Number::ZERO);
        EnteredMark {
            name: &grade.name,
            authors: &handed_in.authors,
            score: review(grade).or(missing).map_or(Ok(score), Err),
        }
    });
    let skipped = grades.skipped.iter().map(|skipped| EnteredMark {
        name: &skipped.name,
        authors: &skipped.authors,
        score: Err(skipped.comment()),
    });
    let most = grades.submissions.first().map(|grade| grade.score().1).unwrap_or_default();
    let filled = gradebook.fill(&graded.chain(skipped).collect::<Vec<_>>(), most)?;
    guard.write(path, &FilledCopy, filled.bytes)?;
    Ok(format!("\n{}: {}", safe_line(&format!("wrote {}", path.display())), filled.summary))
}

/// Writes a report for each submission into `folder`. Returns what is said of that.
pub fn write_feedback(grades: &Grades, folder: &Path, guard: &OutputGuard) -> Result<String, Diagnostic> {
    let mut taken = FxHashSet::default();
    let paths: Vec<_> =
        grades.submissions.iter().map(|grade| folder.join(file_name(&grade.name, &mut taken))).collect();
    paths.iter().try_for_each(|path| guard.check(path, &GradeFormat::Terminal))?;
    for (grade, path) in grades.submissions.iter().zip(&paths) {
        guard.write(path, &GradeFormat::Terminal, terminal::feedback(grade))?;
    }
    Ok(format!("\n{}\n", safe_line(&format!("wrote {} into {}", count(paths.len(), "report"), folder.display()))))
}

/// A name for the file of the submission `name` that any system allows, and that is not `taken` in any case of letters.
fn file_name(name: &str, taken: &mut FxHashSet<String>) -> String {
    const MOST_CHARACTERS: usize = 60;
    let allowed = |c: char| if c.is_control() || "/\\:*?\"<>|".contains(c) { '_' } else { c };
    let stem: String = name.trim_start_matches(['.', ' ']).chars().map(allowed).take(MOST_CHARACTERS).collect();
    let mut names =
        (1..).map(|number| if number == 1 { format!("{stem}.txt") } else { format!("{stem} {number}.txt") });
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}
