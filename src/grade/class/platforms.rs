//! Reads the names that platforms give to what students hand in.
//!
//! | Platform | An entry of its download |
//! |---|---|
//! | Canvas | `lovelaceada_LATE_1042_88120_search-1.py` |
//! | Moodle | `Ada Lovelace_1042_assignsubmission_file` |
//! | Blackboard | `Project 1_alovelace_attempt_2026-02-01-23-10-05_search.py` |

use std::path::Path;

use super::roster::{IdKind, Student};
use crate::base::source::{Encoding, Loader};
use crate::host::Disk;

/// This is what the name of an entry says about it.
pub struct PlatformEntry {
    pub student: Student,
    pub role: EntryRole,
    /// When it was handed in, where a download has several attempts. A later one sorts later.
    pub attempt: String,
}

/// This is what an entry is to its student's submission.
pub enum EntryRole {
    /// A folder with the files.
    Folder,
    /// A file, with the name that the student gave it.
    File(String),
    /// The same, but Canvas may have added a number to the name.
    NumberedFile(String),
    /// What the platform says of an attempt.
    Receipt,
    /// Text that was typed into the platform, or a link.
    OnlineText,
}

/// `None` if `name`, which stands in `folder`, has no platform's form.
pub fn platform_entry(folder: &Path, name: &str, is_folder: bool) -> Option<PlatformEntry> {
    let of_files = || blackboard(folder, name).or_else(|| canvas(name));
    moodle(name, is_folder).or_else(|| if is_folder { None } else { of_files() })
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn canvas(entry: &str) -> Option<PlatformEntry> {
    let parts: Vec<&str> = entry.split('_').collect();
    let at = (1..parts.len()).find(|&at| is_number(parts[at]))?;
    let role = match &parts[at + 1..] {
        ["text.html" | "link.html"] => EntryRole::OnlineText,
        [file_id, original @ ..] if is_number(file_id) && !original.is_empty() => {
            EntryRole::NumberedFile(original.join("_"))
        }
        _ => return None,
    };
    let is_late = at > 1 && parts[at - 1].eq_ignore_ascii_case("late");
    let name = parts[..at - usize::from(is_late)].join("_");
    Some(PlatformEntry { student: Student::new(&name, IdKind::CanvasUser, parts[at]), role, attempt: String::new() })
}

/// `search.py` of `search-1.py`, as Canvas names a file that is handed in again.
pub fn without_canvas_number(name: &str) -> Option<String> {
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let (own_stem, number) = stem.rsplit_once('-')?;
    (is_number(number) && !own_stem.is_empty()).then(|| format!("{own_stem}{ending}"))
}

/// Without folders, Moodle puts the file's own name after the folder's.
fn moodle(entry: &str, is_folder: bool) -> Option<PlatformEntry> {
    let (author, plugin) = entry.split_once("_assignsubmission_")?;
    let (name, id) = author.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let role = match plugin.strip_prefix("file") {
        Some(_) if is_folder => EntryRole::Folder,
        Some(original) => EntryRole::File(original.strip_prefix('_')?.into()),
        None => EntryRole::OnlineText,
    };
    Some(PlatformEntry { student: Student::new(name, IdKind::MoodleParticipant, id), role, attempt: String::new() })
}

fn blackboard(folder: &Path, entry: &str) -> Option<PlatformEntry> {
    const DATE: &str = "0000-00-00-00-00-00";
    let has_date = |rest: &str| {
        let fits = |(byte, form): (u8, u8)| if form == b'0' { byte.is_ascii_digit() } else { byte == form };
        rest.len() > DATE.len() && rest.bytes().zip(DATE.bytes()).all(fits)
    };
    // The word before the date is translated, so the date is what is looked for.
    let date_at = entry.match_indices('_').map(|(at, _)| at + 1).find(|&at| has_date(&entry[at..]))?;
    let (attempt_name, rest) = entry.split_at(date_at + DATE.len());
    let role = match rest.strip_prefix('_') {
        Some(original) => EntryRole::File(original.into()),
        None if rest == ".txt" => EntryRole::Receipt,
        None => return None,
    };
    let (title_and_user, _) = entry[..date_at - 1].rsplit_once('_')?;
    let (_, last_word) = title_and_user.rsplit_once('_')?;
    // A title and a user name may both have a `_`, and only the receipt says where one ends.
    let of_receipt = user_in_receipt(&folder.join(format!("{attempt_name}.txt")));
    let user = of_receipt.filter(|user| title_and_user.ends_with(&format!("_{user}"))).unwrap_or(last_word.into());
    Some(PlatformEntry {
        student: Student::new(&user, IdKind::UserName, &user),
        role,
        attempt: attempt_name[date_at..].into(),
    })
}

/// A receipt begins `Name: Ada Lovelace (alovelace)`.
fn user_in_receipt(receipt: &Path) -> Option<String> {
    let (text, _) = Disk.read(receipt).and_then(Encoding::decode).ok()?;
    Some(text.lines().next()?.trim_end().strip_suffix(')')?.rsplit_once('(')?.1.into())
}
