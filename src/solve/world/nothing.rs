//! What expressions have where there is no world, or one that has errors.

use super::input::Field;
use super::names::{Context, Name, Vocabulary};
use super::{cells, compass};
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::{Atlas, Native, Offer, Type, Value};

pub struct NoWorld;

impl Vocabulary for NoWorld {
    fn world(&self) -> &'static str {
        "scenario without a world"
    }

    fn place_type(&self) -> Option<Type> {
        None
    }

    fn fields(&self) -> &'static [Field] {
        &[]
    }

    fn names(&self, _: Context) -> Vec<Name<'_>> {
        Vec::new()
    }
}

impl Atlas for NoWorld {
    fn function(&self, name: &str) -> Option<Offer<Native>> {
        compass::function(name)
            .map(Offer::Given)
            .or_else(|| BrokenAtlas.function(name).map(|_| Offer::Refused("there is no grid or graph")))
    }
}

/// It takes whatever any world would, so that no second error follows from the world's.
pub struct BrokenAtlas;

impl Atlas for BrokenAtlas {
    fn constant(&self, name: &str) -> Option<Offer<(Value, Type)>> {
        ["width", "height", "goal_board"].contains(&name).then_some(Offer::Broken)
    }

    fn function(&self, name: &str) -> Option<Offer<Native>> {
        let mut functions =
            cells::NAMES.iter().filter_map(|name| name.strip_suffix('(')).chain(["cells", "nodes", "open", "distance"]);
        functions.any(|known| known == name).then_some(Offer::Broken)
    }

    fn pair(&self) -> Option<Offer<Native>> {
        Some(Offer::Broken)
    }

    fn member(&self, _: &str) -> Option<Offer<Native>> {
        Some(Offer::Broken)
    }

    fn place_written(&self, _: &Value, _: &Span) -> Result<Value, Diagnostic> {
        Ok(Value::Cell(0, 0))
    }
}
