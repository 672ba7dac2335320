//! The one table of the words that begin a statement. Diagnostics, completion and hover all read it.

use crate::base::source::Diagnostic;

/// A key names what a setting sets. Of two settings with one key, the one of higher precedence wins.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// Set by `grid`, `graph` or `puzzle`.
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
    Call(Called),
    Interface,
    Returns,
    Accept,
    Points,
    Hidden,
    Hint,
    Answer,
    Question,
    /// This and the next stand only in a `question` block.
    Partial,
    Needs,
    Alternative(String),
    Mistake(String),
    /// A `let` with parameters.
    Function(String),
    Let(String),
}

/// This is what a `limit` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LimitKind {
    Expanded,
    Seconds,
    Megabytes,
    /// The states on which a student's heuristic or problem is tried.
    Asked,
}

impl LimitKind {
    pub const NAMED: [(&str, Self); 4] = [
        ("expanded", Self::Expanded),
        ("seconds", Self::Seconds),
        ("megabytes", Self::Megabytes),
        ("asked", Self::Asked),
    ];
}

/// This is what the student wrote, for a `call` to call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Called {
    Search,
    Problem,
    Heuristic,
}

impl Called {
    /// In the order of the variants.
    pub const NAMED: [(&str, Self); 3] =
        [("search", Self::Search), ("problem", Self::Problem), ("heuristic", Self::Heuristic)];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

/// A placement is where a statement stands: outside any block, in a block, or among a graph's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    File,
    Block,
    Graph,
}

/// A keyword is a word that begins a statement, with the documentation that errors and the editor show.
pub struct Keyword {
    pub word: &'static str,
    pub place: Placement,
    /// What it sets, if the word alone says.
    pub key: Option<Key>,
    pub examples: &'static [&'static str],
    pub meaning: &'static str,
    /// What holds if it is not set, in words.
    pub default: Option<&'static str>,
}

