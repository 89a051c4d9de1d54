//! OpenGL and EGL, and the acquire guard's rules.

use claret::ErrorKind::{Driver, InvalidInput, Mapped, Unsupported};
use claret::image::{D1, D2, D3, Dynamic, Rgba};
use claret::sharing::egl;
use claret::sharing::gl::{self, GlContext, ObjectKind};
use claret::{Context, Device, KernelAccess, Queue, sys};
use fake_driver::{Config, Fault};

use super::{BOTH, Color, HANDLE, exchange_buffer, exchange_image, foreign_buffer, foreign_image};
use crate::common::assert_error;

const GLX: GlContext = GlContext::Glx {
    context: HANDLE,
    display: HANDLE,
};
const TEXTURE_2D: u32 = 0x0DE1;
const TEXTURE_3D: u32 = 0x806F;

fn queue() -> Queue {
    // SAFETY: the fake driver takes any handles.
    let context = unsafe { Context::builder().build_for_gl(GLX, &[Device::best().unwrap()]) };
    Queue::new(&context.unwrap()).unwrap()
}

#[test]
fn each_window_system_finds_its_device_and_makes_a_context() {
    // SAFETY: the fake driver takes any handles.
    fake_driver::run(Config::new().sharing(), |_| unsafe {
        let (device, context, other) =
            (Device::best().unwrap(), HANDLE, HANDLE.wrapping_byte_add(8));
        for (gl, key) in [
            (
                GlContext::Glx {
                    context,
                    display: other,
                },
                sys::CL_GLX_DISPLAY_KHR,
            ),
            (
                GlContext::Egl {
                    context,
                    display: other,
                },
                sys::CL_EGL_DISPLAY_KHR,
            ),
            (
                GlContext::Wgl {
                    context,
                    device_context: other,
                },
                sys::CL_WGL_HDC_KHR,
            ),
            (
                GlContext::Cgl { share_group: other },
                sys::CL_CGL_SHAREGROUP_KHR,
            ),
        ] {
            let devices = gl.devices(device.platform()).unwrap();
            assert_eq!(
                gl.current_device(device.platform()).unwrap().as_slice(),
                devices
            );
            let properties = Context::builder()
                .build_for_gl(gl, &devices)
                .unwrap()
                .properties()
                .unwrap();
            assert!(properties.contains(&(key, other as _)), "{properties:?}");
        }
    });
}

#[test]
fn a_driver_without_opengl_lists_no_device_and_names_the_extension() {
    // SAFETY: nothing reaches a driver that lacks the extension.
    fake_driver::run(
        Config::new().without_extension("cl_khr_gl_sharing"),
        |_| unsafe {
            let queue = crate::common::queue();
            assert_eq!(GLX.devices(queue.device().platform()).unwrap(), []);
            assert_error(
                Context::builder().build_for_gl(GLX, queue.context().devices()),
                Unsupported,
                &["cl_khr_gl_sharing"],
            );
            assert_error(
                gl::buffer::<u8>(queue.context(), 1, BOTH),
                Unsupported,
                &["cl_khr_gl_sharing"],
            );
        },
    );
}

/// Shares each kind of object, and expects textures to come from `calls`.
fn shares_all_objects(config: Config, calls: [&str; 2]) {
    // SAFETY: each foreign object is initialised, wrapped once, and never deleted.
    fake_driver::run(config.sharing(), |driver| unsafe {
        let queue = queue();
        let (context, foreign) = (queue.context(), foreign_buffer());
        let mut buffer = gl::buffer(context, foreign.gl_name(), BOTH).unwrap();
        exchange_buffer(&queue, &mut buffer, foreign);
        assert_eq!(
            buffer.object().unwrap().gl_object().unwrap(),
            (ObjectKind::BUFFER, foreign.gl_name())
        );
        assert_error(
            buffer.object().unwrap().gl_mip_level(),
            Driver,
            &["CL_INVALID_GL_OBJECT"],
        );

        let foreign = foreign_image(1);
        let mut texture =
            gl::texture::<D2, Color>(context, TEXTURE_2D, foreign.gl_name(), 3, BOTH).unwrap();
        exchange_image(&queue, &mut texture, foreign);
        let object = texture.object();
        assert_eq!(
            (
                object.gl_texture_target().unwrap(),
                object.gl_mip_level().unwrap()
            ),
            (TEXTURE_2D, 3)
        );

        let foreign = foreign_image(2);
        let mut volume =
            gl::texture::<D3, Color>(context, TEXTURE_3D, foreign.gl_name(), 0, BOTH).unwrap();
        exchange_image(&queue, &mut volume, foreign);

        let foreign = foreign_image(1);
        let mut target = gl::renderbuffer(context, foreign.gl_name(), BOTH).unwrap();
        exchange_image(&queue, &mut target, foreign);
        assert_eq!(
            target.object().gl_object().unwrap().0,
            ObjectKind::RENDERBUFFER
        );
        assert!(calls.iter().all(|call| driver.calls(call) > 0));
    });
}

