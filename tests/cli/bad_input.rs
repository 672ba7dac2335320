use std::io::Read;
use std::process::Stdio;

use crate::project::*;

#[test]
fn what_is_too_large_is_refused() {
    let doubling: String = (1..=40).map(|step| format!("let x{step} = x{0} + x{0}\n", step - 1)).collect();
    let cases = [
        (format!("let x0 = 1\n{doubling}cost x40"), "more than 1000000 parts"),
        (format!("cost {}1{}", "(".repeat(100_000), ")".repeat(100_000)), "nested more than 100"),
        (format!("cost {}1", "-".repeat(100_000)), "operators deep"),
        (format!("cost 1{}", " + 1".repeat(100_000)), "operators deep"),
        (format!("cost {} oops", " ".repeat(1 << 20)), "unknown name `oops`"),
        (format!("cost \"{}\" +", "é".repeat(1 << 19)), "expected"),
        ("cost 1e999".into(), "too large"),
    ];
    for (line, message) in cases {
        let ran = check_scenario(&format!("grid \"S.G\"\nheuristic 0\n{line}\nexpect solved")).exits(2).says(message);
        assert!(ran.out.len() < 5000);
    }
    check_scenario("grid width 100_000 height 100_000; heuristic 0; expect solved")
        .exits(2)
        .says("more than the limit");
}

#[test]
fn a_map_of_4096_by_4096_works() {
    let map = format!("{}\n", ".".repeat(4096)).repeat(4096);
    let scenario = "scenario \"a\" { grid file \"m.txt\"; start (0, 0); goal (4095, 4095); heuristic manhattan; ties low h; expect cost == 8190 }";
    Project::new().file("m.txt", map).file("a.scn", scenario).scn("check a.scn").exits(0);
}

#[test]
fn what_is_no_scenario_is_refused() {
    let project =
        Project::new().file("binary.scn", b"\x7fELF\0\0\x01\xff").file("empty.scn", "").file("folder/readme.txt", "");
    project.scn("check binary.scn").exits(2).says("binary file");
    project.scn("check empty.scn").exits(2).says("no run found");
    project.scn("check folder").exits(2).says("no `.scn` file");
    project.scn("check").exits(2).says("scn init");
    project.write("a.scn", "import \"b.scn\"\nscenario \"a\" { grid \"SG\"; heuristic 0; expect solved }");
    project.write("b.scn", "import \"a.scn\"");
    project.scn("check a.scn").exits(2).says("makes a cycle");
}

#[cfg(unix)]
#[test]
fn links_and_devices_do_not_hang_it() {
    let project = Project::new().file("s/hill.scn", HILL);
    for (target, link, message) in
        [("..", "s/a", "loops back"), (".", "s/b", "loops back"), ("c.scn", "s/c.scn", "c.scn")]
    {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
        project.scn("check s").exits(2).says(message).ends("3 passed, 0 failed, 1 errors");
        std::fs::remove_file(project.path(link)).unwrap();
    }
    std::os::unix::fs::symlink("s", project.path("again")).unwrap();
    project.scn("check .").exits(0).ends("3 passed, 0 failed");
    check_scenario("grid file \"/dev/zero\"; heuristic 0; expect solved").exits(2).says("not a regular file");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let project = Project::new().file("a.scn", "scenario \"a\" { grid \"S..#G\"; heuristic 0; duplicates allow }");
    let mut child = project.command("run a.scn --trace").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(2), &b""[..]));
}

#[test]
fn escape_bytes_never_reach_the_terminal() {
    let text = "scenario \"\x1b[2J\u{9b}\" { # \x1b]0;title\x07\n graph { \"\x1b[A\" -> G }; start \"\x1b[A\"; goal G; heuristic 0
        print \"\x1b[1m{state}\"; expect path == [G]; expect moves == ? }\nscenario \"b\" { \x1b[0m }";
    let project = Project::new().file("\x1b[1m.scn", text);
    for command in [
        "check -v",
        "check --format json",
        "check --format junit",
        "check --format github",
        "run",
        "run --trace",
        "run --show frontier",
        "audit",
        "bless",
    ] {
        project.scn(&format!("{command} '\x1b[1m.scn'")).exits(2).omits("\x1b").omits("\x07").omits("\u{9b}");
    }
}

#[test]
fn mutated_scenarios_never_panic() {
    const PIECES: [&str; 24] = [
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        "\"",
        "\"\"\"",
        "\n",
        ",",
        "-",
        "0",
        "99999999999",
        "0.5",
        "é",
        "\t",
        "?",
        "...",
        "=>",
        " / 0",
        "#",
        "\\",
        "\u{202e}",
        " ^ ",
    ];
    let project =
        Project::new().folder("s", "scenarios").file("scn.toml", "[limits]\nexpanded = 300\nmegabytes = 100\n");
    let mut files: Vec<_> = project
        .path("s")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .collect();
    files.sort();
    let originals: Vec<String> = files.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let words: Vec<&str> = originals.iter().flat_map(|text| text.split_whitespace()).collect();
    let lines: Vec<&str> = originals.iter().flat_map(|text| text.split_inclusive('\n')).collect();
    let mut random = fastrand::Rng::with_seed(7);
    for (index, original) in originals.iter().cycle().take(1500).enumerate() {
        let by_lines = random.bool();
        let mut parts: Vec<&str> =
            original.split_inclusive(|c: char| c == '\n' || (!by_lines && !c.is_alphanumeric())).collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..parts.len());
            let pool = if by_lines {
                &lines[..]
            } else if random.bool() {
                &words[..]
            } else {
                &PIECES[..]
            };
            let new = pool[random.usize(..pool.len())];
            match random.u8(..3) {
                0 => parts[at] = new,
                1 => parts[at] = "",
                _ => parts.insert(at, new),
            }
        }
        project.write(&format!("s/mutant {index}.scn"), parts.concat());
    }
    let report = project.scn("check s --no-explain --format json").exits(2).json();
    assert!(
        ["passed", "failed", "errors"].iter().all(|count| report[count].as_u64() > Some(20)),
        "the mutants are too alike"
    );
    for command in ["check s --no-explain", "run s", "run s --show frontier", "run s --html page.html", "bless --all s"]
    {
        project.scn(command).exits(2);
    }
}
