//! Gathers the entries of a class's folder or zip into submissions.

use std::path::{Path, PathBuf};
use std::{fs, io};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::layout::{ExpectedWork, lone_folder, names_in};
use super::platforms::{EntryRole, PlatformEntry, PlatformNames, without_canvas_number};
use super::roster::{GRADESCOPE_METADATA, IdKind, Student, gradescope_authors};
use super::unzip::{UnzipError, UnzipLimits, is_clutter, unzip};
use crate::base::source::Diagnostic;
use crate::base::source::wording::{quote, series};
use crate::grade::programs::Workspace;
use crate::host::output::is_same_file;
use crate::host::paths::has_extension;

/// How many zips of a submission are unpacked, one within another.
const MOST_NESTED_ZIPS: usize = 2;
const MOST_LONE_FOLDERS: usize = 4;
/// A student's file is looked at for the names of the others if it is no larger.
const MOST_SOURCE_BYTES: u64 = 1 << 20;

/// A class is the submissions of a download, each in a folder.
#[derive(Default)]
pub struct Class {
    pub submissions: Vec<HandedIn>,
    pub skipped: Vec<Skipped>,
    /// The temporary folders that hold what had to be unpacked or renamed.
    workspaces: Vec<Workspace>,
}

/// This is what one student, or one group, has handed in.
pub struct HandedIn {
    pub name: String,
    pub authors: Vec<Student>,
    /// The folder that has the work.
    pub folder: PathBuf,
    /// What that lacks, if no work was found.
    pub missing: Option<String>,
}

/// This is an entry of a download that is not graded.
pub struct Skipped {
    pub name: String,
    pub why: String,
    /// Those whose whole submission it is.
    pub authors: Vec<Student>,
}

impl Skipped {
    pub fn comment(&self) -> String {
        format!("not graded: {}", self.why)
    }
}

/// These are the entries of one submission, as they lie in the download.
#[derive(Default)]
struct Entries {
    authors: Vec<Student>,
    folders: Vec<PathBuf>,
    /// Each with the name that it gets back.
    files: Vec<(PathBuf, String)>,
}

impl Class {
    pub fn of_one(submission: HandedIn) -> Self {
        Self { submissions: vec![submission], ..Self::default() }
    }

    /// `staff_files` are the instructor's, and are no one's submission.
    pub fn read(download: &Path, work: &ExpectedWork, staff_files: &[PathBuf]) -> Result<Self, Diagnostic> {
        let mut class = Self::default();
        let top = class.open(download, work)?;
        for (name, entries) in class.sort_out(&top, work, staff_files)? {
            match class.put_together(&entries, work) {
                Ok(folder) => class.submissions.push(HandedIn {
                    name,
                    authors: entries.authors,
                    missing: work.what_is_missing(&folder),
                    folder,
                }),
                Err(UnzipError::Refused(why)) => class.skipped.push(Skipped { name, why, authors: entries.authors }),
                Err(UnzipError::OfMachine(error)) => return Err(no_room(&error)),
            }
        }
        Ok(class)
    }

    /// The temporary folders, which no program may read.
    pub fn temporary_folders(&self) -> impl Iterator<Item = &Path> {
        self.workspaces.iter().map(Workspace::root)
    }

    fn keep(&mut self, workspace: Workspace) -> PathBuf {
        let root = workspace.root().into();
        self.workspaces.push(workspace);
        root
    }

    fn skip(&mut self, name: &str, why: &str) {
        self.skipped.push(Skipped { name: name.into(), why: why.into(), authors: Vec::new() });
    }

