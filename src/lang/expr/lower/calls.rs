//! Calls: of a `let`, of a function of the language, or of one of the world's.

use super::lowering::{Local, Lowered, Lowering, Scope, Typed};
use super::names::LetBody;
use crate::base::number::Number;
use crate::base::source::wording::{count, quote, series};
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::environment::{Parameters, Resolution, WorldFunction};
use crate::lang::expr::fault::with_call;
use crate::lang::expr::operation::Operation;
use crate::lang::expr::term::{Function, Term};
use crate::lang::expr::types::Type;
use crate::lang::expr::value::{Items, Value};
use crate::lang::syntax::{Expr, ExprKind, Key, Settings, Word};

/// This is a function of the language itself, by how its arguments are checked.
#[derive(Clone, Copy)]
enum BuiltIn {
    OfNumber(Function),
    /// `min` and `max`, as they go for numbers alone and with collections.
    Extreme(Function, Operation),
    /// Of one collection or text.
    OfCollection(Operation),
    /// A Rust function of so many numbers, which never fails. The rest of the program needs to know nothing of it.
    Native(usize, fn(&[Number]) -> Number),
    IndexOf,
    SpanningTree,
    Files,
}

const BUILT_IN: [(&str, BuiltIn); 27] = [
    ("abs", BuiltIn::OfNumber(Function::Abs)),
    ("min", BuiltIn::Extreme(Function::Min, Operation::Min)),
    ("max", BuiltIn::Extreme(Function::Max, Operation::Max)),
    ("sqrt", BuiltIn::OfNumber(Function::Sqrt)),
    ("floor", BuiltIn::OfNumber(Function::Floor)),
    ("ceil", BuiltIn::OfNumber(Function::Ceil)),
    ("round", BuiltIn::OfNumber(Function::Round)),
    ("sin", BuiltIn::Native(1, |angle| angle[0].sin())),
    ("cos", BuiltIn::Native(1, |angle| angle[0].cos())),
    ("atan2", BuiltIn::Native(2, |point| point[0].atan2(point[1]))),
    ("set", BuiltIn::OfCollection(Operation::Set)),
    ("len", BuiltIn::OfCollection(Operation::Len)),
    ("sum", BuiltIn::OfCollection(Operation::Sum)),
    ("count", BuiltIn::OfCollection(Operation::Count)),
    ("any", BuiltIn::OfCollection(Operation::Any)),
    ("all", BuiltIn::OfCollection(Operation::All)),
    ("reverse", BuiltIn::OfCollection(Operation::Reverse)),
    ("sorted", BuiltIn::OfCollection(Operation::Sorted)),
    ("permutations", BuiltIn::OfCollection(Operation::Permutations)),
    ("indices", BuiltIn::OfCollection(Operation::Indices)),
    ("lower", BuiltIn::OfCollection(Operation::Lower)),
    ("lines", BuiltIn::OfCollection(Operation::Lines)),
    ("words", BuiltIn::OfCollection(Operation::Words)),
    ("numbers", BuiltIn::OfCollection(Operation::Numbers)),
    ("index", BuiltIn::IndexOf),
    ("spanning_tree", BuiltIn::SpanningTree),
    ("files", BuiltIn::Files),
];

/// Functions of Python's, and what does their work here.
const PYTHON_FUNCTIONS: [(&str, &str); 6] = [
    ("range", "a range has both its ends: `range(n)` is `0..n - 1`"),
    ("enumerate", "go through the indices: `for i in indices(xs)`"),
    ("reversed", "write `reverse( )`"),
    ("list", "`[x for x in C]` makes a list"),
    ("tuple", "there are no tuples, and a list can be part of a state"),
    ("frozenset", "write `set( )`"),
];

pub fn built_in_functions() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|(name, _)| *name)
}

fn takes(name: &str, what: &str, span: &Span) -> Diagnostic {
    Diagnostic::at(span, format!("`{name}` takes {what}"))
}

