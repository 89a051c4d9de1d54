use claret::info::{AccessQualifier, AddressSpace, TypeQualifiers};
use claret::{ErrorKind, Shape};
use fake_driver::Config;
use skips::{Need, lacks, skip, supported};

use super::{set_kernel, source, value_set_by};
use crate::common::{assert_error, kernel, queue};

#[test]
fn a_kernel_tells_its_parameters_as_declared() {
    let queue = queue();
    if lacks(Need::Version(1, 2)) {
        return;
    }
    let text = "kernel __attribute__((reqd_work_group_size(1, 1, 1)))
        void k(global const float *restrict x, local int *shared, uint n) {}";
    let kernel = source(text)
        .parameter_info()
        .build(queue.context())
        .unwrap()
        .kernel("k")
        .unwrap();
    let parameters = kernel.parameters().unwrap();
    let told: Vec<_> = parameters
        .iter()
        .map(|p| (&p.name[..], &p.type_name[..], p.address_space, p.qualifiers))
        .collect();
    let expected = [
        (
            "x",
            "float*",
            AddressSpace::GLOBAL,
            TypeQualifiers::CONST | TypeQualifiers::RESTRICT,
        ),
        (
            "shared",
            "int*",
            AddressSpace::LOCAL,
            TypeQualifiers::empty(),
        ),
        ("n", "uint", AddressSpace::PRIVATE, TypeQualifiers::empty()),
    ];
    assert_eq!(told, expected);
    assert_eq!(parameters[0].access, AccessQualifier::NONE);
    assert!(
        kernel
            .attributes()
            .unwrap()
            .contains("reqd_work_group_size")
    );
    assert_eq!(
        kernel.required_work_group_size(queue.device()).unwrap(),
        Some([1; 3])
    );
    assert!(
        kernel
            .preferred_work_group_multiple(queue.device())
            .unwrap()
            >= 1
    );
    assert!(kernel.private_mem_size(queue.device()).unwrap() < 1 << 20);
    assert_eq!(kernel.reference_count().unwrap(), 1);
}

fn check_sub_groups() {
    let queue = queue();
    let (kernel, device) = (kernel(&queue, "add"), queue.device());
    let Some(size) = supported(Need::SubGroups, kernel.sub_group_size(device, 64)) else {
        return;
    };
    assert_eq!(
        kernel.sub_group_count(device, 64).unwrap(),
        64usize.div_ceil(size)
    );
    let is_pocl_5_or_6 = device.platform().name() == "Portable Computing Language"
        && device.driver_version().starts_with(['5', '6']);
    match kernel.max_sub_groups(device).unwrap() {
        0 if is_pocl_5_or_6 => skip!("the most sub-groups, which this PoCL gives as 0"),
        most => assert!((1..=device.max_work_group_size()).contains(&most), "{most}"),
    }
    assert_eq!(kernel.required_sub_groups(device).unwrap(), None);
    let group = kernel
        .group_with_sub_groups::<2>(device, 1)
        .unwrap()
        .unwrap();
    assert_eq!(kernel.sub_group_count(device, group).unwrap(), 1);
    assert_error(
        kernel.sub_group_size(device, [4, 0]),
        ErrorKind::InvalidInput,
        &["no items"],
    );
}

#[test]
fn sub_groups_fill_their_work_group() {
    check_sub_groups();
}

fn check_suggestion() {
    let queue = queue();
    let (kernel, mut x) = (kernel(&queue, "add"), queue.zeroed::<u32>(96).unwrap());
    // SAFETY: the arguments match.
    let Some(group) = supported(Need::SuggestedGroups, unsafe {
        kernel.suggested_group(&queue, 96, (&mut x, 1u32))
    }) else {
        return;
    };
    // SAFETY: each item adds to one element.
    unsafe { kernel.launch(&queue, Shape::items(96).group(group), (&mut x, 1u32)) }.unwrap();
    assert_eq!(queue.download(&x).unwrap(), [1; 96]);
}

#[test]
fn the_suggested_group_launches() {
    check_suggestion();
}

#[test]
fn a_played_driver_has_sub_groups_and_suggestions() {
    fake_driver::run(Config::new().optional_features(), |driver| {
        check_sub_groups();
        check_suggestion();
        assert!(driver.calls("clGetKernelSubGroupInfo") > 0);
        assert_eq!(driver.calls("clGetKernelSuggestedLocalWorkSize"), 1);
    });
}

#[test]
fn a_duplicate_has_its_own_arguments_and_never_copies_released_ones() {
    for (major, clones) in [(1, 0), (3, 1)] {
        fake_driver::run(Config::new().version(major, 0), |driver| {
            let queue = queue();
            let original = set_kernel(queue.context());
            let early = original.duplicate().unwrap();
            let mut buffers = [(); 3].map(|()| queue.zeroed::<u32>(1).unwrap());
            let set = |kernel: &claret::Kernel, x: &mut claret::Buffer<u32>| {
                // SAFETY: the kernel writes one `uint`.
                unsafe { kernel.launch(&queue, 1, (x,)) }.unwrap()
            };
            set(&original, &mut buffers[0]);
            set(&original.duplicate().unwrap(), &mut buffers[1]);
            set(&early, &mut buffers[2]);
            assert_eq!(buffers.map(|x| queue.download(&x).unwrap()[0]), [7; 3]);
            assert_ne!(early.as_raw(), original.as_raw());
            assert_eq!(driver.calls("clCloneKernel"), clones);
        });
    }
}

#[test]
fn a_task_uses_the_call_of_its_version() {
    for (major, tasks) in [(1, 1), (2, 0)] {
        fake_driver::run(Config::new().version(major, 0), |driver| {
            assert_eq!(value_set_by(set_kernel(queue().context()).program()), 7);
            assert_eq!(driver.calls("clEnqueueTask"), tasks);
        });
    }
}
