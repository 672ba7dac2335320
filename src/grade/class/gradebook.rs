//! Fills one column of a platform's gradebook with the marks of a class.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::roster::{IdKind, Student};
use super::table::Table;
use crate::base::number::Number;
use crate::base::source::wording::{count, quote, safe_line, series_of_first, shorten};
use crate::base::source::{Diagnostic, Loader};
use crate::host::Disk;

/// The headings, in lower case, of the columns that have each kind of id.
const ID_COLUMNS: [(IdKind, &[&str]); 4] = [
    (IdKind::UserName, &["username", "sis login id", "github_username"]),
    (IdKind::Repository, &["student_repository_name"]),
    (IdKind::StudentNumber, &["sid", "student id", "sis user id", "id number"]),
    (IdKind::Email, &["email", "email address", "sis login id"]),
];

/// A gradebook is a platform's exported table of students, with the column that is to be filled in.
pub struct Gradebook {
    table: Table,
    column: usize,
    /// The rows that have each id.
    rows_by_id: FxHashMap<(IdKind, String), BTreeSet<usize>>,
}

/// This is one submission, as a gradebook needs to know it.
pub struct EnteredMark<'a> {
    pub name: &'a str,
    pub authors: &'a [Student],
    /// The score, or why a person should enter it.
    pub score: Result<Number, String>,
}

/// This is a gradebook with its marks, and what is said of those that were left out.
pub struct FilledGradebook {
    pub bytes: Vec<u8>,
    pub summary: String,
}

impl Gradebook {
    pub fn read(path: &Path, column: &str) -> Result<Self, Diagnostic> {
        let unreadable = |why| Diagnostic::error(format!("cannot read the gradebook `{}`: {why}", path.display()));
        let table = Disk.read(path).and_then(Table::new).map_err(unreadable)?;
        let headings: Vec<String> = (0..table.width(0)).map(|column| table.cell(0, column)).collect();
        let column = find_column(&headings, column)?;
        let mut rows_by_id: FxHashMap<_, BTreeSet<usize>> = FxHashMap::default();
        for (kind, id_column) in id_columns(&table, &headings) {
            if id_column == column {
                return Err(Diagnostic::error(format!(
                    "the column {} says who the students are",
                    quote(&headings[column])
                )));
            }
            for row in 1..table.height() {
                let cell = table.cell(row, id_column);
                let id = if kind == IdKind::MoodleParticipant { last_number(&cell) } else { &cell };
                if !id.is_empty() {
                    rows_by_id.entry((kind, comparable(id))).or_default().insert(row);
                }
            }
        }
        if rows_by_id.is_empty() {
            let error = Diagnostic::error(format!("the gradebook `{}` has no column of ids", path.display()));
            return Err(error.help("use the file as the platform exports it, or give it a column `Username`"));
        }
        Ok(Self { table, column, rows_by_id })
    }

    fn rows_of(&self, student: &Student) -> BTreeSet<usize> {
        let rows = student.ids.iter().filter_map(|(kind, id)| self.rows_by_id.get(&(*kind, comparable(id))));
        rows.flatten().copied().collect()
    }

    /// Whether `rows` are those of the people who share the repository of `author`.
    fn is_team(&self, author: &Student, rows: &BTreeSet<usize>) -> bool {
        let mut repositories = author.ids.iter().filter(|(kind, _)| *kind == IdKind::Repository);
        repositories.any(|(kind, id)| self.rows_by_id.get(&(*kind, comparable(id))) == Some(rows))
    }

