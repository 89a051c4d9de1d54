use std::collections::HashMap;

use claret::info::{Entry, FpConfig, MemCacheType, Value};
use claret::{Device, ErrorKind, Version, sys};
use fake_driver::Config;
use skips::{Need, skip, supported};

use crate::common::assert_error;

fn all_info(device: &Device) -> Vec<Entry> {
    [device.platform().info(), device.info()].concat()
}

#[test]
fn the_listing_has_every_core_query_of_the_registry_once() {
    fake_driver::run(Config::new().optional_features(), |_| {
        let listed = all_info(&Device::best().unwrap());
        let registry = || {
            sys::names::cl_platform_info
                .iter()
                .chain(sys::names::cl_device_info.iter())
        };
        let numbers: HashMap<_, _> = registry().map(|(number, name)| (name, number)).collect();
        let vendors = ["KHR", "EXT", "INTEL", "NV", "AMD", "ARM", "IMG", "QCOM"];
        let of_extensions = ["CL_DEVICE_HALF_FP_CONFIG", "CL_DEVICE_SPIR_VERSIONS"];
        let core = registry().filter(|(_, name)| {
            !vendors
                .iter()
                .any(|vendor| name.ends_with(&format!("_{vendor}")))
                && !of_extensions.contains(name)
        });
        let mut checked = 0;
        for (number, name) in core {
            let times = listed
                .iter()
                .filter(|entry| numbers[entry.name] == number)
                .count();
            assert_eq!(times, 1, "{name}");
            checked += 1;
        }
        assert!(checked > 120, "{checked}");
    });
}

