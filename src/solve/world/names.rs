//! Which names an expression may use, by world and by setting.
//!
//! On a grid, `cost to.value` lowers `to.value` to `Input::Cell(To, Value)`. In `heuristic` the same name is an error,
//! as only a move has a `to`.

use super::compass;
use super::direction::Direction;
use super::grid::Grid;
use super::input::{CellField, CellRole, Distance, Input, SentValue};
use super::problem::Problem;
use super::space::Space;
use super::variables::Variable;
use crate::base::number::Number;
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::{Environment, Lowered, Lowering, Resolution, Scope, Term, Type, Value, joined};
use crate::lang::syntax::{Comparison, Expr, ExprKind};

/// The kind of setting that an expression stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SettingKind {
    /// `cost`, `allow` and `next` of the world's own moves.
    Move,
    Heuristic,
    /// Inside `sum( )`.
    Tile,
    /// What is about one state: a declared move, `require`, `goal … when` and `show`.
    State,
    /// The value of a `state` line.
    FirstValue,
    /// A key of `ties`.
    Tie,
    Print,
    /// `arguments` and `input`.
    Sending,
}

/// The names that one kind of world gives to expressions. They are known even if the world has errors, so that
/// expressions are checked all the same.
pub trait WorldNames {
    /// What messages call the world: "grid".
    fn world(&self) -> &'static str;

    /// The cells or nodes that have a name.
    fn places(&self, setting_kind: SettingKind) -> &'static [(&'static str, CellRole)] {
        match setting_kind {
            SettingKind::Move => &[("from", CellRole::From), ("to", CellRole::To), ("here", CellRole::Here)],
            SettingKind::Heuristic | SettingKind::Tie => &[("here", CellRole::Here), ("goal", CellRole::Goal)],
            SettingKind::Tile | SettingKind::State | SettingKind::FirstValue | SettingKind::Print => {
                &[("here", CellRole::Here)]
            }
            SettingKind::Sending => &[("goal", CellRole::Goal)],
        }
    }

    /// `Cell` or `Node`. `None` if there is no world.
    fn place_type(&self) -> Option<Type>;

    /// The fields of a place, such as `.x`.
    fn fields(&self) -> &'static [CellField];

    /// The names that are not places or their fields.
    fn names(&self, setting_kind: SettingKind) -> Vec<Name<'_>>;

    /// What `direction` can be.
    fn directions(&self) -> Vec<Value> {
        Vec::new()
    }

    fn default_cost(&self) -> Term<Input> {
        Term::Number(Number::ONE)
    }

    /// A better message than "unknown name", if there is one.
    fn misplaced(&self, _names: &NameScope, _name: &str, _span: &Span) -> Option<Diagnostic> {
        None
    }

    /// How a heuristic of one's own is written, for one that has been given an unknown name.
    fn heuristic_advice(&self) -> Option<&'static str> {
        None
    }

    /// Lowers an expression that only this world understands.
    fn special(&self, _lowering: &mut Lowering<NameScope>, _expr: &Expr) -> Option<Lowered<Input>> {
        None
    }

    /// Lowers a condition of a heuristic's table that this world reads in a way of its own.
    fn state_arm(
        &self,
        _lowering: &mut Lowering<NameScope>,
        _condition: &Expr,
    ) -> Option<Result<Term<Input>, Diagnostic>> {
        None
    }
}

/// A built-in name such as `weight` or `steps.north`, with what it reads and its type.
pub struct Name<'a> {
    head: &'a str,
    /// What follows the point, if there is one.
    field: &'a str,
    input: Input,
    kind: Type,
}

impl<'a> Name<'a> {
    pub fn new(head: &'a str, input: Input, kind: Type) -> Self {
        Self { head, field: "", input, kind }
    }

    pub fn number(head: &'a str, input: Input) -> Self {
        Self::new(head, input, Type::Number)
    }

    pub fn condition(head: &'a str, input: Input) -> Self {
        Self::new(head, input, Type::Bool)
    }

    pub fn dot(self, field: &'a str) -> Self {
        Self { field, ..self }
    }

    /// The ways to measure from `here` to `goal`.
    pub fn distances() -> Vec<Self> {
        let plain = Distance::NAMED.iter().map(|&(name, distance)| Self::number(name, Input::Distance(distance)));
        let steps = |&(way, step)| Self::number("steps", Input::Distance(Distance::Steps(step))).dot(way);
        plain.chain(Direction::sides().iter().map(steps)).collect()
    }
}

/// The facts about a run that decide which names exist in it.
#[derive(Default)]
pub struct RunFeatures {
    pub variables: Vec<Variable>,
    /// Whether a state has a place. False without a world, and under `start none`.
    pub has_place: bool,
    /// Whether there is a `goal` to measure to. False under `goal when` and `goal all`.
    pub has_goal_places: bool,
}

