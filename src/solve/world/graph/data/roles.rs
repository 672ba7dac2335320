//! What the columns of each kind of table are, and the headings by which they are known.

/// A meaning that a column can have, such as the source or the weight of an edge.
pub struct ColumnRole {
    /// What messages call it.
    pub name: &'static str,
    /// The headings that give a column this role.
    headings: &'static str,
    /// Words that only tell two columns apart, once it is known that they are the two.
    hints: &'static str,
}

/// The list of roles that one kind of table has: first those of names, and then those of numbers.
pub struct ColumnRoles {
    pub all: &'static [ColumnRole],
    /// How many of the roles are node names.
    pub names: usize,
    /// How many of the roles must have a column. The later ones may be left out.
    pub required: usize,
    /// A line without headings, as messages show it.
    pub form: &'static str,
}

pub const NODE: ColumnRole = ColumnRole { name: "node", headings: "id osmid name node", hints: "" };

pub const OF_EDGES: ColumnRoles = ColumnRoles {
    all: &[
        ColumnRole { name: "source", headings: "source from u", hints: "src origin start von" },
        ColumnRole { name: "target", headings: "target to v", hints: "dst dest destination end nach" },
        ColumnRole { name: "weight", headings: "weight cost length distance", hints: "" },
    ],
    names: 2,
    required: 2,
    form: "`from to` or `from to weight`",
};
pub const OF_ESTIMATES: ColumnRoles = ColumnRoles {
    all: &[NODE, ColumnRole { name: "h", headings: "h heuristic estimate", hints: "" }],
    names: 1,
    required: 2,
    form: "`node h`",
};
pub const OF_POSITIONS: ColumnRoles = ColumnRoles {
    all: &[
        NODE,
        ColumnRole { name: "x", headings: "x lon lng longitude", hints: "long east easting" },
        ColumnRole { name: "y", headings: "y lat latitude", hints: "north northing" },
    ],
    names: 1,
    required: 3,
    form: "`node x y`",
};

/// Headings under which exports number their rows. Such a column is never a weight, an h or a coordinate.
const COUNTERS: &str = "id edgeid linkid rowid objectid index key osmid fid label name no nr # timeset";

impl ColumnRole {
    pub fn is_headed(&self, heading: &str) -> bool {
        self.headings.split(' ').any(|usual| heading.eq_ignore_ascii_case(usual))
    }

    pub fn is_hinted(&self, heading: &str) -> bool {
        let is_own = |word: &String| {
            (self.is_headed(word) && !is_end_letter(word)) || self.hints.split(' ').any(|hint| hint == word)
        };
        words(heading).iter().any(is_own)
    }
}

/// `FromNodeId` and `from_node id` both have `from`, `node` and `id`.
pub fn words(heading: &str) -> Vec<String> {
    let (mut spaced, mut is_lower) = (String::new(), false);
    for c in heading.chars() {
        spaced.extend((is_lower && c.is_uppercase()).then_some(' '));
        spaced.push(if c.is_alphabetic() || c == '#' { c } else { ' ' });
        is_lower = c.is_lowercase();
    }
    spaced.to_lowercase().split_whitespace().map(String::from).collect()
}

/// `u` and `v` are the ends only together: under `v,w`, it is `v` that is the source.
pub fn is_end_letter(heading: &str) -> bool {
    ["u", "v", "U", "V"].contains(&heading)
}

/// Whether it is how pandas heads its index.
pub fn is_index(heading: &str) -> bool {
    heading.is_empty() || heading.starts_with("Unnamed: ")
}

pub fn is_counter(heading: &str) -> bool {
    let is_numbering = words(heading).last().is_some_and(|last| COUNTERS.split(' ').any(|counter| counter == last));
    is_index(heading) || (is_numbering && !OF_EDGES.all[2].is_hinted(heading))
}