#[test]
fn buffers_textures_and_renderbuffers_are_shared_both_ways() {
    shares_all_objects(Config::new().delayed(), ["clCreateFromGLTexture"; 2]);
}

#[test]
fn opencl_1_1_shares_textures_through_its_own_calls() {
    shares_all_objects(
        Config::new().version(1, 1),
        ["clCreateFromGLTexture2D", "clCreateFromGLTexture3D"],
    );
}

#[test]
fn a_texture_of_another_kind_or_format_is_refused() {
    // SAFETY: each foreign object is initialised, wrapped once, and never deleted.
    fake_driver::run(Config::new().sharing(), |_| unsafe {
        let (queue, name) = (queue(), foreign_image(1).gl_name());
        let context = queue.context();
        assert_error(
            gl::texture::<D1, Dynamic>(context, TEXTURE_2D, name, 0, BOTH),
            InvalidInput,
            &["1D image"],
        );
        assert_error(
            gl::renderbuffer::<Rgba<f32>>(context, name, BOTH),
            InvalidInput,
            &["CL_UNORM_INT8"],
        );
        assert_error(
            gl::buffer::<u8>(context, 999, BOTH),
            Driver,
            &["CL_INVALID_GL_OBJECT"],
        );
    });
}

#[test]
fn shared_memory_is_usable_only_while_it_is_acquired() {
    // SAFETY: the other side is idle throughout.
    fake_driver::run(Config::new().sharing(), |driver| unsafe {
        let (queue, foreign) = (queue(), foreign_buffer());
        let mut buffer =
            gl::buffer::<u8>(queue.context(), foreign.gl_name(), KernelAccess::ReadOnly).unwrap();
        assert_error(queue.fill(&mut buffer, 0), InvalidInput, &["not acquired"]);
        assert_error(queue.map(&buffer), InvalidInput, &["not acquired"]);
        assert_error(
            queue.acquire((&buffer, &queue.zeroed::<u8>(1).unwrap())),
            InvalidInput,
            &["entry 1", "not shared"],
        );
        // With memory in the pool, the call would be tried again.
        queue.context().pool().clear();
        driver.inject(Fault::call("clEnqueueAcquireGLObjects"));
        assert!(queue.acquire((&buffer,)).is_err());
        assert_error(queue.download(&buffer), InvalidInput, &["not acquired"]);

        let acquired = queue
            .acquire((&buffer, &buffer.slice(1..).unwrap()))
            .unwrap();
        assert_error(
            queue.acquire((&buffer,)),
            InvalidInput,
            &["already acquired"],
        );
        assert_error(
            queue.migrate_discarding(&mut buffer, claret::Destination::Host),
            InvalidInput,
            &["another API"],
        );
        let mapped = queue.map(&buffer).unwrap();
        let rejected = acquired.release_async().unwrap_err();
        assert_eq!(
            (rejected.error.kind(), &mapped[..]),
            (Mapped, &[1, 2, 3, 4][..])
        );
        drop(mapped);
        rejected.value.release_async().unwrap().wait().unwrap();
        assert_error(queue.download(&buffer), InvalidInput, &["not acquired"]);
        queue.acquire(()).unwrap().release().unwrap();
    });
}

