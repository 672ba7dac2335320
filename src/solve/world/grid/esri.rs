//! The ESRI ASCII grid: a header of keys and values, and then the cells from the top left.

use super::map::{Map, MapBuilder, MapFormat};
use crate::base::number::Number;
use crate::base::source::wording::{count, quote};
use crate::base::source::{Diagnostic, Text};

const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];
/// What the format takes where the header has no `NODATA_value`.
const USUAL_NO_DATA: &str = "-9999";

/// `None` if `text` does not begin with the format's header.
pub fn map(text: &Text) -> Option<Result<Map, Diagnostic>> {
    let first = text.raw().split_whitespace().next()?;
    KEYS[..2].iter().any(|key| first.eq_ignore_ascii_case(key)).then(|| read(text))
}

fn read(text: &Text) -> Result<Map, Diagnostic> {
    let at = |part: &str, message: String| Diagnostic::at(&text.span_of(part), message);
    let lines: Vec<&str> = text.lines().into_iter().filter(|line| !line.is_empty()).collect();
    let has_key =
        |line: &str, key: &str| line.split_whitespace().next().is_some_and(|first| first.eq_ignore_ascii_case(key));
    let (header, rows) =
        lines.split_at(lines.iter().take_while(|line| KEYS.iter().any(|key| has_key(line, key))).count());
    let value = |key: &str| {
        header.iter().find(|line| has_key(line, key)).map(|line| line.split_whitespace().nth(1).unwrap_or(line))
    };
    let size = |key: &str| {
        let size = value(key).and_then(|size| size.parse::<u32>().ok());
        size.map(|size| size as usize)
            .ok_or_else(|| at(lines[0], format!("this ESRI header needs a line `{key} N`, with a whole number")))
    };
    let (width, height) = (size("ncols")?, size("nrows")?);
    let mut map = MapBuilder::new(width, height, &text.span_of(lines[0]))?;
    // The format lets a row run over several lines.
    let cells = || rows.iter().flat_map(|row| row.split_whitespace());
    if cells().count() != width * height {
        return Err(at(
            lines[0],
            format!("the header says {width} by {height}, but the grid has {}", count(cells().count(), "cell")),
        ));
    }
    cells().try_for_each(|cell| map.push(cell))?;
    let are_whole_rows = rows.iter().all(|row| row.split_whitespace().count() == width);
    let mut map = map.finish(MapFormat::Table, are_whole_rows.then_some((text, rows)));
    let no_data = value("nodata_value").unwrap_or(USUAL_NO_DATA);
    let no_number = |word: &str| {
        let error = at(word, format!("{} is not a number", quote(word)));
        if word.contains(',') { error.help("write a point, not a decimal comma") } else { error }
    };
    let is_nan = |word: &str| word.trim_start_matches('-').eq_ignore_ascii_case("nan");
    let value = Number::parse(no_data);
    if value.is_none() && !is_nan(no_data) {
        return Err(no_number(no_data));
    }
    let lacks_data = |cell: &str| if value.is_some() { Number::parse(cell) == value } else { is_nan(cell) };
    map.no_data = Some(map.kinds.keys().filter(|cell| lacks_data(cell)).map(|cell| cell.to_string()).collect());
    match map.kinds.keys().find(|cell| Number::parse(cell).is_none() && !lacks_data(cell)) {
        Some(odd) => Err(no_number(cells().find(|cell| *cell == &**odd).unwrap_or(lines[0]))),
        None => Ok(map),
    }
}
