#![cfg(unix)]

use std::time::Duration;

use crate::project::*;

/// A run on which the program does `misdeed`, and then one on which it behaves.
fn project(misdeed: &str) -> Project {
    let scenario = "scenario \"a\" { grid \"S.G\"; heuristic 0; output \"{cost}\"; expect cost == 2
        case \"bad\" { arguments \"bad\" }; case \"good\" { arguments \"good\" } }";
    Project::new().file("a.scn", scenario).file("p.sh", format!("if [ $1 = good ]; then echo 2; exit; fi\n{misdeed}\n"))
}

#[cfg(target_os = "linux")]
fn assert_gone(project: &Project) {
    let status = format!("/proc/{}/stat", project.read("pid").trim());
    let is_gone = || std::fs::read_to_string(&status).map_or(true, |status| status.contains(") Z "));
    // A signal takes a moment to arrive.
    for _ in (0..500).take_while(|_| !is_gone()) {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(is_gone());
}

#[test]
fn each_misdeed_fails_its_run_alone() {
    let cases = [
        ("echo 2; echo oops >&2; exit 3", 60, "oops"),
        ("kill -SEGV $$", 60, "crashed"),
        ("", 60, "gave no output"),
        ("while :; do sleep 1; done", 2, "timed out"),
        ("yes 2", 60, "more than 8 MB of output"),
        ("printf '\\377 \\376'", 60, "no answer could be read"),
    ];
    for (misdeed, timeout, message) in cases {
        project(misdeed)
            .scn(&format!("grade a.scn --timeout {timeout} -- sh p.sh"))
            .exits(1)
            .says(message)
            .ends("1 passed, 1 failed");
    }
}

#[test]
fn a_program_that_never_reads_a_large_input_blocks_nothing() {
    let scenario = "scenario \"a\" { grid width 700 height 700; start (0, 0); goal (1, 0); heuristic manhattan; input \"{grid}\"; expect cost == 1 }";
    let project = Project::new().file("a.scn", scenario);
    project
        .scn("grade a.scn --timeout 0.3 -- sleep 100")
        .exits(1)
        .says("timed out")
        .says("did not read all of its input");
    project.scn("grade a.scn -- true").exits(1).says("no output").says("did not read all of its input");
}

#[test]
fn endless_output_to_a_file_is_stopped() {
    let scenario = "scenario \"a\" { grid \"SG\"; heuristic 0; output from \"out\" \"{cost}\"; expect cost == 1 }";
    Project::new().file("a.scn", scenario).scn("grade a.scn -- sh -c 'yes 1 > out'").exits(1).says("more than 8 MB");
}

#[test]
fn a_failed_build_fails_every_run_with_its_message() {
    let ran = project("").scn("grade a.scn --build \"sh -c 'echo missing semicolon >&2; exit 1'\" -- sh p.sh");
    ran.exits(1).says("the build failed").says("missing semicolon").ends("0 passed, 2 failed");
    project("").scn("grade a.scn --build \"sh -c 'sleep 9 & exit 1'\" -- sh p.sh").says("the build failed");
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_is_left_behind() {
    for (start, status) in [("sleep 100", 1), ("setsid sleep 100", 1), ("setsid sleep 100 > /dev/null 2>&1", 0)] {
        let project = project(&format!("{start} &\necho $! > pid; sleep 0.1; echo 2"));
        let ran = project.scn("grade a.scn -- sh p.sh").exits(status);
        assert_eq!(ran.out.contains("held its output open"), status == 1);
        assert_gone(&project);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_the_program_too() {
    use rustix::process::{Pid, Signal, kill_process};
    let project = project("sleep 100 &\necho $! > new; mv new pid; wait");
    let mut grader =
        project.command("grade a.scn --timeout 100 -- sh p.sh").stderr(std::process::Stdio::null()).spawn().unwrap();
    while !project.path("pid").exists() && grader.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
    assert_eq!(grader.wait().unwrap().code(), Some(130));
    assert_gone(&project);
}
