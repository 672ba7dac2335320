//! The scenario's states and constants as Python has them, and back.

use serde_json::Value as Json;

use super::marshal::Python;
use crate::base::number::Number;
use crate::lang::expr::{Fault, Value};
use crate::solve::search::State;
use crate::solve::world::{Geometry, Input, ParsedState, Problem};

pub fn of_number(number: Number) -> Python {
    match number.as_whole() {
        _ if number.is_infinite() => Python::Float(f64::INFINITY),
        Some(whole) => Python::Int(whole),
        None => Python::Float(number.key()),
    }
}

pub fn of_value(value: &Value) -> Python {
    match value {
        Value::Number(number) => of_number(*number),
        Value::Bool(truth) => Python::Bool(*truth),
        Value::Text(text) => Python::Text(text.to_string()),
        Value::Cell(first, second) => Python::Tuple(vec![Python::Int(*first), Python::Int(*second)]),
        // `007` stays text, as it may be another node than `7`.
        Value::Node(node) => match node.name.parse::<i64>() {
            Ok(whole) if whole.to_string() == *node.name => Python::Int(whole),
            _ => Python::Text(node.name.to_string()),
        },
        Value::List(items) => Python::Tuple(items.iter().map(of_value).collect()),
        Value::Set(items) => Python::FrozenSet(items.iter().map(of_value).collect()),
    }
}

/// A tuple of its parts, or its one part.
pub fn of_state(problem: &Problem, state: &State) -> Result<Python, Fault> {
    let space = &problem.space;
    if let State::Board(_) = state {
        return Ok(of_value(&space.read(&Input::Board, &space.context_of_state(state))?));
    }
    let place = problem.place_value(state);
    let mut parts: Vec<Python> = place.iter().chain(state.values()).map(of_value).collect();
    Ok(if parts.len() == 1 { parts.remove(0) } else { Python::Tuple(parts) })
}

/// The map's rows: texts, or for a table lists of its cells.
pub fn of_grid(problem: &Problem) -> Python {
    let Some(grid) = problem.space.backdrop().map() else { return Python::None };
    let cell = |text: &String| Number::parse(text).map_or_else(|| text.as_str().into(), of_number);
    let row = |cells: Vec<String>| match grid.is_table() {
        true => Python::list(cells.iter().map(cell)),
        false => Python::Text(cells.concat()),
    };
    Python::list(problem.space.table().lines.into_iter().map(row))
}

/// Where a node or a cell lies.
pub fn position_of(problem: &Problem, state: &State) -> Result<Python, Fault> {
    let Geometry::Nodes(graph) = problem.space.geometry() else { return of_state(problem, state) };
    let position = graph.positions.as_ref().map(|positions| positions[state.expect_place() as usize]);
    Ok(position.map_or(Python::None, |position| Python::Tuple(position.map(of_number).into())))
}

/// The state, or the place alone, that a program has returned as `json`.
pub fn state_from(problem: &Problem, json: &Json) -> ParsedState {
    let space = &problem.space;
    match (space.geometry(), json) {
        (Geometry::Board(_), Json::Array(tiles)) => {
            space.state_from_json(&tiles.iter().map(|tile| format!("{tile} ")).collect::<String>().into())
        }
        (Geometry::Nodes(_), Json::Number(name)) => space.state_from_json(&name.to_string().into()),
        _ => space.state_from_json(json),
    }
}
