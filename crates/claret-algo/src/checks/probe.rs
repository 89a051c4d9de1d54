//! The chain that a check uses in place of the caller's.
//!
//! What a compiler gets wrong can hang on how many inputs a kernel loads and how wide they are, so
//! this chain has inputs like the caller's. Each bit of each of them shows in its elements.

use std::ops::Range;

use claret::{Buffer, Queue, Result, SliceRef};

use super::{function, noise};
use crate::chain::{Exact, Traced};
use crate::tracer::Tracer;
use crate::{Chain, Expr, Random, Scalar, Uniform, constant};

const CAPTURED: u32 = 0x0123_4567;
const ODD: u32 = 0x9E37_79B1;
const SEED: u64 = 0x5EED_0000_0000_5EED;

/// A buffer of noise, of one of the four widths.
pub(super) struct Input {
    stream: usize,
    buffer: Widths<Buffer<u8>, Buffer<u16>, Buffer<u32>, Buffer<u64>>,
}

enum Widths<A, B, C, D> {
    One(A),
    Two(B),
    Four(C),
    Eight(D),
}

type Part<'a> = Widths<SliceRef<'a, u8>, SliceRef<'a, u16>, SliceRef<'a, u32>, SliceRef<'a, u64>>;

impl Input {
    pub(super) fn new(queue: &Queue, stream: usize, bytes: u8, len: usize) -> Result<Self> {
        fn upload<T: Scalar>(
            queue: &Queue,
            bits: impl Iterator<Item = u64>,
            narrow: fn(u64) -> T,
        ) -> Result<Buffer<T>> {
            queue.upload(&bits.map(narrow).collect::<Vec<_>>())
        }
        let bits = (0..len).map(|at| noise(at + (stream << 24)));
        let buffer = match bytes {
            1 => Widths::One(upload(queue, bits, |bits| bits as u8)?),
            2 => Widths::Two(upload(queue, bits, |bits| bits as u16)?),
            4 => Widths::Four(upload(queue, bits, |bits| bits as u32)?),
            _ => Widths::Eight(upload(queue, bits, |bits| bits)?),
        };
        Ok(Self { stream, buffer })
    }

    fn slice(&self, range: Range<usize>) -> Result<Part<'_>> {
        Ok(match &self.buffer {
            Widths::One(buffer) => Widths::One(buffer.slice(range)?),
            Widths::Two(buffer) => Widths::Two(buffer.slice(range)?),
            Widths::Four(buffer) => Widths::Four(buffer.slice(range)?),
            Widths::Eight(buffer) => Widths::Eight(buffer.slice(range)?),
        })
    }

    /// What [`read`] makes of the element at a position.
    fn on_host(&self, at: usize) -> u32 {
        let bits = noise(at + (self.stream << 24));
        match self.buffer {
            Widths::One(_) => (bits as u8).into(),
            Widths::Two(_) => (bits as u16).into(),
            Widths::Four(_) => bits as u32,
            Widths::Eight(_) => (bits ^ (bits >> 32)) as u32,
        }
    }
}

fn read<'a>(part: &'a Part<'_>, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Expr<u32> {
    match part {
        Widths::One(slice) => tracer.read::<Expr<u8>>(&**slice, at).cast(),
        Widths::Two(slice) => tracer.read::<Expr<u16>>(&**slice, at).cast(),
        Widths::Four(slice) => tracer.read(&**slice, at),
        Widths::Eight(slice) => {
            let bits: Expr<u64> = tracer.read(&**slice, at);
            (bits ^ (bits >> constant(32))).cast()
        }
    }
}

/// Words that are mixed from a range of the inputs, their positions and a captured value.
pub(super) struct Probe<'a> {
    parts: Vec<Part<'a>>,
    random: Option<Uniform<u32>>,
    has_calls: bool,
    /// The same words, computed on the host.
    pub(super) words: Vec<u32>,
}

impl<'a> Probe<'a> {
    pub(super) fn new(
        inputs: &'a [Input],
        range: Range<usize>,
        is_random: bool,
        has_calls: bool,
    ) -> Result<Self> {
        let word = |position: usize| {
            let mut word = position as u32 + CAPTURED;
            for input in inputs {
                word = word.wrapping_mul(ODD) ^ input.on_host(range.start + position);
            }
            if is_random {
                word ^= philox(position / 4)[position % 4];
            }
            if has_calls {
                word = function::on_host(word.wrapping_mul(ODD));
            }
            word.wrapping_mul(ODD)
        };
        let parts = inputs.iter().map(|input| input.slice(range.clone()));
        Ok(Self {
            parts: parts.collect::<Result<_>>()?,
            random: is_random.then(|| Random::new(SEED).uniform(range.len())),
            has_calls,
            words: (0..range.len()).map(word).collect(),
        })
    }
}

impl Chain for &Probe<'_> {
    type Item = u32;
    type Length = Exact;

    fn bound(&self) -> Result<usize> {
        Ok(self.words.len())
    }

    fn extent<'a>(&'a self, _: &mut Tracer<'a>) -> Expr<u64> {
        (self.words.len() as u64).into()
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<Expr<u32>> {
        let mut word = at.cast::<u32>() + CAPTURED;
        for part in &self.parts {
            word = (word * constant(ODD)) ^ read(part, tracer, at);
        }
        if let Some(random) = &self.random {
            word ^= random.trace(tracer, at).item;
        }
        if self.has_calls {
            word = function::on_device(word * constant(ODD));
        }
        Traced::new(word * constant(ODD))
    }
}

/// The four words of Philox4x32-10 at `counter`, in stream 0 of [`SEED`].
fn philox(counter: usize) -> [u32; 4] {
    let (mut words, mut key) = (
        [counter as u32, 0, 0, 0],
        [SEED as u32, (SEED >> 32) as u32],
    );
    for _ in 0..10 {
        let first = u64::from(words[0]) * 0xD251_1F53;
        let second = u64::from(words[2]) * 0xCD9E_8D57;
        words = [
            (second >> 32) as u32 ^ words[1] ^ key[0],
            second as u32,
            (first >> 32) as u32 ^ words[3] ^ key[1],
            first as u32,
        ];
        key = [
            key[0].wrapping_add(0x9E37_79B9),
            key[1].wrapping_add(0xBB67_AE85),
        ];
    }
    words
}
