//! From a made-up download of each platform to its gradebook, in one command.

use crate::downloads::{RIGHT, WRONG, course, zip_of};
use crate::project::*;

/// The filled gradebook, and what was printed.
fn fill(download: &[(&str, &[u8])], gradebook: impl AsRef<[u8]>, column: &str) -> (Vec<u8>, Ran) {
    let project = course().file("download.zip", zip_of(download)).file("book.csv", &gradebook);
    let ran = project.scn(&format!(
        "grade course --submissions download.zip --gradebook book.csv --column '{column}' --output new.csv"
    ));
    assert_eq!(std::fs::read(project.path("book.csv")).unwrap(), gradebook.as_ref());
    (std::fs::read(project.path("new.csv")).unwrap_or_default(), ran)
}

/// `book` has `{before>after}` in each cell that must change.
fn before_and_after(book: &str) -> [String; 2] {
    [0, 1].map(|side| {
        let parts = book.split(['{', '}']).enumerate();
        parts.map(|(index, part)| if index % 2 == 1 { part.split('>').nth(side).unwrap() } else { part }).collect()
    })
}

#[track_caller]
fn assert_fills(download: &[(&str, &[u8])], book: &str, column: &str) -> Ran {
    let [before, after] = before_and_after(book);
    let (filled, ran) = fill(download, before, column);
    assert_eq!(String::from_utf8(filled).unwrap(), after, "{}", ran.all());
    ran
}

#[test]
fn canvas() {
    let download: [(&str, &[u8]); 8] = [
        ("lovelaceada_1042_88120_search-1.py", RIGHT),
        ("lovelaceada_1042_88121_part-1.txt", b"x"),
        ("lovelaceada_1042_88122_part-2.txt", b"x"),
        ("smithjo_LATE_1043_88123_search.py", WRONG),
        ("smithjo_1044_88124_my_work_2.zip", &zip_of(&[("p1/search.py", RIGHT)])),
        ("_1045_88125_search.py", RIGHT),
        ("leftkim_1099_88126_search.py", RIGHT),
        ("typedtom_1047_text.html", b"x"),
    ];
    let book = "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,Project 1 (501),Project 10 (502),Current Score\r
    Points Possible,,,,,10.00,5.00,(read only)\r
\"Lovelace, Ada\",1042,1043,ada,A,{>7.5},4.50,90.00\r
\"Smith, Jo\",1043,007,js1,A,{3.00>0},,\r
\"Smith, Jo\",1044,008,js2,\"B \"\"late\"\"\",{>7.5},,\r
王芳,1045,009,wf,A,{>7.5},,\r
\"Absent, Al\",1046,010,al,A,EX,,\r
\"Typed, Tom\",1047,011,tom,A,,,";
    assert_fills(&download, book, "Project 1")
        .says("4 marks entered under `Project 1 (501)`")
        .says("out of 10, but these marks are out of 7.5")
        .says("students without a submission:\n  row 7: Absent, Al, 1046, 010\n")
        .says("submissions without a row:\n  leftkim (1099)\n")
        .says("to enter by hand:\n  typedtom (1047): not graded: it has no file");
}

#[test]
fn moodle_in_german() {
    let download: [(&str, &[u8]); 4] = [
        ("Zoë von Müller_311_assignsubmission_file/search.py", RIGHT),
        ("Zoë von Müller_311_assignsubmission_onlinetext/onlinetext.html", b"x"),
        ("Jo Smith_1311_assignsubmission_file_/p1.zip", &zip_of(&[("search.py", WRONG)])),
        ("Иван Петров_312_assignsubmission_file_search.py", RIGHT),
    ];
    let book = "ID;\"Vollständiger Name\";Status;Bewertung;Bestwertung
Teilnehmer/in311;\"Zoë von Müller\";\"Abgegeben;\nspät\";{>7,5};7,50
Teilnehmer/in1311;\"Jo Smith\";Abgegeben;{>0};7,50
Teilnehmer/in312;\"Иван Петров\";Abgegeben;{>7,5};7,50
";
    assert_fills(&download, book, "Bewertung").says("it is text or a link").omits("without a");
}