#[test]
fn a_launch_is_refused_before_the_acquire_and_after_the_release() {
    // SAFETY: the other side is idle throughout, and the kernel touches the buffer's one element.
    fake_driver::run(Config::new().sharing(), |_| unsafe {
        let (queue, foreign) = (queue(), foreign_buffer());
        let add = crate::common::kernel(&queue, "add");
        let mut buffer = gl::buffer::<u32>(queue.context(), foreign.gl_name(), BOTH).unwrap();
        for _ in 0..2 {
            let out_of_turn = add.launch(&queue, 1, (&mut buffer, 0x0101_0101u32));
            assert_error(out_of_turn, InvalidInput, &["not acquired"]);
            let _acquired = queue.acquire((&buffer,)).unwrap();
            add.launch(&queue, 1, (&mut buffer, 0x0101_0101u32))
                .unwrap();
        }
        assert_eq!(foreign.contents(), [3, 4, 5, 6]);
    });
}

#[test]
fn a_release_comes_after_the_writes_of_other_queues() {
    // SAFETY: the other side is idle until the release.
    fake_driver::run(Config::new().sharing().delayed(), |_| unsafe {
        let (queue, foreign) = (queue(), foreign_buffer());
        let other = Queue::new(queue.context()).unwrap();
        let mut buffer = gl::buffer::<u8>(queue.context(), foreign.gl_name(), BOTH).unwrap();
        let fence = gl::fence(queue.context(), HANDLE).unwrap();
        let acquired = queue.after([&fence]).acquire((&buffer,)).unwrap();
        other.fill(&mut buffer.slice_mut(2..).unwrap(), 7).unwrap();
        drop(buffer);
        drop(acquired);
        assert_eq!(foreign.contents(), [1, 2, 7, 7]);
    });
}

#[test]
fn an_egl_image_is_shared_through_the_same_guard_but_not_in_one_call_with_opengl() {
    // SAFETY: each foreign object is initialised, wrapped once, and idle.
    fake_driver::run(Config::new().sharing(), |driver| unsafe {
        let (queue, foreign) = (queue(), foreign_image(1));
        let mut image =
            egl::image::<D2, Color>(queue.context(), HANDLE, foreign.pointer(), BOTH).unwrap();
        let fence = egl::fence(queue.context(), HANDLE, HANDLE).unwrap();
        queue
            .after([&fence])
            .acquire((&image,))
            .unwrap()
            .release()
            .unwrap();
        exchange_image(&queue, &mut image, foreign);
        assert_eq!(driver.calls("clEnqueueReleaseEGLObjectsKHR"), 2);
        let buffer = gl::buffer::<u8>(queue.context(), foreign_buffer().gl_name(), BOTH).unwrap();
        assert_error(
            queue.acquire((&image, &buffer)),
            InvalidInput,
            &["cl_khr_gl_sharing", "cl_khr_egl_image"],
        );
    });
}

#[test]
fn an_egl_image_that_the_driver_keeps_from_the_host_can_still_be_copied() {
    // SAFETY: the foreign image is initialised, wrapped once, and idle.
    fake_driver::run(Config::new().sharing(), |driver| unsafe {
        let (queue, foreign) = (queue(), foreign_image(1));
        driver.inject(Fault::call("clCreateFromEGLImageKHR").status(sys::CL_INVALID_VALUE));
        let (pointer, access) = (foreign.pointer(), KernelAccess::ReadOnly);
        let image = egl::image::<D2, Color>(queue.context(), HANDLE, pointer, access).unwrap();
        let _acquired = queue.acquire((&image,)).unwrap();
        assert_error(queue.download_image(&image), InvalidInput, &["host"]);
        let mut copy = claret::Image2d::<Color>::new(queue.context(), [2, 1]).unwrap();
        queue.copy_image(&mut copy, &image).unwrap();
        let pixels = queue.download_image(&copy).unwrap();
        assert_eq!(pixels.concat(), foreign.contents());
    });
}

#[test]
fn an_egl_fence_in_an_ordinary_context_says_what_it_needs() {
    fake_driver::run(Config::new().sharing(), |_| {
        // SAFETY: the fake driver takes any handles.
        let fence = unsafe { egl::fence(crate::common::queue().context(), HANDLE, HANDLE) };
        let message = fence.unwrap_err().to_string();
        assert!(message.contains("build_for_gl"), "{message}");
    });
}
