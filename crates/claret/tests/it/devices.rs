use claret::{Context, Device, DeviceType, ErrorKind, Platform};

use crate::common::assert_error;

#[test]
fn a_device_is_found_by_each_of_its_names_in_any_case() {
    for (index, device) in Device::all().unwrap().into_iter().enumerate() {
        let mut patterns = vec![
            format!(" {index} "),
            device.name().to_uppercase(),
            device.name()[1..].to_lowercase(),
        ];
        patterns.extend(device.is_cpu().then(|| "CPU".into()));
        patterns.extend(device.is_gpu().then(|| "Gpu".into()));
        patterns.extend(device.uuid().map(|uuid| uuid.to_string().to_uppercase()));
        patterns.extend(device.pci_address().map(|address| address.to_string()));
        for pattern in patterns {
            assert!(
                Device::select()
                    .matching(&pattern)
                    .all()
                    .unwrap()
                    .contains(&device),
                "{pattern}"
            );
        }
    }
}

#[test]
fn a_gpu_is_chosen_before_a_cpu() {
    let best = Device::select().matching("").best().unwrap();
    assert_eq!(
        best.is_gpu(),
        Device::all().unwrap().iter().any(Device::is_gpu)
    );
}

#[test]
fn a_choice_that_leaves_nothing_lists_the_devices() {
    let device = Device::best().unwrap();
    let listed = device.name();
    assert_error(
        Device::select().matching("abacus").best(),
        ErrorKind::NoDevice,
        &["abacus", listed],
    );
    assert_error(
        Device::select().matching("99").best(),
        ErrorKind::NoDevice,
        &["99", listed],
    );
    assert_error(
        Device::select().filter(|_| false).best(),
        ErrorKind::NoDevice,
        &["requirements", listed],
    );
    assert_error(
        Device::select().kind(DeviceType::empty()).best(),
        ErrorKind::NoDevice,
        &[listed],
    );
}

#[test]
fn a_device_is_the_same_however_it_was_obtained() {
    let device = Device::best().unwrap();
    assert!(Platform::all().unwrap().contains(device.platform()));
    assert!(device.platform().devices().unwrap().contains(&device));
    assert_eq!(
        Context::with_devices(&[device.clone(), device.clone()])
            .unwrap()
            .devices(),
        [device]
    );
    assert_error(
        Context::with_devices(&[]),
        ErrorKind::InvalidInput,
        &["needs a device"],
    );
}
