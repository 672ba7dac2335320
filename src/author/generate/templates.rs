//! What the templates of `input` and `arguments` tell a program about sizes.

use std::collections::BTreeSet;

use crate::base::source::Diagnostics;
use crate::check::model::Run;
use crate::lang::expr::{WrittenPiece, parse_template};
use crate::lang::syntax::{Expr, ExprKind, FieldKind, Key, SettingValue, Settings, WrittenField};
use crate::solve::world::Geometry;
use crate::solve::world::made_up::{SentLayout, SentSizes};

/// The templates of a run's `input` and `arguments`, as they are written.
pub struct Templates<'a> {
    run: &'a Run,
    pieces: Vec<WrittenPiece>,
}

/// A size that an expression reads: `width`, `height`, or the `len` of what has this name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Size<'a> {
    Width,
    Height,
    LengthOf(&'a str),
}

impl<'a> Templates<'a> {
    pub fn of(run: &'a Run) -> Self {
        let mut pieces = Vec::new();
        for setting in run.settings.iter() {
            let texts = match (&setting.key, &setting.value) {
                (Key::Input(_), SettingValue::Channel { text, .. }) => std::slice::from_ref(text),
                (Key::Arguments, SettingValue::Texts(texts)) => texts,
                _ => &[],
            };
            let texts = texts.iter().filter_map(|text| run.text(text).ok());
            pieces.extend(texts.flat_map(|text| parse_template(&text, &mut Diagnostics::default())));
        }
        Self { run, pieces }
    }

    /// The whole numbers that stand in them as plain text.
    pub fn literal_numbers(&self) -> Vec<i64> {
        let mut numbers = Vec::new();
        for piece in &self.pieces {
            let WrittenPiece::Literal(literal) = piece else { continue };
            let words = literal.split(|c: char| !c.is_alphanumeric() && c != '.');
            numbers.extend(words.filter_map(|word| word.parse::<i64>().ok()));
        }
        numbers
    }

    pub fn sends_length_of(&self, list: &str) -> bool {
        self.sends(Size::LengthOf(list))
    }

    pub fn sizes_of_world(&self) -> SentSizes {
        let as_numbers = match self.run.problem.space.backdrop() {
            Geometry::Nodes(_) => {
                [self.sends_length_of("nodes"), self.sends_length_of("edges") || self.sends_length_of("written_edges")]
            }
            _ => [self.sends(Size::Width), self.sends(Size::Height)],
        };
        let is_world = |field: &&WrittenField| {
            matches!(self.run.settings.resolve(&field.expr).name(), Some("grid" | "edges" | "written_edges"))
        };
        let layout = match self.fields().into_iter().find(is_world) {
            Some(WrittenField { separator: None, .. }) => SentLayout::Lines,
            Some(_) => SentLayout::OneLine,
            None => SentLayout::Other,
        };
        SentSizes { as_numbers, layout }
    }

    /// All the fields, with those inside an `{each …}`.
    fn fields(&self) -> Vec<&WrittenField> {
        let (mut pending, mut fields) = (Vec::from_iter(&self.pieces), Vec::new());
        while let Some(piece) = pending.pop() {
            match piece {
                WrittenPiece::Literal(_) => {}
                WrittenPiece::Field(field) => fields.push(field),
                WrittenPiece::Each(field, body) => {
                    fields.push(field);
                    pending.extend(body);
                }
            }
        }
        fields
    }

    /// Whether some value depends on `size` and on no other. `{width - 1}` sends the width, but `{width * height}` does
    /// not.
    fn sends(&self, size: Size) -> bool {
        let settings = &self.run.settings;
        let mut values = Vec::new();
        for field in self.fields().into_iter().filter(|field| matches!(field.kind, FieldKind::Value)) {
            let expr = settings.resolve(&field.expr);
            match expr.kind {
                ExprKind::Pair(_) | ExprKind::Tuple(_) | ExprKind::List { .. } => values.extend(expr.children()),
                ExprKind::Comprehension { .. } => {}
                _ => values.push(expr),
            }
        }
        values.into_iter().any(|value| sizes_read(value, settings).iter().eq([&size]))
    }
}

/// The sizes that are read by `expr` itself, or by the `let`s that it uses.
fn sizes_read<'a>(expr: &'a Expr, settings: &'a Settings) -> BTreeSet<Size<'a>> {
    let (mut pending, mut followed, mut sizes) = (vec![expr], BTreeSet::new(), BTreeSet::new());
    while let Some(expr) = pending.pop() {
        pending.extend(expr.children());
        match (&expr.kind, expr.name()) {
            (ExprKind::Call(function, arguments), _) if function.text() == "len" => {
                sizes.extend(arguments.iter().filter_map(Expr::name).map(Size::LengthOf));
            }
            (_, Some(name)) if settings.binding(name).is_some() => {
                pending.extend(settings.binding(name).filter(|_| followed.insert(name)));
            }
            (_, Some("width")) => _ = sizes.insert(Size::Width),
            (_, Some("height")) => _ = sizes.insert(Size::Height),
            _ => {}
        }
    }
    sizes
}