/// The scope in which an expression of one setting is lowered: the world's names and the run's variables.
#[derive(Clone, Copy)]
pub struct NameScope<'a> {
    pub world_names: &'a dyn WorldNames,
    /// The names of every kind of world, for the message about a name that belongs to another.
    pub all_worlds: &'a [&'a dyn WorldNames],
    pub setting_kind: SettingKind,
    pub features: &'a RunFeatures,
    /// `None` if the world has errors, and for the expressions that it is made of.
    pub space: Option<&'a (dyn Space + 'static)>,
    /// For `h(PLACE)` in what is sent.
    pub problem: Option<&'a Problem>,
}

impl<'a> NameScope<'a> {
    pub fn within(self, setting_kind: SettingKind) -> Self {
        Self { setting_kind, ..self }
    }

    /// The scope for a default expression, whose names the run's variables must not hide.
    pub fn without_variables(self) -> Self {
        static PLAIN: RunFeatures = RunFeatures { variables: Vec::new(), has_place: true, has_goal_places: true };
        Self { features: &PLAIN, ..self }
    }

    /// The built-in names. Of two that are the same, the later counts.
    fn built_in(&self) -> Vec<Name<'a>> {
        let fields = || [CellField::Whole].into_iter().chain(self.world_names.fields().iter().copied());
        let places = self.world_names.places(self.setting_kind).iter();
        let of_places = places.flat_map(|&place| fields().filter_map(move |field| self.place_name(place, field)));
        of_places.chain(self.other_names()).collect()
    }

    /// The name of a place such as `to`, or of one of its fields. `None` if the world has no places.
    fn place_name(&self, (place, role): (&'a str, CellRole), field: CellField) -> Option<Name<'a>> {
        let (input, kind) = (Input::Cell(role, field), self.world_names.place_type()?);
        Some(match field {
            CellField::Whole => Name::new(place, input, kind),
            _ => Name::new(place, input, field.kind()).dot(field.name()),
        })
    }

    /// The built-in names that are not places or their fields.
    fn other_names(&self) -> Vec<Name<'a>> {
        let mut names = Vec::new();
        if let Some(place) = self
            .world_names
            .place_type()
            .filter(|_| self.setting_kind == SettingKind::Sending && self.features.has_place)
        {
            let ends = [("starts", SentValue::Starts), ("goals", SentValue::Goals)];
            names.extend(ends.map(|(name, ends)| Name::new(name, Input::Sent(ends), Type::list(place.clone()))));
        }
        if self.setting_kind == SettingKind::Sending {
            names.push(Name::new("cases", Input::Sent(SentValue::Cases), Type::list(Type::Text)));
        }
        names.extend(self.world_names.names(self.setting_kind));
        if matches!(self.setting_kind, SettingKind::Tie | SettingKind::Print) {
            let of_entry = [("g", Input::G), ("h", Input::H), ("f", Input::F), ("depth", Input::Depth)];
            names.extend(of_entry.map(|(name, input)| Name::number(name, input)));
        }
        if self.setting_kind == SettingKind::Print {
            names.extend([Name::number("n", Input::Count), Name::new("state", Input::StateText, Type::Text)]);
        }
        names
    }

    /// Makes only the wanted one of the places' many names, as every trial of a rival looks its names up anew.
    fn find_built_in(&self, name: &str) -> Option<Name<'a>> {
        let (head, field) = name.split_once('.').unwrap_or((name, ""));
        let of_place = || {
            let &place = self.world_names.places(self.setting_kind).iter().rfind(|(place, _)| *place == head)?;
            let named = self.world_names.fields().iter().copied().rfind(|known| known.name() == field);
            self.place_name(place, if field.is_empty() { CellField::Whole } else { named? })
        };
        self.other_names().into_iter().rfind(|name| (name.head, name.field) == (head, field)).or_else(of_place)
    }

    /// The error for a name that the world has but this run lacks, such as `goal` under `goal when`.
    fn why_unavailable(&self, name: &Name) -> Option<Diagnostic> {
        let Name { head, input, .. } = name;
        let needs_goal = matches!(input, Input::Cell(CellRole::Goal, _) | Input::Distance(_));
        if self.setting_kind == SettingKind::Tile || !(needs_goal || matches!(input, Input::Cell(..))) {
            None
        } else if !self.features.has_place && self.setting_kind != SettingKind::Move {
            Some(Diagnostic::error(format!("under `start none` a state has no place, so there is no `{head}`")))
        } else if needs_goal && !self.features.has_goal_places {
            let function = if Distance::NAMED[..4].iter().any(|(name, _)| name == head) {
                head
            } else if self.world_names.place_type() == Some(Type::Node) {
                "distance"
            } else {
                "manhattan"
            };
            let error =
                Diagnostic::error(format!("`{head}` needs goal places, which `goal when` and `goal all` do not give"));
            Some(error.help(format!(
                "say where to, as in `{function}(here, PLACE)` or `max(0, [{function}(here, c) for c in remaining])`"
            )))
        } else {
            None
        }
    }

    fn variable(&self, name: &str) -> Option<(usize, &'a Variable)> {
        self.features.variables.iter().enumerate().find(|(_, variable)| variable.name == name)
    }

    /// Whether `name` is built in for another setting, or for another kind of world.
    fn is_known_elsewhere(&self, name: &str) -> bool {
        let setting_kinds = [SettingKind::Move, SettingKind::Heuristic, SettingKind::Print];
        let knows = |world_names| {
            setting_kinds
                .iter()
                .any(|&setting_kind| NameScope { world_names, setting_kind, ..*self }.find_built_in(name).is_some())
        };
        knows(self.world_names) || self.all_worlds.iter().copied().any(knows)
    }
}

