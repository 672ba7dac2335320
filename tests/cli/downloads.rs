//! `--submissions` on what a platform hands over.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::project::*;

pub const RIGHT: &[u8] = b"def cost(): return 2\n";
pub const WRONG: &[u8] = b"def cost(): return 3\n";

/// A course in which `search.py` earns 7.5 points.
pub fn course() -> Project {
    let scenario = "scenario \"a\" { grid \"S.G\"; heuristic 0; call search \"import search; search.cost()\"
      returns cost; expect cost == 2; points 7.5 }";
    Project::new().file("course/a.scn", scenario).file("course/scn.toml", "[grade]\nexplain = false")
}

pub fn zip_of(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each submission's name and score, or the reason for which an entry has none.
fn scores(project: &Project, download: &str) -> Vec<String> {
    let report = project.scn(&format!("grade course --submissions {download} --format json")).json();
    let graded = report["submissions"].as_array().unwrap().iter();
    let skipped = report["skipped"].as_array().unwrap().iter().zip(report["skipped_reasons"].as_array().unwrap());
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_string();
    let graded = graded.map(|grade| format!("{}: {}", text(&grade["submission"]), grade["score"]));
    graded.chain(skipped.map(|(name, why)| format!("{}: {}", text(name), text(why)))).collect()
}

#[test]
fn the_work_is_found_however_it_is_packed() {
    let inner = zip_of(&[("p1/search.py", RIGHT), ("__MACOSX/p1/._search.py", b"x"), ("report.pdf", b"x")]);
    let entries: [(&str, &[u8]); 11] = [
        ("class/ada/search.py", RIGHT),
        ("class/ada/old/search.py", WRONG),
        ("class/bob/search/search.py", RIGHT),
        ("class/cy.zip", &inner),
        ("class/dan/work.ZIP", &zip_of(&[("again.zip", &inner)])),
        ("class/eve.py", WRONG),
        ("class/fay/search.py", RIGHT),
        ("class/fay/broken.zip", b"no zip"),
        ("class/王芳.zip", &zip_of(&[("work\\search.py", RIGHT)])),
        ("class/notes.txt", b"x"),
        ("__MACOSX/class/._eve.py", b"x"),
    ];
    let project = course().file("class.zip", zip_of(&entries));
    entries.iter().for_each(|(name, content)| project.write(name, content));
    for download in ["class.zip", "class"] {
        let notes = "notes.txt: it is no folder or zip, and not a file that the course can run alone";
        let expected = ["ada: 7.5", "bob: 7.5", "cy: 7.5", "dan: 7.5", "eve: 0", "fay: 7.5", "王芳: 7.5", notes];
        assert_eq!(scores(&project, download), expected);
    }
    assert_eq!(project.path("class/dan").read_dir().unwrap().count(), 1);
}

#[test]
fn a_lone_folder_that_the_course_names_is_not_entered() {
    let project = Project::new().file("a.scn", "scenario \"a\" { grid \"SG\"; heuristic 0; expect cost == 1 }");
    project.write("class/ada/src/main.py", "print('cost: 1')");
    for command in ["python3 src/main.py", "python3 -m src.main", "sh -c 'cd src; python3 main.py'"] {
        project.scn(&format!("grade a.scn --submissions class -- {command}")).exits(0);
    }
}

#[test]
fn a_bad_zip_costs_only_its_own_submission_and_gets_no_mark() {
    let many: Vec<String> = (0..20_001).map(|number| number.to_string()).collect();
    let many: Vec<(&str, &[u8])> = many.iter().map(|name| (name.as_str(), &b""[..])).collect();
    // The size stands 24 bytes into the entry of the directory at the end.
    let with_size = |size: u32| {
        let mut zip = zip_of(&[("search.py", RIGHT)]);
        let at = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
        zip[at..at + 4].copy_from_slice(&size.to_le_bytes());
        zip
    };
    let project = course().file("class/ada/search.py", RIGHT);
    for (zip, reason) in [
        (zip_of(&[("../search.py", RIGHT)]), "would land outside"),
        (zip_of(&[("a\\..\\..\\search.py", RIGHT)]), "would land outside"),
        (zip_of(&[(project.path("escaped").to_str().unwrap(), RIGHT)]), "would land outside"),
        (zip_of(&[(&format!("{}search.py", "a/".repeat(33)), RIGHT)]), "32 folders deep"),
        (zip_of(&many), "limit of 20000 files"),
        (with_size(300 << 20), "limit of 256 MB"),
        (with_size(3), "is refused"),
        (b"no zip".to_vec(), "cannot be read as a zip"),
    ] {
        project.write("class/bob.zip", zip);
        let scores = scores(&project, "class");
        assert!(scores.len() == 2 && scores[0] == "ada: 7.5" && scores[1].contains(reason), "{scores:?}");
    }
    assert!(!project.path("escaped").exists());
    project.scn("grade course --submissions class/bob.zip").exits(2).says("is refused");
}

#[test]
fn two_zips_with_the_same_file_are_left_to_a_person() {
    let project =
        course().file("class/ada/search.py", RIGHT).file("class/bob/final.zip", zip_of(&[("search.py", RIGHT)]));
    project.write("class/bob/first.zip", zip_of(&[("search.py", WRONG)]));
    assert_eq!(scores(&project, "class")[1], "bob: `final.zip` and `first.zip` both have `search.py`");
}

#[test]
fn a_program_cannot_read_what_others_have_handed_in() {
    let Some(()) = can_confine().or_skip("programs cannot be confined here") else { return };
    let project = course().file("tmp/keep", "");
    let spy = format!(
        "import glob\ndef cost(): return 2 + len(glob.glob({:?}, recursive=True))\n",
        project.path("tmp/**/secret.txt")
    );
    project.write(
        "class.zip",
        zip_of(&[
            ("ada/search.py", spy.as_bytes()),
            ("bob/secret.txt", b"x"),
            ("cy.zip", &zip_of(&[("secret.txt", b"x")])),
        ]),
    );
    Ran::of(project.command("grade course --submissions class.zip -j 1").env("TMPDIR", project.path("tmp")))
        .says("ada (7.5/7.5)");
    assert_eq!(project.path("tmp").read_dir().unwrap().count(), 1);
}

#[test]
fn each_student_gets_a_report_with_nothing_hidden_in_it() {
    let project = course().file("class/ada/search.py", RIGHT).file("class/=b:ob/search.py", WRONG);
    let hidden = "scenario \"kept\" { grid \"S......G\"; heuristic 0; call search \"2\"; returns cost; expect cost == 7; hidden true }";
    project.write("course/b.scn", hidden);
    for _ in 0..2 {
        project.scn("grade course --submissions class --feedback back --format csv").exits(1).says("\n'=b:ob,0,8.5,");
    }
    let report = project.read("back/=b_ob.txt");
    assert!(report.contains("cost is 3, but 2 was expected") && report.contains("score: 0/8.5"), "{report}");
    assert!(!report.contains("S......G") && !report.contains("ada"), "{report}");
    project.write("back/ada.txt", "Well done.");
    project.scn("grade course --submissions class --feedback back").exits(2).says("cannot write");
    project.scn("grade course --submissions class --feedback class/back").exits(2).says("among the submissions");
    project.scn("grade course --submissions class --feedback other --show-hidden").exits(2);
}