/// A keyword that has no fixed key.
const fn other(word: &'static str, place: Placement, examples: &'static [&'static str]) -> Keyword {
    Keyword { word, place, key: None, examples, meaning: "", default: None }
}

const fn setting(word: &'static str, key: Key, examples: &'static [&'static str]) -> Keyword {
    Keyword { word, place: Placement::Block, key: Some(key), examples, meaning: "", default: None }
}

pub static KEYWORDS: &[Keyword] = &[
    other("scenario", Placement::File, &["scenario \"name\" { … }", "scenario \"test {n}\" for n in 1..5 { … }"])
        .means("A problem, its settings, and what a search of it must give. With `for`, one for each item."),
    other("rules", Placement::File, &["rules name { … }"]).means("Settings that scenarios share, by `use`."),
    other("import", Placement::File, &["import \"other.scn\""])
        .means("Makes another file's `rules` visible. Its scenarios are not run."),
    other("case", Placement::Block, &["case \"name\" { … }", "case \"to {x}\" for x in 1..5 { … }"])
        .means("One run of a scenario, with settings and expectations of its own. With `for`, one for each item."),
    other("cases", Placement::Block, &["cases file \"arena.map.scen\""])
        .means("A case for each row of a Moving AI benchmark."),
    other("use", Placement::Block, &["use name"])
        .means("Brings in the settings of some `rules`. The block's own settings win over them."),
    other("expect", Placement::Block, &["expect cost == 8"])
        .means("A condition that the search's results must meet. `RESULT == ?` shows the value."),
    other("grade", Placement::Block, &["grade expanded <= 40 points 2"])
        .means("A condition that only graded programs must meet, and not the scenario's own search."),
    other("let", Placement::Block, &["let name = 3", "let twice(x) = 2 * x"])
        .means("Names an expression, or a function."),
    setting(
        "grid",
        Key::World,
        &["grid \"S.G\"", "grid table \"1 2\"", "grid file \"a.map\"", "grid width 8 height 5"],
    )
    .means("A map, with a cell for each character, or under `table` for each word."),
    setting("puzzle", Key::World, &["puzzle tiles"])
        .means("A sliding-tile puzzle, whose boards are the `start` and the `goal`."),
    setting("graph", Key::World, &["graph { A -- B: 3 }", "graph undirected file \"roads.txt\""])
        .means("Nodes and weighted edges. `--` goes both ways, and `->` one."),
    setting(
        "positions",
        Key::Positions,
        &["positions file \"towns.csv\"", "positions file \"towns.csv\" columns \"town\", 3, 2"],
    )
    .means("Where a graph's nodes lie, for pictures and straight-line distances."),
    setting("start", Key::Start, &["start (0, 0)"]).means("Where the search begins.").by_default("\"S\" on a grid"),
    setting("goal", Key::Goal, &["goal (2, 0)"])
        .means("Where the search may end. Several goals need `any` or `all`, and `when` gives a condition.")
        .by_default("\"G\" on a grid"),
    setting("walls", Key::Walls, &["walls \"#\""]).means("The cells that no move can enter.").by_default("\"#\""),
    setting("values", Key::Values, &["values { \".\" => 1 }"])
        .means("The numbers that cells stand for.")
        .by_default("a cell that is a number has that value"),
    setting("coordinates", Key::Coordinates, &["coordinates row_col from 1"])
        .means("How a pair names a cell.")
        .by_default("xy"),
    setting("moves", Key::Moves, &["moves north, east, south, west"])
        .means("The moves, in the order in which children are generated.")
        .by_default("north, east, south, west; of the blank in a puzzle, and as_written in a graph"),
    setting("corners", Key::Corners, &["corners both_open"])
        .means("How many of the two cells beside a diagonal move must be open. Diagonals with walls need it."),
    setting("cost", Key::Cost, &["cost { north => 3, else => 1 }"])
        .means("What a move costs.")
        .by_default("1, or weight in a graph"),
    setting("allow", Key::Allow, &["allow to.value <= from.value"])
        .means("A move exists only where this is true.")
        .by_default("true"),
    setting("heuristic", Key::Heuristic, &["heuristic manhattan"])
        .means("The estimate h of the cost that is left. `astar`, `greedy`, `ida_star` and `beam` need one.")
        .by_default("0"),
    other("state", Placement::Block, &["state level = [0, 0]", "state fuel in 0..9 = 9"])
        .means("A variable that is part of every state, with its first value and maybe a domain."),
    other("next", Placement::Block, &["next fuel = fuel - 1", "next level[i] = 0 when i > 0"])
        .means("A variable's value after a move.")
        .by_default("it keeps its value"),
    other("move", Placement::Block, &["move rest { cost 2 }", "move fill(i in 0..1) as \"Fill {i}\" { … }"])
        .means("Declares a move, with its own `allow`, `next` and `cost`."),
    setting("require", Key::Require, &["require fuel > 0"])
        .means("A move exists only if this is true of the state that it leads to.")
        .by_default("true"),
    setting("show", Key::Show, &["show \"{here} with {fuel}\""]).means("How a state with variables is printed."),
    setting("search", Key::Search, &["search astar", "search beam 2"])
        .means("Which entry of the frontier is taken next.")
        .by_default("astar"),
    setting("ties", Key::Ties, &["ties low h, fifo"])
        .means("Which entry is taken when several are equally good.")
        .by_default("fifo"),
    setting("duplicates", Key::Duplicates, &["duplicates skip_expanded"])
        .means("What becomes of a child whose state has been met before.")
        .by_default("skip_expanded; allow except parent for ida_star, and allow except path for iterative_deepening"),
    setting("stop", Key::Stop, &["stop at_expansion"])
        .means("When the search ends: as a goal is expanded, as one is generated, or after those that tie with it.")
        .by_default("at_expansion"),
    setting("count_goal", Key::CountGoal, &["count_goal true"])
        .means("Whether the goal is part of `expanded`, `order` and `trace`.")
        .by_default("true"),
    setting("count_start", Key::CountStart, &["count_start true"])
        .means("Whether each start is part of `generated`.")
        .by_default("false"),
    setting("count_blank", Key::CountBlank, &["count_blank true"])
        .means("Whether a puzzle's built-in distances take the blank as a tile.")
        .by_default("false"),
    setting("depth_limit", Key::DepthLimit, &["depth_limit 10"])
        .means("An entry at this depth is expanded, but has no children.")
        .by_default("none"),
    other("limit", Placement::Block, &["limit seconds 120"])
        .means("When a search gives up: after so many `expanded`, `seconds` or `megabytes`. A called heuristic or problem is tried on so many states as are `asked`.")
        .by_default("60 seconds, 2048 megabytes and 2000 asked"),
    setting("print", Key::Print, &["print \"{state} {g}\""])
        .means("The template for one expansion of a trace.")
        .by_default("the state, g, h and the step's number"),
    setting("arguments", Key::Arguments, &["arguments \"bfs\", \"{start}\""])
        .means("Templates for the arguments that a graded program gets.")
        .by_default("none"),
    setting("input", Key::Input(0), &["input \"{grid}\""])
        .means("The template for a graded program's standard input, or with `to` for a file.")
        .by_default("nothing"),
    setting("output", Key::Output, &["output \"{cost}\" else \"-1\"", "output json"])
        .means("The form of a graded program's answer, or `json`. The forms after `else` mean that there is no path.")
        .by_default("lines such as cost: 8"),
    other(
        "call",
        Placement::Block,
        &["call search \"import search; search.bfs(problem)\"", "call heuristic \"import mine; mine.h(state)\""],
    )
    .means("Python that calls a student's `search`, `heuristic` or `problem`. Its last expression is the value."),
    setting("interface", Key::Interface, &["interface cs188"])
        .means("The names and methods that a called function knows the problem by.")
        .by_default("plain"),
    setting("returns", Key::Returns, &["returns path, cost"])
        .means("What a called search returns. Several results are a tuple, in which `_` is skipped.")
        .by_default("what the interface says"),
    setting("accept", Key::Accept, &["accept any_ties"])
        .means("What grading forgives: another tie-break, other words, or a crash after the answer.")
        .by_default("declared_ties"),
    setting("points", Key::Points, &["points 2"])
        .means("What the run is worth.")
        .by_default("1, or 0 if an expectation has points"),
    setting("hidden", Key::Hidden, &["hidden true", "hidden n > 10"])
        .means("Whether a student is kept from seeing the run.")
        .by_default("false"),
    setting("hint", Key::Hint, &["hint \"Is the goal counted?\""]).means("What a student is told if the run fails."),
    other("mistake", Placement::Block, &["mistake \"name\" { … }"])
        .means("The settings that a wrong program behaves as, with a `hint` for its author."),
    other("alternative", Placement::Block, &["alternative \"name\" { … }"])
        .means("Other settings, under which a program is right too."),
    setting("answer", Key::Answer, &["answer file \"tests/output1.txt\""])
        .means("What the course's key says, in the form of `output`. `scn check` marks it."),
    setting("question", Key::Question, &["question \"q1\""])
        .means("Puts the run into a question, which is scored as a whole."),
    other("question", Placement::File, &["question \"q1\" { points 3 }"])
        .means("How a question is scored: by `points`, `partial` and `needs`."),
    setting("partial", Key::Partial, &["partial true"])
        .means("Whether a question earns a share of its points if some of its runs fail.")
        .by_default("false with `points`, and true without"),
    setting("needs", Key::Needs, &["needs \"q1\""])
        .means("The questions that must have full marks for this one to earn any."),
];

/// The statements that a `question` block may hold.
pub const QUESTION_KEYWORDS: [&str; 3] = ["points", "partial", "needs"];

/// The statements that the block of a declared move may hold.
pub const MOVE_KEYWORDS: [&str; 4] = ["allow", "cost", "next", "let"];

/// The words that cannot be names.
pub const RESERVED: [&str; 8] = ["and", "or", "not", "in", "within", "else", "true", "false"];

impl Keyword {
    const fn means(mut self, meaning: &'static str) -> Self {
        self.meaning = meaning;
        self
    }

    const fn by_default(mut self, default: &'static str) -> Self {
        self.default = Some(default);
        self
    }

    /// Adds the meaning and the default of `word` to an error about its value.
    pub fn explain(word: &str, error: Diagnostic) -> Diagnostic {
        match Self::named(word) {
            Some(Self { meaning, default: Some(default), .. }) => {
                error.note(format!("`{word}`: {meaning} Default: {default}"))
            }
            _ => error,
        }
    }

    pub fn at(word: &str, place: Placement) -> Option<&'static Self> {
        KEYWORDS.iter().find(|keyword| keyword.word == word && keyword.place == place)
    }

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
        let is_of_call = matches!(self, Call(_) | Interface | Returns | Limit(LimitKind::Asked));
        let is_of_marks = matches!(self, Points | Question | Partial | Needs | Accept | Answer | Hidden | Hint);
        is_of_call || is_of_marks || self.is_variation() || matches!(self, Arguments | Input(_) | Output)
    }

    /// Whether it is a `mistake` or an `alternative`.
    pub fn is_variation(&self) -> bool {
        matches!(self, Self::Mistake(_) | Self::Alternative(_))
    }

    /// The word that sets it, or the first of several. Empty for a limit, or a key that an expression can name.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Mistake(_) => "mistake",
            Self::Alternative(_) => "alternative",
            Self::Call(_) => "call",
            _ => KEYWORDS.iter().find(|keyword| keyword.key.as_ref() == Some(self)).map_or("", |keyword| keyword.word),
        }
    }
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The letters, digits and `_` that `text` begins with. It may be empty.
pub fn first_word(text: &str) -> &str {
    text.split(|c| !is_name_char(c)).next().unwrap_or("")
}
