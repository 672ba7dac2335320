//! The files that `scn run` writes.

use std::path::Path;

use crate::base::source::wording::safe_line;
use crate::host::command::{Abort, Console};
use crate::host::output::{OutputKind, existing_text};
use crate::picture::{self, HtmlPage};

/// A picture file is an SVG figure of one run, or an HTML page that steps through several.
pub enum PictureFile {
    Figure,
    Page,
}

impl OutputKind for PictureFile {
    fn is_in(&self, path: &Path) -> bool {
        match self {
            Self::Figure => picture::is_figure(&existing_text(path)),
            Self::Page => HtmlPage::is_in(&existing_text(path)),
        }
    }

    fn why_kept(&self) -> String {
        match self {
            Self::Figure => "it exists, and is no figure that `scn` drew".into(),
            Self::Page => "it exists, and is no page that `scn` wrote".into(),
        }
    }
}

/// Says that a drawing was written.
pub fn announce(path: &Path, remark: Option<String>, console: &Console) -> Result<(), Abort> {
    let remark = remark.map_or(String::new(), |remark| format!("; {remark}"));
    console.print(&(safe_line(&format!("wrote {}{remark}", path.display())) + "\n"))
}
