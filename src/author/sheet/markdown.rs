//! Writes a document as Markdown, with an SVG file for each figure.

use super::document::{Block, Document, GAP_LABEL, Reply};
use crate::base::source::wording::safe_line;

/// The name and the text of each file, the document first. All the names begin with `stem`.
pub fn markdown(document: &Document, stem: &str) -> Vec<(String, String)> {
    let (mut blocks, mut figures) = (vec![format!("# {}", escaped(&document.title))], Vec::new());
    for block in &document.blocks {
        blocks.push(match block {
            Block::Heading(text) => format!("## {}", escaped(text)),
            Block::Paragraph(text) => escaped(text),
            Block::List(items) => Vec::from_iter(items.iter().map(|item| format!("- {}", escaped(item)))).join("\n"),
            Block::Figure(drawing) => {
                let name = format!("{stem}.{}.svg", figures.len() + 1);
                let link = format!("![The figure of the problem]({name})");
                figures.push((name, drawing.svg()));
                link
            }
            Block::Gap(text) => format!("> **{GAP_LABEL}:** {}", escaped(text)),
            Block::Question { number, text, reply: Reply::Room(_) } => format!("**{number}.** {}", escaped(text)),
            Block::Question { number, text, reply: Reply::Answer(answer) } => {
                format!("**{number}.** {}\n\n**Answer:** {}", escaped(text), escaped(answer))
            }
            Block::Table { headings, rows } => {
                let line = |cells: [&str; 3]| format!("| {} |", cells.map(escaped).join(" | "));
                let rows = rows.iter().map(|row| line(row.each_ref().map(String::as_str)));
                Vec::from_iter([line(*headings), "|--:|---|---|".into()].into_iter().chain(rows)).join("\n")
            }
        });
    }
    figures.insert(0, (format!("{stem}.md"), blocks.join("\n\n") + "\n"));
    figures
}

/// Text that is no markup, formula, emoji or link. No line begins with a user's text.
fn escaped(text: &str) -> String {
    let (text, mut result) = (safe_line(text), String::new());
    for (index, letter) in text.char_indices() {
        let (before, after) = (&text[..index], &text[index + letter.len_utf8()..]);
        let is_markup = match letter {
            '\\' | '`' | '*' | '_' | '<' | '>' | '#' | '|' | '&' | '~' | '$' | '@' => true,
            '(' | '[' => before.ends_with(']'),
            ':' => !after.is_empty() && !after.starts_with(' '),
            '.' => before.ends_with("www"),
            _ => false,
        };
        result.extend(is_markup.then_some('\\').into_iter().chain([letter]));
    }
    result
}
