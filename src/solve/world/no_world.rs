//! What expressions have where there is no world, or one that has errors.

use super::input::CellField;
use super::names::{Name, SettingKind, WorldNames};
use super::{cells, compass};
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::{Resolution, Type, Value, WorldBuiltins, WorldFunction};

/// The names and functions of a scenario that has only variables.
pub struct NoWorldNames;

impl WorldNames for NoWorldNames {
    fn world(&self) -> &'static str {
        "scenario without a world"
    }

    fn place_type(&self) -> Option<Type> {
        None
    }

    fn fields(&self) -> &'static [CellField] {
        &[]
    }

    fn names(&self, _: SettingKind) -> Vec<Name<'_>> {
        Vec::new()
    }
}

impl WorldBuiltins for NoWorldNames {
    fn function(&self, name: &str) -> Option<Resolution<WorldFunction>> {
        compass::function(name)
            .map(Resolution::Given)
            .or_else(|| BrokenBuiltins.function(name).map(|_| Resolution::Refused("there is no grid or graph")))
    }
}

/// The built-ins of a world that has errors. They accept whatever any world would, so that no second error follows.
pub struct BrokenBuiltins;

impl WorldBuiltins for BrokenBuiltins {
    fn constant(&self, name: &str) -> Option<Resolution<(Value, Type)>> {
        ["width", "height", "goal_board"].contains(&name).then_some(Resolution::Broken)
    }

    fn function(&self, name: &str) -> Option<Resolution<WorldFunction>> {
        let mut functions =
            cells::NAMES.iter().filter_map(|name| name.strip_suffix('(')).chain(["cells", "nodes", "open", "distance"]);
        functions.any(|known| known == name).then_some(Resolution::Broken)
    }

    fn pair(&self) -> Option<Resolution<WorldFunction>> {
        Some(Resolution::Broken)
    }

    fn member(&self, _: &str) -> Option<Resolution<WorldFunction>> {
        Some(Resolution::Broken)
    }

    fn place_written(&self, _: &Value, _: &Span) -> Result<Value, Diagnostic> {
        Ok(Value::Cell(0, 0))
    }
}
