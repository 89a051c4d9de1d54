//! What PoCL's kernels need, read from the LLVM bitcode in its binaries.
//!
//! No query tells: for any kernel's private memory, PoCL 3.1 reports 1024 bytes and PoCL 7 none.

mod module;
mod stream;

use std::collections::HashMap;

use self::module::Function;

/// The name of the bitcode among the files in a binary, and the start of its contents.
const FILE: &[u8] = b"/program.bc";
const MAGIC: &[u8] = b"BC\xC0\xDE";

/// `get_global_id`, as the compiler names it.
const GLOBAL_ID: &str = "_Z13get_global_idj";

/// Parts of the names of the other built-in functions that tell an item of its launch.
const SHAPE_QUERIES: [&str; 7] = [
    "get_global_",
    "get_local_",
    "get_enqueued_",
    "get_num_",
    "get_group_",
    "sub_group",
    "work_group",
];

/// What a function needs, with all that it calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs {
    /// An estimate of the bytes of one item's arrays, structs and wide vectors.
    pub(crate) private_bytes: u64,
    reads_global_id: bool,
    reads_shape: bool,
}

impl Needs {
    /// Whether an item learns nothing of its launch but its global id. It takes a call of
    /// `get_global_id` to show that the compiler has not yet inlined such functions.
    pub(crate) fn sees_only_global_id(&self) -> bool {
        self.reads_global_id && !self.reads_shape
    }

    fn combine(&mut self, other: Self, bytes: fn(u64, u64) -> u64) {
        self.private_bytes = bytes(self.private_bytes, other.private_bytes);
        self.reads_global_id |= other.reads_global_id;
        self.reads_shape |= other.reads_shape;
    }
}

/// Each function's needs by its name, on the most demanding device. A binary that holds no
/// readable bitcode adds nothing.
pub(super) fn needs<'a>(binaries: impl Iterator<Item = &'a [u8]>) -> HashMap<String, Needs> {
    let mut named = HashMap::<_, Needs>::new();
    let bitcode = binaries.filter_map(|binary| after(after(binary, FILE)?, MAGIC));
    for functions in bitcode.filter_map(module::functions) {
        for (needs, function) in with_callees(&functions).into_iter().zip(functions) {
            (named.entry(function.name).or_default()).combine(needs, u64::max);
        }
    }
    named
}

fn after<'a>(bytes: &'a [u8], mark: &[u8]) -> Option<&'a [u8]> {
    let start = bytes.windows(mark.len()).position(|part| part == mark)?;
    Some(&bytes[start + mark.len()..])
}

/// Each call counts, since each may be inlined with variables of its own. A recursive call, which
/// OpenCL C forbids, counts as nothing.
fn with_callees(functions: &[Function]) -> Vec<Needs> {
    let mut needs = vec![Needs::default(); functions.len()];
    let mut is_seen = vec![false; functions.len()];
    // Each function comes up twice: to list its callees, and then to add them up.
    let mut pending: Vec<_> = (0..functions.len()).map(|index| (index, false)).collect();
    while let Some((index, has_callees)) = pending.pop() {
        let function = &functions[index];
        if function.name == GLOBAL_ID {
            needs[index].reads_global_id = true;
        } else if has_callees {
            let mut total = Needs {
                private_bytes: function.frame,
                reads_global_id: false,
                reads_shape: SHAPE_QUERIES
                    .iter()
                    .any(|part| function.name.contains(part)),
            };
            for &callee in &function.callees {
                total.combine(needs[callee], u64::saturating_add);
            }
            if is_built_in(&function.name) {
                total.private_bytes = 0;
            }
            needs[index] = total;
        } else if !std::mem::replace(&mut is_seen[index], true) {
            pending.push((index, true));
            pending.extend(function.callees.iter().map(|&callee| (callee, false)));
        }
    }
    needs
}

/// Whether the function is of PoCL's library, whose variables are few once it is optimised.
fn is_built_in(name: &str) -> bool {
    match name.strip_prefix("_Z") {
        Some(mangled) => {
            (mangled.trim_start_matches(|c: char| c.is_ascii_digit())).starts_with("_cl_")
        }
        None => name == "printf" || name.trim_start_matches('_').starts_with("pocl_"),
    }
}
