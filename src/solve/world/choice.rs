//! The moves that can be tried from a state, and what may block them.

use std::ops::Range;
use std::sync::Arc;

use crate::base::source::Span;
use crate::base::source::wording::quote;
use crate::lang::expr::Items;
use crate::solve::search::{NumberedMove, State};

/// A move that can be tried from a state. It may still be blocked.
#[derive(Clone)]
pub struct Choice {
    /// Its index among all the choices from that state.
    pub via: u32,
    pub action: Action,
}

/// Which move a [`Choice`] is: one that the world has built in, or one that the scenario declares.
#[derive(Clone)]
pub enum Action {
    /// A step, a slide or an edge, by its index among the world's own.
    BuiltIn(u32),
    /// A declared move by its index, with a value for each parameter.
    Declared(u32, Items),
}

impl Choice {
    /// For a world without declared moves.
    #[inline]
    pub fn expect_built_in(&self) -> u32 {
        match self.action {
            Action::BuiltIn(index) => index,
            Action::Declared(..) => panic!("only a world with variables has declared moves"),
        }
    }
}

impl NumberedMove for Choice {
    fn via(&self) -> u32 {
        self.via
    }
}

/// An iterator over a state's choices, in order.
pub struct Choices {
    untried: Range<u32>,
    /// `None` if the choices are just the world's built-in moves, by index.
    listed: Option<Arc<[Choice]>>,
}

impl Choices {
    /// The first `count` built-in moves of the world.
    pub fn built_in(count: usize) -> Self {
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
                .map_or(Choice { via, action: Action::BuiltIn(via) }, |listed| listed[via as usize].clone()),
        )
    }
}

/// The result of trying a move: the state that it leads to, or what blocks it.
pub enum Target<'a> {
    State(State),
    Blocked(Blocker<'a>),
}

/// The reason why a move cannot be made. One that comes from a setting has that setting's span.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocker<'a> {
    /// A wall, a corner or the edge of the map.
    Wall,
    /// An `allow` is false.
    Allow(&'a Span),
    /// A variable would leave its domain.
    Domain { variable: &'a str, domain: &'a Span },
    /// `require` would be false in the new state.
    Require(&'a Span),
}

impl Target<'_> {
    #[inline]
    pub fn unless_blocked(state: Option<State>) -> Self {
        state.map_or(Self::Blocked(Blocker::Wall), Self::State)
    }

    #[inline]
    pub fn state(self) -> Option<State> {
        if let Self::State(state) = self { Some(state) } else { None }
    }
}

impl Blocker<'_> {
    /// The end of a sentence that begins with the blocked move.
    pub fn phrase(self) -> String {
        let written = |span: &Span| quote(&span.text().split_whitespace().collect::<Vec<_>>().join(" "));
        match self {
            Self::Wall => "runs into a wall or off the map".into(),
            Self::Allow(condition) => format!("is forbidden by `allow`: {} is false", written(condition)),
            Self::Domain { variable, domain } => {
                format!("would take `{variable}` out of its domain {}", written(domain))
            }
            Self::Require(condition) => format!("breaks `require`: {} would be false", written(condition)),
        }
    }

    pub fn span(self) -> Option<Span> {
        match self {
            Self::Wall => None,
            Self::Allow(span) | Self::Domain { domain: span, .. } | Self::Require(span) => Some(span.clone()),
        }
    }
}
