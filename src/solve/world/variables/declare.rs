//! Finds a run's variables: their names, types, first values and domains.

use super::variable::{Domain, Members, Variable};
use crate::base::source::{Diagnostic, Diagnostics, Span};
use crate::lang::expr::{Environment, Inference, Lowering, Operation, Term, Type, Typed, located};
use crate::lang::syntax::{Key, SettingValue, Settings, Word};
use crate::solve::world::endpoints::Endpoints;
use crate::solve::world::formula::Formula;
use crate::solve::world::names::{NameScope, RunFeatures};

const MOST_DECLARATIONS: usize = 1000;
const RESERVED: [&str; 7] = ["here", "from", "to", "direction", "start", "goal", "state"];

/// `names` are those of a first value.
pub fn declare(
    endpoints: &Endpoints,
    names: NameScope,
    environment: Environment,
    errors: &mut Diagnostics,
) -> Vec<Variable> {
    let settings = environment.settings;
    if let Some(excess) = settings.declarations().nth(MOST_DECLARATIONS) {
        errors.push(Diagnostic::at(
            &excess.span,
            format!("a run is limited to {MOST_DECLARATIONS} variables and declared moves"),
        ));
    }
    let written = settings.declarations().take(MOST_DECLARATIONS).filter_map(|setting| match &setting.value {
        SettingValue::Variable { name, first, .. } => Some((name, first)),
        _ => None,
    });
    let untyped = |name: &str, span: &Span| Variable {
        name: name.into(),
        kind: Type::Unknown,
        first: None,
        domain: None,
        span: span.clone(),
    };
    // The names come first, so that a first value that uses one gets a message about just that.
    let mut features = RunFeatures {
        variables: written.clone().map(|(name, _)| untyped(&name.text, &name.span)).collect(),
        ..*names.features
    };
    features.variables.extend(endpoints.visits_all.map(|span| untyped("remaining", span)));
    let names = NameScope { features: &features, ..names };

    let mut variables = features.variables.clone();
    for (variable, (name, first)) in variables.iter_mut().zip(written) {
        errors.keep(check_name(name, endpoints, settings));
        variable.domain = errors.keep(domain(&name.text, environment)).flatten();
        let mut lowering = Lowering::new(names, environment, errors);
        let found = lowering.typed(first);
        // A text is a place where the domain has places.
        let places = variable.domain.as_ref().map(|domain| domain.kind.innermost()).filter(|kind| kind.is_place());
        variable.kind =
            places.map_or(found.kind.clone(), |place| lowering.resolved(&found.kind).with_innermost(place.clone()));
        let term = lowering.fit(found, &variable.kind, None);
        variable.first = (!lowering.is_poisoned()).then(|| Formula::new(term, Some(first.span.clone())));
    }
    if let Some(remaining) = variables.last_mut().filter(|_| endpoints.visits_all.is_some()) {
        remaining.kind = Type::set(names.world_names.place_type().unwrap_or(Type::Unknown));
        errors.keep(check_no_let("remaining", &remaining.span, settings));
    }
    variables
}

fn check_name(name: &Word, endpoints: &Endpoints, settings: &Settings) -> Result<(), Diagnostic> {
    let taken =
        Diagnostic::at(&name.span, format!("`{}` already has a meaning, so a variable needs another name", name.text));
    match endpoints.visits_all {
        _ if RESERVED.contains(&name.text.as_str()) => Err(taken),
        Some(goal) if name.text == "remaining" => Err(taken.label(goal, "this adds it")),
        _ => check_no_let(&name.text, &name.span, settings),
    }
}

pub(super) fn check_no_let(variable: &str, span: &Span, block: &Settings) -> Result<(), Diagnostic> {
    let Some(binding) = block.get(&Key::Let(variable.into())) else { return Ok(()) };
    let error = Diagnostic::error(format!("`{variable}` is both a variable and a `let`"))
        .label(&binding.span, "the `let`")
        .label(span, "the variable");
    Err(error.help(format!(
        "`next {variable} = …` changes a variable in a move, and `state {variable} = …` gives it another first value"
    )))
}

fn domain(name: &str, environment: Environment) -> Result<Option<Domain>, Diagnostic> {
    let Some(SettingValue::Variable { domain: Some(expr), .. }) = environment.settings.form(&Key::Domain(name.into()))
    else {
        return Ok(None);
    };
    let mut is_range = false;
    let constant = environment.constant_by(|lowering| {
        let (term, kind) = lowering.lower_keeping_range(expr);
        let collection = Typed { term, kind, span: expr.span.clone() };
        let item = lowering.item_of(&collection);
        match collection.term {
            Term::Apply(Operation::Range, ends, span) if item == Type::Number => {
                is_range = true;
                (Term::Apply(Operation::List, ends, span), item)
            }
            other => (Term::Apply(Operation::Set, vec![other], expr.span.clone()), item),
        }
    });
    let Some((value, kind)) = constant? else { return Ok(None) };
    let members = || {
        let items = value.items()?;
        Ok(if is_range { Members::Between(items[0].as_whole()?, items[1].as_whole()?) } else { Members::Listed(items) })
    };
    let members = members().map_err(|error| *located(error, &expr.span))?;
    Ok(Some(Domain { members, kind: environment.types.resolved(&kind), span: expr.span.clone() }))
}

/// Holds a variable's type to its domain's, once all that the `next` lines say of it is known.
pub(super) fn check_domain(variable: &Variable, types: &Inference) -> Result<(), Diagnostic> {
    let Some(domain) = &variable.domain else { return Ok(()) };
    let whole = types.resolved(&variable.kind);
    let mut part = &whole;
    while let Some(item) = part.item().filter(|_| part.depth() > domain.kind.depth()) {
        part = item;
    }
    if types.unify(part, &domain.kind, &domain.span) {
        return Ok(());
    }
    let (actual, member) = (types.describe(&whole), types.describe(&domain.kind));
    let error = Diagnostic::error(format!("`{}` does not fit its domain", variable.name));
    Err(error
        .label(&variable.span, format!("this is {actual}"))
        .label(&domain.span, format!("each item of this is {member}")))
}
