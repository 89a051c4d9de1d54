//! Values that two kernels might round differently.
//!
//! A driver may give `sin` one last bit in vector code and another in scalar code. So where one
//! kernel counts what the next one stores, a test or a key that hangs on such a function is
//! computed just once, into memory.

use claret::{Access, Queue, Result};

use crate::chain::{ExprOf, Traced};
use crate::expr::operation::is_exact;
use crate::expr::trace::Line;
use crate::map::{self, MAP};
use crate::pass::Pass;
use crate::tracer::Tracer;
use crate::{Chain, Path, Symbolic, Value};

/// What `part` makes of each element, in new buffers, if the kernels could disagree on it.
pub(crate) fn store_if_it_may_vary<C: Chain, S: Symbolic>(
    queue: &Queue,
    chain: &C,
    part: impl Fn(Traced<ExprOf<C>>) -> S,
) -> Result<Option<<S::Value as Value>::Buffers>> {
    if Path::of(queue)? == Path::OnePass || !may_vary(queue, chain, &part)? {
        return Ok(None);
    }
    // SAFETY: the pass writes each position that the chain has, and callers read no other.
    let stored = unsafe { S::Value::allocate(queue, chain.bound()?) }?;
    let mut pass = Pass::over(queue, &MAP, chain)?;
    pass.tracer.output(&stored, Access::Write);
    match map::run(pass, |tracer, at| part(chain.trace(tracer, at))) {
        // The caller traces the chain too, and reports a bad index once it has written the rest.
        Err(error) if error.kind() != claret::ErrorKind::OutOfBounds => Err(error),
        _ => Ok(Some(stored)),
    }
}

/// Whether two kernels could disagree on what `part` makes of an element.
pub(crate) fn may_vary<C: Chain, S: Symbolic>(
    queue: &Queue,
    chain: &C,
    part: impl Fn(Traced<ExprOf<C>>) -> S,
) -> Result<bool> {
    let mut tracer = Tracer::tuned(queue, &MAP.otherwise, crate::tuning::of(queue)?, 1);
    tracer.callback("part", |tracer| {
        let at = tracer.input();
        part(chain.trace(tracer, at))
    });
    let (divides_exactly, mut varies) = (tracer.tuning().divides_exactly, Vec::new());
    // Whether the values that are on their way to a call, or to `Field` lines, may vary.
    let (lines, mut passed) = (tracer.lines(), false);
    for (number, line) in lines.iter().enumerate() {
        let varied = |number: u32| varies.get(number as usize) == Some(&true);
        passed |= match *line {
            Line::Operand(operand) => varied(operand),
            Line::Load { at, when, .. } => varied(at) || when.is_some_and(varied),
            Line::Call(ref callee, when) => {
                when.is_some_and(varied) || !is_exact(&callee.0, divides_exactly)
            }
            _ => false,
        };
        varies.push(match *line {
            Line::Result(number) if varied(number) => return Ok(true),
            Line::Step(operation, kind, operands) => {
                operands.into_iter().any(varied) || !operation.is_exact(kind, divides_exactly)
            }
            Line::Foreign(_, kind) => std::mem::take(&mut passed) || kind.is_float(),
            Line::Field(_) if matches!(lines.get(number + 1), Some(Line::Field(_))) => passed,
            Line::Field(_) => std::mem::take(&mut passed),
            _ => false,
        });
    }
    Ok(false)
}

#[test]
fn only_what_hangs_on_an_inexact_function_may_vary() {
    use crate::Expr;
    let queue = Queue::best().unwrap();
    let floats = crate::range(0u32..4).map(Expr::cast::<f32>);
    let exact = floats
        .filter(|x| (x.abs().min(2.0) * x).floor().gt(1.0))
        .map(Expr::sin);
    assert!(!may_vary(&queue, &exact, |traced| traced.kept()).unwrap());
    assert!(may_vary(&queue, &exact, |traced| traced.item).unwrap());
    let inexact = floats
        .map(Expr::exp)
        .filter(|x| (x + 1.0).cast::<u8>().gt(1));
    assert!(may_vary(&queue, &inexact, |traced| traced.kept()).unwrap());
}
