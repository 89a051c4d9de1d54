//! Passes a buffer and images from Vulkan through a kernel and back, and checks the results.
//!
//! Both APIs work on the same memory. Two semaphores order them, so the host waits only at the end.

#[cfg(unix)]
mod exchange;
#[cfg(unix)]
mod shared;
#[cfg(unix)]
mod vulkan;

#[cfg(unix)]
fn main() -> anyhow::Result<()> {
    exchange::run()
}

#[cfg(not(unix))]
fn main() {
    println!("skipped: memory is shared by file descriptor, which needs Unix");
}