    /// The folder whose entries are the submissions. A zip, or Gradescope's export, may have them one folder down.
    fn open(&mut self, download: &Path, work: &ExpectedWork) -> Result<PathBuf, Diagnostic> {
        let unreadable =
            |why: String| Diagnostic::error(format!("cannot read the folder `{}`: {why}", download.display()));
        let is_zip = download.is_file();
        let top =
            if is_zip { self.keep(Workspace::empty().map_err(|failure| *failure.full)?) } else { download.into() };
        if is_zip {
            unzip(download, &top, &mut UnzipLimits::DOWNLOAD.clone()).map_err(|error| match error {
                UnzipError::Refused(why) => Diagnostic::error(format!("`{}` is refused: {why}", download.display())),
                UnzipError::OfMachine(error) => no_room(&error),
            })?;
        }
        top.read_dir().map_err(|error| unreadable(error.to_string()))?;
        let Some(inner) = lone_folder(&top).filter(|_| names_in(&top).len() == 1) else { return Ok(top) };
        let is_one_submission = PlatformNames::new(&top).entry(&names_in(&top)[0]).is_some() || work.is_in(&inner);
        let is_class = inner.join(GRADESCOPE_METADATA).is_file() || (is_zip && !is_one_submission);
        Ok(if is_class { inner } else { top })
    }

