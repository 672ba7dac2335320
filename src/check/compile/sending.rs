//! Compiles the templates of `arguments` and `input`.

use crate::base::source::{Diagnostic, Diagnostics, Span, Text};
use crate::check::model::{Run, Section, Sending};
use crate::lang::expr::{Lowering, Slot, Term, Type, WrittenPiece, parse_template};
use crate::lang::syntax::{ExprKind, Field, FieldKind, Unit};
use crate::solve::world::{Built, Context, Input, Layout, Names, Sent};

/// The field with which a template ends, if no line end is to be added.
const NO_LINE_END: &str = "no_line_end";

pub fn sending(run: &Run, world: &Built, text: &Text, errors: &mut Diagnostics) -> Sending {
    let mut pieces = parse_template(text, errors);
    let is_marker = |piece: &mut WrittenPiece| matches!(piece, WrittenPiece::Field(field) if field.expr.name() == Some(NO_LINE_END));
    let ends_line = pieces.pop_if(is_marker).is_none();
    let environment = world.environment(&run.settings, &run.assets.sources);
    let mut lowering = Lowering::new(world.names(Context::Sending), environment, errors);
    let section = |piece: &WrittenPiece| {
        let (body, case_separator) = match piece {
            WrittenPiece::Each(Field { kind: FieldKind::EachOf(Unit::Case), separator, .. }, body) => {
                (&body[..], Some(separator.clone().unwrap_or("\n".into())))
            }
            _ => (std::slice::from_ref(piece), None),
        };
        let span = match piece {
            WrittenPiece::Literal(_) => &text.span,
            WrittenPiece::Field(field) | WrittenPiece::Each(field, _) => &field.expr.span,
        };
        let template = lowering.template(body, &|lowering, field| slot(run, lowering, field));
        Section { template, case_separator, span: span.clone() }
    };
    Sending { sections: pieces.iter().map(section).collect(), ends_line }
}

fn slot(run: &Run, lowering: &mut Lowering<Names>, Field { expr, separator, .. }: &Field) -> Slot<Input> {
    let resolved = lowering.resolve(expr);
    let name = resolved.name().filter(|name| !lowering.is_bound_nearby(name) && !run.settings.declares_variable(name));
    if let Some(layout) = name.and_then(|name| layout(run, name, &expr.span)) {
        let input = lowering.errors.keep(layout).map(|layout| Input::Sent(Sent::LaidOut(layout, separator.clone())));
        return Slot { term: input.map_or(Term::Bool(false), Term::Input), kind: Type::Text, separator: None };
    }
    let (term, kind) = lowering.lower(expr);
    if matches!(resolved.kind, ExprKind::Pair(_))
        && kind == Type::Cell
        && term.is_constant()
        && run.problem.starts[0].place().is_some()
    {
        lowering.errors.keep(run.problem.space.existing_state(expr, lowering.environment));
    }
    Slot { term, kind, separator: separator.clone() }
}

/// `None` if `name` is an ordinary value.
fn layout(run: &Run, name: &str, span: &Span) -> Option<Result<Layout, Diagnostic>> {
    let space = &run.problem.space;
    Some(match name {
        NO_LINE_END => Err(Diagnostic::at(span, format!("`{{{NO_LINE_END}}}` must be the last thing in its template"))),
        "start" => Ok(Layout::Starts),
        "goal" if run.problem.goal.states.is_empty() => {
            Err(Diagnostic::at(span, "this goal names no place, so there is no `goal` to send"))
        }
        "goal" => Ok(Layout::Goals),
        "estimates" if space.named_states().is_some() => Ok(Layout::Estimates),
        _ if Some(name) == space.table_name() => Ok(Layout::World),
        "grid" | "edges" | "estimates" => {
            Err(Diagnostic::at(span, format!("a {} has no `{name}` to send", space.name())))
        }
        _ => return None,
    })
}
