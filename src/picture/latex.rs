//! Text that stays text in LaTeX, under any font encoding and with no package.

use crate::base::source::wording::safe_line;

/// Defines the command with which [`latex_text`] writes a rarer character. If the engine or the font lacks it, its
/// code is shown, as in `[U+4E2D]`.
pub const CHARACTER_COMMAND: &str = r##"\providecommand{\scnchar}[2]{\ifdefined\Uchar\iffontchar\font"#2 #1\else[U+#2]\fi
  \else\ifcsname u8:\detokenize{#1}\endcsname{\fontencoding{T1}\selectfont#1}\else[U+#2]\fi\fi}"##;

pub fn latex_text(text: &str) -> String {
    let mut escaped = String::new();
    let letters: Vec<char> = safe_line(text).chars().collect();
    for (index, &letter) in letters.iter().enumerate() {
        match letter {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', letter]),
            '\\' => escaped += r"\textbackslash{}",
            '^' => escaped += r"\textasciicircum{}",
            '~' => escaped += r"\textasciitilde{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            '"' => escaped += r"{\ttfamily\char34}",
            '`' => escaped += r"\`{}",
            '\u{a0}' => escaped.push('~'),
            // Two of these would be set as one dash or quotation mark.
            '-' | '\'' | ',' if letters.get(index + 1) == Some(&letter) => escaped.extend([letter, '\\', '/']),
            // After `\\` or `\item`, these would begin an option.
            '[' | '*' if index == 0 => escaped.extend(['{', letter, '}']),
            _ if is_in_every_encoding(letter) => escaped.push(letter),
            _ => escaped += &format!("\\scnchar{{{letter}}}{{{:04X}}}", u32::from(letter)),
        }
    }
    escaped
}

fn is_in_every_encoding(letter: char) -> bool {
    letter.is_ascii() || (('À'..='ÿ').contains(&letter) && !"ÐðÞþ×÷".contains(letter))
}

/// Whether `letter` is of a script that `pdflatex` cannot set without a package.
pub fn is_beyond_pdflatex(letter: char) -> bool {
    letter.is_alphabetic() && letter > '\u{21b}'
}
