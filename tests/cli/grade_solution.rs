//! `solution`: the instructor's program, which vetoes made-up problems.
#![cfg(unix)]

use crate::project::*;

const MAZE: &str = r#"scenario "maze" {
  grid ".....\n.S#..\n..#G.\n.#..."; search breadth_first
  input "{width} {height}\n{grid}"; output "{cost}" else "-1"; expect optimal
}"#;

/// Right, but only where the first row has no wall, as the handout promises. It logs its input if it is given a file.
const PROGRAM: &str = "import sys
text = sys.stdin.read()
if sys.argv[1:]: open(sys.argv[1], 'a').write(text + '=\\n')
rows = text.split()[2:]
assert '#' not in rows[0]
cells = {(x, y): c for y, row in enumerate(rows) for x, c in enumerate(row) if c != '#'}
far = {cell: 0 for cell in cells if cells[cell] == 'S'}
queue = list(far)
for x, y in queue:
    for cell in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]:
        if cell in cells and cell not in far:
            far[cell] = far[x, y] + 1
            queue.append(cell)
print(min([far[cell] for cell in far if cells[cell] == 'G'], default=-1))
";

fn course(settings: &str) -> Project {
    let project = Project::new().file("scenarios/a.scn", MAZE).file("staff/solve.py", PROGRAM);
    project.file("class/ann/p.py", PROGRAM).file("scn.toml", format!("[grade]\n{settings}\n"))
}

const SOLUTION: &str = "solution = \"python3 staff/solve.py\"";

#[test]
fn no_fresh_run_or_probe_is_one_that_the_solution_fails() {
    let grade = "grade --submission class/ann --fresh 10 --seed s --probe 8 -- python3 p.py";
    course("").scn(grade).exits(1).says("smallest failing problem");
    course(SOLUTION).scn(grade).exits(0).says("score: 11/11").says("no failure in 8 probes");
}

#[test]
fn a_probe_is_not_shrunk_to_one_that_the_solution_fails() {
    // Shrinking crops the map, which soon brings a wall into its first row.
    let project = course(SOLUTION).file("p.py", PROGRAM.replace("print(min(", "print(('#' in text) + min("));
    let log = project.path("log");
    project.scn(&format!("grade --probe 8 -- python3 p.py {}", log.display())).says("smallest failing problem");
    let log = project.read("log");
    let first_rows: Vec<&str> = log.split_terminator("=\n").map(|input| input.lines().nth(1).unwrap()).collect();
    assert!(first_rows.len() > 12 && first_rows.iter().all(|row| !row.contains('#')), "{log}");
}

#[test]
fn no_generated_scenario_is_one_that_the_solution_fails() {
    let project = course(SOLUTION);
    project.scn("generate scenarios/a.scn --count 10 --output new.scn").exits(0).says("`solution` vetoed");
    project.scn("grade new.scn -- python3 class/ann/p.py").exits(0).says("score: 10/10");
}

#[test]
fn a_solution_that_does_not_work_is_the_instructors_error() {
    let grade = |project: &Project, flags: &str| {
        project.scn(&format!("grade --submissions class {flags} -- python3 p.py")).exits(2).says("nobody is scored")
    };
    grade(&course("solution = \"pyhton3 staff/solve.py\""), "").says("not found").says("the command of `solution`");
    grade(&course("solution = \"python3 staff/sovle.py\""), "").says("`solution` names no file");
    grade(&course("solution = \"./staff/solve.py\""), "").says("could not be started");

    let project = course(SOLUTION).file("staff/solve.py", "print(a_secret_line)");
    grade(&project, "").says("`solution` fails the written run `maze`: the program crashed").omits("a_secret_line");
    grade(&project, "--show-hidden").says("a_secret_line");
    project.write("staff/solve.py", "print(4)");
    grade(&project, "").says("the answer is wrong");
    project.write("staff/solve.py", "import sys; print(5 if '.S#..\\n..#G.' in sys.stdin.read() else 999)");
    grade(&project, "--fresh 1").says("no fresh run could be made");
}

#[test]
fn a_confined_program_cannot_read_the_solution() {
    let Some(()) = can_confine().or_skip("programs cannot be confined here") else { return };
    for settings in ["", "readable = [\"staff\"]", "readable = [\".\"]"] {
        let project = course(&format!("{SOLUTION}\n{settings}"));
        let reader = format!("python3 {}", project.path("staff/solve.py").display());
        project.scn(&format!("grade --submissions class -v -- {reader}")).exits(1).says("Permission denied");
    }
    // Where the course's files lie among the student's, the copy leaves the solution out.
    let project = course(SOLUTION);
    project.scn("grade --config scn.toml --confine -- python3 staff/solve.py").exits(1).says("No such file");

    let refusal = |settings: &str| course(settings).scn("grade --submissions class -- python3 p.py").exits(2);
    refusal(&format!("{SOLUTION}\nfiles = [\"staff\"]")).says("`files` gives every submission");
    refusal("solution = \"python3 class/ann/p.py\"").says("among the submissions");
}

#[test]
fn a_students_own_solution_is_not_run_outside_confinement() {
    let Some(()) = can_confine().or_skip("programs cannot be confined here") else { return };
    let project = course("solution = \"sh mine.sh\"").file("mine.sh", "touch was_run; echo 5");
    project.scn("grade --confine -- python3 class/ann/p.py").exits(0).says("`solution` in `scn.toml` is ignored");
    assert!(!project.path("was_run").exists());
}

#[test]
fn a_solution_gets_the_files_of_its_run() {
    let project = course("solution = [\"sh\", \"-c\", \"python3 staff/solve.py < in.txt\"]");
    project.write("scenarios/a.scn", MAZE.replace("input ", "input to \"in.txt\" "));
    project.scn("grade --submission class/ann --fresh 5 -- sh -c 'python3 p.py < in.txt'").exits(0).says("6/6");
    assert!(!project.path("in.txt").exists());
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn an_autograder_has_the_solution_and_a_seed() {
    let export = |project: &Project| project.scn("export gradescope --fresh 10 --output a.zip -- python3 p.py");
    let project = course(SOLUTION).file("staff/solve.py", "import maze").file("staff/maze.py", PROGRAM);
    let Some(()) = (!export(&project).all().contains("it needs glibc")).or_skip("this C library is too new") else {
        return;
    };
    let unpacked = || {
        export(&project).exits(0);
        let machine = Project::new().file("submission/p.py", PROGRAM);
        let mut archive = zip::ZipArchive::new(std::fs::File::open(project.path("a.zip")).unwrap()).unwrap();
        archive.extract(machine.path("source")).unwrap();
        machine
    };
    let (machine, other) = (unpacked(), unpacked());
    assert!(machine.read("source/scn.toml").contains("seed = "));
    assert_ne!(machine.read("source/scn.toml"), other.read("source/scn.toml"));
    machine.scn("grade --config source/scn.toml --submission submission").exits(0).says("11/11").omits("seed");

    let beside = course("solution = \"python3 solve.py\"").file("solve.py", "import maze").file("maze.py", PROGRAM);
    export(&beside).exits(2).says("the zip gets only what the command names");
    let clashing = course("solution = \"python3 files/solve.py\"").file("files/solve.py", PROGRAM);
    export(&clashing).exits(2).says("the zip has its own use for `files/solve.py`");
}
