//! Numbers that tell one thing from another.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};

/// A random number by which a kernel can tell that an earlier command has run.
///
/// A command can fail after it was enqueued, and those behind it still run, on whatever the memory
/// held. A kernel that trusts counts or positions from an earlier command must then do nothing. So
/// have that command store a token, pass the token to the kernel too, and compare the two.
///
/// This guard is probabilistic: old memory matches `n` bits of a token once in 2^`n` times,
/// whichever process left it.
///
/// ```
/// assert_ne!(claret::random_token(), claret::random_token());
/// ```
pub fn random_token() -> u64 {
    // Each hasher has new keys, but a forked process gets the same ones as its parent.
    RandomState::new().hash_one(std::process::id())
}

/// A number that no other call gives. Unlike a handle's value it is never used again, so a kernel
/// can tell by it that an argument is unchanged.
pub(crate) fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
