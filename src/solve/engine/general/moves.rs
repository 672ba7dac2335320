//! Translates every move that a state may have, as `world/variables/successors.rs` and each world's `target` make them.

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

/// The registers that hold the results of one move.
pub struct TranslatedMove {
    pub is_allowed: Register,
    /// Its index among the state's choices. On a graph it counts on from the lane's `first_via`.
    pub via: Register,
    /// The words of the packed child.
    pub child: Vec<Register>,
    pub cost: CostRegisters,
}

/// A walk over a state's moves, which collects a [`TranslatedMove`] for each.
pub struct MoveTranslator<'a> {
    parent: &'a StateRegisters<'a>,
    variables: Option<&'a Variables>,
    pub all: Vec<TranslatedMove>,
    /// What the moves put into variables, each by its index.
    pub changes: Vec<(usize, Symbol)>,
    /// The indices of the variables that get a text which is joined or reversed.
    pub text_makers: Vec<usize>,
    /// The index of the next move among the choices.
    via: Register,
}

/// A child to which a move's updates are being applied.
struct PartialChild {
    place: Option<Symbol>,
    values: Vec<Symbol>,
    /// As [`MoveTranslator::text_makers`].
    text_makers: Vec<usize>,
}

impl<'a> MoveTranslator<'a> {
    pub fn of(
        parent: &'a StateRegisters,
        variables: Option<&'a Variables>,
        translator: &mut Translator,
    ) -> Translated<Self> {
        let mut moves =
            Self { parent, variables, all: Vec::new(), changes: Vec::new(), text_makers: Vec::new(), via: ZERO };
        let geometry = translator.problem.space.geometry();
        let order = match (variables, geometry) {
            (Some(variables), _) => variables.order.clone(),
            (None, Geometry::Nodes(_)) => vec![Turn::Edges],
            (None, _) => (0..translator.problem.space.branching() as u32).map(Turn::Step).collect(),
        };
        // On a graph a state has a lane for each edge, and one with an exit of -1 for its declared moves.
        let mut is_for_choices = TRUE;
        if let Geometry::Nodes(graph) = geometry {
            let low = if order.len() > 1 { -1 } else { 0 };
            let high = graph.out_edge_count().max(2) as i64 - 1;
            translator.context.exit = translator.code.input(IntRange { low, high });
            is_for_choices = translator.code.binary(Opcode::Less, translator.context.exit, ZERO);
        }
        for turn in order {
            match (turn, geometry, variables) {
                (Turn::Step(via), Geometry::Board(puzzle), _) => moves.add_slides(puzzle, via, translator)?,
                (Turn::Declared(index), _, Some(variables)) => {
                    let declared = &variables.declared[index as usize];
                    let chosen =
                        translator.guarded(is_for_choices, |translator| moves.add_declared_moves(declared, translator));
                    chosen.map_err(|error| error.at(Some(&declared.span)))?;
                }
                (Turn::Step(via), ..) => {
                    translator.context.via = via;
                    translator.guarded(TRUE, |translator| moves.add_world_move(translator))?;
                    moves.count_choice(translator);
                }
                _ => {
                    let is_edge = translator.code.not(is_for_choices);
                    translator.guarded(is_edge, |translator| moves.add_world_move(translator))?;
                }
            }
        }
        Ok(moves)
    }

    /// Advances `via` in the lanes where the guard holds.
    fn count_choice(&mut self, translator: &mut Translator) {
        self.via = translator.code.binary(Opcode::Add, self.via, translator.guard);
    }

    /// Adds the grid's step or the graph's edge that the context names.
    fn add_world_move(&mut self, translator: &mut Translator) -> Translated<()> {
        let (problem, here) = (translator.problem, self.parent.place.clone().ok_or(Untranslatable::Fails)?);
        let to = match (&here, translator.geometry) {
            (Symbol::Cell(here), Geometry::Map(grid)) => {
                Symbol::Cell(translator.beyond(grid, *here, translator.context.via)?)
            }
            (_, Geometry::Nodes(graph)) if graph.out_edge_count() > 0 => {
                Symbol::Node(translator.column(&graph.out_edge_columns().targets, translator.context.exit).top)
            }
            _ => return Err(Untranslatable::Fails),
        };
        self.add_move(Some([here, to]), self.variables.map(|variables| &variables.step), &problem.cost, translator)
    }

    /// Adds a move for each combination of the parameters that the context does not have yet.
    fn add_declared_moves(&mut self, declared: &DeclaredMove, translator: &mut Translator) -> Translated<()> {
        let Some((_, collection)) = declared.parameters.get(translator.context.parameters.len()) else {
            let places = self.parent.place.clone().map(|here| [here.clone(), here]);
            translator.guarded(TRUE, |translator| {
                self.add_move(places, Some(&declared.effect), &declared.cost, translator)
            })?;
            self.count_choice(translator);
            return Ok(());
        };
        translator.set_state(self.parent.place.clone(), self.parent.variables.clone());
        let collection = translator.formula(collection)?;
        for item in &translator.as_list(&collection)?.items {
            translator.context.parameters.push(item.value.clone());
            translator.guarded(item.is_there, |translator| self.add_declared_moves(declared, translator))?;
            translator.context.parameters.pop();
        }
        Ok(())
    }

