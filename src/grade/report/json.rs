//! `scn grade --format json`.

use serde_json::{Value, json};

use super::comments::review;
use super::grades::Grades;
use crate::check::report::json::{self, JsonFailure, JsonPlace, number};
use crate::check::report::plain_text;
use crate::grade::marks::{Grade, Invocation};

/// One submission's fields stand at the top; those of a class stand under `submissions`.
pub fn report(grades: &Grades) -> String {
    let tally = grades.tally();
    let ungraded = grades
        .all_ungraded()
        .into_iter()
        .map(|ungraded| json!({ "place": JsonPlace::new(&ungraded.span), "why": ungraded.why }));
    let mut document = json!({
        "version": json::VERSION,
        "passed": tally.passed,
        "failed": tally.failed,
        "errors": tally.errors,
        "failures": grades.errors.iter().map(|error| JsonFailure::new(error, "")).collect::<Vec<_>>(),
        "warnings": grades.warnings.iter().map(|warning| JsonFailure::new(warning, "")).collect::<Vec<_>>(),
        "ungraded": ungraded.collect::<Vec<_>>(),
        "config": grades.config.as_ref().map(|path| path.to_string_lossy()),
    });
    if grades.is_class {
        document["skipped"] = grades.skipped.iter().map(|skipped| json!(skipped.name)).collect();
        document["skipped_reasons"] = grades.skipped.iter().map(|skipped| json!(skipped.why)).collect();
    }
    match grades.submissions.first().map(submission) {
        _ if grades.is_class => document["submissions"] = grades.submissions.iter().map(submission).collect(),
        Some(Value::Object(fields)) => fields.into_iter().for_each(|(name, value)| document[name] = value),
        _ => document["runs"] = json!([]),
    }
    json::document(&document)
}

fn invocation(invocation: &Invocation) -> Value {
    let listed = |inputs: &[(Option<String>, String)]| -> Vec<Value> {
        inputs.iter().map(|(file, text)| json!({ "file": file, "text": text })).collect()
    };
    match invocation {
        Invocation::Command { command, inputs } => json!({ "command": command, "inputs": listed(inputs) }),
        Invocation::Call { call, inputs } => json!({
            "calls": Value::from_iter(call.codes.iter().cloned()),
            "given": Value::from_iter(call.given.iter().cloned()),
            "inputs": listed(inputs),
        }),
        Invocation::SentWith(first) => json!({ "sent_with": first }),
    }
}

fn submission(grade: &Grade) -> Value {
    let runs = grade.marks.iter().map(|mark| {
        let parts = mark.parts.iter().map(|part| {
            json!({ "name": part.name.trim_matches('`'), "score": number(part.score), "max_score": number(part.points) })
        });
        json!({
            "file": mark.file,
            "name": mark.name,
            "question": mark.question,
            "status": json::status(mark.status()),
            "score": number(mark.score),
            "max_score": number(mark.points),
            "review": mark.would_earn.is_some(),
            "would_earn": mark.would_earn.map(number),
            "hidden": mark.is_hidden,
            "failures": mark.failures.iter().map(|failure| JsonFailure::new(failure, &mark.file)).collect::<Vec<_>>(),
            "remark": mark.remark,
            "hint": mark.hint,
            "parts": parts.collect::<Vec<_>>(),
            "repeat": mark.invocation.as_ref().map(invocation),
        })
    });
    let probes = grade.probe_results.as_ref().map(|probing| {
        let smallest = probing.smallest.as_ref().map(|case| {
            json!({
                "failures": case.failures.iter().map(|failure| JsonFailure::new(failure, "")).collect::<Vec<_>>(),
                "repeat": invocation(&case.invocation),
                "right_answer": case.right_answer,
                "answer": case.their_answer,
                "picture": case.picture,
            })
        });
        json!({ "tried": probing.tried, "failed": probing.failed, "smallest": smallest })
    });
    let questions = grade.questions.iter().map(|question| {
        json!({
            "name": question.name,
            "status": json::status(question.status()),
            "score": number(question.score),
            "max_score": number(question.points),
            "hidden": question.is_hidden,
            "reason": question.reason,
        })
    });
    json!({
        "submission": grade.name,
        "score": number(grade.score().0),
        "max_score": number(grade.score().1),
        "review": review(grade).is_some(),
        "review_reason": review(grade),
        "trouble": grade.general_failure.as_ref().map(plain_text),
        "feedback": grade.feedback.as_ref().map(|feedback| &feedback.text),
        "behaves_as": grade.feedback.as_ref().map_or(&[][..], |feedback| &feedback.changes),
        "probes": probes,
        "questions": questions.collect::<Vec<_>>(),
        "runs": runs.collect::<Vec<_>>(),
    })
}
