//! Finds the work in a submission, by the names that the course itself uses.
//!
//! A course that calls `import search` gets `p1/search.py` from one student, and `search.py` from another.
//! Only the second has the work at the top, so `p1` is entered.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glob::Pattern;
use rustc_hash::FxHashSet;

use super::unzip::is_clutter;
use crate::base::source::Loader;
use crate::base::source::wording::one_of;
use crate::check::compile::Suite;
use crate::grade::course::GradeSettings;
use crate::grade::programs::{Overlay, paths_named};
use crate::host::Disk;
use crate::lang::syntax::is_name_char;

/// The work is looked for so many folders down, and in so many folders of one depth.
const MOST_DEPTH: usize = 6;
const MOST_FOLDERS: usize = 1000;
/// A file with one of these endings is work if a word of the course is its name. A report or a picture is none.
const SOURCE_ENDINGS: [&str; 16] =
    ["", "py", "ipynb", "java", "jar", "c", "cc", "cpp", "h", "hpp", "rs", "go", "js", "ts", "rb", "sh"];
/// The instructor's files are looked at for names if they are no larger.
const MOST_FILE_BYTES: u64 = 1 << 18;
/// Build tools find these without being told.
const BUILD_FILES: [&str; 9] = [
    "Makefile",
    "makefile",
    "CMakeLists.txt",
    "Cargo.toml",
    "go.mod",
    "package.json",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
];

/// This is what a course's commands, calls and files say about the names in a submission.
pub struct ExpectedWork {
    /// The paths that the commands name, and a file for each module that a call imports.
    paths: BTreeSet<PathBuf>,
    /// Those after `when`.
    patterns: Vec<Pattern>,
    /// Each word of the commands, the calls and the instructor's files.
    words: FxHashSet<String>,
    /// The words that follow each other, as in `src/main`, `src.main` or `from src import main`.
    pairs: FxHashSet<(String, String)>,
}

impl ExpectedWork {
    pub fn new(settings: &GradeSettings, suites: &[Suite], overlay: &Overlay) -> Self {
        let protocols = suites.iter().flat_map(|suite| &suite.entries).filter_map(|entry| entry.protocol.as_ref().ok());
        let codes: BTreeSet<&str> = protocols
            .flat_map(|protocol| &protocol.call)
            .flat_map(|call| &call.codes)
            .map(|code| &*code.text)
            .collect();
        let command_words = || settings.commands().flatten();
        let modules = codes.iter().flat_map(|code| imported_modules(code)).map(|module| format!("{module}.py").into());
        let named = command_words().flat_map(|word| paths_named(word)).chain(modules);
        let mut paths: BTreeSet<PathBuf> = named.map(|path| path.strip_prefix(".").unwrap_or(&path).into()).collect();
        paths.retain(|path| path.is_relative() && overlay.files().iter().all(|(_, place)| place != path));

        let is_small = |file: &&Path| file.metadata().is_ok_and(|file| file.len() <= MOST_FILE_BYTES);
        let files = overlay.originals().filter(is_small).filter_map(|file| std::fs::read_to_string(file).ok());
        let commands = command_words().map(|word| word.to_string_lossy().into_owned());
        let (mut words, mut pairs) = (FxHashSet::default(), FxHashSet::default());
        for text in commands.chain(codes.into_iter().map(String::from)).chain(files) {
            let of_text: Vec<&str> =
                text.split(|c| !is_name_char(c)).filter(|word| !["", "import"].contains(word)).collect();
            // In `import search; search.bfs()`, no folder is meant.
            let different = of_text.windows(2).filter(|pair| pair[0] != pair[1]);
            pairs.extend(different.map(|pair| (pair[0].into(), pair[1].into())));
            words.extend(of_text.into_iter().map(String::from));
        }
        let patterns = settings.languages.iter().flat_map(|language| language.when.clone()).collect();
        Self { paths, patterns, words, pairs }
    }

