//! Translates each kind of term, in the order in which `expr/evaluate.rs` evaluates it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::symbol::{Symbol, SymbolicSet};
use super::{Translated, Translator, Untranslatable};
use crate::base::source::Span;
use crate::lang::expr::{Evaluator, Loop, LoopStage, Operation, Term, Value, fault};
use crate::lang::syntax::Comparison;
use crate::solve::engine::general::builder::{FALSE, Register, TRUE};
use crate::solve::engine::general::program::Opcode;
use crate::solve::world::{Formula, Input};

/// The plain evaluator gets through so many terms while the translator does one.
const PLAIN_STEPS_IN_STEP: usize = 16;

/// The result of a loop so far, while it is unrolled.
struct LoopAccumulator {
    /// The items of a list that it makes, each with whether it is there.
    items: Vec<(Register, Symbol)>,
    /// Whether an item has settled `any` or `all`, so that later ones are not reached.
    is_decided: Register,
}

impl Translator<'_> {
    pub fn formula(&mut self, formula: &Formula) -> Translated<Symbol> {
        self.term(&formula.term).map_err(|error| error.at(formula.span.as_ref()))
    }

    pub fn holds(&mut self, formula: &Formula) -> Translated<Register> {
        self.truth(&formula.term).map_err(|error| error.at(formula.span.as_ref()))
    }

    pub fn truth(&mut self, term: &Term<Input>) -> Translated<Register> {
        self.term(term).map(|symbol| symbol.as_condition())
    }

    pub fn term(&mut self, term: &Term<Input>) -> Translated<Symbol> {
        let symbol = self.unpaid_term(term);
        self.spend(1).and(symbol).map_err(|error| error.at(term.span()))
    }

    fn unpaid_term(&mut self, term: &Term<Input>) -> Translated<Symbol> {
        Ok(match term {
            Term::Number(number) => Symbol::Known(Value::Number(*number)),
            Term::Bool(truth) => Symbol::Known(Value::Bool(*truth)),
            Term::Constant(value) => Symbol::Known(value.clone()),
            Term::Input(input) => self.input(input)?,
            Term::Local(slot) => self.slots.get(*slot).cloned().flatten().ok_or(Untranslatable::Fails)?,
            Term::Not(operand) => {
                let operand = self.truth(operand)?;
                Symbol::Bool(self.code.not(operand))
            }
            Term::Negate(operand) => {
                let operand = self.term(operand)?;
                self.negated(&operand)?
            }
            Term::And(sides) => {
                let left = self.truth(&sides[0])?;
                let right = self.guarded(left, |this| this.truth(&sides[1]))?;
                Symbol::Bool(self.code.and(left, right.unwrap_or(FALSE)))
            }
            Term::Or(sides) => {
                let left = self.truth(&sides[0])?;
                let goes_on = self.code.not(left);
                let right = self.guarded(goes_on, |this| this.truth(&sides[1]))?;
                Symbol::Bool(self.code.or(left, right.unwrap_or(FALSE)))
            }
            Term::Compare(comparison, sides) => Symbol::Bool(self.comparison(*comparison, sides)?),
            Term::Arithmetic(op, sides, span) => {
                let sides = [self.term(&sides[0])?, self.term(&sides[1])?];
                self.arithmetic(*op, &sides, span)?
            }
            Term::Between(parts) => {
                let [value, least] = [self.term(&parts[0])?, self.term(&parts[1])?];
                let is_enough = self.compared(Comparison::AtMost, &least, &value)?;
                let is_within = self.guarded(is_enough, |this| {
                    let most = this.term(&parts[2])?;
                    this.compared(Comparison::AtMost, &value, &most)
                })?;
                Symbol::Bool(self.code.and(is_enough, is_within.unwrap_or(FALSE)))
            }
            Term::Within(parts) => {
                let parts = self.terms(&parts[..])?;
                self.tabulate_term(&parts, &Term::Within(Box::new([0, 1, 2].map(Term::Input))))?
            }
            Term::Call(function, arguments, span) => {
                let arguments = self.terms(arguments)?;
                self.call(*function, &arguments, span)?
            }
            Term::Apply(operation, arguments, _) => {
                let arguments = self.terms(arguments)?;
                self.apply(*operation, &arguments)?
            }
            Term::Native { name, function, arguments, .. } => {
                let arguments = self.terms(arguments)?;
                match self.of_places(name, &arguments)? {
                    Some(symbol) => symbol,
                    None => self.tabulate(&arguments, &**function)?,
                }
            }
            Term::Invoke { first_slot, arguments, body, .. } => {
                for (slot, argument) in (*first_slot..).zip(arguments) {
                    let argument = self.term(argument)?;
                    self.fill(slot, argument);
                }
                self.term(body)?
            }
            Term::Loop(repeated) => self.repeat(repeated)?,
            Term::SpanningTree { first_slot, parts } => self.spanning_tree(*first_slot, parts)?,
            Term::Table(arms, _) => {
                self.first_arm(arms, |this, [condition, _]| this.truth(condition), |this, [_, value]| this.term(value))?
            }
            Term::Switch { input, arm_of, arms, otherwise } => self.switch(input, arm_of, arms, otherwise)?,
        })
    }

    fn terms(&mut self, terms: &[Term<Input>]) -> Translated<SmallVec<[Symbol; 4]>> {
        let mut symbols = SmallVec::new();
        for term in terms {
            symbols.push(self.term(term)?);
        }
        Ok(symbols)
    }

    /// Binds the local name in `slot`.
    pub(super) fn fill(&mut self, slot: usize, symbol: Symbol) {
        self.slots.resize(self.slots.len().max(slot + 1), None);
        self.slots[slot] = Some(symbol);
    }

    fn comparison(&mut self, comparison: Comparison, [left, right]: &[Term<Input>; 2]) -> Translated<Register> {
        // `xs == sorted(xs)` needs no sorting.
        if let (Comparison::Equal, Term::Input(input), Term::Apply(Operation::Sorted, sorted, _)) =
            (comparison, left, right)
            && matches!(&sorted[0], Term::Input(same) if same == input)
            && let Symbol::List(list) = self.input(input)?
            && let Some(is_ascending) = self.is_ascending(&list)
        {
            return Ok(is_ascending);
        }
        let (left, right) = (self.term(left)?, self.term(right)?);
        self.compared(comparison, &left, &right)
    }

    /// The value of the first of `arms` whose condition holds.
    fn first_arm<A>(
        &mut self,
        arms: &[A],
        condition: impl Fn(&mut Self, &A) -> Translated<Register>,
        value: impl Fn(&mut Self, &A) -> Translated<Symbol>,
    ) -> Translated<Symbol> {
        let (mut is_open, mut possible) = (TRUE, Vec::new());
        for arm in arms {
            let Some(holds) = self.guarded(is_open, |this| condition(this, arm))? else { break };
            let is_taken = self.code.and(is_open, holds);
            possible.extend(self.guarded(is_taken, |this| value(this, arm))?.map(|value| (holds, value)));
            is_open = self.code.binary(Opcode::AndNot, is_open, holds);
        }
        self.fail_if(is_open);
        self.first_that_holds(possible)
    }

    fn switch(
        &mut self,
        input: &Input,
        arm_of: &FxHashMap<Value, usize>,
        arms: &[Term<Input>],
        otherwise: &Term<Input>,
    ) -> Translated<Symbol> {
        let input = [self.input(input)?];
        self.spend(arms.len())?;
        if let Some(values) = arms.iter().map(Term::as_constant).collect::<Option<Vec<_>>>()
            && self.has_few_values(&input[0], arms.len())
        {
            let listed = self.tabulate(&input, |key| Ok(values[arm_of.get(&key[0]).copied().unwrap_or(0)].clone()))?;
            let is_other = self.tabulate(&input, |key| Ok(Value::Bool(!arm_of.contains_key(&key[0]))))?.as_condition();
            let other = self.guarded(is_other, |this| this.term(otherwise))?;
            return other.map_or(Ok(listed.clone()), |other| self.select(is_other, &other, &listed));
        }
        let mut keys: Vec<(usize, &Value)> = arm_of.iter().map(|(key, &arm)| (arm, key)).collect();
        keys.sort();
        let keyed: Vec<_> =
            keys.into_iter().map(|(arm, key)| (Some(key), &arms[arm])).chain([(None, otherwise)]).collect();
        self.first_arm(
            &keyed,
            |this, (key, _)| key.map_or(Ok(TRUE), |key| this.equal(&input[0], &Symbol::Known(key.clone()))),
            |this, (_, value)| this.term(value),
        )
    }

    fn repeat(&mut self, repeated: &Loop<Input>) -> Translated<Symbol> {
        let mut accumulator = LoopAccumulator { items: Vec::new(), is_decided: FALSE };
        self.stages(repeated, &repeated.stages, TRUE, &mut accumulator)?;
        Ok(match repeated.decided_by {
            Some(true) => Symbol::Bool(accumulator.is_decided),
            Some(false) => Symbol::Bool(self.code.not(accumulator.is_decided)),
            None => Symbol::List(self.list_of(accumulator.items)),
        })
    }

    /// Whether the item of a loop holds for each value that `set` may have in `slot`. The plain evaluator says so far
    /// sooner than unrolling does, if the item depends on nothing in the state and never fails.
    fn truths_by_member(
        &mut self,
        repeated: &Loop<Input>,
        slot: usize,
        set: &SymbolicSet,
    ) -> Translated<Option<Vec<bool>>> {
        let known = |slot: usize| self.slots.get(slot)?.as_ref()?.as_known();
        if repeated.item.reads_slot(&|outer| outer < slot && known(outer).is_none()) {
            return Ok(None);
        }
        let read = |input: &Input| {
            let parameter =
                if let Input::Parameter(index) = input { self.context.parameters.get(*index) } else { None };
            parameter.and_then(Symbol::as_known).cloned().ok_or_else(|| fault("it depends on the state"))
        };
        let mut evaluator = Evaluator::new(&read);
        for outer in 0..slot {
            known(outer).into_iter().for_each(|value| evaluator.set_slot(outer, value.clone()));
        }
        let truth = |member: &Value| {
            evaluator.set_slot(slot, member.clone());
            evaluator.value(&repeated.item).ok().map(|truth| truth == Value::Bool(true))
        };
        let truths = set.universe.iter().map(truth).collect();
        self.spend(set.universe.len() * repeated.steps / PLAIN_STEPS_IN_STEP)?;
        Ok(truths)
    }

    /// Unrolls the remaining `for` and `if` stages of a loop.
    fn stages(
        &mut self,
        repeated: &Loop<Input>,
        stages: &[LoopStage<Input>],
        is_there: Register,
        accumulator: &mut LoopAccumulator,
    ) -> Translated<()> {
        let Some((LoopStage { slot, term }, inner)) = stages.split_first() else {
            let item = self.term(&repeated.item)?;
            let decides = match repeated.decided_by {
                Some(true) => self.code.and(is_there, item.as_condition()),
                Some(false) => self.code.binary(Opcode::AndNot, is_there, item.as_condition()),
                None => {
                    accumulator.items.push((is_there, item));
                    FALSE
                }
            };
            accumulator.is_decided = self.code.or(accumulator.is_decided, decides);
            return Ok(());
        };
        let Some(slot) = *slot else {
            let holds = self.truth(term)?;
            let is_there = self.code.and(is_there, holds);
            return self.guarded(holds, |this| this.stages(repeated, inner, is_there, accumulator)).map(drop);
        };
        let collection = self.term(term)?;
        if let (Symbol::Set(set), [], Some(deciding)) = (&collection, inner, repeated.decided_by)
            && let Some(truths) = self.truths_by_member(repeated, slot, set)?
        {
            let has_one = self.has_member(set, truths.into_iter().map(|truth| truth == deciding));
            let decides = self.code.and(is_there, has_one);
            accumulator.is_decided = self.code.or(accumulator.is_decided, decides);
            return Ok(());
        }
        for item in &self.as_list(&collection)?.items {
            let is_reached = self.code.binary(Opcode::AndNot, item.is_there, accumulator.is_decided);
            let is_there = self.code.and(is_there, item.is_there);
            self.fill(slot, item.value.clone());
            self.guarded(is_reached, |this| this.stages(repeated, inner, is_there, accumulator))?;
        }
        Ok(())
    }
}

impl Untranslatable {
    /// Points a refusal at `span`, unless it points somewhere already.
    pub fn at(mut self, span: Option<&Span>) -> Self {
        if let Self::Refused(refusal) = &mut self {
            refusal.span = refusal.span.take().or(span.cloned());
        }
        self
    }
}
