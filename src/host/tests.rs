//! Checks the scenarios that come with the project, so that `cargo test --lib` covers them.

use std::path::Path;

use crate::{Checker, Status};

#[test]
fn the_scenarios_pass() {
    let report = Checker::new().check_paths([Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios")]);
    assert_eq!(report.status(), Status::Passed, "{report}");
    assert!(report.runs().count() > 50);
}
