//! Memory and semaphores by file descriptor.

use std::fs::File;
use std::io::Read;
use std::time::Duration;

use claret::ErrorKind::{InvalidInput, Unsupported};
use claret::info::{ExternalMemoryType as Memory, ExternalSemaphoreType as Handle};
use claret::sharing::{Semaphore, external};
use claret::{Image2d, Image3d, Queue, sys};
use fake_driver::{Config, Fault, ForeignMemory, ForeignSemaphore};
use skips::{Need, supported};

use super::{BOTH, Color, exchange_buffer, exchange_image, foreign_buffer, foreign_image};
use crate::common::{assert_error, out_of_order, queue};

#[test]
fn a_descriptor_becomes_a_buffer_or_an_image() {
    // SAFETY: each foreign object is initialised, wrapped once, and as large as is said.
    fake_driver::run(Config::new().sharing(), |_| unsafe {
        let (queue, foreign) = (queue(), foreign_buffer());
        let buffer = external::buffer(
            queue.context(),
            Memory::OPAQUE_FD,
            foreign.file().into(),
            4,
            BOTH,
        );
        exchange_buffer(&queue, &mut buffer.unwrap(), foreign);
        let (foreign, settings) = (foreign_image(1), Image2d::<Color>::builder([2, 1]));
        let image = external::image(
            queue.context(),
            Memory::OPAQUE_FD,
            foreign.file().into(),
            &settings,
        );
        exchange_image(&queue, &mut image.unwrap(), foreign);
    });
}

#[test]
fn a_linear_image_steps_over_the_padding_of_its_rows_and_slices() {
    let linear = sys::CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR;
    let config = (Config::new().sharing()).answer(linear, Memory::OPAQUE_FD.0.to_ne_bytes());
    // SAFETY: the foreign image is initialised, has these pitches, and is imported once.
    fake_driver::run(config, |_| unsafe {
        // Each slice has room for three rows of three pixels, numbered from 0.
        let bytes: Vec<u8> = (0..18).flat_map(|pixel| [pixel; 4]).collect();
        let (queue, foreign) = (queue(), ForeignMemory::image([2, 2, 2], &bytes));
        let import = |row, slice| {
            let (context, file) = (queue.context(), foreign.file().into());
            let settings = Image3d::<Color>::builder([2, 2, 2]);
            external::linear_image(context, Memory::OPAQUE_FD, file, &settings, row, slice)
        };
        for (row, slice, words) in [
            (0, 36, "row pitch of 0"),
            (4, 36, "row pitch of 4"),
            (9, 36, "row pitch of 9"),
            (12, 12, "slice pitch of 12"),
            (12, 40, "slice pitch of 40"),
        ] {
            assert_error(import(row, slice), InvalidInput, &[words]);
        }
        let image = import(12, 36).unwrap();
        let _acquired = queue.acquire((&image,)).unwrap();
        let expected = [0, 1, 3, 4, 9, 10, 12, 13].map(|pixel| [pixel; 4]);
        assert_eq!(queue.download_image(&image).unwrap(), expected);
    });
}

#[test]
fn a_linear_image_is_refused_where_the_driver_may_read_it_as_tiles() {
    fake_driver::run(Config::new().sharing(), |_| {
        let (queue, file) = (queue(), foreign_image(1).file().into());
        let settings = Image2d::<Color>::builder([2, 1]);
        // SAFETY: the foreign image is initialised, and has this pitch.
        let image = unsafe {
            external::linear_image(queue.context(), Memory::OPAQUE_FD, file, &settings, 8, 0)
        };
        assert_error(image, Unsupported, &["linear", "OPAQUE_FD"]);
    });
}

#[test]
fn a_descriptor_is_given_up_only_on_success() {
    // SAFETY: each foreign object is initialised, wrapped once, and as large as is said.
    fake_driver::run(Config::new().sharing(), |driver| unsafe {
        let (queue, settings) = (queue(), Image2d::<Color>::builder([2, 1]));
        let open = || std::fs::read_dir("/dev/fd").unwrap().count();
        let (context, before) = (queue.context(), open());
        let rejected = external::image(
            context,
            Memory::DMA_BUF,
            foreign_image(1).file().into(),
            &settings,
        )
        .unwrap_err();
        assert_error(
            Err::<(), _>(rejected.error),
            Unsupported,
            &["DMA_BUF", "OPAQUE_FD"],
        );
        let mut descriptor = rejected.value;
        // The second call comes after the driver has taken what it was given.
        for call in ["clCreateImageWithProperties", "clGetImageInfo"] {
            driver.inject(Fault::call(call));
            descriptor = external::image(context, Memory::OPAQUE_FD, descriptor, &settings)
                .unwrap_err()
                .value;
            File::from(descriptor.try_clone().unwrap())
                .read_to_end(&mut Vec::new())
                .unwrap();
            assert_eq!(open(), before + 1, "{call}");
        }
        external::image(context, Memory::OPAQUE_FD, descriptor, &settings).unwrap();
        assert_eq!(open(), before);
    });
}

