//! Compiles the templates of `arguments` and `input`.

use crate::base::source::{Diagnostic, Diagnostics, Span, Text};
use crate::check::model::{InputSection, InputTemplate, Run};
use crate::lang::expr::{Lowering, TemplateField, Term, Type, WrittenPiece, parse_template};
use crate::lang::syntax::{EachUnit, ExprKind, FieldKind, WrittenField};
use crate::solve::world::{Input, NameScope, PartialProblem, SentText, SentValue, SettingKind};

/// The field with which a template ends, if no line end is to be added.
const NO_LINE_END: &str = "no_line_end";

/// Compiles the `text` of one argument or input.
pub fn input_template(run: &Run, world: &PartialProblem, text: &Text, errors: &mut Diagnostics) -> InputTemplate {
    let mut pieces = parse_template(text, errors);
    let is_marker = |piece: &mut WrittenPiece| matches!(piece, WrittenPiece::Field(field) if field.expr.name() == Some(NO_LINE_END));
    let ends_line = pieces.pop_if(is_marker).is_none();
    let environment = world.environment(&run.settings, &run.assets.sources);
    let mut lowering = Lowering::new(world.names(SettingKind::Sending), environment, errors);
    let section = |piece: &WrittenPiece| {
        let (body, case_separator) = match piece {
            WrittenPiece::Each(WrittenField { kind: FieldKind::EachOf(EachUnit::Case), separator, .. }, body) => {
                (&body[..], Some(separator.clone().unwrap_or("\n".into())))
            }
            _ => (std::slice::from_ref(piece), None),
        };
        let span = match piece {
            WrittenPiece::Literal(_) => &text.span,
            WrittenPiece::Field(field) | WrittenPiece::Each(field, _) => &field.expr.span,
        };
        let template = lowering.template(body, &|lowering, field| template_field(run, lowering, field));
        InputSection { template, case_separator, span: span.clone() }
    };
    InputTemplate { sections: pieces.iter().map(section).collect(), ends_line }
}

/// Compiles one `{…}`.
fn template_field(
    run: &Run,
    lowering: &mut Lowering<NameScope>,
    WrittenField { expr, separator, .. }: &WrittenField,
) -> TemplateField<Input> {
    let resolved = lowering.resolve(expr);
    let name = resolved.name().filter(|name| !lowering.is_bound_nearby(name) && !run.settings.declares_variable(name));
    if let Some(sent_text) = name.and_then(|name| sent_text(run, name, &expr.span)) {
        let input = lowering
            .errors
            .keep(sent_text)
            .map(|sent_text| Input::Sent(SentValue::LaidOut(sent_text, separator.clone())));
        return TemplateField { term: input.map_or(Term::Bool(false), Term::Input), kind: Type::Text, separator: None };
    }
    let (term, kind) = lowering.lower(expr);
    if matches!(resolved.kind, ExprKind::Pair(_))
        && kind == Type::Cell
        && term.is_constant()
        && run.problem.starts[0].place().is_some()
    {
        lowering.errors.keep(run.problem.space.existing_state(expr, lowering.environment));
    }
    TemplateField { term, kind, separator: separator.clone() }
}

/// What `{name}` sends, if it is a text with a layout of its own, such as `{grid}`. `None` for an ordinary value.
fn sent_text(run: &Run, name: &str, span: &Span) -> Option<Result<SentText, Diagnostic>> {
    let space = &run.problem.space;
    Some(match name {
        NO_LINE_END => Err(Diagnostic::at(span, format!("`{{{NO_LINE_END}}}` must be the last thing in its template"))),
        "start" => Ok(SentText::Starts),
        "goal" if run.problem.goal.states.is_empty() => {
            Err(Diagnostic::at(span, "this goal names no place, so there is no `goal` to send"))
        }
        "goal" => Ok(SentText::Goals),
        "estimates" if space.named_states().is_some() => Ok(SentText::Estimates),
        _ if Some(name) == space.table_name() => Ok(SentText::World),
        "grid" | "edges" | "estimates" => {
            Err(Diagnostic::at(span, format!("a {} has no `{name}` to send", space.name())))
        }
        _ => return None,
    })
}
