//! Holds the general engine to the plain one, on problems that are made of random expressions.

use fastrand::Rng;

use crate::solve::engine::plan_tests::{compare_engines, compile, conventions, pick, plan_of, try_to_compile};
use crate::solve::engine::plan_used::EnginePlan;

/// In a pattern, `$` and a capital stand for an expression of a type. Each type has its leaves, and then its other forms.
const FORMS: [(char, &str, &str); 9] = [
    (
        'N',
        "n|n|k|0|1|2|3|-1|xs[0]|xs[-1]|len(ys)|len(s)|$H",
        "($N + $N)|($N - $N)|($N * $N)|($N % 3)|($N % -4)|floor($N / 2)|ceil($N / -3)|round($N / 2)|abs($N)|min($N, $N)\
         |max($N, $L)|min(5, $S)|sum($L)|sum($S)|len($L)|len($S)|len($T)|{ $B => $N, else => $N }|{ $B => $N, $B => $N, else => $N }\
         |count(x > $N for x in $L)|sum(x * i for i in indices(ys) for x in $S if x != i)|xs[$N % 3]|twice($N)|($N ^ 2)\
         |{ k != 0 => floor(6 / k), else => 0 }|{ n in indices(ys) => ys[n], else => 1 }|{ $N in ys => index(ys + [0], ys[-1]), else => 2 }\
         |[3, 1, 4, 1][$N % 4]|[[1], [2, 3], []][n % 2][-1]|floor(sqrt(abs($N)))|spanning_tree($S, apart)|spanning_tree($L, apart)\
         |{ t == \"a\" => 1, t == \"b\" => $N, t == \"c\" => 3, t == \"ab\" => 0, t == \"ba\" => 2, else => $N }|floor(0.3 * $N + 1 / 7)",
    ),
    ('R', "$N", "ys[$N]|floor(4 / $N)|($N % $N)|min($L)|index($L, $N)|{ $B => 1 }|($N / 2)|($N * 1000000000)"),
    (
        'B',
        "b|true|n > 0|k == 1|t == \"a\"|len(ys) < 2",
        "not ($B)|($B and $B)|($B or $B)|$N < $N|$N >= $N|$N == $N|$N != $N|$N in $L|$N in $S|$N in $N..$N|$L == $L|$S == $S\
         |$T == $T|$T in \"abc\"|$T in [\"b\", \"ab\"]|any(x == $N for x in $L)|all(x < $N for x in $S)|any([$B, $B])|all([$B, $B])\
         |xs == sorted(xs)|(len(ys) > 0 and ys[0] > 0)|(k == 0 or 4 % k == 0)|any(x == 0 or 6 / x > 2 for x in $L)|$N / 3 < $N / 2\
         |[n, k] in [[0, 1], [1, 1], [2, 0], [1, -1]]|($N == $N within 1)|$P",
    ),
    (
        'L',
        "xs|ys|[n, k]|[1, 2]",
        "($L + $L)|reverse($L)|sorted($L)|sorted($S)|$L[:$N]|$L[$N:]|$L[$N:$N]|[$N, $N]|[x + 1 for x in $L if $B or x > 1]\
         |{ $B => $L, else => $L }|(k..n)|indices($L)",
    ),
    (
        'S',
        "s|s|set([1, 3])",
        "($S + $N % 5)|($S - $N)|($S + $S)|($S - $S)|set(x % 4 for x in $L)|{ $B => $S, else => $S }|[set([1]), set([0, 2])][n % 2]",
    ),
    ('T', "t|t|\"a\"|\"b\"|\"c\"", "{ $B => $T, else => $T }|\"abc\"[$N % 3]|($T + $T)[:2]|reverse($T)|lower($T)"),
    ('C', "c|here|(1, 1)", "step($C, $D)|step($C, $D, $N % 3)|($N % 4, $N % 3)|{ $B => $C, else => $C }"),
    ('D', "\"east\"|\"north\"|way", "turn($D, 90)|turn(way, 90 * $N)"),
    ('V', "v|here|A|C", "{ $B => $V, else => $V }|[A, B, C][$N % 3]"),
];

/// The patterns that one kind of world adds: its lines, its numbers (`$H`), lengths (`$W`) and conditions (`$P`), what its moves may do, and its own moves.
struct WorldPatterns {
    lines: &'static [&'static str],
    numbers: &'static str,
    lengths: &'static str,
    conditions: &'static str,
    effects: &'static str,
    own_moves: &'static [&'static str],
    goals: &'static str,
}

