//! Texts that are not one map, though their lines could pass for its rows: a collection of levels, or an image.

use std::collections::BTreeSet;

use crate::base::source::{Diagnostic, Text};

/// A Netpbm image begins with `P1` to `P6`, and then its size.
pub fn refuse_image(text: &Text) -> Result<(), Diagnostic> {
    let lines = text.raw().lines().take(20).filter(|line| !line.starts_with('#'));
    let words: Vec<&str> = lines.flat_map(|line| line.split_ascii_whitespace().take(4)).take(3).collect();
    let [magic, width, height] = words[..] else { return Ok(()) };
    let (format, is_binary) = match magic {
        _ if [width, height].iter().any(|side| side.parse::<u32>().is_err()) => return Ok(()),
        "P1" | "P4" => ("PBM", magic == "P4"),
        "P2" | "P5" => ("PGM", magic == "P5"),
        "P3" | "P6" => ("PPM", magic == "P6"),
        _ => return Ok(()),
    };
    let kind = if is_binary { "binary" } else { "plain" };
    let error = Diagnostic::at(&text.span_of(magic), format!("this is a {kind} {format} image, and no map"));
    let help = "save it as a plain PGM with a row on each line, and read that with `grid table` and `lines`, from its first row on";
    if text.is_part() && !is_binary { Ok(()) } else { Err(error.help(help)) }
}

/// Levels stand between empty lines or titles, and each is closed by a row of walls above and below.
pub fn refuse_levels(text: &Text, lines: &[&str]) -> Result<(), Diagnostic> {
    let is_wall = |row: &&str| {
        let mut marks = row.chars().filter(|c| !matches!(c, ' ' | '_' | '-'));
        marks.next().is_some_and(|wall| "#%X*+█".contains(wall) && marks.all(|mark| mark == wall))
    };
    let is_between = |line: &&str| {
        let is_title = line.trim_start().starts_with(|c: char| c.is_alphanumeric() || ";'\"".contains(c));
        line.is_empty() || (is_title && !line.trim_start().starts_with('X'))
    };
    let is_level = |rows: &&[&str]| rows.len() > 2 && is_wall(&rows[0]) && is_wall(&rows[rows.len() - 1]);
    let blocks: Vec<&[&str]> = lines.split(is_between).filter(|rows| !rows.is_empty()).collect();
    let levels: Vec<&[&str]> = blocks.iter().copied().filter(is_level).collect();
    let has_gap = lines.iter().any(|line| line.is_empty() || line.starts_with(';') || line.starts_with("Level"));
    let [first, second, ..] = levels[..] else { return Ok(()) };
    // Two halves of one maze would not both have a player, or boxes.
    let marks = |rows: &[&str]| rows.iter().flat_map(|row| row.chars()).collect::<BTreeSet<char>>();
    let is_shared = |mark: &char| *mark != ' ' && !first[0].contains(*mark);
    if !has_gap || !marks(first).intersection(&marks(second)).any(is_shared) {
        return Ok(());
    }
    let [from, to] = [first[0], first[first.len() - 1]].map(|row| text.line_number(row));
    Err(Diagnostic::at(
        &text.span_of(second[0]),
        format!("this text has {} maps, and the second begins here", levels.len()),
    )
    .help(format!("choose one, as with `lines {from}..{to}` after the text")))
}
