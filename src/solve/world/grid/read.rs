//! Reads a map from text. Where the text could be read in two ways, it is refused with advice on how to settle it.

use unicode_segmentation::UnicodeSegmentation;

use super::map::{Map, MapBuilder, MapFormat};
use super::margins::margins;
use super::{collection, esri, moving_ai};
use crate::base::number::Number;
use crate::base::source::{Diagnostic, Text, TextForm};
use crate::solve::world::rows::{RowFormat, TITLE_HELP, check_characters, common_width, rows, size_line, split_row};

/// Reads `grid table`, whose cells are words or numbers between separators.
pub fn table(text: &Text) -> Result<Map, Diagnostic> {
    if let Some(map) = esri::map(text) {
        return map;
    }
    collection::refuse_image(text)?;
    let rows = rows(text, RowFormat::Table);
    if let Some(comment) = rows.first().filter(|first| is_comment(first, rows[rows.len() - 1])) {
        return Err(Diagnostic::at(&text.span_of(comment), "this line looks like a comment").help(TITLE_HELP));
    }
    let spaced = spaced_cell(&rows);
    let format = if spaced.is_some_and(has_word) { RowFormat::Phrases } else { RowFormat::Table };
    let (mut cells, mut widths) = (Vec::new(), Vec::new());
    let mut map: Option<MapBuilder> = None;
    for row in &rows {
        if row.len() > 64 << 20 {
            return Err(Diagnostic::at(&text.span_of(row), "a table's row is limited to 64 MB"));
        }
        split_row(text, row, format, &mut cells)?;
        widths.push(cells.len());
        let map = match &mut map {
            Some(map) => map,
            None => map.insert(MapBuilder::new(cells.len(), rows.len(), &text.span)?),
        };
        if cells.len() == widths[0] {
            cells.iter().try_for_each(|cell| map.push(cell))?;
        }
    }
    common_width(text, &rows, &widths, "cell")?;
    let map = map.expect("a text without rows has no width").finish(MapFormat::Table, Some((text, &rows)));
    if has_column_names(&map) {
        return Err(
            Diagnostic::at(&text.span_of(rows[0]), "this row looks like the names of the columns").help(TITLE_HELP)
        );
    }
    if let Some(cell) = spaced.filter(|_| format == RowFormat::Table && !rows[0].contains('\t')) {
        return Err(Diagnostic::at(&text.span_of(cell), "this may be one cell, or several")
            .help("separate all cells in the same way; a number has no spaces, and another cell may be in quotes"));
    }
    let first_row: Vec<&str> = (0..map.width.min(3)).map(|cell| map.text(cell)).collect();
    if !text.is_part()
        && is_size_of_rest(&first_row, rows.len())
        && rows[0].as_ptr() == text.raw().trim_start().as_ptr()
    {
        return Err(size_line(text, rows[0], "a row"));
    }
    Ok(map)
}

/// Whether the first of a table's `rows` says how many there are below it, and how wide they are. One row is no evidence.
pub fn is_size_of_rest(first_row: &[&str], rows: usize) -> bool {
    let height = (rows - 1).to_string();
    rows > 2 && [&[&*height][..], &[&*height, "2"], &["2", &*height]].contains(&first_row)
}

/// A cell with a space in it, if commas, semicolons or tabs alone make a rectangle of `rows`. One with a word is preferred.
fn spaced_cell<'a>(rows: &[&'a str]) -> Option<&'a str> {
    let fields = |row: &'a str| row.split([',', ';', '\t']).map(str::trim).filter(|field| !field.is_empty());
    let width = fields(rows.first()?).count();
    if width <= 1 || !rows.iter().any(|row| row.contains(' ')) {
        return None;
    }
    let is_spaced = |field: &&str| field.contains(' ') && !field.contains(['"', '\'', '|', '│']);
    let mut spaced = rows.iter().flat_map(|row| fields(row)).filter(is_spaced).peekable();
    let first = *spaced.peek()?;
    rows.iter().all(|row| fields(row).count() == width).then(|| spaced.find(|cell| has_word(cell)).unwrap_or(first))
}