const WORLDS: [WorldPatterns; 3] = [
    WorldPatterns {
        lines: &[],
        numbers: "n",
        lengths: "1.5",
        conditions: "b",
        effects: "",
        own_moves: &[],
        goals: "when $B and $B and n == 3",
    },
    WorldPatterns {
        lines: &[
            "grid \"1213\\n2#19\\n1121\\n3111\"; start cells(\"1\")[2]",
            "coordinates xy|coordinates xy_up|coordinates row_col|coordinates xy_up from 1|coordinates row_col from 1",
            "||walls \"#\", (0, 2)|moves north, southeast, west, southwest, one, east, two, three; corners one_open",
            "state c = start; state way = \"east\"; state seen = set([start])",
        ],
        numbers: "here.x|here.value|c.y|c.row|manhattan($C, $C)|chebyshev(here, c)|distance(here, start)|len(seen)|floor(euclidean(c, here))",
        lengths: "euclidean(here, $C)|octile(here, c) / 2|sqrt(2) * octile(c, $C)|{ $B => euclidean(here, c), else => 1 }",
        conditions: "open($C)|$C == $C|$C in seen|$C in cells(\"1\")|here.text == \"1\"|$D == way|(open(c) and c.value > 1)",
        effects: "|next here = $C|next c = $C|next way = $D|next seen = seen + here|next seen = seen - $C",
        own_moves: &[
            "||allow to.value < 9 or $B|allow direction != way or $B|allow to not in seen",
            "||next way = direction|next seen = seen + to when $B|next n = (n + to.value) % 4|next c = from",
            "|cost to.value|cost abs($N)|cost { diagonal => sqrt(2), else => 1 }|cost 1 + to.y / 4|cost sqrt(to.value + 1)",
        ],
        goals: "\"9\" when $B|any \"3\"|all \"2\"|when $B and n == 3",
    },
    WorldPatterns {
        lines: &[
            "graph { A -- B: 2; B -> C: 1; A -> C: 4; C -- D: 1.5; D -> E: 3; E -> A: 0; B -- E: 7 }|graph { A -- B: sqrt(2); B -- C: 1; C -> D: sqrt(3); B -> E: 5; A -> A: 1 }",
            "positions \"A 0 0\\nB 1 2.5\\nC 3 1\\nD 4 4\\nE -2 1\"",
            "start A; state v = B; state seen = set([A])",
        ],
        numbers: "here.x|floor(manhattan($V, $V))|floor(euclidean(here, v))|len(seen)|len(here.text)",
        lengths: "euclidean(here, $V)|0.7 * octile(here, v)|floor(euclidean(v, here) / 2)",
        conditions: "$V == $V|$V in seen|$V in [B, D]|v.y > 1",
        effects: "|next here = $V|next v = $V|next seen = seen + $V",
        own_moves: &[
            "||allow weight < 5 or $B|allow to not in seen",
            "||next v = from|next seen = seen + to",
            "||cost weight + abs($N)|cost to.y",
        ],
        goals: "E when $B|any D, E|all B, E|when $B and n == 3",
    },
];

/// A generator of random scenarios for one kind of world.
struct ScenarioWriter<'a> {
    random: Rng,
    world: &'a WorldPatterns,
}

