//! What a program is sent: `arguments` and `input`, filled in.

use std::path::PathBuf;

use super::protocol::{InputSection, InputTemplate, Protocol};
use super::run::Run;
use crate::base::source::Diagnostic;
use crate::base::source::wording::quote;
use crate::lang::expr::{Fault, Value};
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
        Ok(message)
    }

    /// Fails where the first case's own message would, without writing out a world that thousands of runs may share.
    pub fn check_first_case(&self) -> Result<(), Fault> {
        let without_world = |input: &Input| match input {
            Input::Sent(SentValue::LaidOut(SentText::World, _)) => Ok(Value::text("")),
            _ => read(self, self.0[0].0, input),
        };
        let mut sections = self.protocol().templates().flat_map(|template| &template.sections);
        sections.try_for_each(|section| section.template.fill(&without_world, &mut as_words).map(drop))
    }

    /// `template` picks the same argument or input of each case.
    fn text(&self, template: impl Fn(&'a Protocol) -> &'a InputTemplate) -> Result<String, Fault> {
        let mut text = String::new();
        for (index, section) in template(self.protocol()).sections.iter().enumerate() {
            let fill = |(run, protocol): (&Run, &'a Protocol)| {
                template(protocol).sections[index].template.fill(&|input| read(self, run, input), &mut as_words)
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
fn read(batch: &CaseBatch, run: &Run, input: &Input) -> Result<Value, Fault> {
    let (problem, space) = (&run.problem, &*run.problem.space);
    match input {
        Input::Sent(SentValue::Cases) => {
            Value::list(batch.0.iter().map(|(run, _)| Value::text(run.span.text().trim_matches('"'))))
        }
        Input::Sent(SentValue::Starts) => problem.place_values(&problem.starts),
        Input::Sent(SentValue::Goals) => problem.place_values(&problem.goal.states),
        Input::Sent(SentValue::Edges { as_written }) => space.edge_values(*as_written),
        Input::Sent(SentValue::LaidOut(layout, separator)) => {
            let Rows { lines, gap } = rows(problem, layout)?;
            Ok(Value::text(&match separator {
                Some(separator) => lines.concat().join(separator),
                None => lines.iter().map(|line| line.join(gap)).collect::<Vec<_>>().join("\n"),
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
