//! `scn init`.

use std::path::Path;

use crate::base::source::wording::safe_line;
use crate::check::evaluate::Status;
use crate::host::command::{CommandResult, ConfigFile, Console};
use crate::host::output::{create_unless_present, unwritable};

const FILES: [(&str, &str); 2] = [
    (ConfigFile::NAME, include_str!("starter/scn.toml")),
    ("scenarios/example.scn", include_str!("starter/example.scn")),
];

/// Writes a working example into `folder`. A file that is there already is kept.
pub fn init(folder: &Path, console: &Console) -> CommandResult {
    for (name, text) in FILES {
        let path = folder.join(name);
        let shown = path.strip_prefix(".").unwrap_or(&path);
        let is_new = create_unless_present(&path, text.as_bytes()).map_err(|error| unwritable(shown, error))?;
        let verb = if is_new { "wrote" } else { "kept the existing" };
        console.print(&format!("{verb} {}\n", safe_line(&shown.to_string_lossy())))?;
    }
    let place =
        if folder == Path::new(".") { String::new() } else { format!(" in {}", safe_line(&folder.to_string_lossy())) };
    console.print(&format!("next, run `scn check`{place}\n")).map(|()| Status::Passed)
}
