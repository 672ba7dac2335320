//! The `setup.sh` of an autograder, which installs the programs that the commands name.

use std::path::Path;

use indexmap::IndexSet;

use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::grade::course::GradeSettings;

/// Ubuntu's package for each program that a command may name.
const PACKAGES: [(&str, &str); 14] = [
    ("cc", "build-essential"),
    ("clang", "clang"),
    ("clang++", "clang"),
    ("g++", "build-essential"),
    ("gcc", "build-essential"),
    ("go", "golang-go"),
    ("java", "default-jdk-headless"),
    ("javac", "default-jdk-headless"),
    ("make", "build-essential"),
    ("node", "nodejs"),
    ("python", "python-is-python3"),
    ("python3", "python3"),
    ("ruby", "ruby"),
    ("rustc", "rustc"),
];

/// The script, and warnings of the programs that it cannot install.
pub fn text(settings: &GradeSettings, has_calls: bool) -> Result<(String, Vec<Diagnostic>), Diagnostic> {
    let (mut lines, mut warnings) = (IndexSet::new(), IndexSet::new());
    let python = has_calls.then(|| settings.interpreter());
    let solution = settings.solution.iter().filter(|solution| !solution.is_folder()).map(|solution| &solution.words);
    for command in settings.commands().chain(solution).chain(&python) {
        let words: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
        if let Some(word) = words.iter().find(|word| is_only_here(word)) {
            let error =
                Diagnostic::error(format!("the command names {}, which will not be on Gradescope", quote(word)));
            return Err(error
                .help("a command runs in the submission's folder; `files` under `[grade]` puts your own files there"));
        }
        let names: Vec<&str> = words.iter().flat_map(|word| word.split([' ', ';', '&', '|', '/'])).collect();
        let known = PACKAGES.iter().filter(|(program, _)| names.contains(program));
        lines.extend(known.map(|(program, package)| format!("need {program} {package}\n")));

        let first = words[0].trim_start_matches("/usr").trim_start_matches("/bin/");
        let is_there = first.contains('/') || ["sh", "bash", "env"].contains(&first);
        if !is_there && PACKAGES.iter().all(|(program, _)| *program != first) {
            let warning = Diagnostic::error(format!("`setup.sh` does not install {}", quote(first)));
            warnings.insert(warning.help("add a line for it to that file in the zip").warning());
        }
    }
    let needs: String = lines.into_iter().collect();
    Ok((include_str!("setup.sh").replace("# NEEDS\n", &needs), warnings.into_iter().collect()))
}

/// Whether `word` is a path outside the submission, and no program of the system.
fn is_only_here(word: &str) -> bool {
    let path = Path::new(word);
    let is_of_system = word.starts_with("/usr/bin/") || word.starts_with("/bin/");
    word.starts_with("../") || (path.is_absolute() && !is_of_system && path.exists())
}
