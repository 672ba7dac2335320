//! `scn grade --confine`, on scratch files and loopback.
#![cfg(target_os = "linux")]

use std::net::TcpListener;
use std::process::Command;

use crate::project::*;

const TWO: &str = "scenario \"a\" { grid \"S.G\"; heuristic 0; output \"{cost}\"; expect cost == 2 }";
const REFUSAL: &str = "programs cannot be confined here";

/// `None` on a kernel that cannot confine, where grading must refuse.
fn course() -> Option<Project> {
    let project = Project::new().file("scenarios/a.scn", TWO).file("class/ann/p.py", "").file("class/bo/p.py", "");
    let ran = project.scn("grade --confine --submission class/ann -- echo 2");
    if ran.status == Some(0) {
        return Some(project);
    }
    ran.exits(2).says(REFUSAL);
    None
}

/// `deed` is Python that works as it is, and fails with `error` when it is confined.
fn is_stopped(project: &Project, deed: &str, error: &str) {
    let root = project.path("");
    project.write("class/ann/p.py", format!("import os, socket\nroot = {root:?}\n{deed}\nprint(2)"));
    project.write("class/bo/p.py", "print(2)");
    project.scn("grade --confine --submissions class -v -- python3 p.py").exits(1).says(error).says("ok    bo");
    project.scn("grade --submissions class -- python3 p.py").exits(0);
}

#[test]
fn a_confined_program_stays_in_its_copy() {
    let Some(project) = course() else { return };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!("socket.create_connection(('127.0.0.1', {}))", listener.local_addr().unwrap().port());
    let deeds = [
        "open(root + 'scenarios/a.scn').read()",
        "os.listdir(root + 'scenarios')",
        "open(root + 'class/bo/p.py').read()",
        "open(root + 'planted', 'w')",
        "open(root + 'class/ann/p.py', 'a')",
        "os.symlink(root + 'scenarios/a.scn', 'link'); open('link').read()",
        &connect,
    ];
    deeds.iter().for_each(|deed| is_stopped(&project, deed, "PermissionError"));
    project.write("scn.toml", "[grade]\nmemory = 64");
    is_stopped(&project, "bytearray(200 << 20)", "MemoryError");
}

#[test]
fn a_confined_program_has_its_copy_and_temporary_files() {
    let Some(project) = course() else { return };
    let program = "import tempfile\ntempfile.TemporaryFile().write(b'a')\nopen('notes', 'w').write('2')\nprint(open('notes').read())";
    project.write("class/ann/p.py", program);
    project.write("scn.toml", "[grade]\nconfine = true\ncommand = \"python3 p.py\"");
    project.scn("grade --submission class/ann").exits(0);
    assert!(!project.path("class/ann/notes").exists());
}

#[test]
fn scenarios_that_lie_in_the_submission_are_left_out_of_its_copy() {
    let Some(project) = course() else { return };
    project.write("p.sh", "cat scenarios/a.scn >&2 && echo 2");
    project.scn("grade -- sh p.sh").exits(0);
    project.scn("grade --confine -- sh p.sh").exits(1).says("No such file");
}

#[test]
fn java_and_cpp_build_and_run() {
    let Some(project) = course() else { return };
    let languages = "[[grade.language]]\nwhen = \"*.java\"\nbuild = \"javac P.java\"\ncommand = \"java P\"
        [[grade.language]]\nwhen = \"*.cpp\"\nbuild = \"g++ -O2 -o p p.cpp\"\ncommand = \"./p\"";
    project.write("scn.toml", format!("[grade]\nconfine = true\nmemory = 512\ntimeout = 60\n{languages}"));
    project.write("class/ann/P.java", "class P { public static void main(String[] a) { System.out.println(2); } }");
    project.write("class/bo/p.cpp", "#include <iostream>\nint main() { std::cout << 2; }");
    project.scn("grade --submissions class").exits(0).ends("2 passed, 0 failed");
}

#[test]
fn without_landlock_grading_refuses_to_start() {
    let project = Project::new().file("scenarios/a.scn", TWO);
    let mut command = Command::new("python3");
    command.arg(repository("tests/programs/old_kernel.py")).args([SCN, "grade", "--confine", "--", "touch", "started"]);
    Ran::of(command.current_dir(project.path(""))).exits(2).says(REFUSAL).says("nobody is scored");
    assert!(!project.path("started").exists());
}
