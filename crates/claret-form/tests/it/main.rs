//! The form on its own: helpers that C calls, proofs, and what the verifier refuses.

use std::sync::Arc;

use claret::{Access, Argument, CommandBuffer, ErrorKind, Queue, Result};
use claret_form::*;

/// `100 / x`, which fails for 0.
fn share() -> Function {
    let mut builder = Builder::new("share");
    builder.location = Location {
        file: "share.rs",
        line: 7,
    };
    let x = builder.parameter(Scalar::I32);
    let is_some = builder.binary(Binary::Ne, x, Value::zero(Scalar::I32));
    builder.check(is_some, || Message::new("{} shares", &[x]));
    let quotient = builder.binary(Binary::Div, Value::integer(Scalar::I32, 100), x);
    builder.finish(vec![quotient])
}

#[test]
fn a_helper_that_fails_returns_zero_and_poisons_only_the_kernels_outputs() -> Result<()> {
    let queue = Queue::best()?;
    let mut builder = Builder::new("hook");
    let x = builder.parameter(Scalar::I32);
    let quotient = builder.call(&Callee(Arc::new(share())), vec![x])[0];
    let next = builder.binary(Binary::Add, quotient, Value::integer(Scalar::I32, 1));
    let mut source = Source::new(Target::of(queue.device())?);
    assert!(source.function(&builder.finish(vec![next]))?.can_fail);
    let text = "kernel void all(global int *y, global const int *x, global uint *report, uint id) {
        int result;
        hook(x[get_global_id(0)], report, id, &result);
        y[get_global_id(0)] = result;
    }";
    let program = source
        .program()
        .text("all.cl", text)
        .build(queue.context())?;
    let (kernel, report) = (program.kernel("all")?, failure_report(&queue)?);
    let (mut x, mut y) = (queue.upload(&[4, 0, -1])?, queue.zeroed::<i32>(3)?);
    let launch = |queue: &Queue, y: &_, x: &_| {
        let y = Argument::slice::<i32>(y, Access::Write);
        let arguments = [y, Argument::slice::<i32>(x, Access::Read)];
        // SAFETY: the arguments match, and each item writes its own element.
        unsafe { report.launch(&kernel, queue, 3, &arguments) }
    };

    launch(&queue, &y, &x)?;
    let message = queue.finish().unwrap_err().to_string();
    assert!(
        message.contains("`share`, at share.rs:7: 0 shares"),
        "{message}"
    );
    assert_eq!(queue.download(&y).unwrap_err().kind(), ErrorKind::Poisoned);
    assert_eq!(queue.download(&x)?, [4, 0, -1]);

    // SAFETY: the kernel is sound on any contents.
    let recorded = unsafe { CommandBuffer::record(&queue, |queue| launch(queue, &y, &x)) }?;
    for (divisor, expected) in [(5, Some(21)), (0, None), (-1, Some(-99))] {
        queue.fill(&mut x, divisor)?;
        queue.fill(&mut y, 0)?;
        recorded.replay(&queue)?;
        assert_eq!(
            queue.download(&y).ok(),
            expected.map(|value| vec![value; 3])
        );
        assert_eq!(queue.finish().is_ok(), expected.is_some());
    }
    Ok(())
}

#[test]
fn a_variable_can_be_zero_unless_every_path_sets_it() -> Result<()> {
    for (both_set, can_fail) in [(true, false), (false, true)] {
        let mut builder = Builder::new("choice");
        let (x, step) = (
            builder.parameter(Scalar::Size),
            builder.variable(Scalar::Size),
        );
        let (is_small, block) = (
            builder.binary(Binary::Lt, x, Value::size(9)),
            builder.block(),
        );
        let jump = builder.break_unless(is_small, block);
        builder.set_on(jump, step, Value::size(2));
        if both_set {
            builder.effect(Op::Set(vec![(step, Value::size(3))]));
        }
        builder.end();
        let step = builder.get(step);
        let moves = builder.binary(Binary::Ne, step, Value::size(0));
        builder.check(moves, || Message::new("no step", &[]));
        let mut source = Source::new(Target::of(Queue::best()?.device())?);
        assert_eq!(
            source.function(&builder.finish(vec![step]))?.can_fail,
            can_fail
        );
    }
    Ok(())
}

#[test]
fn a_check_is_proved_for_exactly_the_launches_that_pass_it() -> Result<()> {
    let mut builder = Builder::new("neighbour").sharing_values();
    let len = builder.parameter(Scalar::Size);
    let id = builder.value(Op::Id(Id::Global(0)), Scalar::Size);
    let left = builder.binary(Binary::Sub, id, Value::size(1));
    let block = builder.block();
    let is_inside = builder.binary(Binary::Lt, Value::size(0), id);
    builder.break_unless(is_inside, block);
    let is_in_range = builder.binary(Binary::Lt, left, len);
    builder.check(is_in_range, Message::default);
    builder.end();
    let prover = Prover::new(builder.finish(Vec::new()))?;
    let target = Target::of(Queue::best()?.device())?;
    for (len, can_fail) in [(64, false), (63, false), (62, true)] {
        let facts = prover.prove(Some(Launch {
            arguments: &[len],
            groups: [2, 1, 1],
            group: [32, 1, 1],
        }));
        let entry = Source::new(target.clone()).kernel(&prover, &facts)?;
        assert_eq!(entry.can_fail, can_fail, "{len}");
    }
    Ok(())
}

#[test]
fn ill_formed_and_diverging_functions_are_refused() {
    type Mistake = fn(&mut Builder);
    let mistakes: [(Mistake, &str); 4] = [
        (
            |builder| _ = builder.binary(Binary::Add, Value::size(1), Value::truth(true)),
            "do not suit",
        ),
        (
            |builder| {
                builder.block();
                let inner = builder.parameter(Scalar::I32);
                builder.end();
                builder.unary(Unary::Neg, inner);
            },
            "do not suit",
        ),
        (
            |builder| {
                let variable = builder.variable(Scalar::Size);
                builder.phase();
                let id = builder.value(Op::Id(Id::Local), Scalar::Size);
                builder.effect(Op::Set(vec![(variable, id)]));
                builder.end();
                let end = builder.get(variable);
                builder.value(Op::For(Value::size(0), end), Scalar::Size);
                builder.end();
            },
            "differs between items",
        ),
        (
            |builder| {
                let buffer = builder.buffer(Scalar::Size, Space::Local(1));
                let (index, values) = (Value::size(0), vec![Value::size(1)]);
                builder.effect(Op::Store {
                    buffer,
                    index,
                    values,
                });
            },
            "only in a phase",
        ),
    ];
    for (make, expected) in mistakes {
        let mut builder = Builder::new("wrong");
        builder.set_group(8);
        make(&mut builder);
        let message = Prover::new(builder.finish(Vec::new()))
            .unwrap_err()
            .to_string();
        assert!(message.contains(expected), "{message}");
    }
}
