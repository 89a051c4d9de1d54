//! Plays missing and broken platforms, and devices of another type.

use std::sync::Mutex;
use std::time::Duration;

use claret_sys::*;

use crate::call::{Call, DONE, Reply};
use crate::config::config;
use crate::word::Word;

/// Its address is the broken platform's handle.
static BROKEN: u64 = 0;

pub fn layer(call: &mut Call) -> Reply {
    static LISTING: Mutex<()> = Mutex::new(());
    let nothing = match call.name {
        "clGetPlatformIDs" => Some(CL_PLATFORM_NOT_FOUND_KHR),
        "clGetDeviceIDs" => Some(CL_DEVICE_NOT_FOUND),
        _ => None,
    };
    if let Some(nothing) = nothing.filter(|_| config().fragile_listing) {
        let _alone = LISTING.try_lock().map_err(|_| nothing)?;
        std::thread::sleep(Duration::from_millis(20));
    }
    if call.name == "clGetPlatformIDs" {
        return list(call);
    }
    if call.word("platform") == (&raw const BROKEN).word() {
        return match call.query() {
            Some(CL_PLATFORM_NAME) => call.answer(b"Broken\0"),
            Some(CL_PLATFORM_VERSION) => call.answer(b"OpenCL 1.2 broken\0"),
            _ => Err(CL_OUT_OF_HOST_MEMORY),
        };
    }
    if config().discrete_gpu && call.has("device_type") {
        return match call.word("device_type") {
            CL_DEVICE_TYPE_DEFAULT => call.forward(),
            wanted if wanted & CL_DEVICE_TYPE_GPU != 0 => {
                call.forward_with(&[("device_type", CL_DEVICE_TYPE_ALL)])
            }
            _ => Err(CL_DEVICE_NOT_FOUND),
        };
    }
    call.forward()
}

fn list(call: &mut Call) -> Reply {
    if config().no_platforms || call.function.real.get().is_none() {
        call.put::<cl_uint>("num_platforms", 0);
        return Err(CL_PLATFORM_NOT_FOUND_KHR);
    }
    if !config().broken_platform {
        return call.forward();
    }
    let (mut platforms, mut count) = ([(&raw const BROKEN).addr(); 64], 0 as cl_uint);
    let real = &mut platforms[1..];
    call.instead(
        call.name,
        &[
            real.len().word(),
            real.as_mut_ptr().word(),
            (&raw mut count).word(),
        ],
    )?;
    let platforms = &platforms[..=count as usize];
    call.put_all(
        "platforms",
        &platforms[..platforms.len().min(call.get("num_entries"))],
    );
    call.put("num_platforms", count + 1);
    DONE
}