    /// Adds one move between `places`: its effect, `allow`, its cost and its packed child.
    fn add_move(
        &mut self,
        places: Option<[Symbol; 2]>,
        effect: Option<&MoveEffect>,
        cost: &Formula,
        translator: &mut Translator,
    ) -> Translated<()> {
        let set_move = |translator: &mut Translator| {
            (translator.context.places, translator.context.variables) = (places.clone(), self.parent.variables.clone());
        };
        set_move(translator);
        let mut child = PartialChild {
            place: places.clone().map(|[_, to]| to),
            values: self.parent.variables.clone(),
            text_makers: Vec::new(),
        };
        let mut changed = Vec::new();
        if let Some((effect, variables)) = effect.zip(self.variables) {
            changed = child.apply_effect(effect, variables, translator)?;
            set_move(translator);
        }
        let is_allowed = translator.holds(&translator.problem.allow)?;
        translator.narrow_guard(is_allowed)?;
        let changed: Vec<(usize, Symbol)> =
            changed.into_iter().map(|index| (index, child.values[index].clone())).collect();
        let cost = translator
            .formula(cost)
            .and_then(|value| CostRegisters::of_cost(&value, translator))
            .map_err(|error| error.at(cost.span.as_ref()))?;
        self.text_makers.append(&mut child.text_makers);
        self.changes.extend(changed.iter().cloned());
        let child = self.parent.words_of_child(child.place.as_ref(), &changed, translator)?;
        self.all.push(TranslatedMove { is_allowed: translator.guard, via: self.via, child, cost });
        Ok(())
    }

    /// Adds the slide `via` once for each place of the blank, guarded by the blank being there.
    fn add_slides(&mut self, puzzle: &Puzzle, via: u32, translator: &mut Translator) -> Translated<()> {
        let (problem, board) = (translator.problem, translator.as_list(&self.parent.variables[0])?);
        for blank in 0..puzzle.frame.cells() as u32 {
            let Some(from) = puzzle.frame.beside(blank, puzzle.blank_step(via)) else { continue };
            let mut tiles: Vec<Symbol> = board.items.iter().map(|item| item.value.clone()).collect();
            let no_tile = Symbol::Known(Value::number(0u32));
            let is_blank = translator.equal(&tiles[blank as usize], &no_tile)?;
            let tile = [std::mem::replace(&mut tiles[from as usize], no_tile)];
            tiles[blank as usize] = tile[0].clone();
            let price = |tile: &[Value]| {
                let tile = (tile[0].as_whole()? as u8).max(1);
                let context = EvalContext { places: [from, blank], via, tile, ..EvalContext::default() };
                problem.price_at(&context).map_err(|(error, _)| error)
            };
            translator.guarded(is_blank, |translator| {
                let is_allowed = translator.tabulate(&tile, |tile| Ok(Value::Bool(price(tile)?.is_some())))?;
                translator.narrow_guard(is_allowed.as_condition())?;
                let cost = translator.tabulate(&tile, |tile| Ok(Value::Number(price(tile)?.unwrap_or(Number::ONE))))?;
                let cost = CostRegisters::of_cost(&cost, translator)?;
                let changed = [(0, Symbol::List(translator.full_list(tiles)))];
                let child = self.parent.words_of_child(None, &changed, translator)?;
                let via = translator.code.constant(via.into());
                self.all.push(TranslatedMove { is_allowed: translator.guard, via, child, cost });
                Ok(())
            })?;
        }
        Ok(())
    }
}

impl PartialChild {
    /// Returns the indices of the variables that may have changed. What follows is guarded by nothing having barred the move.
    fn apply_effect(
        &mut self,
        effect: &MoveEffect,
        rules: &Variables,
        translator: &mut Translator,
    ) -> Translated<Vec<usize>> {
        if let Some(allow) = &effect.allow {
            let is_allowed = translator.holds(allow)?;
            translator.narrow_guard(is_allowed)?;
        }
        for update in &effect.updates {
            translator.has_made_text = false;
            self.apply(update, translator).map_err(|error| error.at(Some(&update.span)))?;
            self.text_makers.extend(update.variable.filter(|_| translator.has_made_text));
        }
        if let (Some(place), Geometry::Map(grid)) = (&mut self.place, translator.geometry) {
            let cell = translator.as_cell(place)?;
            let is_open = translator.is_open(grid, cell)?;
            translator.narrow_guard(is_open)?;
            *place = Symbol::Cell(SymbolicCell { is_open: true, ..cell });
        }
        let mut changed: Vec<usize> = effect.updates.iter().filter_map(|update| update.variable).collect();
        changed.sort_unstable();
        changed.dedup();
        for &index in &changed {
            let variable = &rules.variables[index];
            if let Some(domain) = &variable.domain {
                let is_inside = is_in_domain(&self.values[index], &variable.kind, domain, translator)?;
                translator.narrow_guard(is_inside)?;
            }
        }
        if rules.tracks_remaining
            && let (Some(remaining), Some(here)) = (self.values.last_mut(), &self.place)
        {
            *remaining = Symbol::Set(translator.set_without(remaining, here)?);
            changed.push(self.values.len() - 1);
        }
        if let Some(require) = &rules.require {
            translator.set_state(self.place.clone(), self.values.clone());
            let holds = translator.holds(require)?;
            translator.narrow_guard(holds)?;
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

/// Whether `value` is within `domain`. It mirrors `Domain::outsider`.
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
        let is_outside = translator.code.binary(Opcode::AndNot, item.is_there, is_inside);
        are_inside = translator.code.binary(Opcode::AndNot, are_inside, is_outside);
    }
    Ok(are_inside)
}
