//! A run that timed out without having had the processor is tried again. A program that sleeps stands in for one.
#![cfg(target_os = "linux")]

use crate::project::*;

/// Three runs. `program` gets the name of its run, and has `$LOG`, a file outside its copy.
fn grade(program: &str, settings: &str, flags: &str) -> (Ran, String) {
    let cases = ["a", "b", "c"].map(|name| format!("case \"{name}\" {{ arguments \"{name}\" }}")).join("\n");
    let scenario = format!("scenario \"s\" {{ grid \"S.G\"; heuristic 0; {settings}; expect cost == 2\n{cases} }}");
    let project = Project::new().file("a.scn", scenario).file("log", "");
    let program = format!("LOG={}\n{program}", project.path("log").display());
    for name in ["ann", "bo"] {
        project.write(&format!("class/{name}/p.sh"), format!("NAME={name}\n{program}"));
    }
    (project.scn(&format!("grade a.scn --no-confine {flags} -- sh p.sh")), project.read("log"))
}

const OUTPUT: &str = "output \"{cost}\"";
/// The first start of each run never ends.
const SLOW_AT_FIRST: &str = "grep -q $NAME$1 $LOG || { echo $NAME$1 >> $LOG; sleep 1000; }";

#[test]
fn a_run_that_had_little_of_the_processor_is_tried_again_outside_the_deadline() {
    let program = format!("{SLOW_AT_FIRST}; echo 2");
    grade(&program, OUTPUT, "--submission class/ann --timeout 2 --deadline 5").0.exits(0).says("score: 3/3");
}

#[test]
fn a_retry_starts_from_a_new_copy() {
    let program = format!("[ -e out ] && exit 1; touch out; {SLOW_AT_FIRST}; echo 2 > out");
    grade(&program, "output from \"out\" \"{cost}\"", "--submission class/ann --timeout 1 --filter 's / a'").0.exits(0);
}

#[test]
fn after_a_retry_that_times_out_there_are_no_more() {
    let (ran, log) = grade("echo $1 >> $LOG; sleep 1000", OUTPUT, "--submission class/ann --timeout 1");
    ran.exits(1).says("timed out").says("score: 0/3");
    assert_eq!(log, "a\na\nb\nc\n");
}

#[test]
fn no_other_program_runs_during_a_retry() {
    // Bo's runs are under way whenever Ann's retry could begin.
    let program = format!(
        "if [ $NAME$1 = anna ]; then {SLOW_AT_FIRST}; fi
        echo begin $NAME $1 >> $LOG; sleep 1.2; echo end $NAME $1 >> $LOG; echo 2"
    );
    let (ran, log) = grade(&program, OUTPUT, "--submissions class -j 2 --timeout 3");
    ran.exits(0);
    let (before, after) = log.split_once("begin ann a\n").unwrap();
    assert_eq!(before.matches("begin").count(), before.matches("end").count(), "{log}");
    assert!(after.starts_with("end ann a\n"), "{log}");
}

#[test]
fn a_program_that_never_stops_working_still_times_out() {
    let program = "if [ $1 = a ]; then while :; do :; done; fi; echo 2";
    grade(program, OUTPUT, "--submission class/ann --timeout 1").0.exits(1).says("timed out").says("score: 2/3");
}
