//! Moving a large array to and from the device without holding it on the host.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Mutex;
use std::thread;

use anyhow::Result;
use claret::{Buffer, Queue};

/// The bytes in a chunk of whole items. It is the same on every device, as random numbers need.
pub fn chunk_size(item_size: usize) -> usize {
    (8usize << 20).next_multiple_of(item_size)
}

/// A buffer of `bytes`, whose chunks `produce` fills, given where each starts.
pub fn fill(
    queue: &Queue,
    label: &str,
    bytes: usize,
    item_size: usize,
    produce: impl Fn(usize, &mut [u8]) -> io::Result<()> + Sync,
) -> Result<Buffer<u8>> {
    let size = chunk_size(item_size);
    if queue.device().shares_host_memory() {
        return fill_whole(queue, label, bytes, |all| {
            in_parallel(all.chunks_mut(size).enumerate(), |_, (index, chunk)| {
                Ok(produce(index * size, chunk)?)
            })
        });
    }
    let mut buffer = allocate(queue, label, bytes)?;
    if bytes > 0 {
        in_parallel(
            buffer.chunks_mut(size)?.enumerate(),
            |chunk, (index, mut target)| {
                chunk.resize(target.len(), 0);
                produce(index * size, chunk)?;
                Ok(queue.write(&mut target, chunk)?)
            },
        )?;
    }
    Ok(buffer)
}

/// A buffer of `bytes`, all of which `produce` fills through a map.
pub fn fill_whole<E>(
    queue: &Queue,
    label: &str,
    bytes: usize,
    produce: impl FnOnce(&mut [u8]) -> Result<(), E>,
) -> Result<Buffer<u8>>
where
    anyhow::Error: From<E>,
{
    let mut buffer = allocate(queue, label, bytes)?;
    if bytes > 0 {
        let mut all = queue.map_mut(&mut buffer)?;
        claret::prefer_huge_pages(&mut all);
        produce(&mut all)?;
        all.unmap()?;
    }
    Ok(buffer)
}

fn allocate(queue: &Queue, label: &str, bytes: usize) -> Result<Buffer<u8>> {
    // SAFETY: both callers write every byte before anything reads one, or drop the buffer.
    let buffer = unsafe { queue.uninit(bytes) }?;
    buffer.set_label(label);
    Ok(buffer)
}

/// Shares `jobs` among a few threads, each with scratch memory of its own.
fn in_parallel<J>(
    jobs: impl ExactSizeIterator<Item = J> + Send,
    work: impl Fn(&mut Vec<u8>, J) -> Result<()> + Sync,
) -> Result<()> {
    let count = thread::available_parallelism()
        .map_or(1, usize::from)
        .min(8)
        .min(jobs.len());
    let jobs = Mutex::new(jobs);
    let worker = || {
        let mut scratch = Vec::new();
        std::iter::from_fn(|| jobs.lock().ok()?.next()).try_for_each(|job| work(&mut scratch, job))
    };
    thread::scope(|scope| {
        let helpers: Vec<_> = (1..count).map(|_| scope.spawn(worker)).collect();
        worker()?;
        helpers.into_iter().try_for_each(|helper| {
            helper
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

pub fn write_to(queue: &Queue, buffer: &Buffer<u8>, file: &mut File) -> Result<()> {
    if buffer.is_empty() {
        return Ok(());
    }
    #[cfg(target_os = "linux")]
    {
        use std::os::fd::AsRawFd;
        // Writing to blocks that are already allotted is faster. If this fails, writing says why.
        // SAFETY: the descriptor is open, and the call touches no memory.
        unsafe {
            libc::fallocate(
                file.as_raw_fd(),
                libc::FALLOC_FL_KEEP_SIZE,
                0,
                buffer.len() as _,
            )
        };
    }
    if queue.device().shares_host_memory() {
        return Ok(file.write_all(&queue.map(buffer)?)?);
    }
    let mut chunk = vec![0; chunk_size(1).min(buffer.len())];
    for start in (0..buffer.len()).step_by(chunk.len()) {
        chunk.truncate(buffer.len() - start);
        queue.read(&buffer.slice(start..start + chunk.len())?, &mut chunk)?;
        file.write_all(&chunk)?;
    }
    Ok(())
}