    /// Fails if none of `students` has a row, which is worth knowing before they are graded.
    pub fn check_has_any<'a>(&self, mut students: impl Iterator<Item = &'a Student>) -> Result<(), Diagnostic> {
        if students.any(|student| !self.rows_of(student).is_empty()) {
            return Ok(());
        }
        let error = Diagnostic::error("no submission has a row in the gradebook");
        Err(error.help("export it from the same course as the download; a folder's whole name must stand under `Username` or the like"))
    }

    /// A cell is filled only if one submission has that row and no other, and its mark is sure.
    pub fn fill(&self, marks: &[EnteredMark], most: Number) -> Result<FilledGradebook, Diagnostic> {
        let mut marks_of_row: BTreeMap<usize, Vec<(&EnteredMark, bool)>> = BTreeMap::new();
        let (mut without_row, mut to_review) = (Vec::new(), Vec::new());
        for mark in marks {
            without_row.extend((mark.authors.is_empty() && mark.score.is_ok()).then(|| mark.name.into()));
            for author in mark.authors {
                let rows = self.rows_of(author);
                let name =
                    if mark.authors.len() > 1 { format!("{} in {}", author.name, mark.name) } else { mark.name.into() };
                let is_clear = rows.len() == 1 || self.is_team(author, &rows);
                match rows.len() {
                    0 => without_row.push(name),
                    _ if is_clear => {}
                    several => to_review.push(format!("{name}: {several} rows have its id")),
                }
                rows.iter().for_each(|&row| marks_of_row.entry(row).or_default().push((mark, is_clear)));
            }
        }
        let (mut cells, has_decimal_commas) = (Vec::new(), self.has_decimal_commas());
        for (&row, marks) in &marks_of_row {
            match marks[..] {
                _ if self.table.cell(row, self.column).eq_ignore_ascii_case("ex") => {
                    to_review.push(format!("{}: the student is excused", self.describe(row)))
                }
                [(EnteredMark { score: Ok(score), .. }, true)] => {
                    cells.push((row, written(*score, has_decimal_commas)))
                }
                [(EnteredMark { name, score: Err(why), .. }, true)] => to_review.push(format!("{name}: {why}")),
                [_] => {}
                _ => {
                    let names = series_of_first(marks.iter().map(|(mark, _)| quote(mark.name)), 5, "and");
                    to_review.push(format!("{}: {names} all have this row", self.describe(row)));
                }
            }
        }
        let students: BTreeSet<usize> = self.rows_by_id.values().flatten().copied().collect();
        let absent = students.iter().filter(|row| !marks_of_row.contains_key(row)).map(|&row| self.describe(row));
        let heading = self.table.cell(0, self.column);
        let mut summary =
            safe_line(&format!("{} entered under {}", count(cells.len(), "mark"), quote(&heading))) + "\n";
        if let Some(possible) = self.points_possible().filter(|possible| *possible != most) {
            summary += &format!("warning: that column is out of {possible}, but these marks are out of {most}\n");
        }
        summary += &listed("students without a submission", absent.collect());
        summary += &listed("submissions without a row", without_row);
        summary += &listed("to enter by hand", to_review);
        summary += &listed(
            "earlier marks that the copy replaces",
            cells.iter().filter_map(|cell| self.replaced(cell)).collect(),
        );
        let bytes = self.table.with_cells(self.column, cells);
        Ok(FilledGradebook {
            bytes: bytes.ok_or_else(|| Diagnostic::error("the gradebook's encoding has no digits"))?,
            summary,
        })
    }

    /// The row and both marks, if it has another mark than `new`.
    fn replaced(&self, (row, new): &(usize, String)) -> Option<String> {
        let (old, value) = (self.table.cell(*row, self.column), |text: &str| Number::parse(&text.replace(',', ".")));
        (Some(value(&old)?) != value(new)).then(|| format!("{}: {old} is now {new}", self.describe(*row)))
    }

    /// A row by its line among the rows, and its first cells.
    fn describe(&self, row: usize) -> String {
        let cells = (0..self.table.width(row).min(self.column).min(3)).map(|column| self.table.cell(row, column));
        format!("row {}: {}", row + 1, cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(", "))
    }

    /// Whether it writes numbers as `10,00`. Its platform may then read `7.5` as 75.
    fn has_decimal_commas(&self) -> bool {
        let table = &self.table;
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        // Platforms write two places. `1,2` may be a list, and `1,200` a thousand.
        let decimals = |mark: char| {
            let cells =
                (1..table.height()).flat_map(|row| (0..table.width(row)).map(move |column| table.cell(row, column)));
            let is_decimal = |cell: &String| {
                cell.split_once(mark).is_some_and(|(whole, places)| {
                    is_digits(whole)
                        && is_digits(places)
                        && (places.len() == 2 || (places.len() != 3 && table.separator != ','))
                })
            };
            cells.filter(is_decimal).count()
        };
        decimals(',') > decimals('.')
    }

    /// What the column is out of: by Canvas's row, Blackboard's heading, or Moodle's and GitHub's next column.
    fn points_possible(&self) -> Option<Number> {
        let (table, column) = (&self.table, self.column);
        let of_canvas = (1..table.height().min(4)).find(|&row| table.cell(row, 0) == "Points Possible");
        let heading = table.cell(0, column);
        let text = match (of_canvas, heading.split_once("[Total Pts:")) {
            (Some(row), _) => table.cell(row, column),
            (_, Some((_, rest))) => rest.split([' ', ']']).find(|word| !word.is_empty())?.into(),
            _ if ["Maximum Grade", "Maximum grade", "points_available"].contains(&&*table.cell(0, column + 1)) => {
                table.cell(1, column + 1)
            }
            _ => return None,
        };
        Number::parse(&text.replace(',', "."))
    }
}