impl ScenarioWriter<'_> {
    /// One of `patterns`, filled in with expressions of up to so many levels.
    fn write(&mut self, patterns: &str, levels: u32) -> String {
        let mut parts = pick(&mut self.random, patterns).split('$');
        let mut text = parts.next().unwrap().to_string();
        for part in parts {
            let (kind, rest) = part.split_at(1);
            // Now and then, something that may fail.
            let kind = if kind == "N" && self.random.u8(..40) == 0 { "R" } else { kind };
            let patterns = match FORMS.iter().find(|(known, ..)| kind.starts_with(*known)) {
                Some((_, leaves, _)) if levels == 0 || self.random.u8(..4) == 0 => leaves,
                Some((.., others)) => others,
                None if kind == "H" => self.world.numbers,
                None if kind == "W" => self.world.lengths,
                None => self.world.conditions,
            };
            text += &(self.write(patterns, levels.saturating_sub(1)) + rest);
        }
        text
    }

    fn declared_move(&mut self, name: &str) -> String {
        let effects = "next n = $N % 6|next n = n + 1|next n = $N|next k = $N % 3 - 1|next k = $N when $B|next b = $B|next t = $T\
            |next xs[$N % 3] = $N % 4|next xs = reverse(xs)|next xs = xs[1:] + [$N % 3]|next ys = (ys + [$N % 3])[-3:]|next ys = $L[:3]\
            |next s = $S|next pairs[$N % 2][0] = $N % 3|next pairs = reverse(pairs) when pairs[0] != [1, 1]";
        let (parameters, uses) = self
            .random
            .choice([
                ("", ""),
                ("(i in 0..2)", "next xs[i] = (xs[i] + 1) % 3"),
                ("(i in $S, j in 0..i % 2)", "next k = j"),
                ("(i in $L)", "next n = i % 4"),
                ("(letter in t)", "next t = letter + \"b\""),
            ])
            .unwrap();
        let mut lines = vec![self.write("||allow $B|allow $B or $B", 2)];
        lines.extend((0..self.random.usize(1..4)).map(|_| self.write(&format!("{effects}{}", self.world.effects), 2)));
        lines.extend([
            uses.into(),
            self.write("||cost abs($N)|cost 1 + abs($N) / 3|cost 0.1|cost sqrt(1 + n % 3)|cost 2 + $N % 3|cost $W", 1),
        ]);
        format!("move {name}{} {{\n{}\n}}", self.write(parameters, 1), lines.join("\n"))
    }

    fn scenario(&mut self) -> String {
        let common = [
            "state n = 0|state n in 0..5 = 1|state n in -2..100000 = 0",
            "state k = 1|state k in -1..1 = 0|state k in [-1, 0, 2, 1] = 1",
            "state b = false; state pairs = [[0, 1], [2]]; let twice(x) = x + x; let apart(x, y) = abs(x - y) + x % 2",
            "state t = \"a\"|state t in [\"a\", \"b\", \"c\", \"ab\", \"ba\", \"bb\"] = \"b\"",
            "state xs = [2, 0, 1]|state xs in 0..2 = [1, 1, 0]",
            "state ys = [1]|state ys = [1][1:]|state ys in 0..3 = [0, 2]",
            "state s = set([0, 2])|state s in 0..4 = set([1])",
            "||||require $B or n < 3",
            "heuristic 0|heuristic abs($N)|heuristic abs($N) / 2|heuristic abs($N)|heuristic sqrt(abs($N))|heuristic 1 + $N|heuristic $W",
        ];
        let patterns = self.world.lines.iter().chain(&common).chain(self.world.own_moves);
        let mut lines: Vec<String> = patterns.map(|patterns| self.write(patterns, 2)).collect();
        lines.push(format!("goal {}", self.write(self.world.goals, 2)));
        lines.extend(["one", "two", "three"].map(|name| self.declared_move(name)));
        lines.push(conventions(&mut self.random));
        lines.join("\n")
    }
}

pub fn random_scenario(seed: u64) -> String {
    ScenarioWriter { random: Rng::with_seed(seed), world: &WORLDS[seed as usize % 3] }.scenario()
}

/// `SCN_SEEDS` asks for more of them.
#[test]
fn the_general_engine_expands_what_the_plain_one_does() {
    let seeds = std::env::var("SCN_SEEDS").map_or(450, |seeds| seeds.parse().unwrap());
    let (mut compiled, mut failing, mut faulty) = (0, 0, Vec::new());
    for seed in 0..seeds {
        let settings = random_scenario(seed);
        match try_to_compile(&settings).map(|run| compare_engines(&run, &settings, 150)) {
            Ok((EnginePlan::General { .. }, 20..)) => compiled += 1,
            Ok((EnginePlan::Plain(Some(refusal)), _)) if refusal.reason == super::UnsupportedReason::Failure => {
                failing += 1
            }
            Ok(_) => {}
            Err(error) => faulty.push(error),
        }
    }
    assert!(faulty.len() < seeds as usize / 10, "{}", faulty[0]);
    assert!(compiled > seeds / 3 && failing > seeds / 100, "{compiled} and {failing} of {seeds}");
}