    /// The entries of `top` by submission, under the submission's name.
    fn sort_out(
        &mut self,
        top: &Path,
        work: &ExpectedWork,
        staff_files: &[PathBuf],
    ) -> Result<Vec<(String, Entries)>, Diagnostic> {
        let metadata = top.join(GRADESCOPE_METADATA);
        let mut of_gradescope = if metadata.is_file() { gradescope_authors(&metadata)? } else { FxHashMap::default() };
        let mut of_platform: IndexMap<Student, Vec<(String, PlatformEntry)>> = IndexMap::new();
        let (mut all, platform_names) = (Vec::new(), PlatformNames::new(top));
        let mut paths: Vec<PathBuf> =
            top.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let is_staffs = !path.is_dir() && staff_files.iter().any(|file| is_same_file(file, &path));
            let entry = platform_names.entry(&name);
            if (name.starts_with('.') && entry.is_none()) || is_clutter(&name) || is_staffs || path == metadata {
                continue;
            } else if let Some(authors) = of_gradescope.remove(&name).filter(|_| path.is_dir()) {
                let names: Vec<String> = authors.iter().map(|author| author.name.clone()).collect();
                let name = format!("{} ({name})", series(&names, "and"));
                all.push((name, Entries { authors, folders: vec![path], files: Vec::new() }));
            } else if let Some(PlatformEntry { role: EntryRole::Unclear, .. }) = entry {
                self.skip(
                    &name,
                    "two of the numbers in its name may be the student's id; take the `_` out of the name",
                );
            } else if let Some(entry) = entry {
                of_platform.entry(entry.student.clone()).or_default().push((name, entry));
            } else {
                match named_after_student(&path, &name, work) {
                    Some(submission) => all.push(submission),
                    None => self.skip(&name, "it is no folder or zip, and not a file that the course can run alone"),
                }
            }
        }
        let mut without_folder: Vec<_> = of_gradescope.into_iter().collect();
        without_folder.sort_by(|(name, _), (other, _)| name.cmp(other));
        for (name, authors) in without_folder {
            self.skipped.push(Skipped { name, why: "the export lists it, but has no folder for it".into(), authors });
        }
        all.extend(of_platform.into_values().filter_map(|entries| self.latest_attempt(top, entries, work)));
        all.sort_by(|(name, _), (other, _)| name.cmp(other));
        // `ada` and `ada.zip` are two submissions, and each needs a name of its own.
        let is_twice = |index: usize| {
            [index.wrapping_sub(1), index + 1]
                .iter()
                .any(|&other| all.get(other).is_some_and(|other| other.0 == all[index].0))
        };
        for index in (0..all.len()).filter(|&index| is_twice(index)).collect::<Vec<_>>() {
            let (name, entries) = &mut all[index];
            let file = entries.files.first().and_then(|(path, _)| path.file_name());
            *name = file.map_or(name.clone(), |file| file.to_string_lossy().into());
        }
        Ok(all)
    }

    /// One student's submission, from all of their `entries` in `top`. `None` if they have handed in no file.
    fn latest_attempt(
        &mut self,
        top: &Path,
        entries: Vec<(String, PlatformEntry)>,
        work: &ExpectedWork,
    ) -> Option<(String, Entries)> {
        let (_, last) = entries.iter().max_by_key(|(_, entry)| &entry.attempt)?;
        let (student, latest) = (last.student.clone(), last.attempt.clone());
        let id = &student.ids[0].1;
        let name = if student.name == *id { id.clone() } else { format!("{} ({id})", student.name) };
        let (mut found, mut numbered) = (Entries { authors: vec![student], ..Entries::default() }, Vec::new());
        for (entry_name, PlatformEntry { role, attempt, .. }) in entries {
            let path = top.join(&entry_name);
            match role {
                EntryRole::Receipt | EntryRole::Unclear => {}
                _ if attempt < latest => self.skip(&entry_name, "the same student has a later attempt"),
                EntryRole::OnlineText => self.skip(&entry_name, "it is text or a link, and no file"),
                EntryRole::Folder => found.folders.push(path),
                EntryRole::File(own_name) => found.files.push((path, own_name)),
                EntryRole::NumberedFile(own_name) => numbered.push((path, own_name)),
            }
        }
        found.files.extend(with_own_names(numbered, work));
        if found.folders.is_empty() && found.files.is_empty() {
            self.skipped.push(Skipped { name, why: "it has no file".into(), authors: found.authors });
            return None;
        }
        Some((name, found))
    }

    /// The folder with the work. One that needs nothing renamed or unpacked is used where it is.
    fn put_together(&mut self, entries: &Entries, work: &ExpectedWork) -> Result<PathBuf, UnzipError> {
        let workspace = match &entries.folders[..] {
            [folder] if entries.files.is_empty() && zips_in(&folder_of_zips(folder, work)).is_empty() => {
                return Ok(work.folder_of_work(folder));
            }
            [folder] => Workspace::copy_of(folder, &[]),
            [] => Workspace::empty(),
            _ => return Err(UnzipError::Refused("the download has two folders for it".into())),
        };
        let top = self.keep(workspace.map_err(|failure| match failure.is_of_setup() {
            true => UnzipError::OfMachine(io::Error::other(failure.full.message)),
            false => UnzipError::Refused(failure.full.message),
        })?);
        for (file, name) in &entries.files {
            if top.join(name).exists() || !file.symlink_metadata()?.is_file() {
                return Err(UnzipError::Refused(format!("{} is there twice, or is no plain file", quote(name))));
            }
            fs::copy(file, top.join(name))?;
        }
        match unpack_zips(&folder_of_zips(&top, work), work, &mut UnzipLimits::SUBMISSION.clone(), MOST_NESTED_ZIPS) {
            // The zip may be one that the work has no need of.
            Err(UnzipError::Refused(_)) if work.is_in(&work.folder_of_work(&top)) => {}
            unpacked => unpacked?,
        }
        Ok(work.folder_of_work(&top))
    }
}

/// The submission that a folder, a zip or a loose file is, where it has the student's name and no more.
fn named_after_student(path: &Path, name: &str, work: &ExpectedWork) -> Option<(String, Entries)> {
    let authors = |name: &str| {
        let ids = [IdKind::UserName, IdKind::Repository].map(|kind| (kind, name.into()));
        vec![Student { name: name.into(), ids: ids.into() }]
    };
    if path.is_dir() {
        return Some((name.into(), Entries { authors: authors(name), folders: vec![path.into()], files: Vec::new() }));
    }
    let own_name = if has_extension(path, "zip") { name.into() } else { work.name_of_loose_file(name)? };
    let (stem, _) = name.rsplit_once('.')?;
    Some((stem.into(), Entries { authors: authors(stem), folders: Vec::new(), files: vec![(path.into(), own_name)] }))
}

