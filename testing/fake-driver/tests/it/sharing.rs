//! Sharing with other APIs.

use std::ptr::{null, null_mut};

use claret_sys::*;
use fake_driver::{Config, ForeignMemory, run};

use crate::rig::*;

#[test]
fn a_gl_buffer_is_used_between_acquire_and_release() {
    run(Config::new().sharing().delayed(), |driver| unsafe {
        let foreign = ForeignMemory::buffer(b"mesh");
        let rig = Rig::with_properties(&[CL_GL_CONTEXT_KHR, 1]);
        let gl = rig.extensions();
        let create =
            |context, name| made(|status| gl.clCreateFromGLBuffer(context, 0, name, status));
        assert_eq!(
            create(Rig::new().context, foreign.gl_name()),
            Err(CL_INVALID_CONTEXT)
        );
        assert_eq!(create(rig.context, 99), Err(CL_INVALID_GL_OBJECT));
        let buffer = rig.own(
            create(rig.context, foreign.gl_name()).unwrap(),
            Core::clReleaseMemObject,
        );
        let (mut kind, mut name) = (0, 0);
        ok(gl.clGetGLObjectInfo(buffer, &mut kind, &mut name));
        assert_eq!((kind, name), (CL_GL_OBJECT_BUFFER, foreign.gl_name()));

        assert!(rig.read(buffer).is_err());
        assert_violation(driver, "not acquired");
        ok(gl.clEnqueueAcquireGLObjects(rig.queue, 1, &buffer, 0, null(), null_mut()));
        assert_eq!(rig.read(buffer), Ok(*b"mesh"));
        rig.write(rig.queue, buffer, b"MESH", &[]).unwrap();
        ok(gl.clEnqueueReleaseGLObjects(rig.queue, 1, &buffer, 0, null(), null_mut()));
        assert_eq!(foreign.contents(), b"mesh", "the release has not run yet");
        ok(cl().clFinish(rig.queue));
        assert_eq!(foreign.contents(), b"MESH");
    });
}

#[test]
fn a_direct3d_texture_is_an_image_that_knows_its_resource() {
    run(Config::new().sharing(), |driver| unsafe {
        let foreign = ForeignMemory::image([2, 1, 1], b"rgbaRGBA");
        let rig = Rig::with_properties(&[CL_CONTEXT_D3D11_DEVICE_NV, 1]);
        let d3d = rig.extensions();
        let image = made(|status| {
            d3d.clCreateFromD3D11Texture2DNV(rig.context, 0, foreign.pointer().cast(), 3, status)
        });
        let image = rig.own(image.unwrap(), Core::clReleaseMemObject);
        assert_eq!(
            info(Core::clGetImageInfo, image, CL_IMAGE_D3D11_SUBRESOURCE_NV).unwrap(),
            3u32.to_ne_bytes()
        );
        assert_eq!(
            info(Core::clGetMemObjectInfo, image, CL_MEM_D3D11_RESOURCE_NV).unwrap(),
            foreign.pointer().addr().to_ne_bytes()
        );

        let acquire =
            || d3d.clEnqueueAcquireD3D11ObjectsNV(rig.queue, 1, &image, 0, null(), null_mut());
        assert_eq!(
            [acquire(), acquire()],
            [CL_SUCCESS, CL_D3D11_RESOURCE_ALREADY_ACQUIRED_NV]
        );
        assert_violation(driver, "already");
        let (mut pixel, origin, region) = ([0u8; 4], [1, 0, 0], [1; 3]);
        ok(cl().clEnqueueReadImage(
            rig.queue,
            image,
            CL_TRUE,
            origin.as_ptr(),
            region.as_ptr(),
            0,
            0,
            pixel.as_mut_ptr().cast(),
            0,
            null(),
            null_mut(),
        ));
        assert_eq!(&pixel, b"RGBA");
    });
}

#[test]
#[cfg(unix)]
fn external_memory_and_semaphores_are_imported_by_descriptor() {
    use std::os::fd::IntoRawFd;

    run(Config::new().sharing(), |_| unsafe {
        let rig = Rig::new();
        let external = rig.extensions();
        let descriptor = ForeignMemory::buffer(b"vulk").file().into_raw_fd();
        let properties = [
            CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR.into(),
            descriptor as u64,
            0,
        ];
        let buffer = made(|status| {
            cl().clCreateBufferWithProperties(
                rig.context,
                properties.as_ptr(),
                0,
                4,
                null_mut(),
                status,
            )
        });
        let buffer = rig.own(buffer.unwrap(), Core::clReleaseMemObject);

        let foreign = fake_driver::ForeignSemaphore::new();
        let keys = [
            CL_SEMAPHORE_TYPE_KHR,
            CL_SEMAPHORE_TYPE_BINARY_KHR,
            CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
        ];
        let properties = [
            &keys.map(u64::from)[..],
            &[foreign.file().into_raw_fd() as u64, 0],
        ]
        .concat();
        let semaphore = made(|status| {
            external.clCreateSemaphoreWithPropertiesKHR(rig.context, properties.as_ptr(), status)
        })
        .unwrap();

        let mut waited = null_mut();
        ok(external.clEnqueueWaitSemaphoresKHR(
            rig.queue,
            1,
            &semaphore,
            null(),
            0,
            null(),
            &mut waited,
        ));
        ok(external.clEnqueueAcquireExternalMemObjectsKHR(
            rig.queue,
            1,
            &buffer,
            0,
            null(),
            null_mut(),
        ));
        ok(cl().clFlush(rig.queue));
        assert!(status_of(rig.own(waited, Core::clReleaseEvent)) > CL_COMPLETE);
        foreign.signal();
        assert_eq!(rig.read(buffer), Ok(*b"vulk"));
        assert!(!foreign.is_signalled());
        ok(external.clEnqueueSignalSemaphoresKHR(
            rig.queue,
            1,
            &semaphore,
            null(),
            0,
            null(),
            null_mut(),
        ));
        ok(cl().clFinish(rig.queue));
        assert!(foreign.is_signalled());
        ok(external.clReleaseSemaphoreKHR(semaphore));
    });
}
