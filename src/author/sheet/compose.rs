//! Makes one sheet of a scenario's runs. What they all share is said once, and each run is then a part of its own.

use super::conventions::{Wording, conventions};
use super::document::{Block, Document, Reply, Statement};
use super::problem::{HeuristicShown, ProblemStatement};
use super::questions::{Question, asks_for_estimate, questions};
use super::words::has_heuristic;
use crate::base::source::Diagnostic;
use crate::check::evaluate::{Evaluation, Needs};
use crate::check::model::{Clause, Run};
use crate::lang::expr::Fault;
use crate::picture::{FrontierTable, Layouts};
use crate::solve::search::Limits;

/// All that a sheet and its key have to say of one scenario.
pub struct Sheet {
    title: String,
    parts: Vec<Part>,
}

/// One run of a sheet.
struct Part {
    name: String,
    problem: ProblemStatement,
    /// These two are empty unless a question is about the search.
    rules: Vec<Statement>,
    table: Vec<Block>,
    questions: Vec<Question>,
}

/// A document that is being put together.
struct Composer {
    blocks: Vec<Block>,
    is_key: bool,
    questions: usize,
}

impl Sheet {
    pub fn new(title: &str, runs: &[&Run], limits: Limits) -> Result<Self, Diagnostic> {
        let mut layouts = Layouts::default();
        let wording = Wording::of(runs);
        let part = |run: &&Run| {
            let problem = shared_problem(run, runs, &mut layouts);
            problem
                .and_then(|problem| Part::new(run, problem, &wording, limits))
                .map_err(|error| run.with_run_name(*error))
        };
        Ok(Self { title: title.into(), parts: runs.iter().map(part).collect::<Result<_, _>>()? })
    }

    /// The question sheet, or its key.
    pub fn document(&self, is_key: bool) -> Document {
        let (first, mut page) = (&self.parts[0], Composer { blocks: Vec::new(), is_key, questions: 0 });
        let has_one_figure = self.parts.iter().all(|part| part.problem.figure == first.problem.figure);
        let shared_problem = shared(self.parts.iter().map(|part| &part.problem.statements));
        let shared_rules = shared(self.parts.iter().map(|part| &part.rules).filter(|rules| !rules.is_empty()));
        page.blocks.extend(has_one_figure.then(|| Block::Figure(first.problem.figure.clone())));
        page.paragraph(&shared_problem, &[]);
        page.rules(&shared_rules, &[]);
        if let [only] = &self.parts[..] {
            page.questions(&only.questions);
            page.table(only);
        } else {
            let has_one_problem = self.parts.iter().all(|part| part.problem == first.problem);
            let mut shared_questions = shared(self.parts.iter().map(|part| &part.questions));
            shared_questions.retain(|question| has_one_problem && !question.is_of_search);
            page.questions(&shared_questions);
            for (index, part) in self.parts.iter().enumerate() {
                page.blocks.push(Block::Heading(format!("({}) {}", part_letter(index), part.name)));
                if !has_one_figure {
                    page.figure(part, &self.parts[..index]);
                }
                page.paragraph(&part.problem.statements, &shared_problem);
                page.rules(&part.rules, &shared_rules);
                page.questions(part.questions.iter().filter(|question| {
                    !shared_questions.contains(question) && !part.repeats(question, &self.parts[..index])
                }));
                page.table(part);
            }
        }
        Document {
            title: if is_key { format!("{}: key", self.title) } else { self.title.clone() },
            blocks: page.blocks,
        }
    }
}

/// The problem of `run`. If it has no heuristic, and another of `runs` differs only in having one, it is that one's, so
/// that the two share a figure.
fn shared_problem(run: &Run, runs: &[&Run], layouts: &mut Layouts) -> Result<ProblemStatement, Fault> {
    let asks = runs.iter().any(|run| asks_for_estimate(run));
    let shown = if asks { HeuristicShown::InWords } else { HeuristicShown::Fully };
    let own = ProblemStatement::new(run, shown, layouts)?;
    for other in runs.iter().filter(|other| has_heuristic(other) && !has_heuristic(run)) {
        if ProblemStatement::new(other, HeuristicShown::No, layouts)? == own {
            return ProblemStatement::new(other, shown, layouts);
        }
    }
    Ok(own)
}

