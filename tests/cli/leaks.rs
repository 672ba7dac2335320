//! Hidden runs stay out of what students get, and a student's files decide nothing about the grading.

use crate::project::*;

const TWO: &str = "scenario \"a\" { grid \"S.G\"; heuristic 0; output \"{cost}\"; expect cost == 2 }";
const ROADS: &str = "rules roads { search uniform_cost; input \"{start} {goal}\\n{edges}\"; output \"{cost}\" }
scenario \"exam\" { use roads; graph { Quito -- Lima: 2; Lima -- Cusco: 3; Cusco -- Sucre: 1; Quito -- Sucre: 9 }
  start Quito; goal Sucre; hidden true; expect cost == 6 }
scenario \"sample\" { use roads; graph { Ash -- Birch: 2; Birch -- Cedar: 3 }; start Ash; goal Cedar; expect cost == 5 }";

fn has_hidden_name(text: &str) -> bool {
    ["Quito", "Lima", "Cusco", "Sucre"].iter().any(|name| text.contains(name))
}

#[test]
fn pages_and_figures_leave_hidden_runs_out() {
    let project = Project::new().file("a.scn", ROADS);
    for flag in ["--html", "--svg"] {
        project.scn(&format!("run a.scn {flag} out --force")).exits(0).says("left out 1 hidden run");
        assert!(project.read("out").contains("Birch") && !has_hidden_name(&project.read("out")));
        project.scn(&format!("run a.scn {flag} out --filter exam")).exits(2).says("--show-hidden");
        project.scn(&format!("run a.scn {flag} out --show-hidden")).exits(0);
        assert!(has_hidden_name(&project.read("out")));
    }
}

#[test]
fn nothing_visible_is_made_from_a_hidden_example() {
    let project = Project::new().file("a.scn", ROADS);
    project.scn("generate a.scn --count 6 --output more.scn").exits(0);
    assert!(project.read("more.scn").contains("Birch") && !has_hidden_name(&project.read("more.scn")));
    project.scn("generate a.scn --count 6 --filter exam --output more.scn").exits(0);
    assert!(has_hidden_name(&project.read("more.scn")));
    project.scn("run more.scn --html page.html").exits(2).says("every run is hidden");
}

#[test]
fn the_scenarios_own_settings_win_over_a_students() {
    let project = Project::new().file("scenarios/a.scn", TWO).file("class/ann/p.sh", "echo 3");
    project.write("class/ann/scn.toml", "[grade]\ncommand = \"echo 2\"");
    let grade = |flags: &str| {
        Ran::of(project.command(&format!("grade ../../scenarios {flags}")).current_dir(project.path("class/ann")))
    };
    grade("").exits(0);
    project.write("scn.toml", "[grade]\ncommand = \"sh p.sh\"");
    let name = std::path::Path::new("..").join("..").join("scn.toml").display().to_string();
    grade("").exits(1).says(&format!("using {name}, which is the scenarios' own"));
    assert_eq!(grade("--format json").json()["config"], name);
    grade("--config scn.toml").exits(0).omits("using");
}

#[test]
fn a_file_in_a_classs_folder_is_listed() {
    let project = Project::new().file("scenarios/a.scn", TWO).file("class/ann/p.py", "").file("class/.DS_Store", "");
    project.write("class/bob.py", "print(2)");
    project.write("class/cy.zip", "");
    let grade = |flags: &str| project.scn(&format!("grade --submissions class {flags} -- echo 2")).exits(0);
    grade("").says("SKIP  bob.py").says("`cy.zip` is refused").omits("DS_Store");
    assert_eq!(grade("--format json").json()["skipped"], serde_json::json!(["bob.py", "cy"]));
    grade("--format junit").says("bob.py");
    for _ in 0..2 {
        grade("--format csv --output class/marks.csv").omits("marks.csv");
        assert!(project.read("class/marks.csv").contains("\nbob.py,,,,,,\"not graded: it is no folder or zip,"));
    }
}

/// The `sh` block that follows `heading` in the guide.
#[cfg(target_os = "linux")]
fn recipe(heading: &str) -> String {
    let guide = std::fs::read_to_string(repository("docs/guides/grading.md")).unwrap();
    guide.split(heading).nth(1).unwrap().split("```sh\n").nth(1).unwrap().split("```").next().unwrap().into()
}

#[cfg(target_os = "linux")]
fn shell(project: &Project, script: &str) -> Ran {
    let search_path = format!("{}:{}", SCN.trim_end_matches("/scn"), std::env::var("PATH").unwrap());
    Ran::of(
        std::process::Command::new("bash").args(["-c", script]).current_dir(project.path("")).env("PATH", search_path),
    )
}

#[cfg(target_os = "linux")]
#[test]
fn the_recipe_for_vpl_grades_the_instructors_files() {
    let Some(()) = can_confine().or_skip("this system cannot confine programs") else { return };
    let project = Project::new().file("hill.scn", HILL).file("scn.toml", "[grade]\ncommand = \"python3 hill.py\"");
    project.write("vpl_evaluate.sh", recipe("### Moodle VPL"));
    project.write("scenarios/own.scn", TWO.replace("expect", "points 100; expect"));
    let right = include_str!("../programs/hill.py");
    for (program, grade) in [("print(2)", 0), (right, 3), (&format!("open('hill.scn')\n{right}"), 0)] {
        project.write("hill.py", program);
        shell(&project, "bash vpl_evaluate.sh && ./vpl_execution").ends(&format!("Grade :=>>{grade}"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_recipe_for_prairielearn_runs_as_written() {
    let Some(()) = can_confine().or_skip("this system cannot confine programs") else { return };
    let project = Project::new().file("grade/tests/hill.scn", HILL).file("grade/data/data.json", "{}");
    project.write("grade/tests/scn.toml", "[grade]\ncommand = \"python3 hill.py\"");
    project.write("grade/student/hill.py", include_str!("../programs/hill.py"));
    let script = recipe("### PrairieLearn").replace(" /grade/", &format!(" {}/", project.path("grade").display()));
    shell(&project, &script).exits(0);
    let results: serde_json::Value = serde_json::from_str(&project.read("grade/results/results.json")).unwrap();
    assert_eq!(results["score"].as_f64(), Some(1.0), "{results}");
}

#[test]
fn a_report_for_prairielearn_is_cut_to_fit() {
    let files: String = (0..10).map(|file| format!("; input to \"{file}\" \"{}\"", "é".repeat(6000))).collect();
    let cases: String = (0..10).map(|number| format!("case \"{number}\" {{ input \"{number}\"{files} }}\n")).collect();
    let project = Project::new().file("a.scn", TWO.replace("== 2 }", &format!("== 2\n{cases}}}")));
    let ran =
        project.scn("grade a.scn --format prairielearn -- sh -c 'read n rest; echo $n'").exits(1).says("cut to fit");
    assert!(ran.out.len() <= 1 << 20);
    assert_eq!((ran.json()["score"].as_f64(), ran.json()["tests"].as_array().unwrap().len()), (Some(0.1), 10));
}
