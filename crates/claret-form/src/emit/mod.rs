//! Writes functions out as OpenCL C 1.2.
//!
//! The C has only scalars and arrays of them. Some compilers mishandle structs, or keep them in
//! slow memory.

mod barriers;
mod control;
mod deferred;
mod endless;
mod helpers;
mod images;
mod liveness;
mod memory;
mod rows;
mod spelling;
mod writer;

use std::collections::HashMap;

use claret::info::FpConfig;
use claret::{CompilerBug, Device, Error, ErrorKind, Program, ProgramBuilder, Result};

use self::writer::Writer;
use crate::{Callee, Facts, Function, Op, Prover};

/// The most private memory for an item or, on a CPU, for a work-group. A CPU's driver keeps a
/// whole group's on a thread's stack.
pub const MOST_PRIVATE_BYTES: usize = 512 << 10;

/// What the C must suit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Target {
    /// The device.
    pub device: Device,
    /// Whether to compute indices in 32 bits and move vectors whole. A CPU's compiler vectorises
    /// across items instead, and both would hinder it.
    pub is_tuned_for_gpu: bool,
    /// Whether products may be fused into sums, a loop's running sum or product be regrouped, and
    /// division and roots be as loose as OpenCL allows.
    pub has_fast_math: bool,
    divides_exactly: bool,
    /// The most rows that a group's items are put in.
    most_rows: usize,
    ignores_guards_of_loads: bool,
    /// No GPU's compiler is trusted to, since a test of that would hang the GPU.
    keeps_endless_loops: bool,
    may_optimise: bool,
    breaks_uniform_loops: bool,
    crashes_on_strided_arguments: bool,
    regroups_floats: bool,
}

impl Target {
    /// The settings under which floats round as Rust's do.
    ///
    /// # Errors
    ///
    /// If the device does not answer.
    pub fn of(device: &Device) -> Result<Self> {
        let second_axis = device.max_work_item_sizes()?.get(1).copied();
        Ok(Self {
            device: device.clone(),
            most_rows: second_axis.filter(|_| device.is_cpu()).unwrap_or(1),
            is_tuned_for_gpu: !device.is_cpu(),
            has_fast_math: false,
            ignores_guards_of_loads: device.has_compiler_bug(CompilerBug::IgnoresGuardsOfLoads),
            keeps_endless_loops: device.is_cpu()
                && !device.has_compiler_bug(CompilerBug::DropsEndlessLoops),
            breaks_uniform_loops: device.has_compiler_bug(CompilerBug::BreaksUniformLoops),
            crashes_on_strided_arguments: device
                .has_compiler_bug(CompilerBug::CrashesOnStridedArguments),
            regroups_floats: device.has_compiler_bug(CompilerBug::RegroupsFloats),
            may_optimise: !device.has_compiler_bug(CompilerBug::CannotRunOptimisedCode),
            divides_exactly: (device.single_fp_config()?)
                .contains(FpConfig::CORRECTLY_ROUNDED_DIVIDE_SQRT),
        })
    }
}

/// How to call a function that has been written out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Its name in C.
    pub name: String,
    /// The positions of the function's parameters that it takes. A kernel leaves out the numbers
    /// that it does not use, since each argument adds to the cost of a launch.
    pub parameters: Vec<usize>,
    /// Whether it takes a `global uint *` and a `uint` after its parameters, which are the words of
    /// the [`failure_report`](crate::failure_report) and the launch's id.
    pub can_fail: bool,
    /// A group kernel's work-groups are launched with this many items on their second axis, and the
    /// rest of their size on the first.
    pub rows: usize,
    /// The bytes of local memory that each work-group needs.
    pub local_bytes: usize,
    /// The bytes of private arrays that each item needs.
    pub private_bytes: usize,
}

/// The text of a program.
#[derive(Debug)]
pub struct Source {
    target: Target,
    /// What must come before the functions, each piece once.
    prelude: Vec<String>,
    functions: String,
    called: HashMap<Callee, Entry>,
}

