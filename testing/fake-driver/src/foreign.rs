//! The other API's side of sharing: its memory and its semaphores.

use std::ffi::c_void;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::sync::Arc;

use claret_sys::*;

use crate::Global;
use crate::call;
use crate::gate::Gate;
use crate::word::Word;

struct Storage {
    /// The address of bytes that are never freed, since the real driver may copy them at any time.
    address: u64,
    length: usize,
    pixels: Option<[usize; 3]>,
}

static MEMORY: Global<Vec<Storage>> = Global::new();

/// A buffer or image of OpenGL, EGL, Direct3D or Vulkan, for [`Config::sharing`](crate::Config::sharing).
///
/// One object serves for any of them. OpenCL sees its contents on acquiring it, and it sees
/// OpenCL's when the release has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForeignMemory(usize);

impl ForeignMemory {
    /// A buffer that holds `bytes`.
    pub fn buffer(bytes: &[u8]) -> Self {
        Self::new(bytes, None)
    }

    /// An image of `CL_RGBA` and `CL_UNORM_INT8`, by width, height and depth. Depth 1 makes it 2D.
    /// Spare bytes are the padding of a linear image, whose pitches its importer must give.
    pub fn image(size: [usize; 3], bytes: &[u8]) -> Self {
        assert!(
            bytes.len() >= size.iter().product::<usize>() * 4,
            "each pixel has 4 bytes"
        );
        Self::new(bytes, Some(size))
    }

    fn new(bytes: &[u8], pixels: Option<[usize; 3]>) -> Self {
        let address = bytes.to_vec().leak().as_mut_ptr().word();
        let mut all = MEMORY.lock();
        all.push(Storage {
            address,
            length: bytes.len(),
            pixels,
        });
        Self(all.len() - 1)
    }

    /// Its name as an OpenGL buffer, texture or renderbuffer.
    pub fn gl_name(self) -> cl_GLuint {
        self.0 as cl_GLuint + 1
    }

    /// Its pointer as a Direct3D resource or an EGL image. Any pointer but null serves as a
    /// Direct3D device, a display or an OpenGL context.
    pub fn pointer(self) -> *mut c_void {
        self.gl_name() as usize as *mut c_void
    }

    /// A new file whose descriptor imports it as external memory. A successful import closes that.
    pub fn file(self) -> File {
        token(b'm', self.0)
    }

    /// What it holds. As with the real thing, do not ask while an OpenCL release is under way.
    pub fn contents(self) -> Vec<u8> {
        let (address, length) = self.bytes();
        call::read(address, length)
    }

    /// The object with this OpenGL name or pointer.
    pub(crate) fn find(name: u64) -> Option<Self> {
        let index = usize::from_word(name).checked_sub(1)?;
        (index < MEMORY.lock().len()).then_some(Self(index))
    }

    pub(crate) fn import(descriptor: u64) -> Option<Self> {
        read_token(b'm', descriptor).map(Self)
    }

    pub(crate) fn bytes(self) -> (u64, usize) {
        let storage = &MEMORY.lock()[self.0];
        (storage.address, storage.length)
    }

    pub(crate) fn pixels(self) -> Option<[usize; 3]> {
        MEMORY.lock()[self.0].pixels
    }
}

#[derive(Default)]
struct Payload {
    signals: usize,
    /// Each holds back one wait.
    waits: std::collections::VecDeque<Arc<Gate>>,
}

static SEMAPHORES: Global<Vec<Payload>> = Global::new();

/// A binary semaphore of another API, for [`Config::sharing`](crate::Config::sharing).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForeignSemaphore(usize);

impl ForeignSemaphore {
    /// A semaphore that is not signalled.
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        let mut all = SEMAPHORES.lock();
        all.push(Payload::default());
        Self(all.len() - 1)
    }

    /// A new file whose descriptor imports it. A successful import closes that.
    pub fn file(self) -> File {
        token(b's', self.0)
    }

    /// Signals it, which lets one wait through.
    pub fn signal(self) {
        SEMAPHORES.lock()[self.0].signals += 1;
        self.pair_up();
    }

    /// Whether it has a signal that no wait has taken.
    pub fn is_signalled(self) -> bool {
        SEMAPHORES.lock()[self.0].signals > 0
    }

    pub(crate) fn import(descriptor: u64) -> Option<Self> {
        read_token(b's', descriptor).map(Self)
    }

    /// Opens `gate` at the next signal.
    pub(crate) fn wait(self, gate: Arc<Gate>) {
        SEMAPHORES.lock()[self.0].waits.push_back(gate);
        self.pair_up();
    }

    fn pair_up(self) {
        let mut all = SEMAPHORES.lock();
        let payload = &mut all[self.0];
        if payload.signals > 0
            && let Some(gate) = payload.waits.pop_front()
        {
            payload.signals -= 1;
            drop(all);
            gate.open();
        }
    }
}

/// A file that says which object it stands for, so that a duplicate of its descriptor works too.
fn token(kind: u8, index: usize) -> File {
    let mut file = tempfile::tempfile().expect("a temporary file can be made");
    write!(file, "{}{index}", char::from(kind)).expect("a temporary file can be written");
    file
}

fn read_token(kind: u8, descriptor: u64) -> Option<usize> {
    let mut file = std::mem::ManuallyDrop::new(descriptors::adopt(descriptor)?);
    let mut text = String::new();
    file.rewind().ok()?;
    Read::take(&*file, 32).read_to_string(&mut text).ok()?;
    text.strip_prefix(char::from(kind))?.parse().ok()
}

#[cfg(unix)]
pub(crate) mod descriptors {
    use std::fs::File;
    use std::os::fd::{FromRawFd, IntoRawFd};

    pub fn adopt(descriptor: u64) -> Option<File> {
        let descriptor = descriptor as i32;
        // SAFETY: whoever imports a descriptor vouches that it is open, and gives it up on success.
        (descriptor >= 0).then(|| unsafe { File::from_raw_fd(descriptor) })
    }

    pub fn give_away(file: File) -> Option<i32> {
        Some(file.into_raw_fd())
    }
}

#[cfg(not(unix))]
pub(crate) mod descriptors {
    use std::fs::File;

    pub fn adopt(_: u64) -> Option<File> {
        None
    }

    pub fn give_away(_: File) -> Option<i32> {
        None
    }
}
