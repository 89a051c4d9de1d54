//! OpenCL's side, and the checks.

use anyhow::{Result, ensure};
use ash::vk;
use claret::image::R;
use claret::info::{ExternalMemoryType, ExternalSemaphoreType};
use claret::sharing::{Semaphore, external};
use claret::{Context, Device, ErrorKind, Image2d, KernelAccess, Queue};

use crate::shared::{HEIGHT, LEN, Shared, WIDTH};
use crate::vulkan::Vulkan;

const MEMORY: ExternalMemoryType = ExternalMemoryType::OPAQUE_FD;
/// More than one round shows that the memory and the semaphores can be used again.
const ROUNDS: u32 = 3;

// Each result depends on its position, so a layout that the two APIs disagree on shows.
claret::kernels! {
    unsafe extern source(r"
        kernel void mark_buffer(global uint *values) {
            size_t i = get_global_id(0);
            values[i] = 3 * values[i] + i;
        }

        kernel void mark_image(write_only image2d_t to, read_only image2d_t from) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            uint i = at.y * get_image_width(from) + at.x;
            write_imageui(to, at, 3 * read_imageui(from, at) + i);
        }
    ") {
        safe fn mark_buffer(values: &mut [u32]) where items = values.len();
        safe fn mark_image(#[out] to: &mut Image2d<R<u32>>, from: &Image2d<R<u32>>)
            where items = to.size(), from.size() == to.size();
    }
}

pub fn run() -> Result<()> {
    let choice = Device::select().filter(|device| {
        device.has_extension("cl_khr_external_memory_opaque_fd")
            && device.has_extension("cl_khr_external_semaphore_opaque_fd")
    });
    let device = match choice.best() {
        Err(error) if error.kind() == ErrorKind::NoDevice => {
            println!("skipped: no OpenCL device imports memory and semaphores by file descriptor");
            return Ok(());
        }
        device => device?,
    };
    // An opaque descriptor means something only to the device that it came from.
    let Some(vulkan) = device.uuid().map(Vulkan::open).transpose()?.flatten() else {
        println!("skipped: Vulkan is not installed, or does not have the OpenCL device");
        return Ok(());
    };
    println!("sharing with Vulkan on {device}");

    let link = Link::new(&vulkan, Queue::new(&Context::new(&device)?)?)?;
    link.share_buffer()?;
    println!("the buffer is right");
    // The OpenCL device says which of Vulkan's two layouts it expects.
    if device.external_memory_linear_types()?.contains(&MEMORY) {
        link.share_image(vk::ImageTiling::LINEAR)?;
        println!("the linear image is right");
    } else {
        link.share_image(vk::ImageTiling::OPTIMAL)?;
        println!("the tiled image is right");
    }
    Ok(())
}

/// A queue of each API, and the semaphores between them.
struct Link<'a> {
    vulkan: &'a Vulkan,
    queue: Queue,
    /// Vulkan signals it when the memory is OpenCL's.
    ready: (vk::Semaphore, Semaphore),
    /// OpenCL signals it when the memory is Vulkan's again.
    done: (vk::Semaphore, Semaphore),
}

impl<'a> Link<'a> {
    fn new(vulkan: &'a Vulkan, queue: Queue) -> Result<Self> {
        let semaphore = || {
            let (theirs, descriptor) = vulkan.exported_semaphore()?;
            let kind = ExternalSemaphoreType::OPAQUE_FD;
            // SAFETY: the descriptor is a binary semaphore of this device.
            let ours = unsafe { Semaphore::import(queue.context(), kind, descriptor) }?;
            anyhow::Ok((theirs, ours))
        };
        Ok(Self {
            vulkan,
            ready: semaphore()?,
            done: semaphore()?,
            queue,
        })
    }

    fn share_buffer(&self) -> Result<()> {
        let (queue, access) = (&self.queue, KernelAccess::ReadWrite);
        let (shared, descriptor) = Shared::buffer(self.vulkan)?;
        // SAFETY: the memory has room for `LEN` values, which Vulkan writes before each use.
        let mut values =
            unsafe { external::buffer(queue.context(), MEMORY, descriptor, LEN, access) }?;
        self.check_rounds(&shared, || {
            // SAFETY: the semaphores keep Vulkan from the memory until after the release.
            let acquired = unsafe { queue.acquire((&values,)) }?;
            mark_buffer(queue, &mut values)?;
            acquired.release_async()?;
            Ok(())
        })
    }

    fn share_image(&self, tiling: vk::ImageTiling) -> Result<()> {
        let (queue, context) = (&self.queue, self.queue.context());
        let (shared, descriptor) = Shared::image(self.vulkan, tiling)?;
        let settings = Image2d::<R<u32>>::builder([WIDTH, HEIGHT]);
        // SAFETY: the memory holds such an image, which Vulkan writes before each use.
        let mut image = unsafe {
            match shared.row_pitch {
                Some(row) => external::linear_image(context, MEMORY, descriptor, &settings, row, 0),
                None => external::image(context, MEMORY, descriptor, &settings),
            }
        }?;
        let mut before = settings.build(context)?;
        self.check_rounds(&shared, || {
            // SAFETY: the semaphores keep Vulkan from the memory until after the release.
            let acquired = unsafe { queue.acquire((&image,)) }?;
            queue.copy_image(&mut before, &image)?;
            mark_image(queue, &mut image, &before)?;
            acquired.release_async()?;
            Ok(())
        })
    }

    /// In each round Vulkan writes `shared`, `mark` enqueues OpenCL's work, and Vulkan reads it back.
    fn check_rounds(
        &self,
        shared: &Shared<'_>,
        mut mark: impl FnMut() -> claret::Result<()>,
    ) -> Result<()> {
        for round in 0..ROUNDS {
            let sent: Vec<u32> = (0..LEN as u32).map(|i| (i * 7919) ^ round).collect();
            shared.send(&sent, self.ready.0)?;
            // SAFETY: Vulkan has been given the one signal that this wait takes.
            unsafe { self.queue.wait_for_semaphore(&self.ready.1) }?;
            mark()?;
            // SAFETY: Vulkan took the last round's signal before `receive` returned.
            unsafe { self.queue.signal_semaphore(&self.done.1) }?;
            let received = shared.receive(self.done.0)?;

            for ((found, sent), i) in received.into_iter().zip(sent).zip(0..) {
                let expected = 3 * sent + i;
                ensure!(
                    found == expected,
                    "in round {round}, value {i} is {found}, not {expected}"
                );
            }
        }
        Ok(self.queue.finish()?)
    }
}
