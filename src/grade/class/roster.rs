//! Who a student is, by the ids that a platform gives.

use std::path::Path;

use rustc_hash::FxHashMap;
use yaml_rust2::{Yaml, YamlLoader};

use crate::base::source::{Diagnostic, Encoding, Loader};
use crate::host::Disk;

/// A student is known by one or more ids, any of which a gradebook may have.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Student {
    pub name: String,
    pub ids: Vec<(IdKind, String)>,
}

/// This says what kind of id one is, and so in which columns of a gradebook it may stand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum IdKind {
    CanvasUser,
    MoodleParticipant,
    /// A login, or the name of a folder.
    UserName,
    /// The folder of a repository, which a team may share.
    Repository,
    /// The number that the university gives.
    StudentNumber,
    Email,
}

impl Student {
    pub fn new(name: &str, kind: IdKind, id: &str) -> Self {
        Self { name: name.into(), ids: vec![(kind, id.into())] }
    }
}

/// The file in Gradescope's export that says whose each folder is.
pub const GRADESCOPE_METADATA: &str = "submission_metadata.yml";

/// The authors of each submission in Gradescope's export, by the name of its folder.
pub fn gradescope_authors(file: &Path) -> Result<FxHashMap<String, Vec<Student>>, Diagnostic> {
    let unreadable = |why: String| Diagnostic::error(format!("cannot read `{GRADESCOPE_METADATA}`: {why}"));
    let (text, _) = Disk.read(file).and_then(Encoding::decode).map_err(unreadable)?;
    let documents = YamlLoader::load_from_str(&text).map_err(|error| unreadable(error.to_string()))?;
    let submissions =
        documents.first().and_then(Yaml::as_hash).ok_or_else(|| unreadable("it lists no submission".into()))?;
    let authors = |(folder, submission): (&Yaml, &Yaml)| {
        Some((folder.as_str()?.into(), submission[":submitters"].as_vec()?.iter().map(gradescope_student).collect()))
    };
    Ok(submissions.iter().filter_map(authors).collect())
}

fn gradescope_student(submitter: &Yaml) -> Student {
    // Gradescope puts a number in quotes. Without them it may have lost its zeros, and is not trusted.
    let field = |key: &str| submitter[key].as_str().map(String::from);
    let ids = [(IdKind::StudentNumber, ":sid"), (IdKind::Email, ":email")];
    let ids = ids.into_iter().filter_map(|(kind, key)| Some((kind, field(key).filter(|id| !id.is_empty())?)));
    Student { name: field(":name").or_else(|| field(":email")).unwrap_or_default(), ids: ids.collect() }
}
