//! One line of a data file: its comment, its separator and its fields. Every field is a slice of the line.

use std::borrow::Cow;

/// The character between the fields of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Tab,
    Semicolon,
    Comma,
    /// Any run of spaces and tabs.
    Spaces,
}

impl Separator {
    const BY_RANK: [Self; 4] = [Self::Tab, Self::Semicolon, Self::Comma, Self::Spaces];

    /// The first that all `lines` have or, so that a few faulty lines change nothing, that most have.
    pub fn of(lines: &[&str]) -> Self {
        let having = |separator: Self| {
            let has_it = |line: &&&str| separator.find_in(line).is_some_and(|at| at < line.len());
            lines.iter().filter(has_it).count()
        };
        let counts = Self::BY_RANK.map(having);
        let in_all = counts[..3].iter().position(|&count| count == lines.len());
        let in_most = counts.iter().position(|&count| count > lines.len() / 2);
        // Where tabs and spaces are mixed, both only line the fields up.
        let is_mixed = |&rank: &usize| rank == 0 && lines.iter().any(|line| line.contains(' '));
        Self::BY_RANK[in_all.or(in_most.filter(|rank| !is_mixed(rank))).unwrap_or(3)]
    }

    pub fn plural(self) -> &'static str {
        ["tabs", "semicolons", "commas", "spaces"][self as usize]
    }

    /// Where the first field of `rest` ends. `None` if a quote has no partner.
    #[inline]
    fn find_in(self, rest: &str) -> Option<usize> {
        let (bytes, mut at) = (rest.as_bytes(), 0);
        let [mark, other] = [[b'\t'; 2], [b';'; 2], [b','; 2], [b' ', b'\t']][self as usize];
        while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != mark && byte != other) {
            at += 1 + match byte {
                b'"' => 1 + rest[at + 1..].find('"')?,
                // A pair, such as `(0, 1)`, is one name.
                b'(' if at == 0 || bytes[at - 1] == b' ' => pair_length(&bytes[at..]),
                _ => 0,
            };
        }
        Some(at)
    }

    /// Gives `take` each field, without the spaces and the quotes around it. False if a quote has no partner.
    #[inline]
    pub fn split<'a>(self, line: &'a str, mut take: impl FnMut(&'a str)) -> bool {
        let mut rest = line;
        loop {
            if self == Self::Spaces {
                rest = rest.trim_ascii_start();
            }
            let Some(end) = self.find_in(rest) else { return false };
            take(unquoted(&rest[..end]));
            match rest.get(end + 1..) {
                Some(next) => rest = next,
                None => return true,
            }
        }
    }

    pub fn fields(self, line: &str) -> Vec<&str> {
        let mut fields = Vec::new();
        self.split(line, |field| fields.push(field));
        fields
    }
}

/// How far it is to the closing bracket, if only numbers stand before it. Otherwise 0.
fn pair_length(bytes: &[u8]) -> usize {
    let inside = bytes[1..].iter().take_while(|byte| byte.is_ascii_digit() || b", -.".contains(byte)).count();
    if bytes.get(1 + inside) == Some(&b')') { 1 + inside } else { 0 }
}

#[inline]
pub fn unquoted(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).map_or(field, str::trim)
}

/// The name that a field stands for. A no-break space would make a second node that looks the same.
#[inline]
pub fn name_in(field: &str) -> Cow<'_, str> {
    match field.contains(['"', '\u{a0}', '\u{202f}']) {
        false => field.into(),
        true => field.replace("\"\"", "\"").replace(['\u{a0}', '\u{202f}'], " ").into(),
    }
}

/// `line` up to a `#` that has a space on each side and stands outside quotes.
pub fn without_comment(line: &str) -> &str {
    let is_comment = |&(at, _): &(usize, &str)| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let is_apart = before.ends_with([' ', '\t']) && (after.is_empty() || after.starts_with(' '));
        is_apart && before.matches('"').count() % 2 == 0
    };
    line.match_indices('#').take(8).find(is_comment).map_or(line, |(at, _)| line[..at].trim_end())
}

/// The source, the arrow and the rest of a line such as `A -> B: 3`.
pub fn around_arrow(line: &str) -> Option<[&str; 3]> {
    const ARROWS: [&str; 7] = ["<->", "-->", "->", "=>", " -- ", "↔", "→"];
    let after_quote = line.strip_prefix('"').and_then(|rest| rest.find('"')).map_or(0, |end| end + 2);
    let found = ARROWS.iter().filter_map(|arrow| Some((after_quote + line[after_quote..].find(arrow)?, arrow.len())));
    let (at, length) = found.min()?;
    let is_one_field = !line[after_quote..at].trim().contains([',', ';', '\t', '"']);
    is_one_field.then(|| [unquoted(&line[..at]), line[at..at + length].trim(), line[at + length..].trim()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_splits_at_separators_outside_quotes_and_pairs() {
        let cases: [(&str, &[&str]); 6] = [
            ("A   B 3", &["A", "B", "3"]),
            ("\"Old Ash\" B", &["Old Ash", "B"]),
            ("Old Ash , \"B, East\" ,3,", &["Old Ash", "B, East", "3", ""]),
            ("A;B, East;3,5", &["A", "B, East", "3,5"]),
            ("(0, 0) (0, 1) 3", &["(0, 0)", "(0, 1)", "3"]),
            ("A (north,B),3", &["A (north", "B)", "3"]),
        ];
        for (line, fields) in cases {
            assert_eq!(Separator::of(&[line]).fields(line), fields);
        }
        assert_eq!(name_in(Separator::Comma.fields("\"a \"\"b\"\"\",c")[0]), "a \"b\"");
        assert!(!Separator::Comma.split("A,\"B,3", drop));
    }

    #[test]
    fn an_arrow_follows_one_name() {
        assert_eq!(around_arrow("Old Ash->B: 3"), Some(["Old Ash", "->", "B: 3"]));
        assert_eq!(around_arrow("\"a->b\" <-> c"), Some(["a->b", "<->", "c"]));
        assert_eq!(around_arrow("A,B,A->B"), None);
    }
}
