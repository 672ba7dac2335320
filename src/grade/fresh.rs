//! Hidden runs that are made for one submission, so that stored answers earn nothing.

use super::feedback::usable_generators;
use super::veto::{Veto, all_vetoed};
use crate::author::generate::{
    MadeUpCase, ProblemGenerator, UnstatedPolicy, Visibility, made_up_suite, ordinary_problem,
};
use crate::base::source::Diagnostic;
use crate::check::compile::{CompiledRun, Suite};
use crate::lang::syntax::Key;
use crate::solve::world::made_up::{SeededRng, SettingText};

/// Larger problems would take longer to make than to grade.
const MOST_SIZE: usize = 100;
/// So many problems may be vetoed in the search for one fresh run.
const MOST_VETOED: usize = 100;

/// A source of hidden runs that differ from one submission to the next.
pub struct Fresh {
    generators: Vec<ProblemGenerator>,
    count: usize,
    seed: String,
}

impl Fresh {
    pub const MOST: usize = 1000;

    /// The errors are the instructor's.
    pub fn new(
        examples: &[&CompiledRun],
        count: usize,
        seed: &str,
        shows_hidden: bool,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (unstated, visibility) = (UnstatedPolicy::Refused, Visibility::Hidden);
        let generators = usable_generators("fresh runs", examples, &[], unstated, visibility, shows_hidden)?;
        Ok(Self { generators, count, seed: seed.into() })
    }

    /// The generators take turns, so that every submission has the same points to earn.
    pub fn suite(&self, author: &str, veto: &Veto) -> Result<Suite, Diagnostic> {
        let mut rng = SeededRng::new(&format!("{}\n{author}", self.seed));
        let (mut taken, mut scenarios) = (Vec::new(), Vec::new());
        for (number, generator) in (1..=self.count).zip(self.generators.iter().cycle()) {
            let mut case = draw(generator, veto, &mut taken, &mut rng)?;
            case.lines.push(SettingText { key: Key::Hidden, text: "hidden true".into() });
            scenarios.push((generator, format!("fresh {number}"), [case]));
        }
        Ok(made_up_suite(
            scenarios.iter().map(|(generator, name, cases)| (*generator, name.clone(), cases as &[MadeUpCase])),
        ))
    }
}

/// A problem that is not vetoed and, if there are enough, not `taken` yet.
fn draw(
    generator: &ProblemGenerator,
    veto: &Veto,
    taken: &mut Vec<u64>,
    rng: &mut SeededRng,
) -> Result<MadeUpCase, Diagnostic> {
    let unmade = || Diagnostic::error("a fresh run could not be made").help("try another `--seed`");
    let largest = generator.sizes(None).largest.min(MOST_SIZE);
    for _ in 0..MOST_VETOED {
        let size = rng.between(largest - largest / 4, largest);
        let (_, fair) = ordinary_problem(generator, size, taken, rng).ok_or_else(unmade)?;
        if !veto.rejects(generator, std::slice::from_ref(&fair.case)) {
            taken.push(fair.fingerprint);
            return Ok(fair.case);
        }
    }
    Err(all_vetoed("fresh run"))
}
