//! Accounts for device memory, caps it, and leaves rubbish in new buffers.

use claret_sys::*;

use super::objects;
use crate::call::{Call, DONE, Reply};
use crate::config::config;
use crate::word::Word;

const LARGEST_DIRTIED: u64 = 64 << 20;

pub fn layer(call: &mut Call) -> Reply {
    match call.name {
        "clCreateBuffer" | "clCreateBufferWithProperties" => return create(call),
        "clCreateSubBuffer" => call.details.parent = Some(call.subject()),
        _ if config().lazy_allocation && call.is_command() => {
            for buffer in objects::memory_used_by(call) {
                let wanted = objects::with(
                    buffer,
                    |buffer| if buffer.resident { 0 } else { buffer.bytes },
                );
                find_room(wanted.unwrap_or(0))?;
                objects::with(buffer, |buffer| buffer.resident = true);
            }
        }
        _ => {}
    }
    call.forward()
}

fn create(call: &mut Call) -> Reply {
    let (flags, size) = (call.word("flags"), call.word("size"));
    if config().device_memory.is_some_and(|most| size > most) {
        return Err(CL_INVALID_BUFFER_SIZE);
    }
    if flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR) == 0 {
        call.details.bytes = size;
        if !config().lazy_allocation {
            find_room(size)?;
            call.details.resident = true;
        }
    }
    if config().dirty_memory
        && call.word("host_ptr") == 0
        && call.word("properties") == 0
        && size <= LARGEST_DIRTIED
    {
        let rubbish = vec![0xA5u8; size as usize];
        call.details.answer(CL_MEM_FLAGS, flags.to_ne_bytes());
        return call.forward_with(&[
            ("flags", flags | CL_MEM_COPY_HOST_PTR),
            ("host_ptr", rubbish.as_ptr().word()),
        ]);
    }
    call.forward()
}

fn find_room(bytes: u64) -> Reply {
    match config().device_memory {
        Some(most) if bytes > 0 && used() + bytes > most => Err(CL_MEM_OBJECT_ALLOCATION_FAILURE),
        _ => DONE,
    }
}

pub fn used() -> u64 {
    objects::each(|object| if object.resident { object.bytes } else { 0 })
        .iter()
        .sum()
}