/// `deep water` has one, while `S . .` and `1 200` have none.
fn has_word(cell: &str) -> bool {
    cell.split(' ').any(|word| word.chars().filter(|c| c.is_alphabetic()).count() > 2)
}

/// `#` is also a wall, so a comment is known by having words where the last row has none.
fn is_comment(row: &str, last: &str) -> bool {
    let words = |row: &str| row.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 3).count();
    (row.starts_with('#') || row.starts_with("//"))
        && words(row) > 0
        && words(last) == 0
        && last.contains(|c: char| c.is_ascii_digit())
}

/// A row of distinct words, or of the letters from A on, above nothing but numbers.
fn has_column_names(map: &Map) -> bool {
    let (names, rest) = map.numbers.split_at(map.numbers.len().min(map.width as usize));
    let texts = || (0..map.width).map(|cell| map.text(cell));
    let are_words = || texts().all(|text| text.chars().count() > 1 && text.starts_with(char::is_alphabetic));
    let are_letters =
        || map.width > 2 && texts().zip('a'..='z').all(|(text, letter)| text.eq_ignore_ascii_case(&letter.to_string()));
    let are_unique = || map.kinds.values().take(names.len()).all(|kind| kind.count == 1);
    map.width > 1
        && !rest.is_empty()
        && rest.iter().all(Option::is_some)
        && are_unique()
        && (are_words() || are_letters())
}

/// Reads `grid`, in which each character is a cell.
pub fn characters(text: &Text) -> Result<Map, Diagnostic> {
    let lines = text.lines();
    let filled: Vec<&str> = lines.iter().copied().filter(|line| !line.is_empty()).collect();
    if let Some(rows) = moving_ai::map_rows(text, &filled)? {
        return build(text, rows, rows[0].chars().count(), MapFormat::MovingAi);
    }
    collection::refuse_image(text)?;
    collection::refuse_levels(text, &lines)?;
    refuse_pasted_forms(text, &filled)?;
    filled.iter().try_for_each(|row| check_characters(text, row, true))?;

    let widths: Vec<usize> =
        filled.iter().map(|row| if row.is_ascii() { row.len() } else { row.graphemes(true).count() }).collect();
    if !filled.iter().any(|row| row.contains(' ')) {
        return build(text, &filled, common_width(text, &filled, &widths, "cell")?, MapFormat::Characters);
    }
    refuse_title(text, &filled, &widths)?;
    let width = widths.iter().copied().max().unwrap_or(0);
    let open_ended = filled.iter().zip(&widths).find(|(row, row_width)| row.starts_with(' ') || **row_width < width);
    let with_margins = |rows: &[&str]| {
        let mut map = build(text, rows, width, MapFormat::Characters)?;
        (map.margins, map.warning) = margins(text, rows).unzip();
        Ok(map)
    };
    match open_ended {
        None => with_margins(&filled),
        Some((row, _)) if text.form == TextForm::Block => {
            Err(Diagnostic::at(&text.span_of(row), "this row does not begin and end with something visible")
                .note("spaces are cells in this map, but a text block loses its indentation and trailing spaces")
                .help("line the rows up and give the map a border, or keep it in a file: `grid file \"name.txt\"`"))
        }
        // Without a border, an empty line may well be a row of spaces.
        Some(_) => with_margins(&lines),
    }
}

fn build(text: &Text, rows: &[&str], width: usize, format: MapFormat) -> Result<Map, Diagnostic> {
    let mut map = MapBuilder::new(width, rows.len(), &text.span)?;
    if rows.iter().all(|row| row.len() == width && row.is_ascii()) {
        map.push_ascii(rows);
    } else {
        for row in rows {
            row.graphemes(true).chain(std::iter::repeat(" ")).take(width).try_for_each(|cell| map.push(cell))?;
        }
    }
    Ok(map.finish(format, Some((text, rows))))
}

