//! Each file in tests/diagnostics is checked, and the report must be the snapshot beside it.
//! `INSTA_UPDATE=always cargo test` writes new snapshots.

use crate::project::*;

#[test]
fn reports_match_their_snapshots() {
    let project = Project::new().folder("", "tests/diagnostics");
    let mut checked = 0;
    for entry in project.path("").read_dir().unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        let Some(name) = file.strip_suffix(".scn") else { continue };
        let ran = project.scn(&format!("check {file}")).exits(if name.starts_with("mismatch") { 1 } else { 2 });
        insta::with_settings!({ snapshot_path => "../diagnostics", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, ran.out);
        });
        checked += 1;
    }
    assert!(checked > 10);
}
