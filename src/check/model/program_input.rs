//! What a program is sent: `arguments` and `input`, filled in, and what a call gives it.

use std::path::PathBuf;

use super::call::Call;
use super::protocol::{InputSection, InputTemplate, Protocol};
use super::run::Run;
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::lang::expr::{Fault, Value};
use crate::lang::syntax::{Called, Key};
use crate::solve::search::State;
use crate::solve::world::{Input, Problem, Rows, SentText, SentValue};

/// The runs that one start of a program serves: a run alone, or the cases that are sent together.
pub struct CaseBatch<'a>(pub Vec<(&'a Run, &'a Protocol)>);

/// The arguments and inputs of one start of a program, as text.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct ProgramInput {
    pub arguments: Vec<String>,
    /// Each with its file, unless it goes to standard input.
    pub inputs: Vec<(Option<PathBuf>, String)>,
    pub call: Option<CallInput>,
}

/// The code of a call, and the parts of the problem that it tells the student's functions about, as text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CallInput {
    /// Each with what it calls.
    pub codes: Vec<(&'static str, String)>,
    /// Each with its name, such as `grid` or `let.fuel`.
    pub given: Vec<(String, String)>,
}

impl CallInput {
    fn new(run: &Run, call: &Call) -> Result<Self, Fault> {
        let (problem, space) = (&run.problem, &*run.problem.space);
        let is_given = |names: &[&str]| call.hands_over_problem() || names.iter().any(|name| call.mentions(name));
        let text = |layout: SentText| rows(problem, &layout).map(|rows| rows.text());
        let mut given = Vec::new();
        if let Some(name) = space.table_name().filter(|_| is_given(&["grid"])) {
            given.push((name.into(), text(SentText::World)?));
        }
        // A heuristic alone can be asked about any state.
        if is_given(&["start", "starts"]) || (call.calls(Called::Heuristic) && !call.calls(Called::Problem)) {
            given.push(("start".into(), problem.starts.iter().map(|start| space.show(start) + "\n").collect()));
        }
        if is_given(&["goal", "goals"]) && !problem.goal.states.is_empty() {
            given.push(("goal".into(), problem.goal.states.iter().map(|goal| space.show(goal) + "\n").collect()));
        }
        let searches_problem = call.calls(Called::Search) && call.hands_over_problem();
        if searches_problem && space.named_states().is_some() && run.settings.get(&Key::Heuristic).is_some() {
            given.push(("h".into(), text(SentText::Estimates)?));
        }
        // A search meets every constant in the problem's answers.
        let is_read = |name: &str| searches_problem || call.mentions(&format!("let.{name}"));
        let constants = call.constants.iter().filter(|(name, _)| is_read(name));
        given.extend(constants.map(|(name, value)| (format!("let.{name}"), value.to_string())));
        Ok(Self { codes: call.codes.iter().map(|code| (code.called.name(), code.text.clone())).collect(), given })
    }
}

impl<'a> CaseBatch<'a> {
    pub fn of_one(run: &'a Run, protocol: &'a Protocol) -> Self {
        Self(vec![(run, protocol)])
    }