/// Refuses a program's list or a table, whose quotes and separators would be taken for cells.
fn refuse_pasted_forms(text: &Text, rows: &[&str]) -> Result<(), Diagnostic> {
    let Some(&last) = rows.last() else { return Ok(()) };
    let at = |row: &str, message: &str| Diagnostic::at(&text.span_of(row), message);
    fn bare(row: &str) -> &str {
        row.trim_start_matches([' ', '\t', '[', '{']).trim_end_matches([' ', ',', ';', ']', '}'])
    }
    let is_quoted =
        |row: &str| row.len() > 2 && ['"', '\''].iter().any(|&quote| row.starts_with(quote) && row.ends_with(quote));
    let is_list =
        rows[0].trim_start().starts_with(['[', '{']) && last.trim_end_matches([',', ';']).ends_with([']', '}']);
    let mut inside = rows.iter().map(|row| bare(row)).filter(|row| !row.is_empty()).peekable();
    if inside.peek().is_some() && inside.all(is_quoted) && !rows[0].contains("[[") {
        return Err(at(rows[0], "these rows still have the quotes and commas of a program's list")
            .help("remove them, and put each row on its own line"));
    }

    // A title must not hide what is below it, so the first row may differ.
    let body = if rows.len() > 2 { &rows[1..] } else { rows };
    let is_every_second = |gap: char| {
        last.len() > 2
            && rows.iter().all(|row| row.chars().skip(1).step_by(2).all(|c| c == gap))
            && last.chars().any(|c| c != gap)
    };
    let numbers_in = |row: &str| {
        let words = row.split([' ', ',', ';', '|']).filter(|word| !word.is_empty());
        words.map(|word| Number::parse(word).map(|_| 1)).sum::<Option<usize>>()
    };
    let are_numbers =
        || numbers_in(last).is_some_and(|count| count > 1 && body.iter().all(|row| numbers_in(row) == Some(count)));
    let has_tabs = rows.iter().any(|row| row.trim_start().contains('\t'));
    let is_list_of_cells = is_list && last.len() + rows.len() > 3 && rows.iter().any(|row| row.contains([',', ' ']));
    if is_list_of_cells || has_tabs || [' ', ',', ';'].into_iter().any(is_every_second) || are_numbers() {
        return Err(at(last, "this map looks like a table, but `grid` takes every character as a cell")
            .help("write `grid table` for cells that are separated by spaces, tabs, commas or semicolons"));
    }
    match rows.iter().find(|row| row.starts_with('\t') || row.trim_start_matches(' ').starts_with('\t')) {
        Some(row) => Err(at(row, "this row is indented with a tab, which is not a cell")
            .help("indent all rows alike, or not at all")),
        None => Ok(()),
    }
}

/// A map with spaces may have short rows, so a line above it would pass for one.
fn refuse_title(text: &Text, rows: &[&str], widths: &[usize]) -> Result<(), Diagnostic> {
    let [first, rest @ ..] = rows else { return Ok(()) };
    let is_elsewhere = |c: char| rest.iter().any(|row| row.contains(c));
    let numbers: Option<Vec<usize>> =
        first.split([' ', ',', 'x']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect();
    let is_size = numbers.is_some_and(|numbers| numbers.len() <= 2 && numbers.contains(&rest.len()));
    let is_word =
        |word: &str| word.chars().filter(|&c| c.is_alphabetic()).take(40).filter(|&c| !is_elsewhere(c)).count() >= 3;
    let stands_out = || widths[0] != widths[1] || !is_elsewhere(' ');
    if !rest.is_empty() && stands_out() && (is_size || first.split(|c: char| !c.is_alphabetic()).take(40).any(is_word))
    {
        let help = margins(text, rows).map_or(TITLE_HELP.into(), |(margins, _)| margins.help);
        return Err(Diagnostic::at(&text.span_of(first), "this line does not look like a row of the map").help(help));
    }
    Ok(())
}
