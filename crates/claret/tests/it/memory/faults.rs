use claret::{Buffer, Destination, ErrorKind, Queue, RectLayout, Result, Storage};
use fake_driver::{Config, Fault};

use super::mappable;
use crate::common::{assert_error, queue};

fn workload(queue: &Queue, storage: Storage) -> Result<Vec<u8>> {
    let (rows, packed) = (RectLayout::rows(2), RectLayout::PACKED);
    let mut grid = Buffer::builder(queue).storage(storage).zeroed(4)?;
    queue.write_rect(&mut grid, rows, &[1, 2], packed, [1, 2])?;
    queue.copy_rect_within(&mut grid, rows.at([1, 0]), rows, [1, 2])?;
    let mut view = queue.map_mut(&mut grid)?;
    view[0] = 7;
    view.unmap()?;
    queue.migrate((&grid,), Destination::Device)?;
    let view = queue.map(&grid)?;
    let found = view.to_vec();
    view.unmap()?;
    queue.finish().map(|()| found)
}

#[test]
fn whichever_call_or_command_fails_the_result_is_right_or_an_error_and_nothing_leaks() {
    fake_driver::run(Config::new(), |driver| {
        let queue = queue();
        for storage in mappable(&queue) {
            assert_eq!(workload(&queue, storage).unwrap(), [7, 1, 2, 2]);
            for fault in [Fault::any_call(), Fault::any_command()] {
                let run = || (workload(&queue, storage), queue.finish()).0;
                let outcomes = driver.fail_in_turn(fault, run);
                assert!(outcomes.iter().any(|(_, outcome)| outcome.is_err()));
                for (function, outcome) in outcomes {
                    assert!(
                        outcome.ok().is_none_or(|found| found == [7, 1, 2, 2]),
                        "{function} on {storage}"
                    );
                }
            }
        }
    });
}

#[test]
fn a_map_that_fails_does_not_lock_the_buffer() {
    fake_driver::run(Config::new(), |driver| {
        let queue = queue();
        let mut numbers = queue.upload(&[1u8]).unwrap();
        for fault in [Fault::call, Fault::command] {
            driver.inject(fault("clEnqueueMapBuffer"));
            assert!(queue.map_mut(&mut numbers).is_err());
            queue.fill(&mut numbers, 2).unwrap();
            assert_eq!(*queue.map(&numbers).unwrap(), [2]);
        }
    });
}

#[test]
fn a_refused_unmap_is_reported_and_leaves_the_buffer_locked() {
    fake_driver::run(Config::new().allow_leaks(), |driver| {
        let queue = queue();
        let mut numbers = queue.upload(&[1u8]).unwrap();
        let view = queue.map_mut(&mut numbers).unwrap();
        driver.inject(Fault::call("clEnqueueUnmapMemObject"));
        assert!(
            view.unmap()
                .unwrap_err()
                .to_string()
                .contains("clEnqueueUnmapMemObject")
        );
        assert_error(queue.download(&numbers), ErrorKind::Mapped, &[]);
    });
}

#[test]
fn the_contents_of_a_failed_command_are_not_mapped_until_they_are_overwritten() {
    fake_driver::run(Config::new(), |driver| {
        let queue = queue();
        for storage in mappable(&queue) {
            let mut numbers = super::stored(&queue, storage, &[1u8, 1]);
            driver.inject(Fault::any_command());
            let filled = queue.record(|queue| queue.fill(&mut numbers, 2)).unwrap();
            assert!(filled.wait().is_err());
            assert_error(queue.map(&numbers), ErrorKind::Poisoned, &[]);
            queue
                .map_overwrite(&mut numbers)
                .unwrap()
                .write(&[3])
                .unwrap();
            assert_eq!(*queue.map(&numbers).unwrap(), [3, 0], "{storage}");
        }
    });
}

#[test]
fn a_copy_whose_later_part_is_refused_goes_on_by_rows() {
    // For Rusticl, a rectangle with as many rows as its pitch is copied in two parts.
    let config = Config::new().answer(claret::sys::CL_PLATFORM_NAME, "rusticl\0");
    fake_driver::run(config, |driver| {
        let (queue, rows) = (queue(), RectLayout::rows(4));
        let source = queue.upload(&[7u8; 16]).unwrap();
        let copy = || {
            let mut target = queue.upload(&[1u8; 16]).unwrap();
            (queue.copy_rect(&mut target, rows, &source, rows, [2, 4])).unwrap();
            assert_eq!(queue.download(&target).unwrap(), [7, 7, 1, 1].repeat(4));
        };
        copy();
        let refusal = Fault::call("clEnqueueCopyBufferRect").status(claret::sys::CL_INVALID_VALUE);
        driver.inject(refusal.after(1));
        copy();
        assert_eq!(driver.faults_hit(), ["clEnqueueCopyBufferRect"]);
    });
}
