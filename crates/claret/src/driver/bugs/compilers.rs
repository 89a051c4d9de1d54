//! Correct source that a compiler gets wrong. Only the code that writes the source can avoid it, so
//! these bugs are public.

use super::Quirk;
use crate::Device;

/// A way in which a driver's compiler is known to get correct source wrong.
///
/// claret's own kernels avoid these. Yours can ask [`Device::has_compiler_bug`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CompilerBug {
    /// Mesa's Rusticl before 26.1 does not count the copy of a struct or union as a read. So it
    /// can drop a store to one that is assigned, passed or returned by value and then written
    /// again, as in a loop. Declaring the fields `volatile` avoids that.
    DropsStructStores,
    /// On Rusticl, `fma` of `float`s can give -0 where a product of -0 is added to 0, which makes 0.
    FmaKeepsNegativeZero,
    /// Rusticl reads the wrong bytes for a misaligned field of a packed struct that a kernel takes
    /// by value. A launch refuses such an [`Element`](crate::Element), but cannot tell from bytes.
    MisreadsPackedArguments,
    /// Rusticl keeps no log of a build that succeeds, so warnings show only with `-Werror`.
    HidesWarnings,
    /// In Mesa 26.1, llvmpipe carries out a load whose address is the same for all work-items
    /// even where the `if` or the loop's test around it is false, and so can crash on an address
    /// that is out of range. An address that depends on `get_local_id` avoids that.
    IgnoresGuardsOfLoads,
    /// Rusticl drops a loop that has no effects, even a `for (;;)` that would never end, and runs
    /// the code after it. A `mem_fence` in the loop avoids that.
    DropsEndlessLoops,
    /// PoCL 7's compiler can crash on the copy of a struct that has padding and `volatile` fields,
    /// in a kernel with barriers.
    CrashesOnVolatileFields,
    /// The compiler of Intel's CPU runtime can crash on a loop that loads every second, third or
    /// fourth number and passes it straight to a built-in function, as in `max(x[2 * i], 0)`.
    /// Passing it `^ mul_hi(0, 0)` avoids that.
    CrashesOnStridedArguments,
    /// Intel's CPU runtime regroups a loop's running sum or product of floats into vectors, which
    /// rounds differently. `#pragma clang loop vectorize(disable)` before the loop avoids that.
    RegroupsFloats,
    /// PoCL can get a loop wrong if all work-items run it the same number of times, and it is inside
    /// another loop or a branch. On the host's own PoCL, claret keeps that out of kernels without
    /// barriers. To avoid it in any kernel, put each outermost loop that has no barrier under
    /// `if (get_local_id(0) < get_local_size(0))`, and use no barrier in a group of one item.
    BreaksUniformLoops,
    /// Oclgrind cannot run much of what its own optimiser writes. Building with `-cl-opt-disable`,
    /// and with no function that is forced inline, avoids that.
    CannotRunOptimisedCode,
}

impl Device {
    /// Whether this device's compiler is known to have `bug`.
    pub fn has_compiler_bug(&self, bug: CompilerBug) -> bool {
        self.quirks().contains(match bug {
            CompilerBug::BreaksUniformLoops => Quirk::BreaksUniformLoops,
            CompilerBug::CannotRunOptimisedCode => Quirk::CannotRunOptimisedCode,
            CompilerBug::CrashesOnStridedArguments => Quirk::CrashesOnStridedArguments,
            CompilerBug::CrashesOnVolatileFields => Quirk::CrashesOnVolatileFields,
            CompilerBug::DropsEndlessLoops => Quirk::DropsEndlessLoops,
            CompilerBug::DropsStructStores => Quirk::DropsStructStores,
            CompilerBug::IgnoresGuardsOfLoads => Quirk::IgnoresGuardsOfLoads,
            CompilerBug::FmaKeepsNegativeZero => Quirk::FmaKeepsNegativeZero,
            CompilerBug::MisreadsPackedArguments => Quirk::MisreadsPackedArguments,
            CompilerBug::RegroupsFloats => Quirk::RegroupsFloats,
            CompilerBug::HidesWarnings => Quirk::HidesWarnings,
        })
    }
}