/// The column with the heading `name`. Canvas and Blackboard add ` (id)` or ` [points]` to that.
fn find_column(headings: &[String], name: &str) -> Result<usize, Diagnostic> {
    let name: String = name.trim().nfc().collect();
    let columns_where = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..headings.len()).filter(|&column| fits(&headings[column].nfc().collect::<String>())).collect()
    };
    let has_addition = |heading: &str| {
        let rest = heading.strip_prefix(&name).unwrap_or("");
        let id = rest.strip_prefix(" (").and_then(|rest| rest.strip_suffix(')'));
        id.is_some_and(|id| id == last_number(id)) || (rest.starts_with(" [") && rest.contains('|'))
    };
    let exact = columns_where(&|heading| heading == name);
    let listed = |columns: &[usize]| series_of_first(columns.iter().map(|&column| quote(&headings[column])), 40, "and");
    match &if exact.is_empty() { columns_where(&has_addition) } else { exact }[..] {
        [column] => Ok(*column),
        [] => {
            let error = Diagnostic::error(format!("the gradebook has no column {}", quote(&name)));
            Err(error.note(format!("it has {}", listed(&Vec::from_iter(0..headings.len())))))
        }
        several => {
            Err(Diagnostic::error(format!("{} may be {}", quote(&name), listed(several)))
                .help("give the whole heading"))
        }
    }
}

/// The columns with ids. Canvas, Moodle and Blackboard translate their headings, so theirs are known by their places.
fn id_columns(table: &Table, headings: &[String]) -> Vec<(IdKind, usize)> {
    let mut columns = Vec::new();
    for (column, heading) in headings.iter().enumerate() {
        let kinds = ID_COLUMNS.iter().filter(|(_, known)| known.contains(&&*heading.to_lowercase()));
        columns.extend(kinds.map(|(kind, _)| (*kind, column)));
    }
    if headings.get(1).is_some_and(|heading| heading == "ID") {
        columns.push((IdKind::CanvasUser, 1));
    }
    // Every row begins with the same word and a number, such as `Participant 1042`.
    let word_before_number = |row: usize| {
        let cell = table.cell(row, 0);
        let word = cell.strip_suffix(last_number(&cell)).filter(|word| !word.is_empty() && word.len() < cell.len());
        word.map(String::from)
    };
    let words: BTreeSet<Option<String>> = (1..table.height()).map(word_before_number).collect();
    if words.len() == 1 && !words.contains(&None) {
        columns.push((IdKind::MoodleParticipant, 0));
    }
    let is_of_blackboard = |heading: &String| heading.rsplit_once("] |").is_some_and(|(_, id)| id == last_number(id));
    if headings.len() > 3
        && headings.iter().any(is_of_blackboard)
        && columns.iter().all(|(kind, _)| *kind != IdKind::UserName)
    {
        columns.push((IdKind::UserName, 2));
    }
    columns
}

/// The digits that `text` ends in.
fn last_number(text: &str) -> &str {
    &text[text.trim_end_matches(|c: char| c.is_ascii_digit()).len()..]
}

/// Logins and addresses are the same in any case, and macOS stores an accent apart from its letter.
fn comparable(id: &str) -> String {
    id.nfc().flat_map(char::to_lowercase).collect()
}

fn written(score: Number, has_decimal_comma: bool) -> String {
    let text = format!("{:.4}", score.key());
    text.trim_end_matches('0').trim_end_matches('.').replace('.', if has_decimal_comma { "," } else { "." })
}

fn listed(heading: &str, lines: Vec<String>) -> String {
    let lines: String = lines.iter().map(|line| format!("  {}\n", safe_line(&shorten(line, 300)))).collect();
    if lines.is_empty() { lines } else { format!("{heading}:\n{lines}") }
}