/// The items that all of `lists` have.
fn shared<'a, T: Clone + PartialEq + 'a>(lists: impl Iterator<Item = &'a Vec<T>> + Clone) -> Vec<T> {
    let first = lists.clone().next().into_iter().flatten();
    first.filter(|item| lists.clone().all(|list| list.contains(item))).cloned().collect()
}

/// A sheet has at most 26 parts.
fn part_letter(index: usize) -> char {
    char::from(b'a' + index as u8)
}

impl Part {
    fn new(run: &Run, problem: ProblemStatement, wording: &Wording, limits: Limits) -> Result<Self, Fault> {
        let limits = run.limits.over(limits);
        let needs = Needs::whole(run.expected_clauses().flat_map(Clause::measures));
        let questions = questions(&Evaluation::new(run, needs, limits))?;
        let mut part = Self { name: run.own_name.clone(), problem, rules: Vec::new(), table: Vec::new(), questions };
        if part.questions.iter().any(|question| question.is_of_search) {
            let table = FrontierTable::new(run, limits)?;
            let caption = Block::Paragraph(format!("The search, step by step ({}):", table.caption()));
            part.table = vec![caption, Block::Table { headings: table.headings(), rows: table.cells() }];
            part.rules = conventions(run, wording)?;
        }
        Ok(part)
    }

    /// Whether one of the `earlier` parts has asked this of the same problem.
    fn repeats(&self, question: &Question, earlier: &[Part]) -> bool {
        let has_asked = |other: &Part| other.problem == self.problem && other.questions.contains(question);
        !question.is_of_search && earlier.iter().any(has_asked)
    }
}

impl Composer {
    fn figure(&mut self, part: &Part, earlier: &[Part]) {
        self.blocks.push(match earlier.iter().position(|other| other.problem.figure == part.problem.figure) {
            Some(index) => Block::Paragraph(format!("Use the figure of ({}).", part_letter(index))),
            None => Block::Figure(part.problem.figure.clone()),
        });
    }

    /// Adds those of `statements` that are not `said` already.
    fn paragraph(&mut self, statements: &[Statement], said: &[Statement]) {
        let (sentences, gaps) = split(statements.iter().filter(|statement| !said.contains(statement)));
        self.blocks.extend((!sentences.is_empty()).then(|| Block::Paragraph(sentences.join(" "))));
        self.blocks.extend(gaps);
    }

    /// The same as a list, if there is more than one.
    fn rules(&mut self, rules: &[Statement], said: &[Statement]) {
        let (sentences, gaps) = split(rules.iter().filter(|rule| !said.contains(rule)));
        match &sentences[..] {
            [] => {}
            [only] => self.blocks.push(Block::Paragraph(only.clone())),
            _ => self.blocks.push(Block::List(sentences)),
        }
        self.blocks.extend(gaps);
    }

    fn questions<'a>(&mut self, questions: impl IntoIterator<Item = &'a Question>) {
        for Question { text, answer, lines, .. } in questions {
            self.questions += 1;
            let reply = if self.is_key { Reply::Answer(answer.clone()) } else { Reply::Room(*lines) };
            self.blocks.push(Block::Question { number: self.questions, text: text.clone(), reply });
        }
    }

    fn table(&mut self, part: &Part) {
        self.blocks.extend(part.table.iter().filter(|_| self.is_key).cloned());
    }
}

/// The sentences, and the marked places.
fn split<'a>(statements: impl Iterator<Item = &'a Statement>) -> (Vec<String>, Vec<Block>) {
    let (mut sentences, mut gaps) = (Vec::new(), Vec::new());
    for statement in statements {
        match statement {
            Statement::Sentence(sentence) => sentences.push(sentence.clone()),
            Statement::Gap(what) => gaps.push(Block::Gap(what.clone())),
        }
    }
    (sentences, gaps)
}