#[test]
fn numbers_and_truths_agree_with_clinfo() {
    let device = Device::best().unwrap();
    let output = std::process::Command::new("clinfo").arg("--raw").output();
    let (Ok(output), None, 1) = (
        output,
        std::env::var_os("CLARET_LIBRARY"),
        Device::all().unwrap().len(),
    ) else {
        return skip!("this needs clinfo, and the system's library with one device");
    };
    let text = String::from_utf8_lossy(&output.stdout);
    let printed: HashMap<_, _> = (text.lines())
        .filter_map(|line| line[line.find("CL_")?..].split_once(' '))
        .map(|(name, value)| (name, value.trim()))
        .collect();
    // PoCL works these out from the memory that is free at the moment.
    let unsteady = [
        "GLOBAL_MEM_SIZE",
        "MAX_MEM_ALLOC",
        "IMAGE2D_MAX",
        "IMAGE_MAX_BUFFER",
        "CLOCK",
    ];
    let mut compared = 0;
    for Entry { name, value } in all_info(&device) {
        let Some(&printed) = printed
            .get(name)
            .filter(|_| !unsteady.iter().any(|part| name.contains(part)))
        else {
            continue;
        };
        match value.unwrap() {
            Value::Number(number) => {
                assert!(
                    [number.to_string(), format!("{number:#x}")].contains(&printed.into()),
                    "{name}: {number}, {printed}"
                );
            }
            Value::Bool(truth) => assert_eq!(
                printed,
                if truth { "CL_TRUE" } else { "CL_FALSE" },
                "{name}"
            ),
            _ => continue,
        }
        compared += 1;
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn a_driver_of_each_version_answers_all_that_is_asked_of_it() {
    for (major, minor) in [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1)] {
        // The fake driver refuses by version alone the queries that these share with later ones.
        let config = Config::new()
            .without_extension("cl_khr_image2d_from_buffer")
            .without_extension("cl_khr_extended_versioning")
            .without_extension("cl_khr_il_program");
        fake_driver::run(config.version(major, minor), |_| {
            let device = Device::best().unwrap();
            let listed = all_info(&device);
            let refused: Vec<_> = listed.iter().filter(|entry| entry.value.is_err()).collect();
            // Extensions are the real driver's affair.
            let is_theirs = |name: &str| name.ends_with("_INTEL") || name.contains("_SEMAPHORE_");
            assert!(
                refused.iter().all(|entry| is_theirs(entry.name)),
                "{refused:?}"
            );
            let has = |name| listed.iter().any(|entry| entry.name == name);
            assert_eq!(has("CL_DEVICE_LINKER_AVAILABLE"), (major, minor) >= (1, 2));
            assert_eq!(
                device.opencl_c_version().unwrap(),
                Version::new(major, minor).min(Version::V1_2)
            );
        });
    }
}

#[test]
fn a_query_that_is_too_new_names_what_it_needs_and_is_not_asked() {
    let config = Config::new().without_extension("cl_nv_device_attribute_query");
    fake_driver::run(config.version(1, 2), |driver| {
        let device = Device::best().unwrap();
        let calls = driver.calls_during(|| {
            let words = ["CL_DEVICE_SVM_CAPABILITIES", "2.0", "1.2"];
            assert_error(device.svm_capabilities(), ErrorKind::Unsupported, &words);
            assert_error(
                device.nvidia_warp_size(),
                ErrorKind::Unsupported,
                &["cl_nv_device_attribute_query"],
            );
            assert_error(device.host_time(), ErrorKind::Unsupported, &["2.1"]);
        });
        assert_eq!(calls, [""; 0]);
    });
}

#[test]
fn odd_answers_are_kept_and_printed() {
    fake_driver::run(Config::new().strange_answers(), |_| {
        let device = Device::best().unwrap();
        assert_eq!(
            device.global_mem_cache_type().unwrap().to_string(),
            "0x7777"
        );
        let config = device.single_fp_config().unwrap();
        assert_eq!(config.bits(), u64::MAX);
        assert!(
            config
                .to_string()
                .starts_with("CL_FP_DENORM | CL_FP_INF_NAN | ")
        );
        assert!(config.to_string().ends_with(" | 0x8000000000000000"));
        assert_eq!(device.built_in_kernels().unwrap(), [""; 0]);
        assert_eq!(device.partition().unwrap(), None);
        assert_eq!(device.platform().vendor().unwrap(), "");
        let clock = device
            .info()
            .into_iter()
            .find(|entry| entry.name == "CL_DEVICE_MAX_CLOCK_FREQUENCY");
        assert!(clock.unwrap().to_string().contains("CL_INVALID_VALUE"));
    });
}

#[test]
fn vendors_queries_and_packed_versions_are_read() {
    let name = |name: &str| format!("{name:\0<64}").into_bytes();
    let extension = [
        &(1u32 << 22 | 9 << 12 | 5).to_ne_bytes()[..],
        &name("cl_khr_x"),
    ]
    .concat();
    let config = Config::new()
        .version(3, 0)
        .with_extension("cl_nv_device_attribute_query")
        .answer(sys::CL_DEVICE_WARP_SIZE_NV, 32u32.to_ne_bytes())
        .answer(sys::CL_DEVICE_EXTENSIONS_WITH_VERSION, extension);
    fake_driver::run(config, |_| {
        let device = Device::best().unwrap();
        assert_eq!(device.nvidia_warp_size().unwrap(), 32);
        assert_eq!(
            device.extension_version("cl_khr_x").unwrap().to_string(),
            "1.9.5"
        );
        assert_eq!(device.extension_version("cl_khr"), None);
    });
}

#[test]
fn known_values_print_by_their_c_names() {
    assert_eq!(MemCacheType(2).to_string(), "CL_READ_WRITE_CACHE");
    assert_eq!(
        FpConfig::from_bits_retain(0b100001).to_string(),
        "CL_FP_DENORM | CL_FP_FMA"
    );
    assert_eq!(FpConfig::empty().to_string(), "none");
}

fn check_timers() {
    let device = Device::best().unwrap();
    let Some(before) = supported(Need::HostTimer, device.host_time()) else {
        return;
    };
    let (on_device, on_host) = device.device_and_host_time().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(2));
    assert!(before <= on_host && on_host < device.host_time().unwrap());
    assert!(on_device < device.device_and_host_time().unwrap().0);
}

#[test]
fn the_timers_run_forward() {
    check_timers();
}

#[test]
fn the_timers_of_a_played_driver_run_forward() {
    fake_driver::run(Config::new().optional_features(), |_| check_timers());
}

#[test]
fn the_compiler_is_unloaded_by_the_call_of_each_version_and_comes_back() {
    for (minor, call) in [(1, "clUnloadCompiler"), (2, "clUnloadPlatformCompiler")] {
        fake_driver::run(Config::new().version(1, minor), |driver| {
            let queue = crate::common::queue();
            queue.device().platform().unload_compiler().unwrap();
            assert_eq!(driver.calls(call), 1);
            let program = super::source(super::SET)
                .cache(None)
                .build(queue.context())
                .unwrap();
            assert_eq!(super::value_set_by(&program), 7);
        });
    }
}