impl Source {
    /// A program with no functions.
    pub fn new(target: Target) -> Self {
        let contraction = if target.has_fast_math { "ON" } else { "OFF" };
        Self {
            target,
            prelude: vec![format!("#pragma OPENCL FP_CONTRACT {contraction}\n")],
            functions: String::new(),
            called: HashMap::new(),
        }
    }

    /// Adds a helper for other C to call, as `void name(parameters, report, id, pointers to results)`.
    ///
    /// The report and the id are there only if it [can fail](Entry::can_fail). It then returns zeros.
    /// The helper is always inlined, so that a caller's loops can become vector code.
    ///
    /// # Errors
    ///
    /// If the function is not well formed, or needs what the device lacks.
    pub fn function(&mut self, function: &Function) -> Result<Entry> {
        let prover = Prover::new(function.clone())?;
        self.add_callees(function)?;
        if self.target.may_optimise {
            self.functions += "\n__attribute__((always_inline))";
        }
        self.add(function, &prover.prove(None), function.name.clone(), false)
    }

    /// Adds a kernel, which may be launched only where `facts` hold. Those are from `prover`.
    ///
    /// Its name gets the suffix `_rs`, so that it cannot be one of C's.
    ///
    /// # Errors
    ///
    /// If it needs what the device lacks.
    pub fn kernel(&mut self, prover: &Prover, facts: &Facts) -> Result<Entry> {
        let function = prover.function();
        self.add(function, facts, format!("{}_rs", function.name), true)
    }

    fn add_callees(&mut self, function: &Function) -> Result<()> {
        for instruction in &function.instructions {
            if let Op::Call(callee, _) = &instruction.op
                && !self.called.contains_key(callee)
            {
                let facts = Prover::new(Function::clone(&callee.0))?.prove(None);
                let name = format!("{}_{}", callee.0.name, self.functions.len());
                let entry = self.add(&callee.0, &facts, name, false)?;
                self.called.insert(callee.clone(), entry);
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        function: &Function,
        facts: &Facts,
        name: String,
        is_kernel: bool,
    ) -> Result<Entry> {
        self.add_callees(function)?;
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let (text, entry) = Writer::new(self, function, facts, name, is_kernel).write()?;
        self.functions += &text;
        Ok(entry)
    }

    fn include(&mut self, piece: &str) {
        if !self.prelude.iter().any(|known| known == piece) {
            self.prelude.push(piece.into());
        }
    }

    /// Turns on an extension that `function` needs for `what`.
    fn require(&mut self, extension: &str, what: &str, function: &Function) -> Result<()> {
        let device = &self.target.device;
        if !(device.has_extension(extension) || extension == "cl_khr_fp64" && device.has_f64()) {
            let (name, device) = (&function.name, device.name());
            let message = format!("`{name}` uses {what}, and {device} has no {extension}");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let pragma = format!("#pragma OPENCL EXTENSION {extension} : enable\n");
        if !self.prelude.contains(&pragma) {
            self.prelude.insert(0, pragma);
        }
        Ok(())
    }

    /// The OpenCL C.
    pub fn text(&self) -> String {
        self.prelude.concat() + &self.functions
    }

    /// A builder that has the text, the device, and the options that the text needs.
    pub fn program(&self) -> ProgramBuilder {
        self.add_to(Program::builder())
    }

    /// Like [`program`](Self::program), after the text that `builder` already has.
    pub fn add_to(&self, builder: ProgramBuilder) -> ProgramBuilder {
        let target = &self.target;
        let options = [
            // No user could act on a warning.
            Some("-w"),
            (target.divides_exactly && !target.has_fast_math)
                .then_some("-cl-fp32-correctly-rounded-divide-sqrt"),
            (!target.may_optimise).then_some("-cl-opt-disable"),
        ];
        let builder = builder.text("generated.cl", self.text());
        (options.into_iter().flatten()).fold(builder.device(&target.device), ProgramBuilder::option)
    }
}
