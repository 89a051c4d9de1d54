//! The driver's own answers about the device that the tests use, read with the raw bindings.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use claret::sys::*;
use claret::{Context, Device, Queue};

pub struct Driver {
    cl: &'static Core,
    device: Device,
}

/// The answer to a query, which is empty if the driver refuses it.
fn answer(query: impl Fn(usize, *mut c_void, *mut usize) -> cl_int) -> Vec<u8> {
    let mut size = 0;
    if query(0, null_mut(), &mut size) != CL_SUCCESS {
        return Vec::new();
    }
    let mut bytes = vec![0; size];
    if size > 0 {
        let status = query(size, bytes.as_mut_ptr().cast(), null_mut());
        assert_eq!(status, CL_SUCCESS, "the driver gave a size and no value");
    }
    bytes
}

/// The integer in an answer, or 0 for an empty one.
fn number(bytes: &[u8]) -> u64 {
    match *bytes {
        [] => 0,
        [a, b, c, d] => u32::from_ne_bytes([a, b, c, d]).into(),
        _ => u64::from_ne_bytes(bytes.try_into().expect("the answer is an integer")),
    }
}

impl Driver {
    pub fn of_best_device() -> Self {
        Self {
            cl: load().unwrap(),
            device: Device::best().unwrap(),
        }
    }

    fn bytes(&self, name: cl_device_info) -> Vec<u8> {
        let device = self.device.as_raw();
        // SAFETY: the device is alive, and `answer` passes memory of the size that it states.
        answer(|size, value, needed| unsafe {
            self.cl.clGetDeviceInfo(device, name, size, value, needed)
        })
    }

    pub fn number(&self, name: cl_device_info) -> u64 {
        // Wine crashes if it is asked only for the size of some numbers.
        let (mut bytes, mut size) = ([0u8; 8], 0);
        let (device, place) = (self.device.as_raw(), bytes.as_mut_ptr().cast());
        // SAFETY: the device is alive, and the place has the stated size.
        match unsafe { self.cl.clGetDeviceInfo(device, name, 8, place, &mut size) } {
            CL_SUCCESS => number(&bytes[..size]),
            _ => 0,
        }
    }

    pub fn platform_number(&self, name: cl_platform_info) -> u64 {
        let platform = self.device.platform().as_raw();
        // SAFETY: as in `bytes`.
        number(&answer(|size, value, needed| unsafe {
            (self.cl).clGetPlatformInfo(platform, name, size, value, needed)
        }))
    }

    pub fn text(&self, name: cl_device_info) -> String {
        String::from_utf8_lossy(&self.bytes(name)).replace('\0', " ")
    }

    /// The device's version, unless the library has no calls from 2.0 on.
    pub fn version(&self) -> (u32, u32) {
        let text = self.text(CL_DEVICE_VERSION);
        let mut numbers = (text.split(|c: char| !c.is_ascii_digit())).flat_map(str::parse);
        let version = (numbers.next().zip(numbers.next())).expect("the device has a version");
        match self.cl.clCreateCommandQueueWithProperties {
            Some(_) => version,
            None => version.min((1, 2)),
        }
    }

    /// Whether the library refuses callbacks outright, before it looks at the event, as Wine's does.
    pub fn refuses_callbacks(&self) -> bool {
        // SAFETY: a null event is an error that the call must report.
        let ask = || unsafe { (self.cl).clSetEventCallback(null_mut(), 0, None, null_mut()) };
        cfg!(windows) && ask() == CL_INVALID_OPERATION
    }

    /// As [`refuses_callbacks`](Self::refuses_callbacks), for compiling without linking.
    pub fn refuses_to_compile(&self) -> bool {
        // SAFETY: a null program is an error that the call must report.
        let ask = || unsafe {
            let (program, data) = (null_mut(), null_mut());
            (self.cl).clCompileProgram(
                program,
                0,
                null(),
                null(),
                0,
                null(),
                null_mut(),
                None,
                data,
            )
        };
        cfg!(windows) && ask() == CL_INVALID_OPERATION
    }

    pub fn has_extension(&self, name: &str) -> bool {
        let listed = self.text(CL_DEVICE_EXTENSIONS);
        listed.split_whitespace().any(|listed| listed == name)
    }

    /// The extension's major, minor and patch numbers, which drivers give from OpenCL 3.0.
    pub fn extension_version(&self, name: &str) -> Option<(u64, u64, u64)> {
        let entries = self.bytes(CL_DEVICE_EXTENSIONS_WITH_VERSION);
        let entry = (entries.chunks_exact(size_of::<cl_name_version>()))
            .find(|entry| entry[4..].split(|&byte| byte == 0).next() == Some(name.as_bytes()))?;
        let packed = number(&entry[..4]);
        Some((packed >> 22, packed >> 12 & 0x3FF, packed & 0xFFF))
    }

    pub fn can_split(&self, how: cl_device_partition_property) -> bool {
        let ways = self.bytes(CL_DEVICE_PARTITION_PROPERTIES);
        (ways.chunks_exact(size_of_val(&how))).any(|way| way == how.to_ne_bytes())
    }

    pub fn counts_maps(&self) -> bool {
        let queue = Queue::new(&Context::new(&self.device).unwrap()).unwrap();
        let buffer = queue.upload(&[0u8]).unwrap();
        let (memory, _mapped) = (buffer.object().unwrap(), queue.map(&buffer).unwrap());
        // SAFETY: the buffer is alive, and `answer` passes memory of the size that it states.
        let count = answer(|size, value, needed| unsafe {
            (self.cl).clGetMemObjectInfo(memory.as_raw(), CL_MEM_MAP_COUNT, size, value, needed)
        });
        number(&count) > 0
    }

    pub fn has_2d_format(&self, order: cl_channel_order, channel: cl_channel_type) -> bool {
        let context = Context::new(&self.device).unwrap();
        let entry = size_of::<cl_image_format>();
        // SAFETY: the context is alive, and `answer` passes memory of the size that it states,
        // which the allocator aligns for integers.
        let formats = answer(|size, value, needed| unsafe {
            let mut count = 0;
            let status = self.cl.clGetSupportedImageFormats(
                context.as_raw(),
                CL_MEM_READ_WRITE,
                CL_MEM_OBJECT_IMAGE2D,
                (size / entry) as cl_uint,
                value.cast(),
                &mut count,
            );
            if !needed.is_null() {
                needed.write(count as usize * entry);
            }
            status
        });
        let wanted = [order.to_ne_bytes(), channel.to_ne_bytes()].concat();
        formats.chunks_exact(entry).any(|format| format == wanted)
    }
}
