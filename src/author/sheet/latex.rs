//! Writes a document as LaTeX. The file compiles alone, and `\input` in another document skips its preamble.

use super::document::{Block, Document, GAP_LABEL, Reply};
use crate::picture::latex::{CHARACTER_COMMAND, latex_text};

/// `\@nodocument` becomes `\relax` at `\begin{document}`, which shows whether the file stands alone.
const BEGINNING: &str = r"% Compile this file with pdflatex, or \input it in a document that has \usepackage{tikz}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\scnend{}
\else
  \documentclass[11pt]{article}
  \usepackage[margin=25mm]{geometry}
  \usepackage{tikz}
  \def\scnend{\end{document}}
  \begin{document}
\fi
\begingroup
\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}\sloppy
";
const END: &str = "\\par\\endgroup\n\\scnend\n";

/// A table cannot break across pages, so a long one is cut into pieces of about so many lines.
const LINES_IN_TABLE: usize = 24;
/// About so many characters fit on one line of a table.
const LINE_WIDTH: usize = 80;

pub fn latex(document: &Document) -> String {
    let blocks: String = document.blocks.iter().map(|item| block(item) + "\n\n").collect();
    let body = format!("\\section*{{{}}}\n\n{blocks}", latex_text(&document.title));
    let command = if body.contains("\\scnchar") { format!("{CHARACTER_COMMAND}\n") } else { String::new() };
    format!("{BEGINNING}{command}\n{body}{END}")
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("\\subsection*{{{}}}", latex_text(text)),
        Block::Paragraph(text) => latex_text(text) + "\\par\\nopagebreak",
        Block::List(items) => {
            let items: String = items.iter().map(|item| format!("\\item {}\n", latex_text(item))).collect();
            format!("\\begin{{itemize}}\\setlength{{\\itemsep}}{{0pt}}\n{items}\\end{{itemize}}")
        }
        Block::Figure(drawing) => format!(
            "\\begin{{center}}\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n{}}}\n\\end{{center}}",
            drawing.tikz()
        ),
        Block::Gap(text) => {
            format!(
                "\\fbox{{\\parbox{{0.96\\linewidth}}{{\\raggedright\\textbf{{{GAP_LABEL}:}} {}}}}}",
                latex_text(text)
            )
        }
        Block::Question { number, text, reply } => {
            let reply = match reply {
                Reply::Room(lines) => format!("\\rule{{0pt}}{{{}mm}}", 7 * lines),
                Reply::Answer(answer) => format!("{{\\raggedright\\textbf{{Answer:}} {}\\par}}", latex_text(answer)),
            };
            format!("\\textbf{{{number}.}} {}\\par\\nopagebreak\n{reply}", latex_text(text))
        }
        Block::Table { headings, rows } => table(headings, rows),
    }
}

fn table(headings: &[&str; 3], rows: &[[String; 3]]) -> String {
    let longest_taken = rows.iter().map(|row| row[1].chars().count()).max().unwrap_or(0);
    let taken_share = ((longest_taken + 2) as f64 / LINE_WIDTH as f64).clamp(0.12, 0.36);
    let columns = format!("rp{{{taken_share:.2}\\linewidth}}p{{{:.2}\\linewidth}}", 0.82 - taken_share);
    let line = |cells: [&str; 3]| {
        let [step, taken, rest] = cells.map(latex_text);
        format!("{step} & \\raggedright {taken} & \\raggedright {rest}\\tabularnewline\n")
    };
    let (mut pieces, mut lines) = (vec![String::new()], 0);
    for row in rows {
        let needed = 1 + row[2].chars().count() * 2 / LINE_WIDTH;
        if lines > 0 && lines + needed > LINES_IN_TABLE {
            pieces.push(String::new());
            lines = 0;
        }
        lines += needed;
        pieces.last_mut().expect("there is a piece").push_str(&line(row.each_ref().map(String::as_str)));
    }
    let piece = |rows: String| {
        format!("{{\\small\\begin{{tabular}}{{{columns}}}\n{}\\hline\n{rows}\\end{{tabular}}}}", line(*headings))
    };
    Vec::from_iter(pieces.into_iter().map(piece)).join("\n\n")
}
