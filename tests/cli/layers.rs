//! Holds the source to the invariants of docs/architecture.md, whose table gives the order of the modules.

use std::collections::{BTreeMap, BTreeSet};

use crate::project::repository;

struct SourceFile {
    /// Below `src`.
    path: String,
    module: String,
    /// Without comments and tests.
    code: String,
}

fn modules() -> Vec<String> {
    let page = std::fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| line.starts_with("| `"));
    table.map(|row| row.split('`').nth(1).unwrap().into()).collect()
}

fn source_files() -> Vec<SourceFile> {
    let entries = walkdir::WalkDir::new(repository("src")).into_iter().map(Result::unwrap);
    let paths =
        entries.map(|entry| entry.path().strip_prefix(repository("src")).unwrap().to_str().unwrap().replace('\\', "/"));
    let is_test = |path: &str| path.ends_with("tests.rs") || path.contains("/tests/");
    let is_code = |path: &String| path.ends_with(".rs") && !is_test(path) && path != "lib.rs" && path != "main.rs";
    let read = |path: String| {
        let text = std::fs::read_to_string(repository("src").join(&path)).unwrap();
        let lines = text.split("mod tests {").next().unwrap().lines();
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        SourceFile { module: path.split(['/', '.']).next().unwrap().into(), path, code }
    };
    paths.filter(is_code).map(read).collect()
}

/// The word after each `prefix`. It is empty where a list in braces follows.
fn words_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(prefix).skip(1).map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
}

#[test]
fn a_module_uses_only_those_above_it() {
    let (modules, files) = (modules(), source_files());
    assert_eq!(BTreeSet::from_iter(&modules), files.iter().map(|file| &file.module).collect());
    for SourceFile { path, module, code } in &files {
        let allowed = &modules[..=modules.iter().position(|listed| listed == module).unwrap()];
        // So many `super`s lead to the root too.
        let to_root = "super::".repeat(path.split('/').count() - usize::from(path.ends_with("mod.rs")));
        for used in words_after(code, "crate::").chain(words_after(code, &to_root)) {
            assert!(allowed.iter().any(|module| module == used), "{path} uses `{used}`");
        }
    }
}

#[test]
fn the_files_of_syntax_make_no_circle() {
    let files = source_files();
    let own = files.iter().filter(|file| file.module == "syntax" && !file.path.ends_with("mod.rs"));
    let mut uses: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for SourceFile { path, code, .. } in own {
        assert!(!code.contains("crate::syntax"), "{path} hides which file it uses");
        uses.insert(&path["syntax/".len()..path.len() - 3], words_after(code, "super::").collect());
    }
    let mut settled = BTreeSet::new();
    while let Some((&file, _)) = uses.iter().find(|(_, used)| used.iter().all(|used| settled.contains(used))) {
        uses.remove(file);
        settled.insert(file);
    }
    assert!(uses.is_empty() && settled.len() > 5, "{uses:?}");
}

#[test]
fn the_core_reaches_for_no_disk_clock_or_process() {
    const IMPURE: [&str; 16] = [
        "fs::",
        "std::env",
        "std::process",
        "std::io",
        "std::thread",
        "Instant",
        "SystemTime",
        "println!",
        "tempfile",
        "walkdir",
        ".exists()",
        ".metadata()",
        ".canonicalize()",
        ".read_dir()",
        ".is_file()",
        ".is_dir()",
    ];
    for SourceFile { path, module, code } in source_files() {
        let may_reach = ["grade", "driver", "lsp", "cli"].contains(&module.as_str());
        assert_eq!(IMPURE.iter().find(|sign| !may_reach && code.contains(*sign)), None, "{path}");
    }
}

#[test]
fn commands_write_files_through_the_guard_alone() {
    const WRITING: [&str; 8] = [
        "fs::write",
        "fs::copy",
        "fs::rename",
        "fs::remove",
        "File::create",
        "File::options",
        "OpenOptions",
        ".persist",
    ];
    for SourceFile { path, module, code } in source_files() {
        // `grade` writes into its own scratch folders.
        let may_write = module == "grade" || path == "cli/output/atomic.rs";
        assert_eq!(WRITING.iter().find(|sign| !may_write && code.contains(*sign)), None, "{path}");
    }
}