impl Scope for NameScope<'_> {
    type Input = Input;

    fn lookup(&self, name: &str) -> Option<(Input, Type)> {
        let head = name.split('.').next().unwrap_or(name);
        match self.variable(head).filter(|_| self.setting_kind != SettingKind::FirstValue) {
            Some((index, variable)) => (head == name).then(|| (Input::Variable(index), variable.kind.clone())),
            None => self
                .find_built_in(name)
                .filter(|name| self.why_unavailable(name).is_none())
                .map(|name| (name.input, name.kind)),
        }
    }

    fn member(&self, input: &Input, field: &str) -> Option<(Input, Type)> {
        let Input::Cell(role, CellField::Whole) = *input else { return None };
        let &field = self.world_names.fields().iter().find(|known| known.name() == field)?;
        Some((Input::Cell(role, field), field.kind()))
    }

    fn check_comparable(&self, input: &Input, constant: &Value, span: &Span) -> Result<(), Diagnostic> {
        match (input, constant, self.space.and_then(|space| space.geometry().frame())) {
            (Input::Cell(..), Value::Cell(..), Some(frame)) if frame.cell_of(constant).is_none() => {
                Err(Grid::off_map(frame, span))
            }
            (Input::Direction, Value::Text(text), _) if !self.world_names.directions().contains(constant) => {
                let error = Diagnostic::at(span, format!("`direction` is never {}", quote(text)));
                Err(match Direction::named(text) {
                    Some(way) => error.help(format!("it is the compass name: write `\"{}\"`", compass::name_of(way))),
                    None => error.note(format!("it is one of {}", joined(&self.world_names.directions(), ", "))),
                })
            }
            (Input::Variable(index), Value::Text(_), _) => {
                self.features.variables[*index].check_possible(constant, span)
            }
            _ => Ok(()),
        }
    }

    fn names(&self) -> Vec<String> {
        let whole = |Name { head, field, .. }| if field.is_empty() { head.into() } else { format!("{head}.{field}") };
        let mut names: Vec<String> = Vec::new();
        if self.setting_kind != SettingKind::FirstValue {
            names.extend(self.features.variables.iter().map(|variable| variable.name.clone()));
        }
        names.extend(self.built_in().into_iter().filter(|name| self.why_unavailable(name).is_none()).map(whole));
        match (self.setting_kind, self.space) {
            (SettingKind::Tie, _) => names.extend(["state", "path", "move"].map(String::from)),
            (SettingKind::Sending, Some(space)) => {
                let estimates = space.named_states().map(|_| "estimates");
                names
                    .extend(space.table_name().into_iter().chain(estimates).chain(["start", "goal"]).map(String::from));
            }
            _ => {}
        }
        names
    }

    fn advice(&self) -> Option<&'static str> {
        self.world_names.heuristic_advice().filter(|_| self.setting_kind == SettingKind::Heuristic)
    }

    fn misplaced(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        let head = name.split('.').next().unwrap_or(name);
        if self.variable(head).is_some() {
            return Some(
                Diagnostic::at(span, format!("a first value cannot use the variable `{head}`"))
                    .help("name what they share with a `let`"),
            );
        } else if let Some(error) =
            self.find_built_in(head).or_else(|| self.find_built_in(name)).and_then(|name| self.why_unavailable(&name))
        {
            return Some(error.label(span, ""));
        } else if head == "remaining" {
            return Some(
                Diagnostic::at(span, "unknown name `remaining`").note("it is the variable that `goal all CELLS` adds"),
            );
        }
        let setting = match self.setting_kind {
            SettingKind::Move => "`cost`, `allow` or `next`",
            SettingKind::Heuristic => "`heuristic`",
            SettingKind::Tile => "`sum( )`",
            SettingKind::State => "a declared move, `require`, `goal when` or `show`",
            SettingKind::FirstValue => "a `state` line",
            SettingKind::Tie => "`ties`",
            SettingKind::Print => "`print`",
            SettingKind::Sending => return None,
        };
        if let Some(error) = self.world_names.misplaced(self, name, span) {
            return Some(error);
        } else if !self.is_known_elsewhere(name) {
            return None;
        }
        let names: Vec<String> =
            self.names().iter().filter(|name| !name.ends_with('(')).map(|name| quote(name)).collect();
        let note = if names.is_empty() {
            "there are no built-in names here".into()
        } else {
            format!("the names here are {}", names.join(", "))
        };
        let message = format!("`{name}` cannot be used in {setting} of a {}", self.world_names.world());
        Some(Diagnostic::at(span, message).note(note))
    }

    fn special(lowering: &mut Lowering<Self>, expr: &Expr) -> Option<Lowered<Input>> {
        match (&expr.kind, lowering.scope.problem, lowering.scope.world_names.place_type()) {
            (ExprKind::Call(name, arguments), Some(problem), Some(place))
                if name.text() == "h" && problem.starts[0].place().is_some() =>
            {
                let arguments = lowering
                    .preferring_nodes(|lowering| arguments.iter().map(|argument| lowering.typed(argument)).collect());
                Some(lowering.native("h", Resolution::Given(problem.estimate_function(place)), arguments, &expr.span))
            }
            _ => lowering.scope.world_names.special(lowering, expr),
        }
    }

    fn state_arm(lowering: &mut Lowering<Self>, condition: &Expr) -> Option<Result<Term<Input>, Diagnostic>> {
        let NameScope { world_names, setting_kind: SettingKind::Heuristic, .. } = lowering.scope else { return None };
        let is_of_world = lowering.scope.features.has_place || lowering.scope.features.variables.is_empty();
        if is_of_world && let Some(lowered) = world_names.state_arm(lowering, condition) {
            return Some(lowered);
        }
        Some(condition_or_state(lowering, condition))
    }
}

