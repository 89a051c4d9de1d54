//! Values that two kernels might round differently.
//!
//! A driver may give `sin` one last bit in vector code and another in scalar code. So where one
//! kernel counts what the next one stores, a test or a key that hangs on such a function is
//! computed just once, into memory.

use claret::{Access, Queue, Result};

use crate::chain::{ExprOf, Traced};
use crate::expr::trace::Line;
use crate::map::{self, MAP};
use crate::pass::Pass;
use crate::scalar::Type;
use crate::tracer::Tracer;
use crate::{Chain, Path, Symbolic, Value};

/// The float functions of which OpenCL allows only one result, apart from `as_`, which changes no
/// bit.
const EXACT: [&str; 9] = [
    "ceil", "copysign", "fabs", "floor", "fma", "fmod", "rint", "round", "trunc",
];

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
    let mut tracer = Tracer::tuned(queue, &MAP.otherwise, crate::tuning::of(queue)?);
    tracer.callback("part", |tracer| {
        let at = tracer.input();
        part(chain.trace(tracer, at))
    });
    let (divides_exactly, mut varies) = (tracer.tuning().divides_exactly, Vec::new());
    for line in tracer.lines() {
        let varied = |number: u32| varies.get(number as usize) == Some(&true);
        varies.push(match *line {
            Line::Result(number) if varied(number) => return Ok(true),
            Line::Step(code, kind, operands) => {
                operands.into_iter().any(varied)
                    || kind.is_float() && !is_exact(code.0, divides_exactly || kind == Type::F64)
            }
            _ => false,
        });
    }
    Ok(false)
}

/// Whether a C expression of floats has only one right value.
fn is_exact(code: &str, divides_exactly: bool) -> bool {
    let is_exact_call = |(at, _)| {
        let name = code[..at]
            .rsplit(|c: char| !c.is_alphanumeric() && !"_$".contains(c))
            .next();
        match name.unwrap_or_default() {
            "" => true,
            "sqrt" => divides_exactly,
            name => name.starts_with("as_") || EXACT.contains(&name),
        }
    };
    (divides_exactly || !code.contains('/')) && code.match_indices('(').all(is_exact_call)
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
