//! PoCL keeps the private memory of a whole work-group on the stack of one thread, and crashes if
//! it does not fit.

use crate::{Device, Error, ErrorKind, Result};

#[derive(Clone, Copy)]
pub(super) struct Stack {
    /// The bytes that a work-group may take.
    room: u64,
    /// The bytes that each item takes.
    item: u64,
}

impl Stack {
    pub(super) const UNUSED: Self = Self { room: 0, item: 0 };

    pub(super) fn new(device: &Device, item: u64) -> Self {
        let size = match device.name() {
            // These run kernels on the caller's thread, and Rust's threads have 2 MiB.
            name if name.starts_with("basic") || name.starts_with("cpu-minimal") => 1 << 20,
            // Threading Building Blocks gives each of its threads 512 Ki words.
            name if name.starts_with("cpu-tbb") => size_of::<usize>() << 19,
            _ => default_size(),
        } as u64;
        // The rest is for the driver, built-in functions and spilled registers.
        let room = size - size / 16;
        Self { room, item }
    }

    /// The most items that fit, which may be none.
    pub(super) fn most_items(self) -> usize {
        (self.room.checked_div(self.item)).map_or(usize::MAX, |items| items as usize)
    }

    pub(super) fn check(self, items: usize) -> Result<()> {
        let Self { room, item } = self;
        if item.saturating_mul(items as u64) <= room {
            return Ok(());
        }
        let remedy = match self.most_items() {
            0 => "keep large arrays in a buffer".to_owned(),
            most => format!("a work-group can have {most} items, not {items}"),
        };
        Err(Error::new(
            ErrorKind::OutOfMemory,
            format!(
                "each item needs about {item} bytes of private memory, and PoCL has room for {room} in a \
                 work-group; {remedy}"
            ),
        ))
    }
}

/// The stack of a thread that was started without a size, as PoCL's are.
fn default_size() -> usize {
    #[cfg(unix)]
    {
        let (mut settings, mut size) = (std::mem::MaybeUninit::uninit(), 0);
        // SAFETY: the settings are used only after they are initialised, and destroyed once.
        unsafe {
            if libc::pthread_attr_init(settings.as_mut_ptr()) == 0 {
                libc::pthread_attr_getstacksize(settings.as_ptr(), &raw mut size);
                libc::pthread_attr_destroy(settings.as_mut_ptr());
            }
        }
        if size > 0 {
            return size;
        }
    }
    // What Microsoft's linker asks for.
    1 << 20
}
