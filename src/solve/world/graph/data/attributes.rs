//! The edge lists of networkx, whose lines end in a Python dictionary: `A B {'weight': 3, 'name': 'Mill Lane'}`.

/// What stands before the dictionary, and what is between its braces.
pub fn split_off(line: &str) -> Option<(&str, &str)> {
    let (ends, entries) = line.strip_suffix('}')?.split_once('{')?;
    let is_dictionary = entries.is_empty() || entries.starts_with(['\'', '"']);
    is_dictionary.then_some((ends.trim_end_matches([' ', '\t', ',', ';']), entries))
}

/// Each key with its value. NumPy writes a number as `np.float64(2.5)`.
pub fn entries(dictionary: &str) -> impl Iterator<Item = (&str, &str)> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    let ends_entry = move |c: char| {
        match (quote, c) {
            _ if is_escaped => {}
            (Some(open), _) if c == open => quote = None,
            (None, '\'' | '"') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
        c == ',' && depth == 0 && quote.is_none()
    };
    dictionary.split(ends_entry).filter_map(|entry| entry.split_once(": ")).map(|(key, value)| {
        let wrapped = value.strip_prefix("np.").and_then(|call| call.strip_suffix(')')?.split_once('('));
        let [key, value] = [key.trim(), wrapped.map_or(value, |(_, number)| number)];
        (key.trim_matches(['\'', '"']), value.trim_matches(['\'', '"']))
    })
}
