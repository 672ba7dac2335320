//! Cells and nodes: where they are, what is there, and how far apart they are.

use super::symbol::{Fraction, Length, Symbol, SymbolicCell};
use super::tables::{PER_ENTRY, TableEntry};
use super::{Translated, Translator, Untranslatable};
use crate::base::number::{Fractions, Number};
use crate::lang::expr::Value;
use crate::solve::engine::general::bounds::IntRange;
use crate::solve::engine::general::builder::{Register, TRUE, ZERO};
use crate::solve::engine::general::program::{LookupTable, Opcode};
use crate::solve::world::{
    CellField, CoordinateFrame, CoordinateSystem, Direction, Distance, Geometry, Grid, direction_named,
};

impl<'a> Translator<'a> {
    /// Without a map or a board there are no cells to ask about.
    pub(super) fn frame(&self) -> Translated<&'a CoordinateFrame> {
        self.geometry.frame().ok_or(Untranslatable::Fails)
    }

    pub fn cell(&mut self, right: Register, down: Register) -> Translated<SymbolicCell> {
        let above = self.code.with_constant(Opcode::Multiply, down, self.frame()?.width.into());
        Ok(SymbolicCell { right, down, index: self.code.binary(Opcode::Add, above, right), is_open: false })
    }

    pub fn as_cell(&mut self, symbol: &Symbol) -> Translated<SymbolicCell> {
        if let Symbol::Cell(cell) = symbol {
            return Ok(*cell);
        }
        let frame = self.frame()?;
        let value = symbol.as_known().ok_or(Untranslatable::Fails)?;
        let way = frame.offset_of(value).map_err(|_| Untranslatable::Fails)?;
        let (right, down) = (self.code.constant(way.right), self.code.constant(way.down));
        self.cell(right, down)
    }

    fn beside(&mut self, cell: SymbolicCell, Direction { right, down }: Direction) -> Translated<SymbolicCell> {
        let further = down.saturating_mul(self.frame()?.width.into()).saturating_add(right);
        Ok(SymbolicCell {
            right: self.code.with_constant(Opcode::Add, cell.right, right),
            down: self.code.with_constant(Opcode::Add, cell.down, down),
            index: self.code.with_constant(Opcode::Add, cell.index, further),
            is_open: false,
        })
    }

    pub(super) fn is_on_map(&mut self, cell: SymbolicCell) -> Translated<Register> {
        let frame = self.frame()?;
        let has_column = self.code.is_within(cell.right, IntRange::below(frame.width as usize));
        let has_row = self.code.is_within(cell.down, IntRange::below(frame.height as usize));
        Ok(if cell.is_open { TRUE } else { self.code.and(has_column, has_row) })
    }

    fn kind_of(&mut self, grid: &Grid, cell: SymbolicCell) -> Register {
        let kinds =
            self.code.add_shared_table(LookupTable::Kinds(grid.map.clone()), IntRange::below(grid.map.kinds.len()));
        self.code.look_up(kinds, cell.index)
    }

    pub fn is_open(&mut self, grid: &Grid, cell: SymbolicCell) -> Translated<Register> {
        if cell.is_open {
            return Ok(TRUE);
        }
        self.spend(grid.map.kinds.len() / 8)?;
        let kind = self.kind_of(grid, cell);
        let mut is_wall = self.code.entry(grid.obstacles.is_wall.iter().map(|&is_wall| is_wall.into()).collect(), kind);
        if self.wall_cells.is_none() && !grid.obstacles.wall_cells.is_empty() {
            self.spend(grid.frame.cells() / 8)?;
            let mut by_cell = vec![0; grid.frame.cells()];
            grid.obstacles.wall_cells.iter().for_each(|&wall| by_cell[wall as usize] = 1);
            self.wall_cells = Some(self.code.add_table(by_cell));
        }
        if let Some(wall_cells) = self.wall_cells {
            let is_listed = self.code.look_up(wall_cells, cell.index);
            is_wall = self.code.or(is_wall, is_listed);
        }
        let is_on_map = self.is_on_map(cell)?;
        Ok(self.code.binary(Opcode::AndNot, is_on_map, is_wall))
    }

    /// The cell that the move `via` leads to, as in `Grid::beyond`. What follows is guarded by there being such a cell.
    pub fn beyond(&mut self, grid: &Grid, here: SymbolicCell, via: u32) -> Translated<SymbolicCell> {
        let step = &grid.moves[via as usize];
        let can_enter = self.can_enter(grid, here, step.step)?;
        self.narrow_guard(can_enter)?;
        if step.is_diagonal() {
            let across = self.can_enter(grid, here, Direction { down: 0, ..step.step })?;
            let along = self.can_enter(grid, here, Direction { right: 0, ..step.step })?;
            let corners = self.code.binary(Opcode::Add, across, along);
            let are_enough =
                self.code.is_within(corners, IntRange { low: grid.obstacles.open_corners.into(), high: 2 });
            self.narrow_guard(are_enough)?;
        }
        Ok(SymbolicCell { is_open: true, ..self.beside(here, step.step)? })
    }

    fn can_enter(&mut self, grid: &Grid, here: SymbolicCell, way: Direction) -> Translated<Register> {
        let other = self.beside(here, way)?;
        let is_open = self.is_open(grid, other)?;
        let Some(water) = grid.obstacles.water else { return Ok(is_open) };
        let [is_water, is_other_water] = [here, other].map(|cell| {
            let kind = self.kind_of(grid, cell);
            self.code.with_constant(Opcode::Equal, kind, water as i64)
        });
        let are_alike = self.code.binary(Opcode::Equal, is_water, is_other_water);
        Ok(self.code.and(is_open, are_alike))
    }

    /// Entry `index` of a column that the world keeps.
    pub fn column(&mut self, column: &Fractions, index: Register) -> Fraction {
        let bounds = IntRange { low: column.least.into(), high: column.most.into() };
        let table = self.code.add_shared_table(LookupTable::Numbers(column.numerators.clone()), bounds);
        Fraction { top: self.code.look_up(table, index), bottom: column.denominator.into() }
    }

    /// A field of a cell or a node, such as `.x`. `None` if it has to be looked up.
    pub(super) fn field(&mut self, place: &Symbol, field: CellField) -> Translated<Option<Symbol>> {
        Ok(match (self.in_registers(place)?, field, self.geometry) {
            (_, CellField::Whole, _) => Some(place.clone()),
            (Symbol::Cell(cell), CellField::Text | CellField::Value, Geometry::Map(grid)) => {
                Some(self.content(grid, cell, field)?)
            }
            (Symbol::Cell(cell), CellField::X | CellField::Y | CellField::Col | CellField::Row, _) => {
                let frame = self.frame()?;
                let along = match field {
                    CellField::Y if frame.coordinates.system == CoordinateSystem::XyUp => self.mirrored(cell.down)?,
                    CellField::Y | CellField::Row => cell.down,
                    _ => cell.right,
                };
                Some(Symbol::whole(self.code.with_constant(Opcode::Add, along, frame.coordinates.origin.into())))
            }
            (Symbol::Node(node), CellField::X | CellField::Y, Geometry::Nodes(graph)) => {
                let axis = graph.position_columns().map(|axes| &axes[usize::from(field == CellField::Y)]);
                axis.map(|axis| Symbol::Number(self.column(axis, node)))
            }
            _ => None,
        })
    }

    /// A row from the bottom, or the other way round.
    fn mirrored(&mut self, row: Register) -> Translated<Register> {
        let last = self.code.constant(i64::from(self.frame()?.height) - 1);
        Ok(self.code.binary(Opcode::Subtract, last, row))
    }

    /// A cell's text or value.
    fn content(&mut self, grid: &Grid, cell: SymbolicCell, field: CellField) -> Translated<Symbol> {
        let is_on_map = self.is_on_map(cell)?;
        self.fail_unless(is_on_map);
        self.spend(grid.map.kinds.len() * PER_ENTRY)?;
        let outcomes = grid.map.kinds.values().zip(&grid.obstacles.is_wall).map(|(kind, &is_wall)| match field {
            _ if is_wall && cell.is_open => TableEntry::Impossible,
            CellField::Text => TableEntry::Is(grid.map.text_value(kind.first)),
            _ => grid.value(kind.first).map_or(TableEntry::Fails, |value| TableEntry::Is(Value::Number(value))),
        });
        let kind = self.kind_of(grid, cell);
        self.looked_up(kind, outcomes.collect())
    }

    /// `None` if the two have no positions in simple fractions.
    pub(super) fn distance(&mut self, distance: Distance, from: &Symbol, to: &Symbol) -> Translated<Option<Symbol>> {
        // Along each axis, from the first of two numbers to the second.
        let axes = match self.geometry {
            Geometry::Nodes(_) => [(from, CellField::X), (to, CellField::X), (to, CellField::Y), (from, CellField::Y)],
            _ => [(from, CellField::Col), (to, CellField::Col), (from, CellField::Row), (to, CellField::Row)],
        };
        let ends: Translated<Option<Vec<Symbol>>> =
            axes.into_iter().map(|(place, field)| self.field(place, field)).collect();
        let Some((ends, bottom)) = ends?.and_then(|ends| self.over_one_bottom(&ends)) else { return Ok(None) };
        let code = &mut self.code;
        let right = code.binary(Opcode::Subtract, ends[1], ends[0]);
        let down = code.binary(Opcode::Subtract, ends[3], ends[2]);
        let dx = code.binary(Opcode::AbsDiff, ends[1], ends[0]);
        let dy = code.binary(Opcode::AbsDiff, ends[3], ends[2]);
        let top = match distance {
            Distance::Dx => dx,
            Distance::Dy => dy,
            Distance::Manhattan => code.binary(Opcode::Add, dx, dy),
            Distance::Chebyshev => code.binary(Opcode::Max, dx, dy),
            Distance::Steps(way) => {
                let across = code.with_constant(Opcode::Multiply, right, way.right);
                let along = code.with_constant(Opcode::Multiply, down, way.down);
                let steps = code.binary(Opcode::Add, across, along);
                code.binary(Opcode::Max, steps, ZERO)
            }
            Distance::Euclidean | Distance::Octile
                if code.bounds(dx).with(code.bounds(dy)).high <= Length::MOST_IN_SIDE =>
            {
                let factor = Number::ONE / bottom.into();
                return Ok(Some(Symbol::Length(Length { distance, sides: [dx, dy], factor })));
            }
            Distance::Euclidean | Distance::Octile | Distance::Misplaced => return Ok(None),
        };
        Ok(Some(Symbol::Number(Fraction { top, bottom })))
    }

    /// One of the world's functions, by its name. `None` for what has to be looked up.
    pub(super) fn of_places(&mut self, name: &str, arguments: &[Symbol]) -> Translated<Option<Symbol>> {
        if arguments.iter().all(|argument| argument.as_known().is_some()) {
            return Ok(None);
        } else if let Some(field) = CellField::NAMED.into_iter().find(|field| field.name() == name) {
            return self.field(&arguments[0], field);
        } else if let Some(&(_, distance)) = Distance::NAMED.iter().find(|(known, _)| *known == name) {
            return self.distance(distance, &arguments[0], &arguments[1]);
        }
        Ok(match (name, arguments, self.geometry) {
            ("a cell", [first, second], _) => Some(Symbol::Cell(self.pair(first, second)?)),
            ("step", [from, way, times @ ..], _) => Some(Symbol::Cell(self.stepped(from, way, times.first())?)),
            ("open", [Symbol::Cell(cell)], Geometry::Map(grid)) => Some(Symbol::Bool(self.is_open(grid, *cell)?)),
            _ => None,
        })
    }

    /// The cell that is written `(first, second)` in the scenario's coordinates.
    fn pair(&mut self, first: &Symbol, second: &Symbol) -> Translated<SymbolicCell> {
        let (coordinates, numbers) = (self.frame()?.coordinates, [self.whole(first)?, self.whole(second)?]);
        let [first, second] =
            numbers.map(|number| self.code.with_constant(Opcode::Subtract, number, coordinates.origin.into()));
        let (right, down) = match coordinates.system {
            CoordinateSystem::Xy => (first, second),
            CoordinateSystem::XyUp => (first, self.mirrored(second)?),
            CoordinateSystem::RowCol => (second, first),
        };
        self.cell(right, down)
    }

    /// The function `step(from, way, times)`.
    fn stepped(&mut self, from: &Symbol, way: &Symbol, times: Option<&Symbol>) -> Translated<SymbolicCell> {
        let (from, times) = (self.as_cell(from)?, times.map(|times| self.whole(times)).transpose()?);
        let mut along = |start: Register, axis: fn(Direction) -> i64| {
            let one =
                self.tabulate(std::slice::from_ref(way), |way| Ok(Value::number(axis(direction_named(&way[0])?))))?;
            let one = self.whole(&one)?;
            let all = times.map_or(one, |times| self.code.binary(Opcode::Multiply, one, times));
            Translated::Ok(self.code.binary(Opcode::Add, start, all))
        };
        let (right, down) = (along(from.right, |way| way.right)?, along(from.down, |way| way.down)?);
        self.cell(right, down)
    }
}
