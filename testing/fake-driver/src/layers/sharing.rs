//! Plays sharing with OpenGL, EGL and Direct3D, and external memory, with ordinary objects.
//!
//! Acquiring copies the foreign object's bytes in, and releasing copies them out.

use claret_sys::*;

use super::objects;
use super::sharing_apis::{APIS, Api};
use crate::call::{self, Call, DONE, Reply};
use crate::config::config;
use crate::foreign::{ForeignMemory, descriptors};
use crate::violations;
use crate::word::Word;

/// A memory object's tie to a foreign one.
#[derive(Clone, Copy)]
pub struct Shared {
    api: &'static Api,
    foreign: ForeignMemory,
    /// The row pitch and slice pitch that an image was imported with.
    pitches: [usize; 2],
    acquired: bool,
}

pub fn layer(call: &mut Call) -> Reply {
    if !config().sharing {
        return call.forward();
    }
    let api = |extension| APIS.iter().find(|api| api.extension == extension);
    match (call.name, api(call.function.origin)) {
        ("clCreateContext" | "clCreateContextFromType", _) => create_context(call),
        ("clCreateBufferWithProperties" | "clCreateImageWithProperties", _) => {
            import(call, api("cl_khr_external_memory"))
        }
        ("clCreateEventFromGLsyncKHR" | "clCreateEventFromEGLSyncKHR", _) => {
            if !has_property(call.subject(), &[CL_GL_CONTEXT_KHR, CL_CGL_SHAREGROUP_KHR]) {
                return Err(CL_INVALID_CONTEXT);
            }
            let fence = call::real("clCreateUserEvent", &[call.subject()])?;
            call::real("clSetUserEventStatus", &[fence, CL_COMPLETE.word()]).and(Ok(fence))
        }
        ("clGetGLContextInfoKHR", _) => gl_context_info(call),
        ("clGetGLObjectInfo", _) => gl_object_info(call),
        // The answers that there are have been given by an earlier layer.
        ("clGetGLTextureInfo", _) => Err(CL_INVALID_GL_OBJECT),
        (name, Some(_)) if name.starts_with("clGetDeviceIDsFrom") => {
            let [room, devices, count] =
                ["num_entries", "devices", "num_devices"].map(|name| call.word(name));
            call::real(
                "clGetDeviceIDs",
                &[call.subject(), CL_DEVICE_TYPE_ALL, room, devices, count],
            )
        }
        (_, Some(api)) if call.is_command() => hand_over(call, api),
        (_, Some(api)) => create(call, api),
        _ if call.is_command() => check_acquired(call).and_then(|_| call.forward()),
        _ => call.forward(),
    }
}

fn shared(memory: u64) -> Option<Shared> {
    objects::with(memory, |memory| memory.shared).flatten()
}

/// The real driver is told only of the platform, and the context answers with the whole list.
fn create_context(call: &mut Call) -> Reply {
    let given = call.properties::<isize>("properties");
    if given.is_empty() {
        return call.forward();
    }
    let list = |keep: fn(isize) -> bool| -> Vec<_> {
        given
            .iter()
            .filter(|(key, _)| keep(*key))
            .flat_map(|&(key, value)| [key, value])
            .chain([0])
            .collect()
    };
    call.details.answer(
        CL_CONTEXT_PROPERTIES,
        list(|_| true)
            .into_iter()
            .flat_map(isize::to_ne_bytes)
            .collect::<Vec<_>>(),
    );
    let real = list(|key| key == CL_CONTEXT_PLATFORM);
    call.forward_with(&[(
        "properties",
        if real.len() == 1 {
            0
        } else {
            real.as_ptr().word()
        },
    )])
}

