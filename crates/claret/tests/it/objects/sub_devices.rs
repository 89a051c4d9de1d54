use claret::info::AffinityDomain;
use claret::{Context, Device, ErrorKind, Partition, Queue, Reference, sys};
use fake_driver::Config;
use skips::{Need, is_playing, lacks, supported};

use crate::common::assert_error;

#[test]
fn an_equal_split_gives_devices_that_work_and_know_their_origin() {
    if is_playing("strange") {
        return;
    }
    let device = Device::best().unwrap();
    let Some(parts) = supported(Need::EqualSplits, device.split(&Partition::Equally(1))) else {
        return;
    };
    assert_eq!(parts.len(), device.compute_units() as usize);
    assert_eq!((device.parent(), device.partition().unwrap()), (None, None));
    let part = parts.into_iter().next_back().unwrap();
    assert_eq!((part.compute_units(), part.parent()), (1, Some(&device)));
    assert_eq!(part.partition().unwrap(), Some(Partition::Equally(1)));
    assert_eq!(part.reference_count().unwrap(), 1);
    // SAFETY: the device is alive.
    let adopted = unsafe { Device::from_raw(part.as_raw(), Reference::Retain) }.unwrap();
    assert_eq!((&adopted, adopted.parent()), (&part, Some(&device)));
    let queue = Queue::new(&Context::new(&part).unwrap()).unwrap();
    drop((part, adopted));
    assert_eq!(
        queue.download(&queue.filled(5u8, 2).unwrap()).unwrap(),
        [5, 5]
    );
}

#[test]
fn a_split_by_counts_gives_one_device_for_each_and_leaks_none() {
    fake_driver::run(Config::new(), |_| {
        let device = Device::best().unwrap();
        let counts = [1, device.compute_units() - 1]
            .into_iter()
            .filter(|&count| count > 0);
        let counts: Vec<_> = counts.collect();
        let Some(parts) = supported(
            Need::SplitsByCounts,
            device.split(&Partition::ByCounts(counts.clone())),
        ) else {
            return;
        };
        assert_eq!(
            parts.iter().map(Device::compute_units).collect::<Vec<_>>(),
            counts
        );
        assert_eq!(
            parts[0].partition().unwrap(),
            Some(Partition::ByCounts(counts))
        );
    });
}

#[test]
fn a_split_by_affinity_needs_one_domain_that_the_device_has() {
    fake_driver::run(Config::new().optional_features(), |_| {
        let device = Device::best().unwrap();
        let split = |domain| device.split(&Partition::ByAffinity(domain));
        assert_error(
            split(AffinityDomain::L2_CACHE),
            ErrorKind::Unsupported,
            &["L2_CACHE", "NUMA"],
        );
        assert_error(
            split(AffinityDomain::all()),
            ErrorKind::InvalidInput,
            &["exactly one"],
        );
        if lacks(Need::EqualSplits) {
            return;
        }
        assert_eq!(
            split(AffinityDomain::NUMA).unwrap().len(),
            device.compute_units() as usize
        );
    });
}

#[test]
fn an_impossible_split_is_refused_with_the_figures() {
    let device = Device::best().unwrap();
    if supported(Need::EqualSplits, device.split(&Partition::Equally(1))).is_none() {
        return;
    }
    let units = device.compute_units();
    let figures = [&format!("needs {}", units + 1)[..], &format!("has {units}")];
    for partition in [
        Partition::Equally(units + 1),
        Partition::ByCounts(vec![units, 1]),
    ] {
        assert_error(device.split(&partition), ErrorKind::InvalidInput, &figures);
    }
    for partition in [
        Partition::Equally(0),
        Partition::ByCounts(vec![]),
        Partition::ByCounts(vec![0, 1]),
    ] {
        assert_error(
            device.split(&partition),
            ErrorKind::InvalidInput,
            &["needs a compute unit"],
        );
    }
}

#[test]
fn an_old_driver_has_no_sub_devices() {
    fake_driver::run(Config::new().version(1, 1), |_| {
        assert_error(
            Device::best().unwrap().split(&Partition::Equally(1)),
            ErrorKind::Unsupported,
            &["1.2"],
        );
    });
}

#[test]
fn a_wild_count_of_compute_units_does_not_exhaust_memory() {
    let wild = Config::new().answer(sys::CL_DEVICE_MAX_COMPUTE_UNITS, u32::MAX.to_ne_bytes());
    fake_driver::run(wild, |_| {
        let device = Device::best().unwrap();
        if let Some(parts) = supported(
            Need::SplitsByCounts,
            device.split(&Partition::ByCounts(vec![1])),
        ) {
            assert_eq!(parts.len(), 1);
        }
    });
}

#[test]
fn a_sub_device_whose_parent_query_fails_is_not_taken_for_a_root() {
    let config = Config::new().refuse(sys::CL_DEVICE_PARENT_DEVICE, sys::CL_OUT_OF_HOST_MEMORY);
    fake_driver::run(config, |_| {
        let Some(parts) = supported(
            Need::EqualSplits,
            Device::best().unwrap().split(&Partition::Equally(1)),
        ) else {
            return;
        };
        // SAFETY: the sub-device is alive.
        let adopted = unsafe { Device::from_raw(parts[0].as_raw(), Reference::Retain) };
        assert_error(adopted, ErrorKind::OutOfMemory, &["clGetDeviceInfo"]);
    });
}