    /// The first case's. The others are sent, read and hidden in the same way.
    pub fn protocol(&self) -> &'a Protocol {
        self.0[0].1
    }

    /// Fills in every argument and input.
    pub fn program_input(&self) -> Result<ProgramInput, Fault> {
        let (protocol, mut message) = (self.protocol(), ProgramInput::default());
        for index in 0..protocol.arguments.len() {
            message.arguments.push(self.text(|protocol| &protocol.arguments[index])?);
        }
        for (index, (file, template)) in protocol.inputs.iter().enumerate() {
            let text = self.text(|protocol| &protocol.inputs[index].1)?;
            let lacks_line_end = template.ends_line && !text.ends_with('\n');
            message.inputs.push((file.clone(), if lacks_line_end { text + "\n" } else { text }));
        }
        message.call = protocol.call.as_ref().map(|call| CallInput::new(self.0[0].0, call)).transpose()?;
        Ok(message)
    }

    /// Fails where the first case's own message would, without writing out a world that thousands of runs may share.
    pub fn check_first_case(&self) -> Result<(), Fault> {
        let names = self.names()?;
        let without_world = |input: &Input| match input {
            Input::Sent(SentValue::LaidOut(SentText::World, _)) => Ok(Value::text("")),
            _ => read(&names, self.0[0].0, input),
        };
        let mut sections = self.protocol().templates().flat_map(|template| &template.sections);
        sections.try_for_each(|section| section.template.fill(&without_world, &mut as_words).map(drop))
    }

    /// The value of `cases`.
    fn names(&self) -> Result<Value, Fault> {
        Value::list(self.0.iter().map(|(run, _)| Value::text(&run.own_name)))
    }

    /// `template` picks the same argument or input of each case.
    fn text(&self, template: impl Fn(&'a Protocol) -> &'a InputTemplate) -> Result<String, Fault> {
        let (mut text, names) = (String::new(), self.names()?);
        for (index, section) in template(self.protocol()).sections.iter().enumerate() {
            let fill = |(run, protocol): (&Run, &'a Protocol)| {
                template(protocol).sections[index].template.fill(&|input| read(&names, run, input), &mut as_words)
            };
            let first_text = fill(self.0[0])?;
            text += &first_text;
            for &case in &self.0[1..] {
                match (&section.case_separator, fill(case)?) {
                    (Some(separator), case_text) => text.extend([separator, &case_text].map(String::as_str)),
                    (None, case_text) if case_text == first_text => {}
                    (None, _) => return Err(differs(section, [self.0[0].0, case.0])),
                }
                if text.len() > MOST_BYTES {
                    return Err(
                        Diagnostic::at(&section.span, format!("this sends more than {} MB", MOST_BYTES >> 20)).into()
                    );
                }
            }
        }
        Ok(text)
    }
}

/// The most that one argument or input may have.
const MOST_BYTES: usize = 128 << 20;

/// The error for a section outside `{each case}` that two cases fill in differently.
fn differs(section: &InputSection, cases: [&Run; 2]) -> Fault {
    let [first, second] = cases.map(|run| quote(&run.name));
    let error = Diagnostic::at(
        &section.span,
        format!("this is sent once for all cases, but differs between {first} and {second}"),
    );
    error.help("put it inside an `{each case}`").into()
}

fn as_words(value: &Value, separator: Option<&str>) -> Result<String, Fault> {
    Ok(value.words().join(separator.unwrap_or(" ")))
}

/// The value of one field of a template. A variable has its first value, and `goal` is the first goal.
fn read(case_names: &Value, run: &Run, input: &Input) -> Result<Value, Fault> {
    let (problem, space) = (&run.problem, &*run.problem.space);
    match input {
        Input::Sent(SentValue::Cases) => Ok(case_names.clone()),
        Input::Sent(SentValue::Starts) => problem.place_values(&problem.starts),
        Input::Sent(SentValue::Goals) => problem.place_values(&problem.goal.states),
        Input::Sent(SentValue::Edges { as_written }) => space.edge_values(*as_written),
        Input::Sent(SentValue::LaidOut(layout, separator)) => {
            let rows = rows(problem, layout)?;
            Ok(Value::text(&match separator {
                Some(separator) => rows.lines.concat().join(separator),
                None => rows.text(),
            }))
        }
        _ => {
            let mut context = space.context_of_state(&problem.starts[0]);
            context.places[1] = problem.goal.states.first().and_then(State::place).unwrap_or_default();
            context.read(space, input)
        }
    }
}

/// The text of `{grid}`, `{estimates}` or the like, as lines of words.
fn rows(problem: &Problem, layout: &SentText) -> Result<Rows, Fault> {
    let space = &*problem.space;
    let with_estimate = |state: &State| Ok(vec![space.show(&state.bare()), problem.checked_estimate(state)?.in_full()]);
    let lines = match layout {
        SentText::World => return Ok(space.table()),
        SentText::Estimates => {
            space.named_states().iter().flatten().map(with_estimate).collect::<Result<_, Fault>>()?
        }
        SentText::Starts => problem.starts.iter().flat_map(|start| space.state_words(start)).collect(),
        SentText::Goals => problem.goal.states.iter().flat_map(|goal| space.state_words(goal)).collect(),
    };
    Ok(Rows { lines, gap: " " })
}
