//! Cells as values: what a map and a board both offer to every expression.

use std::sync::Arc;

use super::compass;
use super::direction::Direction;
use super::frame::{CoordinateFrame, CoordinateSystem};
use super::input::{CellField, Distance};
use crate::lang::expr::{Fault, Parameters, Type, Value, WorldFunction, fault};

/// The names to suggest for a misspelt one. A function's ends in `(`, and a field's begins with `.`.
pub const NAMES: [&str; 12] = [
    "width",
    "height",
    ".x",
    ".y",
    ".row",
    ".col",
    "step(",
    "turn(",
    "manhattan(",
    "euclidean(",
    "chebyshev(",
    "octile(",
];

pub fn constant(frame: &CoordinateFrame, name: &str) -> Option<(Value, Type)> {
    let side = match name {
        "width" => frame.width,
        "height" => frame.height,
        _ => return None,
    };
    Some((Value::number(side), Type::Number))
}

/// The function that makes a cell of `(a, b)`.
pub fn pair() -> WorldFunction {
    WorldFunction::new(&[Type::Number, Type::Number], Type::Cell, |numbers| {
        let whole = |number: &Value| number.as_number()?.as_whole().ok_or_else(|| fault("a cell's numbers are whole"));
        Ok(Value::Cell(whole(&numbers[0])?, whole(&numbers[1])?))
    })
}

/// The function behind `.x`, `.y`, `.row` or `.col`.
pub fn member(frame: CoordinateFrame, name: &str) -> Option<WorldFunction> {
    let field =
        [CellField::X, CellField::Y, CellField::Row, CellField::Col].into_iter().find(|field| field.name() == name)?;
    Some(WorldFunction::new(&[Type::Cell], Type::Number, move |cell| {
        let (Direction { right, down }, origin) = (frame.offset_of(&cell[0])?, i64::from(frame.coordinates.origin));
        let counts_up = field == CellField::Y && frame.coordinates.system == CoordinateSystem::XyUp;
        let along = if matches!(field, CellField::X | CellField::Col) {
            right
        } else if counts_up {
            i64::from(frame.height) - 1 - down
        } else {
            down
        };
        Ok(Value::number(along + origin))
    }))
}

pub fn function(frame: CoordinateFrame, name: &str) -> Option<WorldFunction> {
    if name == "step" {
        let parameters = Parameters::Listed { kinds: vec![Type::Cell, Type::Text, Type::Number], optional: 1 };
        return Some(WorldFunction {
            parameters,
            result: Type::Cell,
            function: Arc::new(move |arguments| step(&frame, arguments)),
        });
    }
    let Some(&(_, distance)) = Distance::NAMED[..4].iter().find(|(known, _)| *known == name) else {
        return compass::function(name);
    };
    Some(WorldFunction::new(&[Type::Cell, Type::Cell], Type::Number, move |cells| {
        let (from, to) = (frame.offset_of(&cells[0])?, frame.offset_of(&cells[1])?);
        let distance = distance.of(Direction { right: to.right - from.right, down: to.down - from.down });
        if distance.in_range() {
            Ok(Value::Number(distance))
        } else {
            Err(fault("a distance is too large (beyond 2^53)"))
        }
    }))
}

/// `step(cell, direction, count)`, whose result may be off the map.
fn step(frame: &CoordinateFrame, arguments: &[Value]) -> Result<Value, Fault> {
    let (from, way) = (frame.offset_of(&arguments[0])?, compass::direction(&arguments[1])?);
    let steps = arguments.get(2).map_or(Ok(1), Value::as_whole)?;
    let (first, second) =
        frame.pair_at(Direction { right: from.right + steps * way.right, down: from.down + steps * way.down });
    if first.abs().max(second.abs()) > 1 << 53 {
        return Err(fault("a cell's number is too large (beyond 2^53)"));
    }
    Ok(Value::Cell(first, second))
}