/// `optimal` trusts these bounds, so they are held to the same random expressions.
#[test]
fn no_move_costs_less_than_its_form_shows() {
    let (mut bounded, mut compared) = (0, 0);
    for seed in 0..600 {
        let mut writer = ScenarioWriter { random: Rng::with_seed(seed), world: &WORLDS[seed as usize % 3] };
        let scenario = writer.scenario();
        // Every other cost is raised, so that the least is that of this move.
        let others = scenario.lines().filter(|line| !line.starts_with("cost") && !line.starts_with("moves"));
        let others = others.collect::<Vec<_>>().join("\n").replace("\n}", "\ncost 1e9\n}");
        let world_cost = if seed % 3 == 0 { "" } else { "cost 1e9" };
        let settings = format!("{others}\n{world_cost}\nmove priced {{ cost 1000 + {} }}", writer.write("$N|-$N", 3));
        let Ok(run) = try_to_compile(&settings) else { continue };
        let least = run.problem.least_cost_by_form();
        bounded += usize::from(least.is_finite());
        let mut states = indexmap::IndexSet::<_>::from_iter(run.problem.starts.iter().cloned());
        for index in 0..30 {
            let Some(state) = states.get_index(index).cloned() else { break };
            for child in run.problem.children(&state).unwrap_or_default() {
                assert!(child.cost.key() >= least - 1e-9, "{} is below {least}\n{settings}", child.cost);
                compared += 1;
                states.insert(child.state);
            }
        }
    }
    assert!(bounded > 200 && compared > 10_000, "{bounded} and {compared}");
}

#[test]
fn a_guard_still_protects_an_index_and_a_division() {
    let settings = "state n in 0..4 = 0; state xs = [3, 1]
        move up { allow n >= len(xs) or xs[n] > 0; next n = n + 1; cost { n == 0 => 1, else => 12 / n } }
        move put { allow n != 2 and 6 % (n - 2) == 0; next xs[n] = 2 when n < 2 }
        heuristic { any(x == 2 or 1 / (x - 2) > 0 for x in xs) => 0, else => 1 }
        goal when n == 4 and xs[0] == 2";
    let (plan, expanded) = compare_engines(&compile(settings), settings, 100);
    assert!(plan.name() == "general" && plan.hindrances().is_empty() && expanded > 5, "{:?}", plan.hindrances());
}

#[test]
fn a_variable_without_a_domain_is_widened_as_it_grows() {
    let settings = "state n = 0; state xs = [7]; search breadth_first; goal when n == -30000
        move down { next n = n - 1; next xs = xs + [n] when n % 4000 == 0 }";
    assert_eq!(compare_engines(&compile(settings), settings, 100_000).1, 30_001);
    assert_eq!(plan_of(settings).name(), "general");
}

/// Texts that grow, shrink and are shuffled, under every operation that is done letter by letter.
#[test]
fn texts_that_are_cut_and_joined_are_searched_as_the_plain_engine_does() {
    let nexts = "w[:i] + w[i + 1] + w[i] + w[i + 2:]|reverse(w[:i + 1]) + w[i + 1:]|w[1:] + w[0]|(w + \"é\")[:6]|w[:i] + w[i + 1:]\
        |w[:index(w + \"a\", \"a\")] + \"B\" + w[index(w + \"a\", \"a\") + 1:]|{ \"ab\" in w => w[2:] + \"c\", else => \"a\" + w[:4] }\
        |lower(w[:i]) + w[i:]|w[-2:] + rows[0] + w[:-4]|\"\"|(w + w)[i:i + 5]";
    let conditions = "true|true|w[i] != \"b\"|w[:2] in \"abcab\"|w[i:i + 2] in w[i + 1:]|w not in [\"bacd\", \"\"]|len(w) > i\
        |w[:2] != \"ca\"|reverse(w) != w|count(letter == \"a\" for letter in w) < 3|rows[1] != w[:2]|w[1:2] in set(w[2:])";
    let of_rows =
        "||next rows[i % 2] = rows[1][1:] + w[:1]|next rows = [reverse(rows[1]), rows[0]]|next kept = w[:1] + w[-1:]";
    let (mut random, mut compiled) = (Rng::with_seed(5), 0);
    for _ in 0..60 {
        let mut settings = "state w = \"abcdA\"; state rows = [\"ab\", \"c\"]; state kept in [\"ab\", \"aA\", \"bA\", \"\"] = \"\"
            goal when w == \"Adcba\" and kept == \"ab\"; heuristic count(w[i] != \"Adcbaé\"[i % 6] for i in indices(w))"
            .to_string();
        for name in ["one", "two", "three"] {
            let [condition, next, other] = [conditions, nexts, of_rows].map(|patterns| pick(&mut random, patterns));
            settings += &format!(
                "\nmove {name}(i in 0..3) {{ allow len(w) > i + 1 and {condition}; next w = {next}\n{other} }}"
            );
        }
        let (plan, expanded) = compare_engines(&compile(&settings), &settings, 150);
        compiled += usize::from(plan.name() == "general" && plan.hindrances().is_empty() && expanded > 50);
    }
    assert!(compiled > 30, "{compiled}");
}
