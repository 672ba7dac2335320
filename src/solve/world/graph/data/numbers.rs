//! The numbers of one data file, which all have the same decimal mark.

use super::fields::Separator;
use crate::base::number::Number;
use crate::base::source::wording::quote;
use crate::base::words::is_infinity;

/// A parser for the numbers of one file, which refuses a mix of decimal points and decimal commas.
pub struct NumberParser<'a> {
    allows_comma: bool,
    /// The first number that had a decimal mark.
    marked: Option<&'a str>,
}

impl<'a> NumberParser<'a> {
    pub fn new(separator: Separator) -> Self {
        Self { allows_comma: separator == Separator::Semicolon, marked: None }
    }

    /// The error is the reason.
    #[inline]
    pub fn read(&mut self, field: &'a str) -> Result<Number, String> {
        if let Ok(whole) = field.parse::<u32>() {
            return Ok(whole.into());
        }
        let number = with_any_mark(field).ok_or_else(|| format!("{} is not a number", quote(field)))?;
        let has_comma = field.contains(',');
        if has_comma && !self.allows_comma {
            return Err(decimal_comma(field));
        } else if !number.in_range() {
            return Err(format!("{} is too large (beyond 2^53)", quote(field)));
        } else if self.allows_comma && (has_comma || field.contains('.')) {
            let first = *self.marked.get_or_insert(field);
            if first.contains(',') != has_comma {
                let [first, this] = [first, field].map(quote);
                return Err(format!(
                    "a file has one decimal mark, but this one has {first} and {this}; write thousands without any"
                ));
            }
        }
        Ok(number)
    }
}

/// Parses a number whose decimal mark may be a point or a comma.
pub fn with_any_mark(field: &str) -> Option<Number> {
    Number::parse_with_mark(field, if field.as_bytes().contains(&b',') { b',' } else { b'.' })
}

/// Whether it is meant as a number, even if it cannot be read as one, like `$3` or `12 km`.
pub fn looks_like_number(field: &str) -> bool {
    let unsigned = field.trim_start_matches(['-', '+', '.', '−', '$', '€', '£', '\'', ' ']);
    unsigned.starts_with(|c: char| c.is_ascii_digit()) || is_infinity(field)
}

pub fn decimal_comma(field: &str) -> String {
    format!("{} has a decimal comma: write a point, or separate the fields with semicolons", quote(field))
}