#[test]
fn blackboard_in_utf_16() {
    let download: [(&str, &[u8]); 6] = [
        ("Lab_1_a_love_attempt_2026-02-01-10-00-00.txt", b"Name: Ada Lovelace (a_love)\r\n"),
        ("Lab_1_a_love_attempt_2026-02-01-10-00-00_search.py", WRONG),
        ("Lab_1_a_love_attempt_2026-02-02-09-00-00.txt", b"Name: Ada Lovelace (a_love)\r\n"),
        ("Lab_1_a_love_attempt_2026-02-02-09-00-00_search.py", RIGHT),
        ("Lab_1_love_attempt_2026-02-01-11-00-00.txt", b"Name: Lee Love (love)\r\n"),
        ("Lab_1_love_attempt_2026-02-01-11-00-00_search.py", WRONG),
    ];
    let book = "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Lab_1 [Total Pts: 7.5 Score] |664617\"
\"Lovelace\"\t\"Ada\"\t\"a_love\"\t\"{Needs Grading>7.5}\"
\"Love\"\t\"Lee\"\t\"love\"{>\t0}
";
    let [before, after] =
        before_and_after(book).map(|text| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    let (filled, ran) = fill(&download, before, "Lab_1");
    assert_eq!(filled, after, "{}", ran.all());
    ran.says("the same student has a later attempt").omits("warning");
}

#[test]
fn gradescope_with_a_group() {
    let metadata = "---
submission_71:
  :submitters:
  - :name: Ada Lovelace
    :sid: '007'
    :email: ada@example.edu
  - :name: Jo Smith
    :sid:
    :email: Jo@Example.edu
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2026-02-01 10:00:00.000000000 Z
    time: *1
submission_72:
  :submitters:
  - :name: Lee Love
    :sid: 9
    :email: lee@example.edu
";
    let download: [(&str, &[u8]); 3] = [
        ("assignment_5_export/submission_metadata.yml", metadata.as_bytes()),
        ("assignment_5_export/submission_71/search.py", RIGHT),
        ("assignment_5_export/submission_72/search.py", WRONG),
    ];
    let book = "Name,SID,Email,Score\nAda,007,,{>7.5}\nJo,,jo@example.edu,{>7.5}\nLee,9,lee@example.edu,{>0}\nAl,7,,\n";
    assert_fills(&download, book, "Score").says("Ada Lovelace and Jo Smith (submission_71) (7.5/7.5)");
}

#[test]
fn github_classroom() {
    let download: [(&str, &[u8]); 3] = [
        ("p1-submissions/p1-ada/search.py", RIGHT),
        ("p1-submissions/p1-ada/.git/HEAD", b"x"),
        ("p1-submissions/p1-ada2/search.py", WRONG),
    ];
    let book = "\"github_username\",\"student_repository_name\",\"points_awarded\"\n\"ada\",\"p1-ada\",\"{0>7.5}\"\n\"ada2\",\"p1-ada2\",\"{9>0}\"\n";
    assert_fills(&download, book, "points_awarded");
}

#[test]
fn another_encoding_comes_back_as_it_went_in() {
    let book = |mark: &str| [b"Name,Username,P1\nZo\xeb M\xfcller,zoe,", mark.as_bytes(), b"\n"].concat();
    assert_eq!(fill(&[("zoe/search.py", RIGHT)], book(""), "P1").0, book("7.5"));
}

#[test]
fn nothing_is_matched_by_a_guess() {
    let download: [(&str, &[u8]); 5] = [
        ("ada/search.py", RIGHT),
        ("bob/search.py", RIGHT),
        ("bob.py", WRONG),
        ("cy/search.py", RIGHT),
        ("Dan Day/search.py", RIGHT),
    ];
    let book = "Name,Username,P1\nAda,ada,{>7.5}\nBob,bob,1\nCy,cy,\nCy too,cy,\nDan Day,dan,\n";
    assert_fills(&download, book, "P1")
        .says("2 rows have its id")
        .says("`bob` and `bob.py` all have this row")
        .says("without a row:\n  Dan Day");
}

#[test]
fn a_mark_that_is_held_is_left_to_a_person() {
    let scenario = "scenario \"a\" { grid \"SG\"; heuristic 0; output \"cost {cost}\"; expect cost == 1 }";
    let project =
        Project::new().file("a.scn", scenario).file("class/ada/out", "cost 1").file("class/bob/out", "price 1");
    project.write("book.csv", "Username,P1\nada,\nbob,\n");
    project
        .scn("grade a.scn --submissions class --gradebook book.csv --column P1 -o new.csv -- cat out")
        .says("to enter by hand:\n  bob: 1 run held");
    assert_eq!(project.read("new.csv"), "Username,P1\nada,1\nbob,\n");
}

#[test]
fn what_cannot_work_is_refused_and_nothing_is_replaced() {
    let project = course().file("class/ada/search.py", RIGHT).file("taken.csv", "mine");
    for (book, flags, message) in [
        ("Username,P1\nada,\n", "--column P1 -o book.csv --force", "this command reads that file"),
        ("Username,P1\nada,\n", "--column P1 -o taken.csv", "entered by hand"),
        ("Username,P1\nada,\n", "--column P1", "--output"),
        ("Username,P1\nada,\n", "--column P2 -o new.csv", "it has `Username` and `P1`"),
        ("Username,P1\nada,\n", "--column Username -o new.csv", "says who the students are"),
        ("Username,P1 (1),P1 (2)\nada,,\n", "--column P1 -o new.csv", "give the whole heading"),
        ("Name,P1\nada,\n", "--column P1 -o new.csv", "no column of ids"),
        ("Username,P1\nbob,\n", "--column P1 -o new.csv", "no submission has a row"),
        ("\"Username,P1\nada,\n", "--column P1 -o new.csv", "never closed"),
        ("", "--column P1 -o new.csv", "it is empty"),
    ] {
        project.write("book.csv", book);
        project.scn(&format!("grade course --submissions class --gradebook book.csv {flags}")).exits(2).says(message);
        assert!(
            project.read("book.csv") == book
                && project.read("taken.csv") == "mine"
                && !project.path("new.csv").exists()
        );
    }
}

#[test]
fn canvas_names_that_leave_a_doubt_are_left_to_a_person() {
    let reads_map = b"def cost(): return int(open('map-1.txt').read())";
    let download: [(&str, &[u8]); 10] = [
        ("team_2_116_9018_search.py", RIGHT),
        (
            "ada_101_9001_20261234_p1.zip",
            &zip_of(&[("p1/search.py", RIGHT), ("report/r.pdf", b"x"), ("cost.png", b"x")]),
        ),
        ("bob_102_9002_search.py", WRONG),
        ("bob_102_9003_search-1.py", RIGHT),
        ("cy_103_9004_search-2.py", reads_map),
        ("cy_103_9005_map-1.txt", b"2"),
        ("dan_104_9006_Search (1).py", RIGHT),
        ("eve_105_9007_search.py", RIGHT),
        ("fay_106_9008_p1.zip", &zip_of(&[("p1/p1.zip", &zip_of(&[("search.py", RIGHT)]))])),
        ("anon_Ab3xY_9009_search.py", RIGHT),
    ];
    let book = "Student,ID,Section,P1\nTwo,2,\"1,2\",\nTeam,116,,\nAda,101,,{9>7.5}\nBob,102,,\nCy,103,,{>7.5}\nDan,104,,\nEve,105,,EX\nFay,106,,{>7.5}\n";
    assert_fills(&download, book, "P1")
        .says("may be the student's id")
        .says("`search.py` is there twice")
        .says("dan (104): no `search.py` was found in it")
        .says("excused")
        .says("9 is now 7.5")
        .says("without a row:\n  anon_Ab3xY\n");
}

#[test]
fn without_receipts_the_title_is_what_all_entries_share() {
    let download: [(&str, &[u8]); 2] = [
        ("Lab_1_a_smith_attempt_2026-02-01-10-00-00_search.py", RIGHT),
        ("Lab_1_smith_attempt_2026-02-01-11-00-00_search.py", WRONG),
    ];
    assert_fills(&download, "Username,P1\nsmith,{>0}\na_smith,{>7.5}\n", "P1");
}

#[test]
fn a_name_may_begin_with_a_dot_and_a_team_may_share_a_repository() {
    assert_fills(
        &[(". Suharto_7_assignsubmission_file/search.py", RIGHT)],
        "Identifier,Grade\nParticipant 7,{>7.5}\n",
        "Grade",
    );
    let book = "github_username,student_repository_name,P1\nada,p1-team,{>7.5}\nbob,p1-team,{>7.5}\n";
    assert_fills(&[("p1-team/search.py", RIGHT)], book, "P1");
}
