//! The device function that a check calls in place of the caller's.
//!
//! It has what closures lack: a loop whose length differs between work-items, a jump out of it, a
//! private array, and a check that could fail.

use std::sync::{Arc, LazyLock};

use claret_form::{Binary, Builder, Callee, Function, Message, Op, Space, Unary, Value};

use crate::expr::call::call;
use crate::scalar::Type;
use crate::{Expr, Symbolic};

const ODD: u32 = 0x85EB_CA6B;

pub(super) fn on_host(word: u32) -> u32 {
    let (mut latest, mut history) = (word, [word; 4]);
    for step in 0..word >> 29 {
        latest = latest.wrapping_mul(ODD) ^ step;
        history[step as usize & 3] = latest;
        if latest >> 30 == 0 {
            break;
        }
    }
    latest.wrapping_add(history[word as usize & 3] << 1)
}

pub(super) fn on_device(word: Expr<u32>) -> Expr<u32> {
    static CALLEE: LazyLock<Callee> = LazyLock::new(|| Callee(Arc::new(function())));
    call(Ok(CALLEE.clone()), |mut visit| word.each_field(&mut visit))
}

fn function() -> Function {
    let number = |value: u32| Value::integer(Type::U32, value.into());
    let place = |it: &mut Builder, value| {
        let low = it.binary(Binary::And, value, number(3));
        it.unary(Unary::Convert(Type::Size), low)
    };
    let mut it = Builder::new("known_answer");
    let (word, latest) = (it.parameter(Type::U32), it.variable(Type::U32));
    let buffer = it.buffer(Type::U32, Space::Private(4));
    let store = |index, values| Op::Store {
        buffer,
        index,
        values,
    };
    it.effect(store(Value::size(0), vec![word; 4]));
    it.effect(Op::Set(vec![(latest, word)]));

    let (steps, outside) = (it.binary(Binary::Shr, word, number(29)), it.block());
    let step = it.value(Op::For(number(0), steps), Type::U32);
    let before = it.get(latest);
    let product = it.binary(Binary::Mul, before, number(ODD));
    let (after, index) = (it.binary(Binary::Xor, product, step), place(&mut it, step));
    it.effect(Op::Set(vec![(latest, after)]));
    it.effect(store(index, vec![after]));
    let top = it.binary(Binary::Shr, after, number(30));
    let goes_on = it.binary(Binary::Ne, top, number(0));
    it.break_unless(goes_on, outside);
    it.end();
    it.end();

    let last = it.get(latest);
    let square = it.binary(Binary::Mul, last, last);
    let ending = it.binary(Binary::And, square, number(3));
    let is_possible = it.binary(Binary::Ne, ending, number(2));
    it.check(is_possible, || Message::new("no square ends so", &[]));
    let (index, lanes) = (place(&mut it, word), 1);
    let earlier = it.value(
        Op::Load {
            buffer,
            index,
            lanes,
        },
        Type::U32,
    );
    let doubled = it.binary(Binary::Shl, earlier, number(1));
    let result = it.binary(Binary::Add, last, doubled);
    it.finish(vec![result])
}
