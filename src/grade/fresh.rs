//! Hidden runs that are made for one submission, so that stored answers earn nothing.

use super::feedback::usable_models;
use super::veto::{Veto, all_vetoed};
use crate::author::generate::{MadeUpCase, ProblemGenerator, UnstatedPolicy, Visibility, made_up_suite, ordinary};
use crate::base::source::Diagnostic;
use crate::check::compile::{CompiledRun, Suite};
use crate::lang::syntax::Key;
use crate::solve::world::made_up::{SeededRng, SettingText};

/// Larger ones would take longer to make than to grade.
const MOST_SIZE: usize = 100;
/// For one fresh run.
const MOST_VETOED: usize = 100;

pub struct Fresh {
    models: Vec<ProblemGenerator>,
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
        Ok(Self {
            models: usable_models(
                "fresh runs",
                examples,
                &[],
                UnstatedPolicy::Refused,
                Visibility::Hidden,
                shows_hidden,
            )?,
            count,
            seed: seed.into(),
        })
    }

    /// The models take turns, so that every submission has the same points to earn.
    pub fn suite(&self, author: &str, veto: &Veto) -> Result<Suite, Diagnostic> {
        let (mut rng, mut taken, mut scenarios) =
            (SeededRng::new(&format!("{}\n{author}", self.seed)), Vec::new(), Vec::new());
        for (number, model) in (1..=self.count).zip(self.models.iter().cycle()) {
            let mut case = draw(model, veto, &mut taken, &mut rng)?;
            case.lines.push(SettingText { key: Key::Hidden, text: "hidden true".into() });
            scenarios.push((model, format!("fresh {number}"), [case]));
        }
        Ok(made_up_suite(scenarios.iter().map(|(model, name, cases)| (*model, name.clone(), cases as &[MadeUpCase]))))
    }
}

/// A problem that is not vetoed and, if there are enough, not `taken` yet.
fn draw(
    model: &ProblemGenerator,
    veto: &Veto,
    taken: &mut Vec<u64>,
    rng: &mut SeededRng,
) -> Result<MadeUpCase, Diagnostic> {
    let unmade = || Diagnostic::error("a fresh run could not be made").help("try another `--seed`");
    let largest = model.sizes(None).largest.min(MOST_SIZE);
    for _ in 0..MOST_VETOED {
        let size = rng.between(largest - largest / 4, largest);
        let (_, fair) = ordinary(model, size, taken, rng).ok_or_else(unmade)?;
        if !veto.rejects(model, std::slice::from_ref(&fair.case)) {
            taken.push(fair.identity);
            return Ok(fair.case);
        }
    }
    Err(all_vetoed("fresh run"))
}
