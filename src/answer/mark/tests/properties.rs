//! For drawn problems, forms and noise: a right answer is never wrong, one with a changed value is never right, and
//! nothing panics.

use fastrand::Rng;

use super::corridor::Corridor;
use super::forms::{DrawnForm, Field};
use super::printer::Printer;
use super::{Verdict, compile, verdicts};
use crate::grade::Exam;

/// `SCN_SEEDS` asks for more.
const SEEDS: u64 = 3000;

fn settings(problem: &Corridor, form: &DrawnForm) -> String {
    let (world, order) = problem.settings.split_once("; expect ").unwrap();
    let length = problem.moves.len();
    let expectations = [
        (Field::Cost, "optimal".into()),
        (Field::Length, format!("length == {length}")),
        (Field::Expanded, format!("expanded == {}", length + 1)),
        (Field::Order, order.into()),
    ];
    let mut lines: Vec<String> =
        expectations.into_iter().filter(|(field, _)| form.may_expect(*field)).map(|(_, line)| line).collect();
    lines.extend(form.has(Field::Trace).then(|| format!("trace == {:?}", problem.trace())));
    let has_route = form.has(Field::Path) || form.has(Field::Moves);
    lines.extend((has_route || form.has(Field::Solved)).then(|| "solved".into()));
    let cases: String = (0..form.cases).map(|case| format!("case \"{case}\" {{ }}\n")).collect();
    format!(
        "{world}; cost {}; search uniform_cost; print \"{{state}} g={{g}}\"\n{}\nexpect {}\n{cases}",
        problem.step_cost,
        form.setting(),
        lines.join("; expect ")
    )
}

/// `text` with a few pieces cut out, repeated or replaced.
fn damaged(text: &str, random: &mut Rng) -> String {
    let scraps = ["", "", "\n", " ", "-", "[", ")", ",", ":", "0", "99999999999999999999", "1e999", "é", "_", "S", "."];
    let mut pieces: Vec<&str> = text.split_inclusive(|_| true).collect();
    for _ in 0..random.usize(1..6) {
        let (at, other) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
        pieces[at] = if random.bool() { scraps[random.usize(..scraps.len())] } else { pieces[other] };
    }
    pieces[random.usize(..=pieces.len() / 8)..].concat()
}

#[test]
fn a_right_answer_is_never_wrong_and_one_with_a_changed_value_is_never_right() {
    let seeds = std::env::var("SCN_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    let (mut misjudged, mut refused, mut held) = (Vec::new(), 0, 0);
    for seed in 0..seeds {
        let mut random = Rng::with_seed(seed);
        let (problem, form) = (Corridor::draw(&mut random), DrawnForm::draw(&mut random));
        let suite = compile(&settings(&problem, &form));
        let exam = Exam::made_up(&suite, true).unwrap_or_else(|_| panic!("{}", settings(&problem, &form)));
        // A form that cannot be read back is the instructor's error.
        if exam.model_answer(&exam.tasks[0]).is_err() {
            refused += 1;
            continue;
        }
        let is_noisy = random.bool();
        let mut right = Printer { problem: &problem, random: random.fork(), values: 0, wrong: None };
        let choices = right.random.clone();
        let right_output = right.output(&form, is_noisy);
        let mut wrong = Printer { random: choices, values: 0, wrong: Some(random.usize(..right.values)), ..right };
        let wrong_output = wrong.output(&form, is_noisy);

        let worst = |printed: &str| verdicts(&exam, printed).into_iter().min().unwrap();
        let mut note = |printed: &str, (verdict, why): (Verdict, String)| {
            misjudged.push(format!("{seed}: {}\n  {printed:?}\n  {verdict:?}: {why}", form.setting()));
        };
        match worst(&right_output) {
            (Verdict::Right, _) => {}
            (Verdict::Held, _) => held += 1,
            verdict => note(&right_output, verdict),
        }
        if let verdict @ (Verdict::Right, _) = worst(&wrong_output) {
            note(&wrong_output, verdict);
        }
        worst(&damaged(&right_output, &mut random));
    }
    println!("of {seeds} forms, {refused} were refused, and {held} right answers were held");
    assert!(misjudged.is_empty(), "{} misjudged\n{}", misjudged.len(), misjudged.join("\n"));
    assert!(refused < seeds / 50 && held < seeds / 50);
}
