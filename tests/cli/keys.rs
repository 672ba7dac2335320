//! `answer`: a course's key is marked by `scn check`.

use crate::project::*;

fn course() -> Project {
    Project::new().folder("", "scenarios/formats")
}

fn with_line(project: &Project, file: &str, index: usize, line: &str) {
    let mut lines: Vec<String> = project.read(file).lines().map(String::from).collect();
    lines[index] = line.into();
    project.write(file, lines.join("\r\n"));
}

#[test]
fn a_wrong_answer_in_a_key_is_a_mismatch_at_its_line() {
    let project = course();
    project.scn("check course.scn").ends("8 passed, 0 failed");
    with_line(&project, "course/output2.txt", 2, "FAIL");
    for flags in ["", "--filter 'test 2 / target 3'"] {
        let ran = project.scn(&format!("check course.scn {flags}")).exits(1);
        ran.says("test 2 / target 3: the key is wrong: the answer is that there is no path").says("output2.txt:3:1");
    }
    project.scn("check course.scn --filter 'test 2 / target 2'").ends("1 passed, 0 failed");
}

#[test]
fn a_key_may_take_another_best_path_but_no_worse_one() {
    let check = |key: &str| {
        check_scenario(&format!(
            "grid \"S.\\n.G\"; heuristic manhattan; accept any_ties; output \"{{moves}}\"; expect optimal; answer \"{key}\""
        ))
    };
    check("east south").exits(0);
    check("south east").exits(0);
    check("east west east south").exits(1).says("the key is wrong").says("not optimal");
    check("who knows").exits(1).says("not in the form of `output`");
}

#[test]
fn a_key_that_is_short_or_missing_does_not_pass() {
    let project = course();
    project.write("course/output2.txt", project.read("course/output2.txt").lines().next().unwrap());
    project.scn("check course.scn").exits(1).says("it has answers for 1 of the 3 cases");
    std::fs::remove_file(project.path("course/output2.txt")).unwrap();
    project.scn("check course.scn").exits(2).says("cannot read").says("output2.txt").omits("warning");
}
