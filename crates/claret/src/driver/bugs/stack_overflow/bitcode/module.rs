//! The functions of an LLVM module: their names, their variables' sizes and their calls.
//!
//! The numbers of blocks and records are those of LLVM's `LLVMBitCodes.h`, which never change.

use super::stream::{Entry, Stream};

mod block {
    pub const MODULE: u64 = 8;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const TYPES: u64 = 17;
    pub const STRINGS: u64 = 23;
}

/// A variable this small is left out. Even if it is still in memory, PoCL's optimiser moves it.
const LARGEST_IN_REGISTER: u64 = 16;

/// A phi is a value that a loop or a branch carries. If there is a barrier, which PoCL also adds to
/// loops itself, each item keeps that in memory: 2.1 to 2.6 times over, as measured on 3.1 and 7.1.
const COPIES_OF_A_PHI: u64 = 3;

#[derive(Default)]
pub(super) struct Function {
    pub(super) name: String,
    /// The bytes of the variables that it keeps in memory.
    pub(super) frame: u64,
    /// The index of the function that each of its calls is of.
    pub(super) callees: Vec<usize>,
    name_place: [usize; 2],
    ty: usize,
}

impl Function {
    fn keep(&mut self, size: u64, copies: u64) {
        if size > LARGEST_IN_REGISTER {
            self.frame = self.frame.saturating_add(size.saturating_mul(copies));
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Type {
    size: u64,
    alignment: u64,
    /// How many a function's type has.
    parameters: u64,
    /// Whether this is `void`, or the type of a function that returns that.
    is_void: bool,
}

#[derive(Default)]
struct Module {
    types: Vec<Type>,
    functions: Vec<Function>,
    /// For each global value in the order of their numbers, its index if it is a function.
    globals: Vec<Option<usize>>,
    /// The functions with bodies, in the order that those come.
    defined: std::collections::VecDeque<usize>,
}

/// Reads the module in `bytes`, which start after the magic number.
pub(super) fn functions(bytes: &[u8]) -> Option<Vec<Function>> {
    let (mut stream, mut module) = (Stream::new(bytes), Module::default());
    loop {
        match stream.next()? {
            Entry::Block(block::MODULE) => module.read(&mut stream)?,
            Entry::Block(block::STRINGS) => break,
            Entry::Block(_) => stream.skip()?,
            Entry::Record(_) | Entry::End => return None,
        }
    }
    for_each_record(&mut stream, block::STRINGS, |_, _| Some(()))?;
    for function in &mut module.functions {
        let [start, size] = function.name_place;
        function.name = String::from_utf8_lossy(stream.blob.get(start..)?.get(..size)?).into();
    }
    Some(module.functions)
}

impl Module {
    fn read(&mut self, stream: &mut Stream<'_>) -> Option<()> {
        const VARIABLE: u64 = 7;
        const FUNCTION: u64 = 8;
        const ALIAS: u64 = 14;
        const INDIRECT_FUNCTION: u64 = 15;
        stream.enter(block::MODULE)?;
        loop {
            match stream.next()? {
                Entry::Block(block::TYPES) => {
                    for_each_record(stream, block::TYPES, |code, operands| {
                        self.add_type(code, operands)
                    })?;
                }
                Entry::Block(block::CONSTANTS) => {
                    let count = self.globals.len() + count_constants(stream)?;
                    self.globals.resize(count, None);
                }
                Entry::Block(block::FUNCTION) => self.read_body(stream)?,
                Entry::Block(_) => stream.skip()?,
                Entry::Record(FUNCTION) => {
                    let &[start, size, ty, _, is_declaration] = stream.operands.first_chunk()?;
                    let index = self.functions.len();
                    self.globals.push(Some(index));
                    self.defined.extend((is_declaration == 0).then_some(index));
                    self.functions.push(Function {
                        name_place: [start as usize, size as usize],
                        ty: ty as usize,
                        ..Function::default()
                    });
                }
                Entry::Record(VARIABLE | ALIAS | INDIRECT_FUNCTION) => self.globals.push(None),
                Entry::Record(_) => {}
                Entry::End => return Some(()),
            }
        }
    }

    fn ty(&self, number: u64) -> Option<Type> {
        self.types.get(number as usize).copied()
    }

    fn add_type(&mut self, code: u64, operands: &[u64]) -> Option<()> {
        const COUNT: u64 = 1;
        const VOID: u64 = 2;
        const FLOAT: u64 = 3;
        const INTEGER: u64 = 7;
        const HALF: u64 = 10;
        const ARRAY: u64 = 11;
        const VECTOR: u64 = 12;
        const ANONYMOUS_STRUCT: u64 = 18;
        const NAME: u64 = 19;
        const NAMED_STRUCT: u64 = 20;
        const FUNCTION: u64 = 21;
        let mut ty = Type::default();
        let scalar = |size: u64| size.checked_next_power_of_two().map(|size| (size, size));
        (ty.size, ty.alignment) = match (code, operands) {
            (COUNT | NAME, _) => return Some(()),
            (HALF, _) => scalar(2)?,
            (FLOAT, _) => scalar(4)?,
            (INTEGER, [bits]) => scalar(bits.div_ceil(8))?,
            (VECTOR, &[lanes, lane, ..]) => scalar(self.ty(lane)?.size.checked_mul(lanes)?)?,
            (ARRAY, &[count, element]) => {
                let element = self.ty(element)?;
                (element.size.saturating_mul(count), element.alignment)
            }
            (ANONYMOUS_STRUCT | NAMED_STRUCT, [is_packed, fields @ ..]) => {
                let (mut size, mut alignment) = (0u64, 1);
                for &field in fields {
                    let field = self.ty(field)?;
                    let boundary = if *is_packed == 0 { field.alignment } else { 1 };
                    size = round_up(size, boundary).saturating_add(field.size);
                    alignment = alignment.max(boundary);
                }
                (round_up(size, alignment), alignment)
            }
            (FUNCTION, [_, result, parameters @ ..]) => {
                ty.is_void = self.ty(*result)?.is_void;
                ty.parameters = parameters.len() as u64;
                scalar(8)?
            }
            // A double, a pointer, or a type that no variable has.
            _ => {
                ty.is_void = code == VOID;
                scalar(8)?
            }
        };
        self.types.push(ty);
        Some(())
    }

    /// A call names its callee by how many values ago that came, so all values are counted.
    fn read_body(&mut self, stream: &mut Stream<'_>) -> Option<()> {
        const PHI: u64 = 16;
        const VARIABLE: u64 = 19;
        const CALL: u64 = 34;
        const HAS_MATH_FLAGS: u64 = 1 << 17;
        /// Branches, stores, fences and debug information, which give no value.
        const STATEMENTS: [u64; 18] = [
            1, 10, 11, 12, 15, 31, 33, 35, 36, 44, 45, 55, 60, 61, 62, 63, 64, 65,
        ];
        let index = self.defined.pop_front()?;
        let mut values =
            self.globals.len() as u64 + self.types.get(self.functions[index].ty)?.parameters;
        stream.enter(block::FUNCTION)?;
        loop {
            match stream.next()? {
                Entry::Block(block::CONSTANTS) => values += count_constants(stream)? as u64,
                Entry::Block(_) => stream.skip()?,
                Entry::Record(VARIABLE) => {
                    let &[ty, _, _, flags] = stream.operands.first_chunk()?;
                    let size = round_up(self.ty(ty)?.size, (1 << (flags & 31)) / 2);
                    self.functions[index].keep(size, 1);
                    values += 1;
                }
                Entry::Record(PHI) => {
                    let size = self.ty(*stream.operands.first()?)?.size;
                    self.functions[index].keep(size, COPIES_OF_A_PHI);
                    values += 1;
                }
                Entry::Record(CALL) => {
                    let has_flags = stream.operands.get(1)? & HAS_MATH_FLAGS != 0;
                    let rest = stream.operands.get(2 + usize::from(has_flags)..)?;
                    let &[ty, distance] = rest.first_chunk()?;
                    let callee = self.globals.get(values.checked_sub(distance)? as usize);
                    if let Some(&Some(callee)) = callee {
                        self.functions[index].callees.push(callee);
                    }
                    values += u64::from(!self.ty(ty)?.is_void);
                }
                Entry::Record(code) => values += u64::from(!STATEMENTS.contains(&code)),
                Entry::End => return Some(()),
            }
        }
    }
}

fn round_up(size: u64, boundary: u64) -> u64 {
    (size.checked_next_multiple_of(boundary.max(1))).unwrap_or(u64::MAX)
}

fn count_constants(stream: &mut Stream<'_>) -> Option<usize> {
    const SET_TYPE: u64 = 1;
    let mut count = 0;
    for_each_record(stream, block::CONSTANTS, |code, _| {
        count += usize::from(code != SET_TYPE);
        Some(())
    })?;
    Some(count)
}

fn for_each_record(
    stream: &mut Stream<'_>,
    block: u64,
    mut visit: impl FnMut(u64, &[u64]) -> Option<()>,
) -> Option<()> {
    stream.enter(block)?;
    loop {
        match stream.next()? {
            Entry::Block(_) => stream.skip()?,
            Entry::Record(code) => visit(code, &stream.operands)?,
            Entry::End => return Some(()),
        }
    }
}
