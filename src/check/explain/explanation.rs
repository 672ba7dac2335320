//! The rivals that mend a run, in words.

use std::sync::Arc;

use super::rivals::{Change, Convention};
use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, series};
use crate::lang::syntax::Block;

/// The best change, and five others.
const MOST_NAMED: usize = 6;

/// An explanation has the changes under which one failing run passes, and says how much was tried.
#[derive(Default)]
pub struct Explanation {
    /// The smallest changes under which it passes, the best first.
    pub fits: Vec<FittingChange>,
    /// The conventions that have rivals for this run.
    pub conventions: Vec<Convention>,
    pub singles: Coverage,
    pub pairs: Coverage,
}

/// How many of some changes were tried to the end.
#[derive(Clone, Copy, Default)]
pub struct Coverage {
    pub decided: usize,
    pub listed: usize,
}

/// A change of settings under which a failing run passes.
pub struct FittingChange {
    pub change: Change,
    /// Where each of its lines goes.
    pub blocks: Vec<Arc<Block>>,
    pub effect: ChangeEffect,
}

/// What a change does to the runs that it reaches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ChangeEffect {
    /// How many failing runs pass under it.
    pub mends: usize,
    /// How many failing runs it was tried on.
    pub failing: usize,
    /// How many passing runs fail under it.
    pub breaks: usize,
    /// How many runs it reaches, but was not decided on.
    pub untried: usize,
}

impl ChangeEffect {
    /// `None` if there is nothing to say beyond this run.
    fn describe(self) -> Option<String> {
        let tried = if self.untried > 0 { " that it was tried on" } else { "" };
        let mends = match (self.mends, self.failing) {
            (_, 1) => None,
            (2, 2) => Some(format!("mends both failing runs{tried}")),
            (mends, failing) if mends == failing => Some(format!("mends all {failing} failing runs{tried}")),
            (mends, failing) => Some(format!("mends {mends} of the {failing} failing runs{tried}")),
        };
        let breaks = (self.breaks > 0).then(|| format!("breaks {}", count(self.breaks, "other run")));
        let parts: Vec<String> = mends.into_iter().chain(breaks).collect();
        (!parts.is_empty()).then(|| parts.join(" but "))
    }
}

impl Explanation {
    /// The changes that a message names.
    pub fn into_named(self) -> Vec<FittingChange> {
        self.fits.into_iter().take(MOST_NAMED).collect()
    }

    /// Adds the changes that fit, or else what was tried, as notes.
    pub fn add_to(&self, diagnostic: Diagnostic) -> Diagnostic {
        let [best, others @ ..] = &self.fits[..self.fits.len().min(MOST_NAMED)] else {
            return diagnostic.note(self.what_was_tried());
        };
        let mut places: Vec<String> = best.blocks.iter().map(|block| format!("`{}`", block.heading())).collect();
        places.dedup();
        let mut help = format!("passes with {} in {}", best.change.quoted(), series(&places, "and"));
        let (equals, lesser): (Vec<&FittingChange>, Vec<&FittingChange>) =
            others.iter().partition(|fit| fit.effect == best.effect);
        let list =
            |names: Vec<String>| if best.change.0.len() > 1 { names.join("; or ") } else { series(&names, "or") };
        if let Some(effect) = best.effect.describe() {
            help += &format!(", which {effect}");
        }
        if !equals.is_empty() {
            help += &format!("; {} does too", list(equals.iter().map(|fit| fit.change.quoted()).collect()));
        }
        let with_effect = |fit: &&FittingChange| match fit.effect.describe() {
            Some(effect) => format!("{} ({effect})", fit.change.quoted()),
            None => fit.change.quoted(),
        };
        let diagnostic = diagnostic.help(help);
        if lesser.is_empty() {
            return diagnostic;
        }
        diagnostic.note(format!("this run also fits {}", list(lesser.iter().map(with_effect).collect())))
    }

    fn what_was_tried(&self) -> String {
        if self.singles.decided == 0 {
            return "no rival convention was tried here: the effort for this file is spent".into();
        }
        let part = |Coverage { decided, listed }, noun: &str| match decided == listed {
            true => format!("all {listed} {noun}"),
            false => format!("{decided} of the {listed} {noun}"),
        };
        let conventions =
            series(&self.conventions.iter().map(|convention| convention.noun()).collect::<Vec<_>>(), "and");
        let pairs = if self.pairs.decided == 0 { "no pairs".into() } else { part(self.pairs, "pairs") };
        let is_whole = self.singles.decided == self.singles.listed
            && self.pairs.decided > 0
            && self.pairs.decided == self.pairs.listed;
        format!(
            "no rival convention fits: tried {} to {conventions}, and {pairs}{}",
            part(self.singles, "single changes"),
            if is_whole { "" } else { "; the rest were not decided within the effort that is allowed" }
        )
    }
}
