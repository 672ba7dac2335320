//! Recognises a heuristic that is linear within each eighth of the plane around the goal, however
//! it is spelled: Manhattan, octile and Chebyshev distances are, and so is any wind.

use crate::base::number::Number;
use crate::lang::expr::{Function, Term};
use crate::lang::syntax::Operator;
use crate::solve::world::{CellField, CellRole, CoordinateFrame, CoordinateSystem, Distance, Input};

/// The coefficients of a linear heuristic: a constant, and the price of each straight and each diagonal step of the
/// octile way to the goal. Manhattan distance is `[0, 1, 2]`.
pub type OctileFormula = [Number; 3];

/// Bit 0: the goal is to the left. Bit 1: it is above. Bit 2: it is more rows away than columns.
#[inline]
pub fn octant(right: i32, down: i32) -> usize {
    usize::from(right < 0) | usize::from(down < 0) << 1 | usize::from(down.abs() > right.abs()) << 2
}

/// The formula that `term` equals in each octant. `None` if it is not linear in one.
pub fn linear_forms(term: &Term<Input>, frame: &CoordinateFrame, goal: u32) -> Option<[OctileFormula; 8]> {
    let mut forms = [OctileFormula::default(); 8];
    for (octant, form) in forms.iter_mut().enumerate() {
        let (long, short) = (whole([0, 1, 1]), whole([0, 0, 1]));
        let (dx, dy) = if octant & 4 == 0 { (long, short) } else { (short, long) };
        let signed = |form, bit: usize| if octant & bit == 0 { form } else { negated(form) };
        *form = Octant { frame, goal, dx, dy, right: signed(dx, 1), down: signed(dy, 2) }.of(term)?;
    }
    Some(forms)
}

/// An evaluator of terms for one octant, whose values are formulas.
struct Octant<'a> {
    frame: &'a CoordinateFrame,
    goal: u32,
    dx: OctileFormula,
    dy: OctileFormula,
    /// From here to the goal.
    right: OctileFormula,
    down: OctileFormula,
}

impl Octant<'_> {
    fn of(&self, term: &Term<Input>) -> Option<OctileFormula> {
        let form = match term {
            Term::Number(number) => constant(*number),
            Term::Input(Input::Distance(distance)) => self.distance(*distance)?,
            Term::Input(Input::Cell(role, field)) => self.coordinate(*role, *field)?,
            Term::Invoke { arguments, body, .. } if arguments.is_empty() => self.of(body)?,
            Term::Negate(term) => negated(self.of(term)?),
            Term::Arithmetic(op, sides, _) => {
                let (a, b) = (self.of(&sides[0])?, self.of(&sides[1])?);
                let is_constant = |form: OctileFormula| form[1..] == [Number::ZERO; 2];
                match op {
                    Operator::Add => sum(a, b),
                    Operator::Subtract => sum(a, negated(b)),
                    Operator::Multiply if is_constant(a) => times(b, a[0]),
                    Operator::Multiply if is_constant(b) => times(a, b[0]),
                    Operator::Divide if is_constant(b) && b[0] != Number::ZERO => a.map(|part| part / b[0]),
                    _ => return None,
                }
            }
            Term::Call(function, arguments, _) => {
                let mut forms = arguments.iter().map(|argument| self.of(argument));
                let first = forms.next()??;
                match function {
                    Function::Abs => greater(first, negated(first))?,
                    Function::Max => forms.try_fold(first, |most, form| greater(most, form?))?,
                    Function::Min => {
                        negated(forms.try_fold(negated(first), |most, form| greater(most, negated(form?)))?)
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        // Larger parts could pass 2^53 somewhere on the map, which is an error to be reported.
        form.iter().all(|part| part.key().abs() < 1e7).then_some(form)
    }

    fn distance(&self, distance: Distance) -> Option<OctileFormula> {
        Some(match distance {
            Distance::Dx => self.dx,
            Distance::Dy => self.dy,
            Distance::Steps(way) => greater(
                sum(times(self.right, way.right.into()), times(self.down, way.down.into())),
                OctileFormula::default(),
            )?,
            Distance::Manhattan => sum(self.dx, self.dy),
            Distance::Chebyshev => whole([0, 1, 1]),
            Distance::Octile => [Number::ZERO, Number::ONE, Number::ROOT_TWO],
            Distance::Euclidean | Distance::Misplaced => return None,
        })
    }

    fn coordinate(&self, role: CellRole, field: CellField) -> Option<OctileFormula> {
        let (x, y) = self.frame.x_y(self.goal);
        let (of_goal, towards_goal) = match field {
            CellField::X | CellField::Col => (x, self.right),
            CellField::Y if self.frame.coordinates.system == CoordinateSystem::XyUp => (y, negated(self.down)),
            CellField::Y | CellField::Row => {
                (self.frame.col_row(self.goal).1 + self.frame.coordinates.origin, self.down)
            }
            _ => return None,
        };
        let of_goal = constant(of_goal.into());
        Some(if role == CellRole::Goal { of_goal } else { sum(of_goal, negated(towards_goal)) })
    }
}

fn whole(parts: [u32; 3]) -> OctileFormula {
    parts.map(Number::from)
}

fn constant(number: Number) -> OctileFormula {
    [number, Number::ZERO, Number::ZERO]
}

fn sum(a: OctileFormula, b: OctileFormula) -> OctileFormula {
    std::array::from_fn(|part| a[part] + b[part])
}

fn times(form: OctileFormula, factor: Number) -> OctileFormula {
    form.map(|part| part * factor)
}

fn negated(form: OctileFormula) -> OctileFormula {
    form.map(|part| -part)
}

/// The one of the two that is the greater all over the octant, if one is.
fn greater(a: OctileFormula, b: OctileFormula) -> Option<OctileFormula> {
    let covers = |a: OctileFormula, b: OctileFormula| a.iter().zip(b).all(|(a, b)| *a >= b);
    if covers(a, b) { Some(a) } else { covers(b, a).then_some(b) }
}
