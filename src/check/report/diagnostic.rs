//! A diagnostic as text.

use miette::{GraphicalReportHandler, GraphicalTheme, ThemeCharacters, ThemeStyles};

use super::excerpt::SourceExcerpt;
use super::palette::Palette;
use crate::base::source::Diagnostic;
use crate::base::source::wording::{safe_line, safe_text, shorten};

const MOST_CHARACTERS: usize = 20_000;

/// A diagnostic with its source lines. It ends in a line end, and holds nothing that a terminal would obey.
pub fn render(diagnostic: &Diagnostic, palette: Palette) -> String {
    let styles = if palette.has_colour { ThemeStyles::ansi() } else { ThemeStyles::none() };
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme { characters: ThemeCharacters::unicode(), styles })
        .with_links(false)
        .with_context_lines(1);
    let mut text = format!("{}: {}\n", palette.severity(diagnostic.severity), palette.bold(&message(diagnostic)));
    for excerpt in SourceExcerpt::all(&diagnostic.labels) {
        let mut drawn = String::new();
        // Writing to a string cannot fail, and an excerpt can always be read.
        let _ = handler.render_report(&mut drawn, &excerpt);
        for line in drawn.lines().skip_while(|line| !line.contains('╭')) {
            text += line.trim_end();
            text.push('\n');
        }
    }
    text + &notes(diagnostic, palette)
}

/// The message and its notes, without the source.
pub fn plain_text(diagnostic: &Diagnostic) -> String {
    format!("{}\n{}", message(diagnostic), notes(diagnostic, Palette::PLAIN)).trim_end().into()
}

fn message(diagnostic: &Diagnostic) -> String {
    safe_line(&shorten(&diagnostic.message, 1000))
}

fn notes(diagnostic: &Diagnostic, palette: Palette) -> String {
    let mut text = String::new();
    for (kind, note) in &diagnostic.notes {
        for (index, line) in safe_text(&shorten(note, MOST_CHARACTERS)).lines().enumerate() {
            let lead = if index == 0 { format!("  {}: ", palette.bold(kind.name())) } else { " ".repeat(8) };
            text += (lead + line).trim_end();
            text.push('\n');
        }
    }
    text
}
