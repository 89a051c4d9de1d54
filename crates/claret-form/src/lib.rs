//! The typed form of the code that claret generates, and the only writer of its OpenCL C.
//!
//! This crate is for libraries that generate kernels. To write one, use `claret-kernel`.
//!
//! A [`Builder`] makes a [`Function`]: a flat list of [`Instruction`]s on scalars, with no structs
//! and no pointers. Arithmetic is defined for all operands. [`Facts`] are what range analysis proves
//! of a function, and a [`Source`] verifies functions and writes them out.
//!
//! ```
//! use claret_form::{Binary, Builder, Scalar, Source, Target, Value};
//!
//! let mut builder = Builder::new("twice");
//! let x = builder.parameter(Scalar::I32);
//! let doubled = builder.binary(Binary::Mul, x, Value::integer(Scalar::I32, 2));
//! let mut source = Source::new(Target::of(&claret::Device::best()?)?);
//! source.function(&builder.finish(vec![doubled]))?;
//! assert!(source.text().contains("void twice(int p0, int *result0)"));
//! # claret::Result::Ok(())
//! ```

#![deny(unsafe_code)]

mod analysis;
mod builder;
mod emit;
mod failure;
mod fold;
mod function;
mod helper;
mod message;
mod operation;
mod value;
mod verify;

pub use analysis::{Facts, Launch, Prover};
pub use builder::{Builder, Checkpoint, Edge};
pub use emit::{Entry, MOST_PRIVATE_BYTES, Source, Target};
pub use failure::{MOST_FIGURES, explain_failure, failure_report};
pub use function::{
    Buffer, BufferId, Callee, Foreign, Function, ImageKind, Instruction, Label, Location, Op,
    Parameter, Space, Variable,
};
pub use helper::Helper;
pub use message::{Format, Message, Piece};
pub use operation::{Atomic, Binary, Id, Math, Sampling, Unary};
pub use value::{Scalar, Value};
