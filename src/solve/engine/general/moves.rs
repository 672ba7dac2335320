//! Writes out every move that a state may have, as `world/variables/moving.rs` and each world's `target` make them.

use super::bounds::IntRange;
use super::builder::{Register, TRUE, ZERO};
use super::costs::CostRegisters;
use super::program::Opcode;
use super::state_registers::StateRegisters;
use super::translate::{Symbol, SymbolicCell, Translated, Translator, Untranslatable};
use crate::base::number::Number;
use crate::lang::expr::{Type, Value};
use crate::solve::world::{
    DeclaredMove, Domain, EvalContext, Formula, Geometry, Members, MoveEffect, Puzzle, Turn, Update, Variables,
};

pub struct TranslatedMove {
    pub is_allowed: Register,
    /// Its place among the state's choices. On a graph it counts on from the lane's.
    pub via: Register,
    pub child: Vec<Register>,
    pub cost: CostRegisters,
}

pub struct MoveTranslator<'a> {
    parent: &'a StateRegisters<'a>,
    variables: Option<&'a Variables>,
    pub all: Vec<TranslatedMove>,
    /// What the moves put into variables, each by its index.
    pub changes: Vec<(usize, Symbol)>,
    /// The place of the next move among the choices.
    via: Register,
}

/// A child in the making.
struct PartialChild {
    place: Option<Symbol>,
    values: Vec<Symbol>,
}

impl<'a> MoveTranslator<'a> {
    pub fn of(
        parent: &'a StateRegisters,
        variables: Option<&'a Variables>,
        translator: &mut Translator,
    ) -> Translated<Self> {
        let mut moves = Self { parent, variables, all: Vec::new(), changes: Vec::new(), via: ZERO };
        let geometry = translator.problem.space.geometry();
        let order = variables.map_or_else(
            || match geometry {
                Geometry::Nodes(_) => vec![Turn::Edges],
                _ => (0..translator.problem.space.branching() as u32).map(Turn::Step).collect(),
            },
            |variables| variables.order.clone(),
        );
        // On a graph a state has a lane for each edge, and one with an exit of -1 for its declared moves.
        let mut is_for_choices = TRUE;
        if let Geometry::Nodes(graph) = geometry {
            let exits =
                IntRange { low: if order.len() > 1 { -1 } else { 0 }, high: graph.exit_count().max(2) as i64 - 1 };
            translator.scene.exit = translator.code.input(exits);
            is_for_choices = translator.code.binary(Opcode::Less, translator.scene.exit, ZERO);
        }
        for turn in order {
            match (turn, geometry, variables) {
                (Turn::Step(via), Geometry::Board(puzzle), _) => moves.slides(puzzle, via, translator)?,
                (Turn::Declared(index), _, Some(variables)) => {
                    let declared = &variables.declared[index as usize];
                    let chosen = translator.guarded(is_for_choices, |translator| moves.choose(declared, translator));
                    chosen.map_err(|stop| stop.at(Some(&declared.span)))?;
                }
                (Turn::Step(via), ..) => {
                    translator.scene.via = via;
                    translator.guarded(TRUE, |translator| moves.own_move(translator))?;
                    moves.count_choice(translator);
                }
                _ => {
                    let is_edge = translator.code.not(is_for_choices);
                    translator.guarded(is_edge, |translator| moves.own_move(translator))?;
                }
            }
        }
        Ok(moves)
    }

    fn count_choice(&mut self, translator: &mut Translator) {
        self.via = translator.code.binary(Opcode::Add, self.via, translator.guard);
    }

    /// The grid's step or the graph's edge that the scene has.
    fn own_move(&mut self, translator: &mut Translator) -> Translated<()> {
        let (problem, here) = (translator.problem, self.parent.place.clone().ok_or(Untranslatable::Fails)?);
        let to = match (&here, translator.ground) {
            (Symbol::Cell(here), Geometry::Map(grid)) => {
                Symbol::Cell(translator.beyond(grid, *here, translator.scene.via)?)
            }
            (_, Geometry::Nodes(graph)) if graph.exit_count() > 0 => {
                Symbol::Node(translator.column(&graph.exit_columns().targets, translator.scene.exit).top)
            }
            _ => return Err(Untranslatable::Fails),
        };
        self.make(Some([here, to]), self.variables.map(|variables| &variables.step), &problem.cost, translator)
    }

