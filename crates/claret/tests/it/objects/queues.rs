use claret::info::QueueProperties;
use claret::{ErrorKind, Level, Queue, UserEvent, sys};
use fake_driver::Config;
use skips::{Need, skip, supported};

use super::source;
use crate::common::{assert_error, out_of_order, queue};

#[test]
fn a_queue_tells_its_settings() {
    let plain = queue();
    assert_eq!(plain.properties().unwrap(), QueueProperties::empty());
    assert!(plain.reference_count().unwrap() >= 1);
    let timed = Queue::builder(plain.context()).profiling().build().unwrap();
    assert_eq!(timed.properties().unwrap(), QueueProperties::PROFILING);
    if let Some(list) = supported(Need::Version(3, 0), timed.property_list()) {
        assert_eq!(
            list,
            [(
                sys::CL_QUEUE_PROPERTIES.into(),
                sys::CL_QUEUE_PROFILING_ENABLE
            )]
        );
    }
}

#[test]
fn hints_reach_only_a_device_that_takes_them() {
    let hinted = || {
        Queue::builder(queue().context())
            .priority(Level::High)
            .throttle(Level::Low)
            .build()
            .unwrap()
    };
    let without = Config::new()
        .version(3, 0)
        .without_extension("cl_khr_priority_hints");
    fake_driver::run(without.without_extension("cl_khr_throttle_hints"), |_| {
        assert_eq!(hinted().property_list().unwrap().len(), 1);
    });
    fake_driver::run(Config::new().optional_features(), |_| {
        let list = hinted().property_list().unwrap();
        assert_eq!(list[1..], [(0x1096, 1), (0x1097, 4)]);
    });
}

#[test]
fn opencl_1_0_switches_settings_but_never_breaks_an_in_order_queue() {
    fake_driver::run(Config::new().version(1, 0), |_| {
        let (queue, profiling, unordered) = (
            queue(),
            QueueProperties::PROFILING,
            QueueProperties::OUT_OF_ORDER,
        );
        assert_eq!(
            queue.switch_properties(profiling, true).unwrap(),
            QueueProperties::empty()
        );
        assert_eq!(
            queue.switch_properties(profiling, false).unwrap(),
            profiling
        );
        assert_error(
            queue.switch_properties(unordered, true),
            ErrorKind::InvalidInput,
            &["out_of_order"],
        );
        assert_error(
            queue.switch_properties(QueueProperties::ON_DEVICE, true),
            ErrorKind::InvalidInput,
            &["ON_DEVICE"],
        );
        assert_eq!(queue.properties().unwrap(), QueueProperties::empty());
        let Some(queue) = out_of_order(&queue) else {
            return;
        };
        assert_eq!(
            queue.switch_properties(unordered, false).unwrap(),
            unordered
        );
        assert_eq!(
            queue.switch_properties(unordered, true).unwrap(),
            QueueProperties::empty()
        );
    });
    fake_driver::run(Config::new().version(1, 1), |driver| {
        assert_error(
            queue().switch_properties(QueueProperties::PROFILING, true),
            ErrorKind::Unsupported,
            &["1.0"],
        );
        assert_eq!(driver.calls("clSetCommandQueueProperty"), 0);
    });
}

#[test]
fn a_kernel_enqueues_on_a_given_queue_and_on_the_default_one() {
    let queue = queue();
    let builder = Queue::builder(queue.context());
    let Some(default) = supported(
        Need::DeviceQueues,
        builder.clone().build_device_default(None),
    ) else {
        return;
    };
    if queue
        .device()
        .platform()
        .version_text()
        .unwrap()
        .ends_with("fake")
    {
        return skip!("kernels cannot use a played queue");
    }
    drop(default);
    let given = builder.build_on_device(Some(16 << 10)).unwrap();
    let text = "
        kernel void parent(global uint *x, queue_t given) {
            enqueue_kernel(given, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(2), ^{ x[get_global_id(0)] = 1; });
            enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ x[2] = 2; });
        }";
    let program = source(text)
        .option("-cl-std=CL2.0")
        .build(queue.context())
        .unwrap();
    let mut x = queue.zeroed::<u32>(3).unwrap();
    // SAFETY: the arguments match, and the children write three different elements.
    unsafe {
        program
            .kernel("parent")
            .unwrap()
            .launch_task(&queue, (&mut x, &given))
    }
    .unwrap();
    assert_eq!(queue.download(&x).unwrap(), [1, 1, 2]);
}

#[test]
fn the_default_queue_can_be_replaced_and_lives_as_long_as_its_context() {
    fake_driver::run(Config::new().optional_features(), |driver| {
        let queue = queue();
        let builder = || Queue::builder(queue.context());
        assert_eq!(queue.default_device_queue().unwrap(), None);
        let first = builder().build_device_default(None).unwrap();
        assert_eq!(queue.default_device_queue().unwrap(), Some(first));
        let second = builder().profiling().build_on_device(Some(4096)).unwrap();
        assert_eq!(second.size().unwrap(), 4096);
        assert!(
            second
                .properties()
                .unwrap()
                .contains(QueueProperties::ON_DEVICE | QueueProperties::PROFILING)
        );
        second.make_default().unwrap();
        let raw = second.as_raw();
        drop(second);
        assert_eq!(driver.references(raw), 1);
        assert_eq!(queue.default_device_queue().unwrap().unwrap().as_raw(), raw);
        assert_error(
            builder().build_on_device(Some(1 << 20)),
            ErrorKind::InvalidInput,
            &["1048576", "262144"],
        );
    });
    fake_driver::run(Config::new().version(1, 2), |_| {
        assert_error(
            Queue::builder(queue().context()).build_on_device(None),
            ErrorKind::Unsupported,
            &["2.0"],
        );
    });
}

#[test]
fn an_old_drivers_barrier_holds_later_commands_back() {
    fake_driver::run(Config::new().version(1, 1), |driver| {
        let Some(queue) = out_of_order(&queue()) else {
            return;
        };
        let go = UserEvent::new(queue.context()).unwrap();
        let mut numbers = queue.upload(&[1u32]).unwrap();
        let source = queue.upload(&[2u32]).unwrap();
        queue.barrier().unwrap();
        assert_eq!(driver.calls("clEnqueueBarrier"), 1);
        queue.after([go.event()]).barrier().unwrap();
        assert!(driver.calls("clEnqueueWaitForEvents") >= 1);
        let copied = queue
            .record(|queue| queue.copy(&mut numbers, &source))
            .unwrap();
        queue.flush().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(30));
        assert!(!copied.has_ended().unwrap());
        go.complete().unwrap();
        assert_eq!(queue.download(&numbers).unwrap(), [2]);
    });
}
