//! Cells as values: what a map and a board both offer to every expression.

use std::sync::Arc;

use super::compass;
use super::direction::Direction;
use super::frame::{Frame, System};
use super::input::{Distance, Field};
use crate::lang::expr::{Fault, Native, Parameters, Type, Value, fault};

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

pub fn constant(frame: &Frame, name: &str) -> Option<(Value, Type)> {
    let side = match name {
        "width" => frame.width,
        "height" => frame.height,
        _ => return None,
    };
    Some((Value::number(side), Type::Number))
}

pub fn pair() -> Native {
    Native::new(&[Type::Number, Type::Number], Type::Cell, |numbers| {
        let whole = |number: &Value| number.as_number()?.as_whole().ok_or_else(|| fault("a cell's numbers are whole"));
        Ok(Value::Cell(whole(&numbers[0])?, whole(&numbers[1])?))
    })
}

pub fn member(frame: Frame, name: &str) -> Option<Native> {
    let field = [Field::X, Field::Y, Field::Row, Field::Col].into_iter().find(|field| field.name() == name)?;
    Some(Native::new(&[Type::Cell], Type::Number, move |cell| {
        let (Direction { right, down }, origin) = (frame.offset_of(&cell[0])?, i64::from(frame.coordinates.origin));
        let counts_up = field == Field::Y && frame.coordinates.system == System::XyUp;
        let along = if matches!(field, Field::X | Field::Col) {
            right
        } else if counts_up {
            i64::from(frame.height) - 1 - down
        } else {
            down
        };
        Ok(Value::number(along + origin))
    }))
}

pub fn function(frame: Frame, name: &str) -> Option<Native> {
    if name == "step" {
        let parameters = Parameters::Listed { kinds: vec![Type::Cell, Type::Text, Type::Number], optional: 1 };
        return Some(Native {
            parameters,
            result: Type::Cell,
            function: Arc::new(move |arguments| step(&frame, arguments)),
        });
    }
    let Some(&(_, distance)) = Distance::NAMED[..4].iter().find(|(known, _)| *known == name) else {
        return compass::function(name);
    };
    Some(Native::new(&[Type::Cell, Type::Cell], Type::Number, move |cells| {
        let (from, to) = (frame.offset_of(&cells[0])?, frame.offset_of(&cells[1])?);
        let distance = distance.of(Direction { right: to.right - from.right, down: to.down - from.down });
        if distance.in_range() {
            Ok(Value::Number(distance))
        } else {
            Err(fault("a distance is too large (beyond 2^53)"))
        }
    }))
}

fn step(frame: &Frame, arguments: &[Value]) -> Result<Value, Fault> {
    let (from, way) = (frame.offset_of(&arguments[0])?, compass::direction(&arguments[1])?);
    let steps = arguments.get(2).map_or(Ok(1), Value::as_whole)?;
    let (first, second) =
        frame.pair_at(Direction { right: from.right + steps * way.right, down: from.down + steps * way.down });
    if first.abs().max(second.abs()) > 1 << 53 {
        return Err(fault("a cell's number is too large (beyond 2^53)"));
    }
    Ok(Value::Cell(first, second))
}