#[test]
fn a_wait_holds_a_queue_back_until_the_other_api_signals() {
    // SAFETY: signals and waits take turns, and the fake driver lets a wait come first.
    fake_driver::run(Config::new().sharing(), |_| unsafe {
        let first = queue();
        for queue in out_of_order(&first).into_iter().chain([first.clone()]) {
            let (ready, done) = (ForeignSemaphore::new(), ForeignSemaphore::new());
            let [waited, signalled] = [ready, done].map(|foreign| {
                Semaphore::import(queue.context(), Handle::OPAQUE_FD, foreign.file().into())
                    .unwrap()
            });
            let earlier = queue.filled(3u8, 2).unwrap();
            queue.wait_for_semaphore(&waited).unwrap();
            let end = queue.signal_semaphore(&signalled).unwrap();
            // Work from before the wait is not held up by it.
            assert_eq!(
                Queue::new(queue.context())
                    .unwrap()
                    .download(&earlier)
                    .unwrap(),
                [3, 3]
            );
            std::thread::sleep(Duration::from_millis(30));
            assert!(!done.is_signalled());
            ready.signal();
            end.wait().unwrap();
            assert!(
                done.is_signalled() && signalled.is_signalled().unwrap() && !ready.is_signalled()
            );
        }
    });
}

#[test]
fn a_sync_file_can_be_replaced() {
    // SAFETY: both descriptors are semaphores, and no command uses them.
    fake_driver::run(Config::new().sharing(), |_| unsafe {
        let (queue, later) = (queue(), ForeignSemaphore::new());
        let mut semaphore = Semaphore::import(
            queue.context(),
            Handle::SYNC_FD,
            ForeignSemaphore::new().file().into(),
        )
        .unwrap();
        later.signal();
        assert!(!semaphore.is_signalled().unwrap());
        semaphore.reimport(later.file().into()).unwrap();
        assert!(semaphore.is_signalled().unwrap());
        assert_error(
            Semaphore::new(queue.context()).unwrap().export(),
            InvalidInput,
            &["exportable"],
        );
    });
}

/// Signals a semaphore in one context, and waits for its import in another.
fn pass_a_semaphore_between_contexts() {
    let (first, second) = (queue(), queue());
    let original = Semaphore::exportable(first.context(), Handle::OPAQUE_FD);
    let Some(original) = supported(Need::SemaphoreExport, original) else {
        return;
    };
    // SAFETY: the descriptor is that semaphore's, and each wait follows its one signal.
    unsafe {
        let imported = Semaphore::import(
            second.context(),
            Handle::OPAQUE_FD,
            original.export().unwrap().unwrap(),
        )
        .unwrap();
        for _ in 0..3 {
            first.signal_semaphore(&original).unwrap();
            second
                .wait_for_semaphore(&imported)
                .unwrap()
                .wait()
                .unwrap();
        }
    }
}

#[test]
fn an_exported_semaphore_is_imported_by_another_context() {
    fake_driver::run(Config::new().sharing(), |_| {
        pass_a_semaphore_between_contexts()
    });
}

#[test]
fn an_exported_semaphore_is_imported_by_another_context_on_the_real_driver() {
    pass_a_semaphore_between_contexts();
}

#[test]
fn an_adopted_semaphore_is_the_same_one_and_outlives_the_first_wrapper() {
    fake_driver::run(Config::new().sharing(), |_| {
        let (queue, retain) = (queue(), claret::Reference::Retain);
        let original = Semaphore::new(queue.context()).unwrap();
        // SAFETY: the handle is of this context or null, and the one wait follows the one signal.
        unsafe {
            let adopted = Semaphore::from_raw(queue.context(), original.as_raw(), retain).unwrap();
            queue.signal_semaphore(&original).unwrap().wait().unwrap();
            drop(original);
            assert!(adopted.is_signalled().unwrap());
            queue.wait_for_semaphore(&adopted).unwrap().wait().unwrap();
            let null = Semaphore::from_raw(queue.context(), std::ptr::null_mut(), retain);
            assert!(null.unwrap_err().to_string().contains("null"));
        }
    });
}

#[test]
fn a_driver_that_lists_only_external_semaphores_imports_them() {
    let listed = "cl_khr_external_semaphore cl_khr_external_semaphore_opaque_fd\0";
    let config = (Config::new().sharing()).answer(sys::CL_DEVICE_EXTENSIONS, listed);
    fake_driver::run(config, |_| {
        let (queue, foreign) = (queue(), ForeignSemaphore::new());
        foreign.signal();
        // SAFETY: the descriptor is a semaphore.
        let imported =
            unsafe { Semaphore::import(queue.context(), Handle::OPAQUE_FD, foreign.file().into()) };
        assert!(imported.unwrap().is_signalled().unwrap());
    });
}
