//! Holds the source to the rules of docs/architecture.md, whose first table gives the order of the rooms.

use std::collections::{BTreeMap, BTreeSet};

use crate::imports::Source;
use crate::project::repository;

/// The rooms that may reach for the disk, the clock and other processes.
const IMPURE_ROOMS: [&str; 5] = ["host", "author", "grade", "editor", "cli"];

fn rooms() -> Vec<String> {
    let page = std::fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| line.starts_with("| `"));
    table.map(|row| row.split('`').nth(1).unwrap().into()).collect()
}

/// What each file or folder uses, where paths are cut after `depth` names.
fn uses(depth: usize) -> BTreeMap<String, BTreeSet<String>> {
    let (source, mut uses) = (Source::read(), BTreeMap::<_, BTreeSet<_>>::new());
    let cut = |path: &str| path.split('/').take(depth).collect::<Vec<_>>().join("/");
    for (module, file) in &source.0 {
        let others = source.files_used_by(module).into_iter().map(cut).filter(|other| *other != cut(&file.path));
        uses.entry(cut(&file.path)).or_default().extend(others);
    }
    uses
}

/// Takes away whatever uses nothing or is used by nothing, again and again. Circles are left.
fn circles(mut uses: BTreeMap<String, BTreeSet<String>>) -> Vec<String> {
    loop {
        let left: BTreeSet<String> = uses.keys().cloned().collect();
        let used: BTreeSet<String> = uses.values().flatten().cloned().collect();
        uses.retain(|user, own| used.contains(user) && !own.is_disjoint(&left));
        if uses.len() == left.len() {
            return uses.into_keys().collect();
        }
    }
}

#[test]
fn a_room_uses_only_those_above_it() {
    let (rooms, uses) = (rooms(), uses(1));
    assert_eq!(BTreeSet::from_iter(&rooms), uses.keys().collect());
    for (index, room) in rooms.iter().enumerate() {
        let below: Vec<_> = uses[room].iter().filter(|used| !rooms[..index].contains(used)).collect();
        assert!(below.is_empty(), "{room} uses {below:?}");
    }
    assert!(uses["grade"].contains("check"));
}

#[test]
fn no_files_make_a_circle() {
    let mut files = uses(usize::MAX);
    assert_eq!(circles(files.clone()), [""; 0]);
    files.get_mut("base/source/span.rs").unwrap().insert("cli/mod.rs".into());
    assert!(circles(files).contains(&"host/checker.rs".into()));
}

#[test]
fn no_folders_of_the_core_make_a_circle() {
    let mut folders = uses(2);
    folders.retain(|folder, _| !IMPURE_ROOMS.iter().chain(&["picture"]).any(|room| folder.starts_with(room)));
    assert_eq!(circles(folders), [""; 0]);
}

#[test]
fn the_command_line_has_no_logic() {
    const WORK: [&str; 7] = ["rayon", "Compiler::", "Evaluation", "Exam", "CompiledRun", "Command::new", "fs::write"];
    for file in Source::read().0.values().filter(|file| file.room() == "cli") {
        assert_eq!(WORK.iter().find(|sign| file.code.contains(*sign)), None, "{}", file.path);
    }
    let rooms = &uses(1)["cli"];
    assert!(!rooms.contains("picture") && !rooms.contains("answer"), "{rooms:?}");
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
    for file in Source::read().0.values().filter(|file| !IMPURE_ROOMS.contains(&file.room())) {
        assert_eq!(IMPURE.iter().find(|sign| file.code.contains(*sign)), None, "{}", file.path);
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
    // Programs are unpacked and run, and a handout is tried out, in scratch folders.
    let may_write = [
        "host/output/atomic.rs",
        "grade/programs/",
        "grade/attempt.rs",
        "grade/veto.rs",
        "grade/export/handout/verify.rs",
        "grade/class/download.rs",
        "grade/class/unzip.rs",
    ];
    for file in Source::read().0.values().filter(|file| !may_write.iter().any(|path| file.path.starts_with(path))) {
        assert_eq!(WRITING.iter().find(|sign| file.code.contains(*sign)), None, "{}", file.path);
    }
}
