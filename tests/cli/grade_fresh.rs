//! The seed of fresh runs, and the conventions that they need stated.
#![cfg(unix)]

use crate::project::*;

#[test]
fn without_a_seed_one_is_drawn_and_told_outside_the_report() {
    let project = Project::new().file("a.scn", HILL).file("student/p.sh", "cat >> \"$1\"; echo 0");
    let grade = |flags: &str| {
        project.write("log", "");
        let program = format!("sh p.sh {}", project.path("log").display());
        let ran = project.scn(&format!("grade a.scn --submission student --no-confine --fresh 3 {flags} -- {program}"));
        (ran.exits(1), project.read("log"))
    };
    let ((first, sent), (_, sent_again)) = (grade(""), grade(""));
    assert_ne!(sent, sent_again);
    let seed_of = |ran: &Ran| ran.err.split(['`', ' ']).skip_while(|word| *word != "--seed").nth(1).map(String::from);
    let (repeated, sent_with_seed) = grade(&format!("--seed {}", seed_of(&first).unwrap()));
    assert_eq!((sent_with_seed, repeated.err.as_str()), (sent, ""));
    for format in ["gradescope", "prairielearn", "json"] {
        let (ran, _) = grade(&format!("--format {format}"));
        assert!(!ran.out.contains(&seed_of(&ran).unwrap()), "{}", ran.out);
    }
    grade("--format vpl").0.omits("seed");
}

fn field(conventions: &str, result: &str) -> Project {
    let text = format!(
        r#"scenario "a" {{ grid "......\n.S.#..\n..##..\n....G.\n......"; heuristic manhattan; {conventions}
        input "{{width}} {{height}}\n{{grid}}"; output "{{{result}}}"; expect {result} == ? }}"#
    );
    let project = Project::new().file("a.scn", text);
    project.scn("bless a.scn").exits(0);
    project
}

#[test]
fn counts_and_orders_need_their_conventions_stated() {
    let grade = |project: &Project, flags: &str| project.scn(&format!("grade a.scn {flags} -- true"));
    for result in ["expanded", "order"] {
        let project = field("count_goal true", result);
        let refusal = grade(&project, "--fresh 2").exits(2).says("fresh runs cannot be made").omits("count_goal");
        let refusal = refusal.says("`stop`").says("`ties`").says("ties fifo");
        // What it says to state is enough.
        let lines = refusal.out.split("does this\n").nth(1).unwrap().split("\n\n").next().unwrap();
        grade(&field(&format!("count_goal true\n{lines}"), result), "--fresh 2").exits(1).says("0/3");
        grade(&project, "--probe 2").exits(1);
    }
    grade(&field("", "cost"), "--fresh 2").exits(1).says("0/3");
}