/// In a heuristic's table a place stands for being there, and a whole state for being in it.
fn condition_or_state(lowering: &mut Lowering<NameScope>, condition: &Expr) -> Result<Term<Input>, Diagnostic> {
    let NameScope { features, world_names, .. } = lowering.scope;
    let place = world_names
        .place_type()
        .filter(|_| features.has_place)
        .map(|kind| (Input::Cell(CellRole::Here, CellField::Whole), kind));
    let variables =
        features.variables.iter().enumerate().map(|(index, variable)| (Input::Variable(index), variable.kind.clone()));
    let parts: Vec<(Input, Type)> = place.into_iter().chain(variables).collect();
    if let Some(written) = parts_written(lowering.resolve(condition), features, lowering.environment) {
        let mut all = Term::Bool(true);
        for (expr, (input, kind)) in written.iter().zip(parts) {
            all = Term::And(Box::new([all, is_equal(input, lowering.expect_written(expr, &kind))]));
        }
        return Ok(all);
    }
    let found = lowering.typed(condition);
    let kind = lowering.resolved(&found.kind);
    match &parts[..] {
        [(input, first_kind), rest @ ..]
            if kind != Type::Bool && (if features.has_place { kind == *first_kind } else { rest.is_empty() }) =>
        {
            let (span, term) = (found.span.clone(), lowering.fit(found, first_kind, None));
            term.as_constant().map_or(Ok(()), |constant| lowering.scope.check_comparable(input, &constant, &span))?;
            Ok(is_equal(input.clone(), term))
        }
        _ => Ok(lowering.fit(found, &Type::Bool, None)),
    }
}

pub fn is_equal(input: Input, value: Term<Input>) -> Term<Input> {
    Term::Compare(Comparison::Equal, Box::new([Term::Input(input), value]))
}

/// The parts of a state that is written in round brackets, if `expr` is that and not a cell.
pub fn parts_written<'e>(expr: &'e Expr, features: &RunFeatures, environment: Environment) -> Option<&'e [Expr]> {
    let written = match &expr.kind {
        ExprKind::Pair(parts) => &parts[..],
        ExprKind::Tuple(parts) => parts,
        _ => return None,
    };
    // A place's first part is never a number where pairs are cells.
    let is_number = |part: &Expr| {
        matches!(environment.constant_by(|lowering| lowering.lower(part)), Ok(Some((Value::Number(_), _))))
    };
    let is_cell =
        features.has_place && written.len() == 2 && environment.builtins.pair().is_some() && is_number(&written[0]);
    (!is_cell && written.len() == usize::from(features.has_place) + features.variables.len()).then_some(written)
}