fn gl_context_info(call: &Call) -> Reply {
    let properties = call.properties::<isize>("properties");
    if !properties
        .iter()
        .any(|(key, value)| [CL_GL_CONTEXT_KHR, CL_CGL_SHAREGROUP_KHR].contains(key) && *value != 0)
    {
        return Err(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    }
    let (_, platform) = properties
        .iter()
        .find(|(key, _)| *key == CL_CONTEXT_PLATFORM)
        .ok_or(CL_INVALID_PLATFORM)?;
    let mut device = 0usize;
    call::real(
        "clGetDeviceIDs",
        &[
            platform.word(),
            CL_DEVICE_TYPE_ALL,
            1,
            (&raw mut device).word(),
        ],
    )?;
    call.answer(&device.to_ne_bytes())
}

/// A number that no query has, under which an OpenGL object keeps its type.
const GL_OBJECT_TYPE: cl_uint = 0;

fn gl_object_info(call: &Call) -> Reply {
    let kind = objects::with(call.subject(), |memory| {
        memory.answers.get(&GL_OBJECT_TYPE).cloned()
    });
    let (kind, shared) = kind
        .flatten()
        .zip(shared(call.subject()))
        .ok_or(CL_INVALID_GL_OBJECT)?;
    call.put_all("gl_object_type", &kind);
    call.put("gl_object_name", shared.foreign.gl_name());
    DONE
}

/// Whether `context` was made with any of these properties.
fn has_property(context: u64, wanted: &[isize]) -> bool {
    let properties = objects::with(context, |context| {
        context.answers.get(&CL_CONTEXT_PROPERTIES).cloned()
    });
    let properties = properties.flatten().unwrap_or_default();
    let mut keys = properties.chunks(size_of::<isize>()).step_by(2);
    keys.any(|key| wanted.iter().any(|wanted| wanted.to_ne_bytes() == key))
}

fn create(call: &mut Call, api: &'static Api) -> Reply {
    let context = call.subject();
    if !api.context_keys.is_empty() && !has_property(context, api.context_keys) {
        return Err(CL_INVALID_CONTEXT);
    }
    let surface = call::read::<usize>(call.word("surface_info"), 1)
        .first()
        .map(|surface| surface.word());
    let named =
        ["bufobj", "texture", "renderbuffer", "eglimage", "resource"].map(|name| call.word(name));
    let foreign = surface
        .into_iter()
        .chain(named)
        .find_map(ForeignMemory::find)
        .ok_or(api.errors[0])?;
    if call.name.contains("Buffer") != foreign.pixels().is_none() {
        return Err(api.errors[0]);
    }

    for &(query, parameter) in api.queries {
        match parameter {
            _ if !call.has(parameter) => {}
            "resource" => call
                .details
                .answer(query, call.get::<usize>(parameter).to_ne_bytes()),
            _ => call
                .details
                .answer(query, call.get::<u32>(parameter).to_ne_bytes()),
        }
    }
    if call.name.starts_with("clCreateFromGL") {
        let kind = match foreign.pixels() {
            None => CL_GL_OBJECT_BUFFER,
            Some(_) if call.has("renderbuffer") => CL_GL_OBJECT_RENDERBUFFER,
            Some([.., 1]) => CL_GL_OBJECT_TEXTURE2D,
            Some(_) => CL_GL_OBJECT_TEXTURE3D,
        };
        call.details.answer(GL_OBJECT_TYPE, kind.to_ne_bytes());
    }
    call.details.shared = Some(Shared {
        api,
        foreign,
        pitches: [0; 2],
        acquired: false,
    });
    let Some([image_width, image_height, image_depth]) = foreign.pixels() else {
        return call::real(
            "clCreateBuffer",
            &[context, call.word("flags"), foreign.bytes().1.word()],
        );
    };
    let format = cl_image_format {
        image_channel_order: CL_RGBA,
        image_channel_data_type: CL_UNORM_INT8,
    };
    let image_type = if image_depth == 1 {
        CL_MEM_OBJECT_IMAGE2D
    } else {
        CL_MEM_OBJECT_IMAGE3D
    };
    let shape = cl_image_desc {
        image_type,
        image_width,
        image_height,
        image_depth,
        ..Default::default()
    };
    call::real(
        "clCreateImage",
        &[
            context,
            // Acquiring and releasing are transfers here.
            call.word("flags") & !CL_MEM_HOST_NO_ACCESS,
            (&raw const format).word(),
            (&raw const shape).word(),
        ],
    )
}

fn import(call: &mut Call, api: Option<&'static Api>) -> Reply {
    let descriptor = property(
        call,
        "properties",
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR.into(),
    );
    let Some((descriptor, api)) = descriptor.zip(api) else {
        return call.forward();
    };
    let foreign = ForeignMemory::import(descriptor).ok_or(CL_INVALID_PROPERTY)?;
    let mut shape = call::read::<cl_image_desc>(call.word("image_desc"), 1);
    let pixels = shape.first().map(|shape| {
        [
            shape.image_width,
            shape.image_height,
            shape.image_depth.max(1),
        ]
    });
    // The real image is an ordinary one, which takes no pitches.
    let pitches = shape.first_mut().map_or([0; 2], |shape| {
        [&mut shape.image_row_pitch, &mut shape.image_slice_pitch].map(std::mem::take)
    });
    if pixels != foreign.pixels() || call.get::<usize>("size") > foreign.bytes().1 {
        return Err(CL_INVALID_VALUE);
    }
    call.details.shared = Some(Shared {
        api,
        foreign,
        pitches,
        acquired: false,
    });
    call.forward_with(&[("properties", 0), ("image_desc", shape.as_ptr().word())])
        .inspect(|_| drop(descriptors::adopt(descriptor)))
}

/// The value for `key` in a list of 64-bit properties, some of which hold lists that end in zero.
pub fn property(call: &Call, parameter: &str, key: u64) -> Option<u64> {
    let lists = [
        CL_MEM_DEVICE_HANDLE_LIST_KHR,
        CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR.into(),
        CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR,
    ];
    let start = call.word(parameter);
    let mut words =
        (0..).map_while(|index| (start != 0).then(|| call::read::<u64>(start + 8 * index, 1)[0]));
    loop {
        match words.next()? {
            0 => return None,
            found if found == key => return words.next(),
            found if lists.contains(&found) => words.find(|&word| word == 0)?,
            _ => words.next()?,
        };
    }
}

fn hand_over(call: &mut Call, api: &'static Api) -> Reply {
    let (queue, acquire) = (call.subject(), call.name.contains("Acquire"));
    let mut all = Vec::new();
    for memory in call.list("mem_objects") {
        let shared = shared(memory)
            .filter(|shared| shared.api.extension == api.extension)
            .ok_or(CL_INVALID_MEM_OBJECT)?;
        if shared.acquired == acquire {
            violations::report(format!(
                "{} is given an object that is in that state already",
                call.name
            ));
            return Err(api.errors[if acquire { 1 } else { 2 }]);
        }
        all.push((memory, shared));
    }
    let barrier = "clEnqueueBarrierWithWaitList";
    call::real(
        barrier,
        &[
            queue,
            call.word("num_events_in_wait_list"),
            call.word("event_wait_list"),
        ],
    )?;
    for (memory, shared) in all {
        copy(queue, memory, shared, acquire)?;
        objects::with(memory, |memory| {
            memory.shared = Some(Shared {
                acquired: acquire,
                ..shared
            })
        });
    }
    call.details.answer(
        CL_EVENT_COMMAND_TYPE,
        api.commands[usize::from(!acquire)].to_ne_bytes(),
    );
    call::real(barrier, &[queue, 0, 0, call.word("event")])
}

fn copy(queue: u64, memory: u64, shared: Shared, inward: bool) -> Reply {
    let (foreign, [row_pitch, slice_pitch]) = (shared.foreign, shared.pitches);
    let (address, _) = foreign.bytes();
    let direction = if inward { "Write" } else { "Read" };
    let Some(region) = foreign.pixels() else {
        let size = call::query_word("clGetMemObjectInfo", &[memory, CL_MEM_SIZE.word()])?;
        return call::real(
            &format!("clEnqueue{direction}Buffer"),
            &[queue, memory, 0, 0, size, address],
        );
    };
    let origin = [0usize; 3];
    let arguments = [
        queue,
        memory,
        0,
        origin.as_ptr().word(),
        region.as_ptr().word(),
        row_pitch.word(),
        slice_pitch.word(),
        address,
    ];
    call::real(&format!("clEnqueue{direction}Image"), &arguments)
}

fn check_acquired(call: &Call) -> Reply {
    match objects::memory_used_by(call)
        .into_iter()
        .filter_map(shared)
        .find(|shared| !shared.acquired)
    {
        Some(shared) => {
            violations::report(format!(
                "{} uses a shared object that is not acquired",
                call.name
            ));
            Err(shared.api.errors[2])
        }
        None => DONE,
    }
}