    /// Each way to go on from the parameters that the scene has.
    fn choose(&mut self, declared: &DeclaredMove, translator: &mut Translator) -> Translated<()> {
        let Some((_, collection)) = declared.parameters.get(translator.scene.parameters.len()) else {
            let places = self.parent.place.clone().map(|here| [here.clone(), here]);
            translator
                .guarded(TRUE, |translator| self.make(places, Some(&declared.effect), &declared.cost, translator))?;
            self.count_choice(translator);
            return Ok(());
        };
        translator.look_at(self.parent.place.clone(), self.parent.variables.clone());
        let collection = translator.formula(collection)?;
        for item in &translator.as_list(&collection)?.items {
            translator.scene.parameters.push(item.value.clone());
            translator.guarded(item.is_there, |translator| self.choose(declared, translator))?;
            translator.scene.parameters.pop();
        }
        Ok(())
    }

    fn make(
        &mut self,
        places: Option<[Symbol; 2]>,
        effect: Option<&MoveEffect>,
        cost: &Formula,
        translator: &mut Translator,
    ) -> Translated<()> {
        let look_at_move = |translator: &mut Translator| {
            (translator.scene.places, translator.scene.variables) = (places.clone(), self.parent.variables.clone());
        };
        look_at_move(translator);
        let mut child = PartialChild { place: places.clone().map(|[_, to]| to), values: self.parent.variables.clone() };
        let mut changed = Vec::new();
        if let Some((effect, variables)) = effect.zip(self.variables) {
            changed = child.undergo(effect, variables, translator)?;
            look_at_move(translator);
        }
        let is_allowed = translator.holds(&translator.problem.allow)?;
        translator.provided(is_allowed)?;
        let changed: Vec<(usize, Symbol)> =
            changed.into_iter().map(|index| (index, child.values[index].clone())).collect();
        let cost = translator
            .formula(cost)
            .and_then(|value| CostRegisters::of_cost(&value, translator))
            .map_err(|stop| stop.at(cost.span.as_ref()))?;
        self.changes.extend(changed.iter().cloned());
        let child = self.parent.words_of_child(child.place.as_ref(), &changed, translator)?;
        self.all.push(TranslatedMove { is_allowed: translator.guard, via: self.via, child, cost });
        Ok(())
    }

    /// A move for each place of the blank, of which a board has one.
    fn slides(&mut self, puzzle: &Puzzle, via: u32, translator: &mut Translator) -> Translated<()> {
        let (problem, board) = (translator.problem, translator.as_list(&self.parent.variables[0])?);
        for blank in 0..puzzle.frame.cells() as u32 {
            let Some(from) = puzzle.frame.beside(blank, puzzle.blank_step(via)) else { continue };
            let mut tiles: Vec<Symbol> = board.items.iter().map(|item| item.value.clone()).collect();
            let no_tile = Symbol::Known(Value::number(0u32));
            let is_blank = translator.equal(&tiles[blank as usize], &no_tile)?;
            let tile = [std::mem::replace(&mut tiles[from as usize], no_tile)];
            tiles[blank as usize] = tile[0].clone();
            let price = |tile: &[Value]| {
                let context = EvalContext {
                    places: [from, blank],
                    via,
                    tile: (tile[0].as_whole()? as u8).max(1),
                    ..EvalContext::default()
                };
                problem.price_at(&context).map_err(|(error, _)| error)
            };
            translator.guarded(is_blank, |translator| {
                let is_allowed = translator.tabulate(&tile, |tile| Ok(Value::Bool(price(tile)?.is_some())))?;
                translator.provided(is_allowed.as_condition())?;
                let cost = translator.tabulate(&tile, |tile| Ok(Value::Number(price(tile)?.unwrap_or(Number::ONE))))?;
                let cost = CostRegisters::of_cost(&cost, translator)?;
                let changed = [(0, Symbol::List(translator.full_list(tiles)))];
                let child = self.parent.words_of_child(None, &changed, translator)?;
                self.all.push(TranslatedMove {
                    is_allowed: translator.guard,
                    via: translator.code.constant(via.into()),
                    child,
                    cost,
                });
                Ok(())
            })?;
        }
        Ok(())
    }
}

