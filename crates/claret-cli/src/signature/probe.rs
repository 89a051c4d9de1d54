//! Asks the driver's compiler for the values of constant expressions.

use std::collections::BTreeSet;
use std::fmt::Write;

use claret::{ProgramBuilder, Queue};

/// Expressions that are answered together, or not at all.
pub struct Question {
    /// Declarations on one line. Here and in the expressions, `@` is a name of the question's own.
    pub preparation: String,
    pub expressions: Vec<String>,
}

pub enum Outcome {
    /// The values of each question's expressions.
    Answers(Vec<Vec<usize>>),
    /// The indices of questions that do not compile. There may be more, past the compiler's limit on errors.
    Refused(BTreeSet<usize>),
}

const MARKER: &str = "claret_question_";

/// Builds the source with `head` and the questions after it, and runs a kernel that copies the answers.
pub fn ask(
    queue: &Queue,
    source: &ProgramBuilder,
    head: &str,
    questions: &[Question],
) -> claret::Result<Outcome> {
    let (mut text, mut names) = (head.to_owned(), Vec::new());
    for (
        index,
        Question {
            preparation,
            expressions,
        },
    ) in questions.iter().enumerate()
    {
        let own = format!("{MARKER}{index}_");
        let mut line = format!("{preparation} enum {{");
        for (number, expression) in expressions.iter().enumerate() {
            let _ = write!(line, " @answer{number} = {expression},");
            names.push(format!("{own}answer{number}"));
        }
        // Some compilers name the file of an error, and others only quote its line.
        let _ = writeln!(text, "#line 1 \"{own}\"\n{} }};", line.replace('@', &own));
    }
    let count = names.len();
    let _ = write!(
        text,
        "#line 1 \"answers\"\n__constant uint claret_answers[] = {{\n{}\n}};\n\
         __kernel void claret_probe(__global uint *claret_found) {{\n\
         claret_found[get_global_id(0)] = claret_answers[get_global_id(0)];\n}}\n",
        names.join(",\n")
    );
    let builder = source
        .clone()
        .text("questions", text)
        .option("-w")
        .cache(None);
    let program = match builder.build(queue.context()) {
        Ok(program) => program,
        Err(error) => {
            let mentions = error.build_log().unwrap_or_default().split(MARKER).skip(1);
            let refused: BTreeSet<usize> = mentions
                .filter_map(|after| after.split('_').next()?.parse().ok())
                .collect();
            return match refused.last().is_some_and(|&last| last < questions.len()) {
                true => Ok(Outcome::Refused(refused)),
                false => Err(error),
            };
        }
    };
    let mut found = queue.zeroed::<u32>(count)?;
    // SAFETY: each item copies one of the `count` answers.
    unsafe {
        program
            .kernel("claret_probe")?
            .launch(queue, count, (&mut found,))
    }?;
    let mut values = queue
        .download(&found)?
        .into_iter()
        .map(|value| value as usize);
    let answer = |question: &Question| values.by_ref().take(question.expressions.len()).collect();
    Ok(Outcome::Answers(questions.iter().map(answer).collect()))
}
