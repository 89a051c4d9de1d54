//! Whichever call fails, the outcome is an error or the right value, and nothing leaks.

use claret::{CommandBuffer, Context, Device, DeviceType, Partition, Program, Queue, Result};
use fake_driver::{Config, Fault};

use super::{SET, source};

#[test]
fn any_failure_in_making_contexts_and_queues_leaks_nothing() {
    fake_driver::run(Config::new().optional_features(), |driver| {
        let device = Device::best().unwrap();
        let work = || -> Result<()> {
            let context = Context::builder()
                .on_error(|_, _| {})
                .build_for_kind(device.platform(), DeviceType::ALL)?;
            context.on_destroy(|| {})?;
            Queue::builder(&context)
                .build_device_default(None)?
                .make_default()?;
            Queue::new(&context)?.default_device_queue()?;
            if device.max_sub_devices()? > 0 {
                device.split(&Partition::ByCounts(vec![1]))?;
            }
            Ok(())
        };
        // Some queries are optional, and a dropped queue has nobody to tell.
        for (function, outcome) in driver.fail_in_turn(Fault::any_call(), work) {
            assert!(
                outcome.is_err() || function.starts_with("clGet") || function == "clFlush",
                "the failure of {function} was lost"
            );
        }
    });
}

#[test]
fn any_failure_in_recording_or_replaying_gives_an_error_or_the_right_value() {
    fake_driver::run(Config::new().dirty_memory(), |driver| {
        let queue = crate::common::queue();
        let part = source(SET).compile(queue.context()).unwrap();
        let program = Program::linker().part(&part).link().unwrap();
        let work = || -> Result<Vec<u32>> {
            let (set, mut x) = (program.kernel("set")?, queue.zeroed::<u32>(2)?);
            // SAFETY: the kernel writes one `uint`.
            let step = unsafe {
                CommandBuffer::record(&queue, |queue| set.launch_task(queue, (&mut x,)))
            }?;
            step.replay(&queue)?;
            queue.download(&x)
        };
        for (function, outcome) in driver.fail_in_turn(Fault::any_call(), work) {
            assert!(outcome.into_iter().all(|x| x == [7, 0]), "{function}");
        }
        assert_eq!(work().unwrap(), [7, 0]);
    });
}
