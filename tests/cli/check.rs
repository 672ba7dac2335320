use std::process::Command;

use crate::project::*;

const PASSES: &str = "scenario \"fine\" { grid \"S.G\"; heuristic manhattan; expect cost == 2 }\n";
const FAILS: &str = "scenario \"wrong\" { grid \"S.G\"; heuristic manhattan; expect cost == 3 }\n";
const BROKEN: &str = "scenario \"broken\" { grid \"S.G\"; heuristic nonsense; expect cost == 2 }\n";

#[test]
fn the_scenarios_pass_by_default() {
    let ran = Ran::of(Command::new(SCN).arg("check").current_dir(repository("")));
    assert_eq!(ran.err, "");
    ran.exits(0)
        .says("ok    scenarios/hill.scn (3 runs)")
        .says("scenarios/windy_puzzle.scn")
        .ends("93 passed, 0 failed");
}

#[test]
fn an_error_wins_over_a_mismatch_and_stops_nothing_else() {
    let project =
        Project::new().file("s/c.scn", PASSES).file("s/b/deep.scn", FAILS).file("s/notes.txt", "not a scenario");
    project.scn("check s").exits(1).ends("1 passed, 1 failed");
    project.write("s/a.scn", [BROKEN, PASSES].concat());
    let ran = project.scn("check s").exits(2).ends("2 passed, 1 failed, 1 errors");
    let files: Vec<&str> =
        ran.out.lines().filter_map(|line| line.get(6..)?.strip_prefix("s/")?.split(' ').next()).collect();
    assert_eq!(files, ["a.scn", "b/deep.scn", "c.scn"]);
    assert_eq!(ran.err, "");
}

#[test]
fn a_filter_picks_runs_and_verbose_lists_them() {
    let project = Project::new().file("r.scn", ROMANIA);
    project
        .scn("check r.scn --filter greedy -v")
        .exits(0)
        .says("Romania / greedy")
        .omits("A*")
        .ends("1 passed, 0 failed");
    project.scn("check r.scn --filter nothing").exits(2).says("no run found");
}

#[test]
fn set_overrides_even_a_case_and_may_be_repeated() {
    let project = Project::new().file("r.scn", ROMANIA);
    let ran = project.scn("run r.scn --filter greedy --set 'search uniform_cost' --set 'count_goal false'");
    ran.exits(0).says("cost: 418").says("expanded: 12");
    project.scn("check r.scn --set 'ties sideways'").exits(2).says("unknown tie-break `sideways`");
    project.scn("check r.scn --set 'expect solved'").exits(2).says("not a setting");
}

#[test]
fn run_ignores_expectations() {
    let project =
        Project::new().file("a.scn", FAILS).file("b.scn", "scenario \"b\" { grid \"SG\"; search breadth_first }");
    project.scn("run a.scn").exits(0).says("cost: 2");
    project.scn("run b.scn").exits(0).says("cost: 1");
    project.scn("check b.scn").exits(2).says("expects nothing");
}

#[test]
fn trace_prints_the_handouts_text_and_nothing_else() {
    let block = WINDY.split("expect trace == \"\"\"\n").nth(1).unwrap().split("    \"\"\"").next().unwrap();
    let published: String = block.lines().map(|line| format!("{}\n", line.trim_start())).collect();
    assert_eq!(Project::new().file("w.scn", WINDY).scn("run w.scn --trace").exits(0).out, published + "\n");
}

#[test]
fn the_report_is_the_same_for_any_number_of_jobs() {
    let project = Project::new().folder("scenarios", "scenarios");
    for format in ["terminal", "json", "junit"] {
        let report = |jobs| {
            project.scn(&format!("check --set 'ties lifo' --set 'limit expanded 5000' --format {format} -j {jobs}")).out
        };
        let alone = report(1);
        assert!(alone.contains("lifo") && alone == report(7), "{format}");
    }
}

#[test]
fn init_writes_a_passing_project_and_overwrites_nothing() {
    let project = Project::new();
    project.scn("init").exits(0);
    project.scn("check").exits(0).ends("4 passed, 0 failed");
    project.scn("audit").exits(0);
    project.write("course/scn.toml", "jobs = 1\n");
    project
        .scn("init course")
        .exits(0)
        .says("kept the existing course/scn.toml")
        .says("wrote course/scenarios/example.scn");
    assert_eq!(project.read("course/scn.toml"), "jobs = 1\n");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Project::new().scn(&format!("completions {shell}")).exits(0).says("bless").says("no-explain");
    }
    Project::new().scn("completions dos").exits(2);
}

/// What `scn` writes when its output is a terminal.
#[cfg(target_os = "linux")]
fn on_terminal(project: &Project, arguments: &str, no_color: &str) -> Ran {
    let mut command = Command::new("python3");
    command.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])", SCN]).args(arguments.split(' '));
    Ran::of(command.current_dir(project.path("")).env("TERM", "xterm").env("NO_COLOR", no_color))
}

#[cfg(target_os = "linux")]
#[test]
fn colour_follows_the_terminal_and_no_color() {
    let project = Project::new().file("a.scn", FAILS);
    project.scn("check a.scn").omits("\x1b");
    project.scn("check a.scn --color always").says("\x1b[31m");
    on_terminal(&project, "check a.scn", "").says("\x1b[31m");
    on_terminal(&project, "check a.scn", "1").says("mismatch").omits("\x1b[31m");
}

#[cfg(target_os = "linux")]
#[test]
fn long_work_shows_progress_on_a_terminal_alone() {
    let endless = "scenario \"a\" { grid \"S..#G\"; heuristic 0; search ida_star; duplicates allow; limit seconds 2; expect solved }";
    let project = Project::new().file("a.scn", endless);
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(project.scn("check a.scn").exits(2).err, ""));
        on_terminal(&project, "check a.scn", "").says("0 of 1 done");
    });
}

#[test]
fn the_library_gives_the_same_verdicts() {
    let report = scn::Checker::new().explain(false).check_text("a.scn", &[PASSES, FAILS, BROKEN].concat());
    let verdicts: Vec<_> =
        report.runs().map(|run| (run.file(), run.name(), run.status(), run.number("cost"))).collect();
    use scn::Status::*;
    assert_eq!(
        verdicts,
        [("a.scn", "fine", Passed, Some(2.0)), ("a.scn", "wrong", Failed, Some(2.0)), ("a.scn", "broken", Error, None)]
    );
    assert_eq!(report.runs().nth(1).unwrap().messages().next().unwrap(), "wrong: cost is 2, but 3 was expected");
    assert_eq!(scn::Checker::new().check_paths([repository("scenarios/hill.scn")]).status(), Passed);
}
