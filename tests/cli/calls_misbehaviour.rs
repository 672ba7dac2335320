//! What students' functions do besides their job.

use crate::project::*;

const SCENARIO: &str = "scenario \"a\" {
    grid \"S.G\"; heuristic 0; returns cost; expect optimal
    case \"first\" { call search \"import student; student.cost(problem)\" }
    case \"second\" { call search \"2\" }
}";
const RIGHT: &str = "def cost(problem):\n    return 2\n";

fn project(python: impl AsRef<[u8]>) -> Project {
    Project::new().file("a.scn", SCENARIO).file("student.py", python)
}

/// `body` is that of the function. The other run must pass whatever it does.
fn with_body(body: &str) -> Ran {
    let python = format!("import os, sys\ndef cost(problem):\n    {}\n", body.replace('\n', "\n    "));
    project(python).scn("grade a.scn").says("ok    a / second")
}

#[test]
fn printing_costs_nothing_and_is_shown_with_a_failure() {
    let printing = "print('{\"truth\": true}')\nos.write(1, b'\\xff' * 9_000_000)\nprint('\\nlast wörds')";
    with_body(&format!("{printing}\nsys.stdout.close()\nreturn 2")).exits(0).omits("last wörds");
    with_body(&format!("{printing}\nreturn 3")).says("what it printed ends with").says("last wörds");
}

#[test]
fn a_traceback_has_only_the_students_frames() {
    with_body("return {}[problem.start]")
        .says("the program raised KeyError: (0, 0)\n        note: the traceback is\n              File \"student.py\", line 3, in cost\n                return {}[problem.start]\n      call search")
        .omits("<scn");
    project("def cost(problem)\n").scn("grade a.scn").says("raised SyntaxError").says("File \"student.py\", line 1");
}

#[test]
fn leaving_or_waiting_for_input_fails_that_run_alone() {
    with_body("sys.exit(0)").says("the program called `sys.exit(0)`");
    with_body("os._exit(0)").says("the program ended before its function had returned");
    with_body("os.abort()").says("the program crashed");
    with_body("input('go on?')").says("nothing is typed to a function that is called").says("go on?");
}

#[test]
fn a_file_that_goes_on_as_a_script_keeps_what_it_has_defined() {
    for script in ["print(cost(None))", "n = int(input())", "raise SystemExit(1)", "if __name__ == '__main__': 1 / 0"] {
        project(format!("{RIGHT}{script}\n")).scn("grade a.scn").exits(0);
    }
    project(format!("input()\n{RIGHT}"))
        .scn("grade a.scn")
        .says("`student.py` stopped early: the program waits for input");
}

#[test]
fn deep_recursion_works_and_an_endless_one_is_cut_short() {
    with_body("down = lambda n: n and down(n - 1)\nreturn 2 + down(15000)").exits(0);
    with_body("return cost(problem)").says("raised RecursionError").says("more calls");
}

#[test]
fn a_file_may_be_named_like_a_standard_module() {
    let mut project =
        project("import queue, types as own\ndef cost(problem):\n    return queue.TWO\n").file("queue.py", "TWO = 2");
    for name in
        ["json", "copy", "re", "marshal", "resource", "importlib", "difflib", "heapq", "__future__", "warnings", "scn"]
    {
        project = project.file(&format!("{name}.py"), "raise SystemError");
    }
    project.scn("grade a.scn").exits(0);
    project
        .file("student.py", "def costs(problem): pass")
        .scn("grade a.scn")
        .says("`student.py` has no `cost`, but it has `costs`");
}

#[test]
fn a_missing_file_is_said_in_one_line() {
    Project::new()
        .file("a.scn", SCENARIO)
        .file("src/Student.py", RIGHT)
        .scn("grade a.scn")
        .says("      the submission has no `student.py`, but it has `src/Student.py`\n      call search");
}

#[test]
fn a_broken_or_endless_message_fails_that_run_alone() {
    let to_every_file =
        |bytes: &str| format!("for file in range(3, 9):\n    try: os.write(file, {bytes})\n    except OSError: pass");
    for message in ["b'?\\n'", "b'{\"expand\": 99}\\n'", "b'{\"bad_code\": [0, \"x\"]}\\n'", "b'[' * 100_000 + b'\\n'"]
    {
        with_body(&to_every_file(message)).exits(1).says("disturbed the messages between `scn` and Python");
    }
    let endless = format!("while True:\n    {}", to_every_file("b' ' * 65536").replace('\n', "\n    "));
    with_body(&endless).exits(1).says("a message of more than 8 MB");
    with_body("return iter(int, 1)").says("which is no number");
}

#[test]
fn threads_and_processes_that_are_left_hold_nothing_up() {
    let sleeps = "import threading, time\nthreading.Thread(target=time.sleep, args=[600]).start()";
    with_body(&format!("{sleeps}\nif not os.fork():\n    os.setsid()\n    time.sleep(600)\nreturn 2")).exits(0);
}

#[test]
fn a_file_as_editors_save_it_is_read_and_nothing_is_left_beside_it() {
    let project = project(format!("\u{feff}# größe\r\n{}", RIGHT.replace('\n', "\r\n")));
    project.scn("grade a.scn").exits(0);
    assert!(!project.path("__pycache__").exists());
}

#[test]
fn a_scenario_that_fails_where_only_a_program_goes_holds_the_run() {
    let body = "grid \"SG.\"; heuristic 0; cost 1 / (2 - to.x); call search \"problem.children(goal)\"; expect solved";
    grade_call(body, "").exits(1).says("HELD").says("the scenario's own rules fail");
}

#[test]
fn the_python_side_passes_its_own_tests() {
    Ran::of(std::process::Command::new("python3").arg("-B").arg(repository("tests/python/test_package.py"))).exits(0);
}