    /// The folder that has the work: `top`, or else the nearest below it, unless another is as near.
    pub fn folder_of_work(&self, top: &Path) -> PathBuf {
        let deeper = |folders: &Vec<PathBuf>| {
            Some(folders.iter().flat_map(|folder| subfolders(folder)).take(MOST_FOLDERS).collect())
        };
        for folders in std::iter::successors(Some(vec![top.to_path_buf()]), deeper).take(MOST_DEPTH + 1) {
            match &folders.iter().filter(|folder| self.is_in(folder)).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return only.to_path_buf(),
                _ => break,
            }
        }
        top.into()
    }

    /// What `folder` lacks, in words, if it has none of the files that the course would run.
    pub fn what_is_missing(&self, folder: &Path) -> Option<String> {
        let files: Vec<&str> =
            self.paths.iter().filter(|path| path.extension().is_some()).filter_map(|path| path.to_str()).collect();
        if files.is_empty() {
            return (!self.is_in(folder)).then(|| "none of its files has a name that the course uses".into());
        }
        let names = names_in(folder);
        let is_there = |file: &&str| {
            let notebook = file.strip_suffix(".py").map(|module| format!("{module}.ipynb"));
            folder.join(file).exists()
                || notebook.is_some_and(|notebook| names.contains(&notebook))
                || Pattern::new(file).is_ok_and(|pattern| names.iter().any(|name| pattern.matches(name)))
        };
        (!files.iter().any(is_there)).then(|| format!("no {} was found in it", one_of(&files)))
    }

    /// Whether `folder` has something that the course names.
    pub fn is_in(&self, folder: &Path) -> bool {
        names_in(folder).iter().any(|name| match folder.join(name).is_dir() {
            true => self.names_folder(name, &folder.join(name)),
            false => self.names_file(name),
        })
    }

    /// Whether the course has this very name for a file.
    pub fn names_exactly(&self, name: &str) -> bool {
        self.paths.contains(Path::new(name))
    }

    fn names_file(&self, name: &str) -> bool {
        let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_in_command = |path: &PathBuf| Pattern::new(&path.to_string_lossy()).is_ok_and(|path| path.matches(name));
        (self.words.contains(stem) && SOURCE_ENDINGS.contains(&ending))
            || BUILD_FILES.contains(&name)
            || self.paths.iter().any(is_in_command)
            || self.patterns.iter().any(|pattern| pattern.matches(name))
    }

    /// A folder may be named like the module in it, so its name alone says too little.
    fn names_folder(&self, name: &str, folder: &Path) -> bool {
        let is_named_in_it = |inner: &String| {
            let stem = inner.split('.').next().unwrap_or(inner);
            self.pairs.contains(&(name.into(), stem.into()))
        };
        let leads_into_it = |pattern: &Pattern| {
            let first = pattern.as_str().split_once('/').and_then(|(first, _)| Pattern::new(first).ok());
            first.is_some_and(|first| first.matches(name))
        };
        self.paths.iter().any(|path| path.starts_with(name) || path.starts_with("*") && path.iter().count() > 1)
            || self.patterns.iter().any(leads_into_it)
            || (self.words.contains(name) && folder.join("__init__.py").is_file())
            || names_in(folder).iter().any(is_named_in_it)
    }

    /// The name under which the loose file `name` can be run as a submission, if there is exactly one.
    pub fn name_of_loose_file(&self, name: &str) -> Option<String> {
        let ending = Path::new(name).extension()?;
        let alike = self.paths.iter().filter(|path| path.extension() == Some(ending) && path.iter().count() == 1);
        match &alike.filter_map(|path| path.to_str()).collect::<Vec<_>>()[..] {
            [only] if only.starts_with("*.") => Some(name.into()),
            [only] => Some((*only).into()),
            _ => None,
        }
    }
}

/// The modules after `import` or `from` in Python.
fn imported_modules(code: &str) -> Vec<&str> {
    let mut modules = Vec::new();
    for statement in code.split(['\n', ';']).map(str::trim) {
        let listed = statement.strip_prefix("import ").into_iter().flat_map(|list| list.split(','));
        modules.extend(listed.chain(statement.strip_prefix("from ")).filter_map(|item| item.split_whitespace().next()));
    }
    modules
}

/// The names in `folder`, in order, without hidden files and clutter.
pub fn names_in(folder: &Path) -> Vec<String> {
    let mut names = Disk.names_in(folder);
    names.retain(|name| !name.starts_with('.') && !is_clutter(name));
    names.sort();
    names
}

/// Links are left out, as they could lead out of the submission.
fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let paths = names_in(folder).into_iter().filter(|name| name != "__pycache__").map(|name| folder.join(name));
    paths.filter(|path| path.is_dir() && !path.is_symlink()).collect()
}

/// The one folder in `folder`, if it has exactly one.
pub fn lone_folder(folder: &Path) -> Option<PathBuf> {
    let [only] = <[PathBuf; 1]>::try_from(subfolders(folder)).ok()?;
    Some(only)
}
