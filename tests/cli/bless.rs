use crate::project::*;

fn scenario(expectations: &str) -> String {
    format!("scenario \"é\" {{  # keep me\n  grid \"S.\\n.G\"\n  heuristic manhattan\n  {expectations}\n}}\n")
}

#[track_caller]
fn blessed(flags: &str, before: &str) -> String {
    let project = Project::new().file("a.scn", before);
    project.scn(&format!("bless a.scn {flags}")).exits(0);
    project.scn("check a.scn").exits(0);
    project.read("a.scn")
}

#[test]
fn holes_are_filled_and_nothing_else_changes() {
    let cases = [
        ("expect cost == ?   # ?", "expect cost == 2   # ?"),
        ("expect solved == ? and moves == ?", "expect solved == true and moves == [east, south]"),
        ("expect path == ?", "expect path == [(0, 0), (1, 0), (1, 1)]"),
        ("cost 1 / 3; expect cost == ?", "cost 1 / 3; expect cost == 0.666667 within 0.000001"),
        ("cost 0.1; expect cost == ?", "cost 0.1; expect cost == 0.2"),
        (
            "ties low h; print \"{n}\"; expect trace == ?",
            "ties low h; print \"{n}\"; expect trace == \"\"\"\n    1\n    2\n    3\n    \"\"\"",
        ),
    ];
    for (before, after) in cases {
        assert_eq!(blessed("", &scenario(before)), scenario(after));
    }
}

#[test]
fn only_all_rewrites_what_fails() {
    let before = scenario("expect cost == 1 + 1; expect length == 9; expect order == [(1, 1), ...]");
    let project = Project::new().file("a.scn", &before);
    project.scn("check a.scn").exits(1);
    project.scn("bless a.scn").exits(1).says("0 values changed");
    assert_eq!(project.read("a.scn"), before);
    project.scn("bless a.scn --all").exits(0).says("a.scn:4: length == 2 (was 9)");
    assert_eq!(
        project.read("a.scn"),
        scenario("expect cost == 1 + 1; expect length == 2; expect order == [(0, 0), ...]")
    );
}

#[test]
fn a_line_that_cases_share_needs_them_to_agree() {
    let before = scenario("expect cost == ?; expect length == ?; case \"a\" {}; case \"b\" { cost 5 }");
    let project = Project::new().file("a.scn", &before);
    project.scn("bless a.scn").exits(1).says("the cases that share it disagree").says("gives `10`");
    assert_eq!(project.read("a.scn"), before.replace("length == ?", "length == 2"));
}

#[test]
fn encoding_and_line_ends_are_kept() {
    let before = scenario("expect cost == ?\n  expect trace == ?");
    let after = blessed("", &before);
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| encoding_rs::WINDOWS_1252.encode(&text.replace('\n', "\r\n")).0.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r").into(),
    ];
    for encode in encodings {
        let project = Project::new().file("a.scn", encode(&before));
        project.scn("bless a.scn").exits(0);
        assert_eq!(std::fs::read(project.path("a.scn")).unwrap(), encode(&after));
    }
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new().file("real.txt", scenario("expect cost == ?"));
    std::fs::set_permissions(project.path("real.txt"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.txt", project.path("a.scn")).unwrap();
    project.scn("bless a.scn").exits(0);
    assert_eq!(project.read("real.txt"), scenario("expect cost == 2"));
    assert_eq!(project.path("real.txt").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(project.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn a_value_on_the_left_and_comments_inside_a_value_survive() {
    assert_eq!(
        blessed("--all", &scenario("cost 1 / 3; expect 7 == cost")),
        scenario("cost 1 / 3; expect 0.6666666666666666 == cost")
    );
    let after = blessed(
        "--all",
        &scenario("expect path == [ # one\n (0, 0), # two\n (1, 1)]\n  expect cost == 5 + # three\n 1"),
    );
    assert!(["# one\n", "# two\n", "# three\n"].iter().all(|comment| after.contains(comment)), "{after}");
}
