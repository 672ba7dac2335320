//! The moves that a state offers, and what may bar them.

use std::ops::Range;
use std::sync::Arc;

use crate::base::source::Span;
use crate::base::source::wording::quote;
use crate::lang::expr::Items;
use crate::solve::search::{NumberedMove, State};

/// One of the moves from a state.
#[derive(Clone)]
pub struct Choice {
    /// Its place among all the choices from that state.
    pub via: u32,
    pub action: Action,
}

#[derive(Clone)]
pub enum Action {
    /// A step, a slide or an edge, by its index among the world's own.
    Own(u32),
    /// A declared move by its index, with a value for each parameter.
    Declared(u32, Items),
}

impl Choice {
    /// For a world without declared moves.
    #[inline]
    pub fn expect_own(&self) -> u32 {
        match self.action {
            Action::Own(index) => index,
            Action::Declared(..) => panic!("only a world with variables has declared moves"),
        }
    }
}

impl NumberedMove for Choice {
    fn via(&self) -> u32 {
        self.via
    }
}

/// A state's choices, in order.
pub struct Choices {
    untried: Range<u32>,
    /// If not, they are the world's own moves.
    listed: Option<Arc<[Choice]>>,
}

impl Choices {
    pub fn own(count: usize) -> Self {
        Self { untried: 0..count as u32, listed: None }
    }

    pub fn listed(choices: Arc<[Choice]>) -> Self {
        Self { untried: 0..choices.len() as u32, listed: Some(choices) }
    }
}

impl Iterator for Choices {
    type Item = Choice;

    #[inline]
    fn next(&mut self) -> Option<Choice> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Choice> {
        let via = self.untried.nth(skipped)?;
        Some(
            self.listed
                .as_ref()
                .map_or(Choice { via, action: Action::Own(via) }, |listed| listed[via as usize].clone()),
        )
    }
}

pub enum Target<'a> {
    State(State),
    Blocked(Blocker<'a>),
}

/// What keeps a move from being made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocker<'a> {
    /// A wall, a corner or the edge of the map.
    Ground,
    /// Each of the others has the place where it is written.
    Allow(&'a Span),
    Domain {
        variable: &'a str,
        domain: &'a Span,
    },
    Require(&'a Span),
}

impl Target<'_> {
    #[inline]
    pub fn unless_blocked(state: Option<State>) -> Self {
        state.map_or(Self::Blocked(Blocker::Ground), Self::State)
    }

    #[inline]
    pub fn state(self) -> Option<State> {
        if let Self::State(state) = self { Some(state) } else { None }
    }
}

impl Blocker<'_> {
    /// What is said of a move that it bars.
    pub fn phrase(self) -> String {
        let written = |span: &Span| quote(&span.text().split_whitespace().collect::<Vec<_>>().join(" "));
        match self {
            Self::Ground => "runs into a wall or off the map".into(),
            Self::Allow(condition) => format!("is forbidden by `allow`: {} is false", written(condition)),
            Self::Domain { variable, domain } => {
                format!("would take `{variable}` out of its domain {}", written(domain))
            }
            Self::Require(condition) => format!("breaks `require`: {} would be false", written(condition)),
        }
    }

    pub fn span(self) -> Option<Span> {
        match self {
            Self::Ground => None,
            Self::Allow(span) | Self::Domain { domain: span, .. } | Self::Require(span) => Some(span.clone()),
        }
    }
}