impl<'a, S: Scope> Lowering<'a, S> {
    /// The parameters and body of `let name(…)`.
    pub(super) fn function(&self, name: &str) -> Option<(&'a [Word], LetBody<'a>)> {
        let defined = |block: &'a Settings, is_in_move| {
            block.function(name).map(|(parameters, body)| (parameters, LetBody { body, is_in_move }))
        };
        self.move_block.and_then(|block| defined(block, true)).or_else(|| defined(self.environment.settings, false))
    }

    /// Whether a `let` hides the built-in function `name`.
    pub fn defines_function(&self, name: &str) -> bool {
        self.function(name).is_some()
    }

    pub(super) fn call(&mut self, name: &Span, arguments: &[Expr], span: &Span) -> Lowered<S::Input> {
        if name.text() == "spanning_tree" && !self.defines_function(name.text()) {
            return self.spanning_tree(arguments, span);
        }
        // Worked out as a constant list, a `for` could no longer stop at the item that decides.
        if let ("any" | "all", [Expr { kind: ExprKind::Comprehension { item, clauses }, span: argument_span, .. }]) =
            (name.text(), arguments)
        {
            let (term, kind) = self.comprehension(item, clauses, argument_span);
            return self.call_with(name, vec![Typed { term, kind, span: argument_span.clone() }], span);
        }
        // An argument may have to wait in a slot while the later ones are worked out.
        let first_slot = self.next_slot;
        let mut lowered = Vec::new();
        for argument in arguments {
            lowered.push(self.typed(argument));
            self.next_slot += 1;
        }
        self.next_slot = first_slot;
        self.call_with(name, lowered, span)
    }

    /// Lowers a call whose arguments are lowered already.
    pub fn call_with(&mut self, name: &Span, arguments: Vec<Typed<S::Input>>, span: &Span) -> Lowered<S::Input> {
        let text = name.text();
        if let Some((parameters, definition)) = self.function(text) {
            self.invoke(text, parameters, definition, arguments, span)
        } else if let Some(&(_, function)) = BUILT_IN.iter().find(|(known, _)| *known == text) {
            self.built_in_call(text, function, arguments, span)
        } else if let Some(resolution) = self.environment.builtins.function(text) {
            self.native(text, resolution, arguments, span)
        } else {
            Err(self.unknown_function(name, span))
        }
    }

    fn unknown_function(&self, name: &Span, span: &Span) -> Diagnostic {
        let (text, settings) = (name.text(), self.environment.settings);
        if let Some((_, help)) = PYTHON_FUNCTIONS.iter().find(|(python, _)| *python == text) {
            return Diagnostic::at(name, format!("unknown function `{text}`")).help(*help);
        } else if self.scope.lookup(text).is_some() || self.is_bound_nearby(text) || settings.binding(text).is_some() {
            let error = Diagnostic::at(span, format!("{} takes no arguments", quote(text)));
            return if text.contains('.') {
                error.help("there are no methods: write `len(xs)`, `index(xs, x)` or `xs + [x]`")
            } else {
                error
            };
        }
        let offered = [self.scope.names(), self.environment.builtins.names()].concat();
        let defined = self.move_block.into_iter().chain([settings]).flat_map(Settings::iter);
        let defined = defined
            .filter_map(|setting| if let Key::Function(name) = &setting.key { Some(name.as_str()) } else { None });
        let mut known: Vec<&str> = built_in_functions().collect();
        known.extend(offered.iter().filter_map(|name| name.strip_suffix('(')));
        known.extend(defined);
        Diagnostic::unknown(name, "function", text, &known)
    }

    /// Lowers a call of a `let`. Its body is lowered anew for each call, with the types of these arguments.
    fn invoke(
        &mut self,
        name: &str,
        parameters: &[Word],
        definition: LetBody<'a>,
        arguments: Vec<Typed<S::Input>>,
        span: &Span,
    ) -> Lowered<S::Input> {
        if let ExprKind::Invalid = definition.body.kind {
            return Ok(self.poison());
        } else if arguments.len() != parameters.len() {
            let error = takes(name, &format!("{}, not {}", count(parameters.len(), "argument"), arguments.len()), span);
            return Err(error.label(&parameters[0].span.to(&parameters[parameters.len() - 1].span), "its parameters"));
        }
        let (first_slot, mut locals, mut in_slots) = (self.next_slot, Vec::new(), Vec::new());
        for (parameter, Typed { term, kind, .. }) in parameters.iter().zip(arguments) {
            // A constant or a name goes straight into the body, where it can be folded or recognised.
            let is_plain = term.is_constant() || matches!(term, Term::Input(_) | Term::Local(_));
            let term = if is_plain {
                term
            } else {
                in_slots.push(term);
                Term::Local(first_slot + in_slots.len() - 1)
            };
            locals.push(Local { name: parameter.text.clone(), term, kind });
        }
        let known_errors = self.errors.0.len();
        self.next_slot += in_slots.len();
        let lowered = self.body(name, definition, locals, span);
        self.next_slot = first_slot;
        let in_body = self.errors.0.split_off(known_errors);
        self.errors.0.extend(in_body.into_iter().map(|error| with_call(error, span)));
        let (body, kind) = lowered?;
        if in_slots.is_empty() && matches!(body, Term::Apply(Operation::Range, ..)) {
            return Ok((body, kind));
        }
        Ok((Term::Invoke { first_slot, arguments: in_slots, body: Box::new(body), span: span.clone() }, kind))
    }

    /// Lowers a call of a function that the world provides.
    pub fn native(
        &mut self,
        name: &str,
        resolution: Resolution<WorldFunction>,
        arguments: Vec<Typed<S::Input>>,
        span: &Span,
    ) -> Lowered<S::Input> {
        let WorldFunction { parameters, result, function } = match resolution {
            Resolution::Given(native) => native,
            Resolution::Refused(why) => {
                return Err(Diagnostic::at(span, format!("`{name}` cannot be used here: {why}")));
            }
            Resolution::Broken => return Ok(self.poison()),
        };
        let kinds = match parameters {
            Parameters::Listed { kinds, optional }
                if (kinds.len() - optional..=kinds.len()).contains(&arguments.len()) =>
            {
                kinds
            }
            Parameters::Listed { kinds, .. } if kinds.is_empty() => return Err(takes(name, "no arguments", span)),
            Parameters::Listed { kinds, optional } => {
                let mut wanted: Vec<String> = kinds.iter().map(|kind| self.describe(kind)).collect();
                wanted[kinds.len() - optional..].iter_mut().for_each(|kind| kind.insert_str(0, "maybe "));
                return Err(takes(name, &series(&wanted, "and"), span));
            }
            Parameters::Texts => {
                arguments.iter().map(|argument| self.item_or_collection_of(argument, Type::Text)).collect()
            }
        };
        let terms = arguments.into_iter().zip(kinds).map(|(argument, kind)| self.fit(argument, &kind, None)).collect();
        Ok((Term::Native { name: name.into(), function, arguments: terms, span: span.clone() }, result))
    }

    /// What is wanted of an argument that may be an `item`, or a list or set of them.
    fn item_or_collection_of(&self, argument: &Typed<S::Input>, item: Type) -> Type {
        match self.outermost(&argument.kind) {
            Type::List(_) => Type::list(item),
            Type::Set(_) => Type::set(item),
            Type::Open(_) => Type::Unknown,
            _ => item,
        }
    }

    fn built_in_call(
        &mut self,
        name: &str,
        function: BuiltIn,
        mut arguments: Vec<Typed<S::Input>>,
        span: &Span,
    ) -> Lowered<S::Input> {
        match (function, arguments.len()) {
            (BuiltIn::OfNumber(function), 1) => {
                let argument = self.fit(arguments.remove(0), &Type::Number, None);
                Ok((Term::Call(function, vec![argument], span.clone()), Type::Number))
            }
            (BuiltIn::Extreme(function, operation), 1..) => {
                let kinds: Vec<Type> =
                    arguments.iter().map(|argument| self.item_or_collection_of(argument, Type::Number)).collect();
                let terms =
                    arguments.into_iter().zip(&kinds).map(|(argument, kind)| self.fit(argument, kind, None)).collect();
                let term = if kinds.iter().all(|kind| *kind == Type::Number) {
                    Term::Call(function, terms, span.clone())
                } else {
                    Term::Apply(operation, terms, span.clone())
                };
                Ok((term, Type::Number))
            }
            (BuiltIn::Native(count, function), _) => {
                let native = WorldFunction::new(&vec![Type::Number; count], Type::Number, move |values| {
                    let numbers: Vec<Number> = values.iter().map(Value::as_number).collect::<Result<_, _>>()?;
                    Ok(Value::Number(function(&numbers)))
                });
                self.native(name, Resolution::Given(native), arguments, span)
            }
            (BuiltIn::OfCollection(Operation::Set), 0) => {
                Ok((Value::Set(Items::default()).into(), Type::set(self.environment.types.open())))
            }
            (BuiltIn::OfCollection(operation), 1) => self.of_collection(operation, arguments.remove(0), span),
            (BuiltIn::IndexOf, 2) => {
                let (collection, item) = (arguments.remove(0), arguments.remove(0));
                let wanted = self.item_of(&collection);
                let item = self.fit(item, &wanted, Some((&collection.span, "each item of this is")));
                Ok((Term::Apply(Operation::IndexOf, vec![collection.term, item], span.clone()), Type::Number))
            }
            (BuiltIn::Files, 1) => self.files(arguments.remove(0), span),
            (BuiltIn::Files, _) => Err(takes(name, "one pattern, such as `\"maps/*.txt\"`", span)),
            (BuiltIn::OfNumber(_), _) => Err(takes(name, "one number", span)),
            (BuiltIn::Extreme(..), _) => Err(takes(name, "numbers, or collections of them", span)),
            (BuiltIn::OfCollection(_), _) => {
                Err(takes(name, "one argument", span).help(format!("several values make one list: `{name}([a, b])`")))
            }
            (BuiltIn::IndexOf, _) => Err(takes(name, "a collection and an item", span)),
            (BuiltIn::SpanningTree, _) => Err(takes(name, "a collection and the name of a function", span)),
        }
    }

    fn of_collection(&mut self, operation: Operation, collection: Typed<S::Input>, span: &Span) -> Lowered<S::Input> {
        use Operation::*;
        let is_of_text = matches!(operation, Lower | Lines | Words | Numbers);
        let item = if is_of_text { Type::Text } else { self.item_of(&collection) };
        let (wanted_item, result) = match operation {
            Len => (None, Type::Number),
            Sum => (Some(Type::Number), Type::Number),
            Count => (Some(Type::Bool), Type::Number),
            Any | All => (Some(Type::Bool), Type::Bool),
            Set if matches!(self.outermost(&item), Type::Set(_)) => {
                return Err(Diagnostic::at(&collection.span, "a set's items cannot be sets")
                    .help("`sorted( )` makes a list of each"));
            }
            Set => (None, Type::set(item.clone())),
            Reverse if self.outermost(&collection.kind).item().is_none() => (None, collection.kind.clone()),
            Reverse | Sorted => (None, Type::list(item.clone())),
            Permutations => (None, Type::list(Type::list(item.clone()))),
            Indices | Numbers => (None, Type::list(Type::Number)),
            Lines | Words => (None, Type::list(Type::Text)),
            Lower => (None, Type::Text),
            List | Range | In | Index | Slice | Plus | Minus | Min | Max | IndexOf => {
                unreachable!("{operation:?} is no function of one collection")
            }
        };
        if let Some(wanted) = wanted_item.filter(|wanted| !self.environment.types.unify(&item, wanted, span)) {
            let error = self.wrong_type(&collection, &self.describe(&Type::list(wanted.clone())));
            return Err(match (operation, self.outermost(&item)) {
                (Sum, Type::Bool) => error.help("`count( )` says how many are true"),
                (Count, _) => error.help("`count` says how many are true, and `len` how many there are"),
                _ => error,
            });
        }
        let term = if is_of_text { self.fit(collection, &Type::Text, None) } else { collection.term };
        Ok(match (operation, term) {
            (Any | All, Term::Loop(mut looped)) if looped.decided_by.is_none() => {
                looped.decided_by = Some(operation == Any);
                (Term::Loop(looped), result)
            }
            (_, term) => (Term::Apply(operation, vec![term], span.clone()), result),
        })
    }

    fn spanning_tree(&mut self, arguments: &[Expr], span: &Span) -> Lowered<S::Input> {
        let [items, Expr { kind: ExprKind::Name(function), .. }] = arguments else {
            return Err(takes("spanning_tree", "a collection and the name of a function", span)
                .help("for example `spanning_tree(remaining, distance)`"));
        };
        let (items, first_slot) = (self.typed(items), self.next_slot);
        let kind = self.item_of(&items);
        let ends = [first_slot, first_slot + 1].map(|slot| Typed {
            term: Term::Local(slot),
            kind: kind.clone(),
            span: items.span.clone(),
        });
        self.next_slot += 2;
        let weight = self.call_with(function, ends.into(), function);
        self.next_slot = first_slot;
        let (term, kind) = weight?;
        let weight = self.fit(Typed { term, kind, span: function.clone() }, &Type::Number, None);
        Ok((Term::SpanningTree { first_slot, parts: Box::new([items.term, weight]) }, Type::Number))
    }
}
