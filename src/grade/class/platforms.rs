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
    /// Its name could be that of two different students.
    Unclear,
}

/// This reads the names in one download.
pub struct PlatformNames<'a> {
    folder: &'a Path,
    /// What all of Blackboard's entries begin with, up to a `_`.
    blackboard_title: String,
}

impl<'a> PlatformNames<'a> {
    pub fn new(folder: &'a Path) -> Self {
        let names = Disk.names_in(folder);
        let authors: Vec<&str> =
            names.iter().filter_map(|name| Some(BlackboardName::of(name)?.title_and_user)).collect();
        let first = authors.first().copied().unwrap_or("");
        let beginnings = first.match_indices('_').map(|(at, _)| &first[..=at]);
        let mut shared = beginnings.filter(|title| authors.iter().all(|other| other.starts_with(title)));
        // One student's entries do not show where the title ends. The shortest title takes least from the user name.
        let title = if authors.iter().all(|other| *other == first) { shared.next() } else { shared.next_back() };
        Self { folder, blackboard_title: title.unwrap_or("").into() }
    }

    /// `None` if `name` has no platform's form.
    pub fn entry(&self, name: &str) -> Option<PlatformEntry> {
        let is_folder = self.folder.join(name).is_dir();
        let of_files = || self.blackboard(name).or_else(|| anonymous_canvas(name)).or_else(|| canvas(name));
        moodle(name, is_folder).or_else(|| if is_folder { None } else { of_files() })
    }

    /// A title and a user name may both have a `_`. The receipt says where one ends, and else the other entries do.
    fn blackboard(&self, entry: &str) -> Option<PlatformEntry> {
        let BlackboardName { title_and_user, date, attempt, rest } = BlackboardName::of(entry)?;
        let role = match rest.strip_prefix('_') {
            Some(original) => EntryRole::File(original.into()),
            None if rest == ".txt" => EntryRole::Receipt,
            None => return None,
        };
        let of_receipt = user_in_receipt(&self.folder.join(format!("{attempt}.txt")));
        let of_receipt = of_receipt.filter(|user| title_and_user.ends_with(&format!("_{user}")));
        let user = of_receipt.as_deref().or(title_and_user.strip_prefix(&self.blackboard_title))?;
        Some(PlatformEntry { student: Student::new(user, IdKind::UserName, user), role, attempt: date.into() })
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn canvas(entry: &str) -> Option<PlatformEntry> {
    let parts: Vec<&str> = entry.split('_').collect();
    let is_late = |at: usize| at > 1 && parts[at - 1].eq_ignore_ascii_case("late");
    let role_at = |at: usize| match &parts[at + 1..] {
        _ if !is_number(parts[at]) => None,
        ["text.html" | "link.html"] => Some(EntryRole::OnlineText),
        [file_id, original @ ..] if is_number(file_id) && !original.is_empty() => {
            Some(EntryRole::NumberedFile(original.join("_")))
        }
        _ => None,
    };
    let (at, role) = (1..parts.len()).find_map(|at| Some((at, role_at(at)?)))?;
    // In `team_2_116_9018_search.py`, the 2 may be the end of the name.
    let is_unclear = parts[at].len() <= 2 && !is_late(at) && role_at(at + 1).is_some();
    let name = parts[..at - usize::from(is_late(at))].join("_");
    let role = if is_unclear { EntryRole::Unclear } else { role };
    Some(PlatformEntry { student: Student::new(&name, IdKind::CanvasUser, parts[at]), role, attempt: String::new() })
}

/// Under anonymous grading, a name is like `anon_Ab3xY_88120_search.py`.
fn anonymous_canvas(entry: &str) -> Option<PlatformEntry> {
    let ["anon", code, file_id, original] = entry.trim_start_matches("LATE_").splitn(4, '_').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let (name, role) = (format!("anon_{code}"), EntryRole::NumberedFile(original.into()));
    is_number(file_id).then(|| PlatformEntry {
        student: Student::new(&name, IdKind::UserName, &name),
        role,
        attempt: String::new(),
    })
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

/// These are the parts of the name `Lab_ada_attempt_2026-02-01-23-10-05_search.py`.
struct BlackboardName<'a> {
    title_and_user: &'a str,
    date: &'a str,
    /// All up to the end of the date.
    attempt: &'a str,
    rest: &'a str,
}

impl<'a> BlackboardName<'a> {
    /// The word before the date is translated, so the date is what is looked for.
    fn of(entry: &'a str) -> Option<Self> {
        const DATE: &str = "0000-00-00-00-00-00";
        let has_date = |rest: &str| {
            let fits = |(byte, form): (u8, u8)| if form == b'0' { byte.is_ascii_digit() } else { byte == form };
            rest.len() > DATE.len() && rest.bytes().zip(DATE.bytes()).all(fits)
        };
        let date_at = entry.match_indices('_').map(|(at, _)| at + 1).find(|&at| has_date(&entry[at..]))?;
        let (attempt, rest) = entry.split_at(date_at + DATE.len());
        let (title_and_user, word) = entry[..date_at - 1].rsplit_once('_')?;
        let is_blackboards = title_and_user.contains('_') && !is_number(word);
        is_blackboards.then_some(Self { title_and_user, date: &attempt[date_at..], attempt, rest })
    }
}

/// A receipt begins `Name: Ada Lovelace (alovelace)`.
fn user_in_receipt(receipt: &Path) -> Option<String> {
    let (text, _) = Disk.read(receipt).and_then(Encoding::decode).ok()?;
    Some(text.lines().next()?.trim_end().strip_suffix(')')?.rsplit_once('(')?.1.into())
}