impl PartialChild {
    /// Returns the indices of the variables that may have changed. What follows is guarded by nothing having barred the move.
    fn undergo(
        &mut self,
        effect: &MoveEffect,
        rules: &Variables,
        translator: &mut Translator,
    ) -> Translated<Vec<usize>> {
        if let Some(allow) = &effect.allow {
            let is_allowed = translator.holds(allow)?;
            translator.provided(is_allowed)?;
        }
        for update in &effect.updates {
            self.apply(update, translator).map_err(|stop| stop.at(Some(&update.span)))?;
        }
        if let (Some(place), Geometry::Map(grid)) = (&mut self.place, translator.ground) {
            let cell = translator.as_cell(place)?;
            let is_open = translator.is_open(grid, cell)?;
            translator.provided(is_open)?;
            *place = Symbol::Cell(SymbolicCell { is_open: true, ..cell });
        }
        let mut changed: Vec<usize> = effect.updates.iter().filter_map(|update| update.variable).collect();
        changed.sort_unstable();
        changed.dedup();
        for &index in &changed {
            let variable = &rules.variables[index];
            if let Some(domain) = &variable.domain {
                let is_inside = is_in_domain(&self.values[index], &variable.kind, domain, translator)?;
                translator.provided(is_inside)?;
            }
        }
        if let Some((remaining, here)) =
            self.values.last_mut().filter(|_| rules.tracks_remaining).zip(self.place.as_ref())
        {
            *remaining = Symbol::Set(translator.set_without(remaining, here)?);
            changed.push(self.values.len() - 1);
        }
        if let Some(require) = &rules.require {
            translator.look_at(self.place.clone(), self.values.clone());
            let holds = translator.holds(require)?;
            translator.provided(holds)?;
        }
        Ok(changed)
    }

    fn apply(&mut self, update: &Update, translator: &mut Translator) -> Translated<()> {
        let applies = update.condition.as_ref().map_or(Ok(TRUE), |condition| translator.truth(condition))?;
        let old = match update.variable {
            Some(index) => &mut self.values[index],
            None => self.place.as_mut().ok_or(Untranslatable::Fails)?,
        };
        let new = translator.guarded(applies, |translator| {
            let indices: Vec<Symbol> =
                update.indices.iter().map(|index| translator.term(index)).collect::<Translated<_>>()?;
            let value = translator.term(&update.value)?;
            let value = translator.stored(&value)?;
            translator.replaced(old, &indices, &value)
        })?;
        if let Some(new) = new {
            *old = translator.select(applies, &new, old)?;
        }
        Ok(())
    }
}

/// As `Domain::outsider`.
fn is_in_domain(value: &Symbol, kind: &Type, domain: &Domain, translator: &mut Translator) -> Translated<Register> {
    let Some(item_kind) = kind.item().filter(|_| kind.depth() > domain.kind.depth()) else {
        return match &domain.members {
            &Members::Between(low, high) => {
                translator.whole(value).map(|number| translator.code.is_within(number, IntRange { low, high }))
            }
            Members::Listed(members) => translator.contains(&Symbol::Known(Value::Set(members.clone())), value),
        };
    };
    let mut are_inside = TRUE;
    for item in &translator.as_list(value)?.items {
        let is_inside = is_in_domain(&item.value, item_kind, domain, translator)?;
        let is_outside = translator.code.binary(Opcode::Without, item.is_there, is_inside);
        are_inside = translator.code.binary(Opcode::Without, are_inside, is_outside);
    }
    Ok(are_inside)
}
