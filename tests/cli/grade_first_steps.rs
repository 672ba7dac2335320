//! What a newcomer meets first: the starter, and a mistyped command.
#![cfg(unix)]

use crate::project::*;

#[test]
fn the_starter_sends_its_problem_and_no_constant_answer_passes() {
    let project = Project::new();
    project.scn("init").exits(0);
    project.scn("grade -- echo cost: 7").exits(1).says("score: 1/4").says("S.#.");
    project.scn("grade --fresh 2 -- echo no path").exits(1).says("score: 1/6");
}

#[test]
fn a_command_that_is_not_found_is_blamed_on_nobody() {
    let project = Project::new().file("a.scn", HILL).file("tools/python3", "").file("search", "");
    let grade = |command: &str| {
        let ran = Ran::of(project.command(&format!("grade a.scn {command}")).env("PATH", project.path("tools")));
        ran.exits(2).omits("instructor")
    };
    grade("-- pyhton3 a.py").says("`pyhton3`: the command was not found").says("did you mean `python3`?");
    grade("-- search").says("`./name`");
    grade("-- /no/such/python").says("the command was not found");
    grade("").says("there is no program to grade");
}
