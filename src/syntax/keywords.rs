//! The one table of the words that begin a statement.

/// What a setting sets. Of two settings with one key, the one of higher precedence wins.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    World,
    Start,
    Goal,
    Walls,
    Values,
    Positions,
    Coordinates,
    Moves,
    Corners,
    Cost,
    Allow,
    Heuristic,
    Search,
    Ties,
    Duplicates,
    Stop,
    CountGoal,
    CountStart,
    CountBlank,
    DepthLimit,
    Require,
    Show,
    State(String),
    /// The latest `state` line of that name to have a domain, which a stronger line without one keeps.
    Domain(String),
    /// With its index among its block's `next` lines for that name, which count as one setting.
    Next(String, usize),
    Move(String),
    Limit(LimitKind),
    Print,
    Arguments,
    /// With its index among its block's `input` lines, which count as one setting.
    Input(usize),
    Output,
    Accept,
    Points,
    Hidden,
    Hint,
    Mistake(String),
    /// A `let` with parameters.
    Function(String),
    Let(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LimitKind {
    Expanded,
    Seconds,
    Megabytes,
}

/// Where a statement stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    File,
    Block,
    Graph,
}

pub struct Keyword {
    pub word: &'static str,
    pub place: Place,
    /// What it sets, if the word alone says.
    pub key: Option<Key>,
    pub examples: &'static [&'static str],
}

const fn other(word: &'static str, place: Place, examples: &'static [&'static str]) -> Keyword {
    Keyword { word, place, key: None, examples }
}

const fn setting(word: &'static str, key: Key, examples: &'static [&'static str]) -> Keyword {
    Keyword { word, place: Place::Block, key: Some(key), examples }
}

pub static KEYWORDS: &[Keyword] = &[
    other("scenario", Place::File, &["scenario \"name\" { … }"]),
    other("rules", Place::File, &["rules name { … }"]),
    other("import", Place::File, &["import \"other.scn\""]),
    other("case", Place::Block, &["case \"name\" { … }"]),
    other("cases", Place::Block, &["cases file \"arena.map.scen\""]),
    other("use", Place::Block, &["use name"]),
    other("expect", Place::Block, &["expect cost == 8"]),
    other("let", Place::Block, &["let name = 3", "let twice(x) = 2 * x"]),
    setting(
        "grid",
        Key::World,
        &["grid \"S.G\"", "grid table \"1 2\"", "grid file \"a.map\"", "grid width 8 height 5"],
    ),
    setting("puzzle", Key::World, &["puzzle tiles"]),
    setting("graph", Key::World, &["graph { A -- B: 3 }", "graph undirected file \"roads.txt\""]),
    setting("positions", Key::Positions, &["positions file \"towns.csv\""]),
    setting("start", Key::Start, &["start (0, 0)"]),
    setting("goal", Key::Goal, &["goal (2, 0)"]),
    setting("walls", Key::Walls, &["walls \"#\""]),
    setting("values", Key::Values, &["values { \".\" => 1 }"]),
    setting("coordinates", Key::Coordinates, &["coordinates row_col from 1"]),
    setting("moves", Key::Moves, &["moves north, east, south, west"]),
    setting("corners", Key::Corners, &["corners both_open"]),
    setting("cost", Key::Cost, &["cost { north => 3, else => 1 }"]),
    setting("allow", Key::Allow, &["allow to.value <= from.value"]),
    setting("heuristic", Key::Heuristic, &["heuristic manhattan"]),
    other("state", Place::Block, &["state level = [0, 0]", "state fuel in 0..9 = 9"]),
    other("next", Place::Block, &["next fuel = fuel - 1", "next level[i] = 0 when i > 0"]),
    other("move", Place::Block, &["move rest { cost 2 }", "move fill(i in 0..1) as \"Fill {i}\" { … }"]),
    setting("require", Key::Require, &["require fuel > 0"]),
    setting("show", Key::Show, &["show \"{here} with {fuel}\""]),
    setting("search", Key::Search, &["search astar"]),
    setting("ties", Key::Ties, &["ties low h, fifo"]),
    setting("duplicates", Key::Duplicates, &["duplicates skip_expanded"]),
    setting("stop", Key::Stop, &["stop at_expansion"]),
    setting("count_goal", Key::CountGoal, &["count_goal true"]),
    setting("count_start", Key::CountStart, &["count_start true"]),
    setting("count_blank", Key::CountBlank, &["count_blank true"]),
    setting("depth_limit", Key::DepthLimit, &["depth_limit 10"]),
    other("limit", Place::Block, &["limit seconds 120"]),
    setting("print", Key::Print, &["print \"{state} {g}\""]),
    setting("arguments", Key::Arguments, &["arguments \"bfs\", \"{start}\""]),
    setting("input", Key::Input(0), &["input \"{grid}\""]),
    setting("output", Key::Output, &["output \"{cost}\" else \"-1\""]),
    setting("accept", Key::Accept, &["accept any_ties"]),
    setting("points", Key::Points, &["points 2"]),
    setting("hidden", Key::Hidden, &["hidden true"]),
    setting("hint", Key::Hint, &["hint \"Is the goal counted?\""]),
    other("mistake", Place::Block, &["mistake \"name\" { … }"]),
];

pub const RESERVED: [&str; 8] = ["and", "or", "not", "in", "within", "else", "true", "false"];

impl Keyword {
    pub fn named(word: &str) -> Option<&'static Self> {
        KEYWORDS.iter().find(|keyword| keyword.word == word)
    }
}

impl Key {
    /// Whether it is a `let`, with parameters or without.
    pub fn is_definition(&self) -> bool {
        matches!(self, Self::Let(_) | Self::Function(_))
    }
    /// Whether the order in which such keys are first set matters.
    pub fn is_declaration(&self) -> bool {
        matches!(self, Self::State(_) | Self::Move(_))
    }

    /// Where several lines of a block count as one setting: the key of the line with this index.
    pub fn of_line(&self, index: usize) -> Option<Self> {
        match self {
            Self::Next(name, _) => Some(Self::Next(name.clone(), index)),
            Self::Input(_) => Some(Self::Input(index)),
            _ => None,
        }
    }

    /// Whether it says how programs are graded, and not what is searched.
    pub fn is_of_grading(&self) -> bool {
        use Key::*;
        matches!(self, Arguments | Input(_) | Output | Accept | Points | Hidden | Hint | Mistake(_))
    }

    /// The word that sets it, or the first of several. Empty for a limit, or a key that an expression can name.
    pub fn keyword(&self) -> &'static str {
        if let Self::Mistake(_) = self {
            return "mistake";
        }
        KEYWORDS.iter().find(|keyword| keyword.key.as_ref() == Some(self)).map_or("", |keyword| keyword.word)
    }
}

pub fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("")
}
