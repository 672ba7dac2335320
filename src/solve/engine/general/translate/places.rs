//! Cells and nodes: where they are, what is there, and how far apart they are.

use super::symbol::{Cell, Fraction, Length, Symbol};
use super::tables::{Outcome, PER_ENTRY};
use super::{Stop, Translated, Translator};
use crate::base::number::{Fractions, Number};
use crate::lang::expr::Value;
use crate::solve::engine::general::bounds::Bounds;
use crate::solve::engine::general::builder::{Register, TRUE, ZERO};
use crate::solve::engine::general::program::{Op, Table};
use crate::solve::world::{Direction, Distance, Field, Frame, Geometry, Grid, System, direction_named};

impl<'a> Translator<'a> {
    /// Without a map or a board there are no cells to ask about.
    pub(super) fn frame(&self) -> Translated<&'a Frame> {
        self.ground.frame().ok_or(Stop::Fails)
    }

    pub fn cell(&mut self, right: Register, down: Register) -> Translated<Cell> {
        let above = self.code.with_constant(Op::Multiply, down, self.frame()?.width.into());
        Ok(Cell { right, down, index: self.code.binary(Op::Add, above, right), is_open: false })
    }

    pub fn as_cell(&mut self, symbol: &Symbol) -> Translated<Cell> {
        if let Symbol::Cell(cell) = symbol {
            return Ok(*cell);
        }
        let way = self.frame()?.offset_of(symbol.as_known().ok_or(Stop::Fails)?).map_err(|_| Stop::Fails)?;
        let (right, down) = (self.code.constant(way.right), self.code.constant(way.down));
        self.cell(right, down)
    }

    fn beside(&mut self, cell: Cell, Direction { right, down }: Direction) -> Translated<Cell> {
        let further = down.saturating_mul(self.frame()?.width.into()).saturating_add(right);
        Ok(Cell {
            right: self.code.with_constant(Op::Add, cell.right, right),
            down: self.code.with_constant(Op::Add, cell.down, down),
            index: self.code.with_constant(Op::Add, cell.index, further),
            is_open: false,
        })
    }

    pub(super) fn is_on_map(&mut self, cell: Cell) -> Translated<Register> {
        let frame = self.frame()?;
        let has_column = self.code.is_within(cell.right, Bounds::below(frame.width as usize));
        let has_row = self.code.is_within(cell.down, Bounds::below(frame.height as usize));
        Ok(if cell.is_open { TRUE } else { self.code.and(has_column, has_row) })
    }

    fn kind_of(&mut self, grid: &Grid, cell: Cell) -> Register {
        let kinds = self.code.shelve_shared(Table::Kinds(grid.map.clone()), Bounds::below(grid.map.kinds.len()));
        self.code.look_up(kinds, cell.index)
    }

    pub fn is_open(&mut self, grid: &Grid, cell: Cell) -> Translated<Register> {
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
            self.wall_cells = Some(self.code.shelve(by_cell));
        }
        if let Some(wall_cells) = self.wall_cells {
            let is_listed = self.code.look_up(wall_cells, cell.index);
            is_wall = self.code.or(is_wall, is_listed);
        }
        let is_on_map = self.is_on_map(cell)?;
        Ok(self.code.binary(Op::Without, is_on_map, is_wall))
    }

    /// As `Grid::beyond`. What follows is guarded by there being such a cell.
    pub fn beyond(&mut self, grid: &Grid, here: Cell, via: u32) -> Translated<Cell> {
        let step = &grid.moves[via as usize];
        let can_enter = self.can_enter(grid, here, step.step)?;
        self.provided(can_enter)?;
        if step.is_diagonal() {
            let across = self.can_enter(grid, here, Direction { down: 0, ..step.step })?;
            let along = self.can_enter(grid, here, Direction { right: 0, ..step.step })?;
            let corners = self.code.binary(Op::Add, across, along);
            let are_enough = self.code.is_within(corners, Bounds { low: grid.obstacles.open_corners.into(), high: 2 });
            self.provided(are_enough)?;
        }
        Ok(Cell { is_open: true, ..self.beside(here, step.step)? })
    }

    fn can_enter(&mut self, grid: &Grid, here: Cell, way: Direction) -> Translated<Register> {
        let other = self.beside(here, way)?;
        let is_open = self.is_open(grid, other)?;
        let Some(water) = grid.obstacles.water else { return Ok(is_open) };
        let [is_water, is_other_water] = [here, other].map(|cell| {
            let kind = self.kind_of(grid, cell);
            self.code.with_constant(Op::Equal, kind, water as i64)
        });
        let are_alike = self.code.binary(Op::Equal, is_water, is_other_water);
        Ok(self.code.and(is_open, are_alike))
    }

    /// Entry `index` of a column that the world keeps.
    pub fn column(&mut self, column: &Fractions, index: Register) -> Fraction {
        let bounds = Bounds { low: column.least.into(), high: column.most.into() };
        let table = self.code.shelve_shared(Table::Numbers(column.tops.clone()), bounds);
        Fraction { top: self.code.look_up(table, index), bottom: column.bottom.into() }
    }

    /// `None` for what has to be looked up.
    pub(super) fn field(&mut self, place: &Symbol, field: Field) -> Translated<Option<Symbol>> {
        Ok(match (self.in_registers(place)?, field, self.ground) {
            (_, Field::Whole, _) => Some(place.clone()),
            (Symbol::Cell(cell), Field::Text | Field::Value, Geometry::Map(grid)) => {
                Some(self.content(grid, cell, field)?)
            }
            (Symbol::Cell(cell), Field::X | Field::Y | Field::Col | Field::Row, _) => {
                let frame = self.frame()?;
                let along = match field {
                    Field::Y if frame.coordinates.system == System::XyUp => self.mirrored(cell.down)?,
                    Field::Y | Field::Row => cell.down,
                    _ => cell.right,
                };
                Some(Symbol::whole(self.code.with_constant(Op::Add, along, frame.coordinates.origin.into())))
            }
            (Symbol::Node(node), Field::X | Field::Y, Geometry::Nodes(graph)) => {
                let axis = graph.position_columns().map(|axes| &axes[usize::from(field == Field::Y)]);
                axis.map(|axis| Symbol::Number(self.column(axis, node)))
            }
            _ => None,
        })
    }

    /// A row from the bottom, or the other way round.
    fn mirrored(&mut self, row: Register) -> Translated<Register> {
        let last = self.code.constant(i64::from(self.frame()?.height) - 1);
        Ok(self.code.binary(Op::Subtract, last, row))
    }

    /// A cell's text or value.
    fn content(&mut self, grid: &Grid, cell: Cell, field: Field) -> Translated<Symbol> {
        let is_on_map = self.is_on_map(cell)?;
        self.fail_unless(is_on_map);
        self.spend(grid.map.kinds.len() * PER_ENTRY)?;
        let outcomes = grid.map.kinds.values().zip(&grid.obstacles.is_wall).map(|(kind, &is_wall)| match field {
            _ if is_wall && cell.is_open => Outcome::Impossible,
            Field::Text => Outcome::Is(grid.map.text_value(kind.first)),
            _ => grid.value(kind.first).map_or(Outcome::Fails, |value| Outcome::Is(Value::Number(value))),
        });
        let kind = self.kind_of(grid, cell);
        self.looked_up(kind, outcomes.collect())
    }

    /// `None` if the two have no positions in simple fractions.
    pub(super) fn distance(&mut self, distance: Distance, from: &Symbol, to: &Symbol) -> Translated<Option<Symbol>> {
        // Along each axis, from the first of two numbers to the second.
        let axes = match self.ground {
            Geometry::Nodes(_) => [(from, Field::X), (to, Field::X), (to, Field::Y), (from, Field::Y)],
            _ => [(from, Field::Col), (to, Field::Col), (from, Field::Row), (to, Field::Row)],
        };
        let ends: Translated<Option<Vec<Symbol>>> =
            axes.into_iter().map(|(place, field)| self.field(place, field)).collect();
        let Some((ends, bottom)) = ends?.and_then(|ends| self.over_one_bottom(&ends)) else { return Ok(None) };
        let code = &mut self.code;
        let (right, down) = (code.binary(Op::Subtract, ends[1], ends[0]), code.binary(Op::Subtract, ends[3], ends[2]));
        let (dx, dy) = (code.binary(Op::Apart, ends[1], ends[0]), code.binary(Op::Apart, ends[3], ends[2]));
        let top = match distance {
            Distance::Dx => dx,
            Distance::Dy => dy,
            Distance::Manhattan => code.binary(Op::Add, dx, dy),
            Distance::Chebyshev => code.binary(Op::Max, dx, dy),
            Distance::Steps(way) => {
                let across = code.with_constant(Op::Multiply, right, way.right);
                let along = code.with_constant(Op::Multiply, down, way.down);
                let steps = code.binary(Op::Add, across, along);
                code.binary(Op::Max, steps, ZERO)
            }
            Distance::Euclidean | Distance::Octile
                if code.bounds(dx).with(code.bounds(dy)).high <= Length::MOST_IN_SIDE =>
            {
                return Ok(Some(Symbol::Length(Length {
                    distance,
                    sides: [dx, dy],
                    factor: Number::ONE / bottom.into(),
                })));
            }
            Distance::Euclidean | Distance::Octile | Distance::Misplaced => return Ok(None),
        };
        Ok(Some(Symbol::Number(Fraction { top, bottom })))
    }

    /// One of the world's functions, by its name. `None` for what has to be looked up.
    pub(super) fn of_places(&mut self, name: &str, arguments: &[Symbol]) -> Translated<Option<Symbol>> {
        if arguments.iter().all(|argument| argument.as_known().is_some()) {
            return Ok(None);
        } else if let Some(field) = Field::NAMED.into_iter().find(|field| field.name() == name) {
            return self.field(&arguments[0], field);
        } else if let Some(&(_, distance)) = Distance::NAMED.iter().find(|(known, _)| *known == name) {
            return self.distance(distance, &arguments[0], &arguments[1]);
        }
        Ok(match (name, arguments, self.ground) {
            ("a cell", [first, second], _) => Some(Symbol::Cell(self.pair(first, second)?)),
            ("step", [from, way, times @ ..], _) => Some(Symbol::Cell(self.stepped(from, way, times.first())?)),
            ("open", [Symbol::Cell(cell)], Geometry::Map(grid)) => Some(Symbol::Bool(self.is_open(grid, *cell)?)),
            _ => None,
        })
    }

    fn pair(&mut self, first: &Symbol, second: &Symbol) -> Translated<Cell> {
        let (coordinates, numbers) = (self.frame()?.coordinates, [self.whole(first)?, self.whole(second)?]);
        let [first, second] =
            numbers.map(|number| self.code.with_constant(Op::Subtract, number, coordinates.origin.into()));
        let (right, down) = match coordinates.system {
            System::Xy => (first, second),
            System::XyUp => (first, self.mirrored(second)?),
            System::RowCol => (second, first),
        };
        self.cell(right, down)
    }

    fn stepped(&mut self, from: &Symbol, way: &Symbol, times: Option<&Symbol>) -> Translated<Cell> {
        let (from, times) = (self.as_cell(from)?, times.map(|times| self.whole(times)).transpose()?);
        let mut along = |start: Register, axis: fn(Direction) -> i64| {
            let one =
                self.tabulate(std::slice::from_ref(way), |way| Ok(Value::number(axis(direction_named(&way[0])?))))?;
            let one = self.whole(&one)?;
            let all = times.map_or(one, |times| self.code.binary(Op::Multiply, one, times));
            Translated::Ok(self.code.binary(Op::Add, start, all))
        };
        let (right, down) = (along(from.right, |way| way.right)?, along(from.down, |way| way.down)?);
        self.cell(right, down)
    }
}