/// The `files` of one student on Canvas, without the `-1` that it adds to a file that is handed in again.
/// The number stays where the course or the student's code has it, and where it tells two data files apart.
fn with_own_names(files: Vec<(PathBuf, String)>, work: &ExpectedWork) -> Vec<(PathBuf, String)> {
    let is_small =
        |path: &&PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_SOURCE_BYTES);
    let sources = files.iter().map(|(path, _)| path).filter(is_small).filter_map(|path| fs::read(path).ok());
    let texts: Vec<String> = sources.map(|bytes| String::from_utf8_lossy(&bytes).into()).collect();
    let plain = |name: &str| {
        let is_meant = work.names_exactly(name) || texts.iter().any(|text| text.contains(name));
        without_canvas_number(name).filter(|plain| !is_meant || work.names_exactly(plain)).unwrap_or(name.into())
    };
    let plain_names: Vec<String> = files.iter().map(|(_, name)| plain(name)).collect();
    let own_name = |((path, as_it_is), plain): ((PathBuf, String), &String)| {
        let is_alone = plain_names.iter().filter(|other| *other == plain).count() == 1;
        // Two tries of the program itself get one name, and are then left to a person.
        (path, if is_alone || work.names_exactly(plain) { plain.clone() } else { as_it_is })
    };
    files.into_iter().zip(&plain_names).map(own_name).collect()
}

/// The folder whose zips are unpacked: that of the work, or without any the first lone folder that has a zip.
fn folder_of_zips(top: &Path, work: &ExpectedWork) -> PathBuf {
    let folder = work.folder_of_work(top);
    let within = std::iter::successors(Some(folder.clone()), |folder| lone_folder(folder));
    within
        .take(if work.is_in(&folder) { 1 } else { MOST_LONE_FOLDERS })
        .find(|folder| !zips_in(folder).is_empty())
        .unwrap_or(folder)
}

fn zips_in(folder: &Path) -> Vec<PathBuf> {
    let paths = names_in(folder).into_iter().map(|name| folder.join(name));
    paths.filter(|path| has_extension(path, "zip") && path.is_file() && !path.is_symlink()).collect()
}

/// Unpacks each zip in `folder` beside itself, to `depth` zips within each other. What was there already stays.
/// If one is refused, or two have the same file, `folder` is not changed.
fn unpack_zips(folder: &Path, work: &ExpectedWork, room: &mut UnzipLimits, depth: usize) -> Result<(), UnzipError> {
    let (mut unpacked, mut zip_of) = (Vec::new(), IndexMap::new());
    for zip in zips_in(folder).into_iter().filter(|_| depth > 0) {
        let zip_name = quote(&zip.file_name().unwrap_or_default().to_string_lossy());
        let scratch = tempfile::Builder::new().prefix(".unpacked").tempdir_in(folder)?;
        let result = unzip(&zip, scratch.path(), room)
            .and_then(|()| unpack_zips(&folder_of_zips(scratch.path(), work), work, room, depth - 1));
        result.map_err(|error| match error {
            UnzipError::Refused(why) => UnzipError::Refused(format!("{zip_name} is refused: {why}")),
            of_machine => of_machine,
        })?;
        for entry in scratch.path().read_dir()? {
            let entry = entry?;
            if let Some((other, _)) = zip_of.insert(entry.file_name(), (zip_name.clone(), entry.path())) {
                let name = quote(&entry.file_name().to_string_lossy());
                return Err(UnzipError::Refused(format!("{other} and {zip_name} both have {name}")));
            }
        }
        unpacked.push(scratch);
    }
    for (name, (_, path)) in zip_of.iter().filter(|(name, _)| folder.join(name).symlink_metadata().is_err()) {
        fs::rename(path, folder.join(name))?;
    }
    Ok(())
}

fn no_room(error: &io::Error) -> Diagnostic {
    let error = Diagnostic::error(format!("cannot unpack into `{}`: {error}", std::env::temp_dir().display()));
    error.help("make room there, or set `TMPDIR` to another folder")
}
