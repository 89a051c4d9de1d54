use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use claret::info::{BinaryType, BuildStatus};
use claret::{ErrorKind, Program, ProgramBuilder, ProgramCache, sys};
use fake_driver::Config;
use skips::{Need, skip, supported};

use super::{SET, receive, source, value_set_by};
use crate::common::{assert_error, queue};
use crate::events::block_on;

const CALLER: &str = "uint value(void); kernel void set(global uint *x) { *x = value(); }";

#[test]
fn a_program_tells_of_itself_whether_compiled_or_cached() {
    let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
    let (context, device) = (queue.context(), queue.device());
    let builder = source(SET)
        .option("-cl-mad-enable")
        .cache(Some(ProgramCache::at(folder.path().join("cache"))));
    for cached in [false, true] {
        let program = builder.build(context).unwrap();
        assert_eq!(program.is_from_cache(), cached);
        assert!(program.source().unwrap().contains(SET));
        assert_eq!(program.devices().unwrap(), context.devices());
        assert_eq!(program.kernel_names().unwrap(), ["set"]);
        assert_eq!(program.build_status(device).unwrap(), BuildStatus::SUCCESS);
        assert!(
            program
                .build_options(device)
                .unwrap()
                .contains("-cl-mad-enable")
        );
        assert_eq!(
            program.binary_sizes().unwrap(),
            [program.binaries().unwrap()[0].1.len()]
        );
        // Rusticl's build thread lets go of its own reference a moment after the build has ended.
        let deadline = Instant::now() + Duration::from_secs(10);
        while program.reference_count().unwrap() > 1 && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        assert_eq!(program.reference_count().unwrap(), 1);
        if let Some(kind) = supported(Need::Version(1, 2), program.binary_type(device)) {
            assert_eq!(kind, BinaryType::EXECUTABLE);
        }
    }
}

#[test]
fn a_binary_builds_in_another_context_and_a_bad_one_is_named() {
    let program = source(SET).build(queue().context()).unwrap();
    let (device, binary) = program.binaries().unwrap().remove(0);
    let queue = queue();
    // SAFETY: the first has just come from this driver, and drivers do not take the others for theirs.
    let [good, bad, empty] = [&binary[..], &[0x55; 256], &[]]
        .map(|binary| unsafe { Program::builder().binary(&device, binary) });
    assert_eq!(value_set_by(&good.build(queue.context()).unwrap()), 7);
    assert!(matches!(good.check_binaries(queue.context())[..], [Ok(())]));
    assert_error(
        empty.build(queue.context()),
        ErrorKind::InvalidInput,
        &["is empty"],
    );
    assert_error(
        good.text("a.cl", SET).build(queue.context()),
        ErrorKind::InvalidInput,
        &["cannot also"],
    );
    let error = bad.build(queue.context()).unwrap_err();
    assert!(error.to_string().contains(device.name()), "{error}");
    match bad.check_binaries(queue.context()).remove(0) {
        Err(error) => assert_eq!(error.status().unwrap().0, sys::CL_INVALID_BINARY),
        Ok(()) => skip!("this driver looks at a binary only when it builds it"),
    }
}

/// `kernel void set(global uint *x) { *x = c; }`, where `c` is specialisation constant 3, or 7.
fn module() -> Vec<u8> {
    let [kernel, void, uint, pointer, constant, function, x, label] = [1, 2, 3, 4, 5, 6, 7, 8];
    let instructions: [(u32, &[u32]); 16] = [
        (17, &[4]),                                        // OpCapability Addresses
        (17, &[6]),                                        // OpCapability Kernel
        (14, &[usize::BITS / 32, 2]),                      // OpMemoryModel Physical32 or 64, OpenCL
        (15, &[6, kernel, u32::from_le_bytes(*b"set\0")]), // OpEntryPoint Kernel
        (71, &[constant, 1, 3]),                           // OpDecorate SpecId
        (19, &[void]),                                     // OpTypeVoid
        (21, &[uint, 32, 0]),                              // OpTypeInt
        (32, &[pointer, 5, uint]),                         // OpTypePointer CrossWorkgroup
        (50, &[uint, constant, 7]),                        // OpSpecConstant
        (33, &[function, void, pointer]),                  // OpTypeFunction
        (54, &[void, kernel, 0, function]),                // OpFunction
        (55, &[pointer, x]),                               // OpFunctionParameter
        (248, &[label]),                                   // OpLabel
        (62, &[x, constant]),                              // OpStore
        (253, &[]),                                        // OpReturn
        (56, &[]),                                         // OpFunctionEnd
    ];
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, 9, 0];
    for (code, operands) in instructions {
        words.push((operands.len() as u32 + 1) << 16 | code);
        words.extend(operands);
    }
    words.into_iter().flat_map(u32::to_ne_bytes).collect()
}

fn spirv(module: impl Into<Vec<u8>>) -> ProgramBuilder {
    // SAFETY: the tests' modules are valid, or have a header that claret refuses.
    unsafe { Program::builder().spirv(module) }
}

#[test]
fn spirv_runs_with_its_constants_in_either_byte_order() {
    let queue = queue();
    let Some(plain) = supported(Need::SpirV, spirv(module()).build(queue.context())) else {
        return;
    };
    if plain.kernel_names().unwrap() == ["played"] {
        return skip!("a played module does not run");
    }
    assert_eq!(value_set_by(&plain), 7);
    assert_eq!(plain.spirv().unwrap(), Some(module()));
    let swapped: Vec<_> = module()
        .chunks(4)
        .flat_map(|word| word.iter().rev().copied())
        .collect();
    assert_eq!(
        value_set_by(
            &spirv(swapped)
                .constant(3, 42u32)
                .build(queue.context())
                .unwrap()
        ),
        42
    );
    assert_error(
        spirv(module()).constant(9, 1u32).build(queue.context()),
        ErrorKind::Driver,
        &["constant 9 of 4 bytes"],
    );
}

#[test]
fn what_is_not_spirv_for_this_device_is_refused_with_the_reason() {
    fake_driver::run(Config::new().optional_features(), |driver| {
        let queue = queue();
        let refused = |builder: ProgramBuilder, kind, words: &[&str]| {
            assert_error(builder.build(queue.context()), kind, words)
        };
        refused(
            spirv(SET),
            ErrorKind::InvalidInput,
            &["not a SPIR-V module"],
        );
        refused(spirv([]), ErrorKind::InvalidInput, &["not a SPIR-V module"]);
        refused(
            spirv(&module()[..23]),
            ErrorKind::InvalidInput,
            &["23 bytes"],
        );
        let mut newer = module();
        newer[4..8].copy_from_slice(&0x0001_0600u32.to_ne_bytes());
        refused(
            spirv(newer),
            ErrorKind::Unsupported,
            &["SPIR-V 1.6", "SPIR-V_1.0"],
        );
        refused(
            Program::builder().constant(1, 1u8),
            ErrorKind::InvalidInput,
            &["only SPIR-V"],
        );
        assert_eq!(driver.calls("clCreateProgramWithIL"), 0);
        let program = spirv(module())
            .constant(3, 1u32)
            .build(queue.context())
            .unwrap();
        assert_eq!(program.spirv().unwrap(), Some(module()));
        assert_eq!(driver.calls("clSetProgramSpecializationConstant"), 1);
    });
    fake_driver::run(Config::new().version(1, 2), |_| {
        assert_error(
            spirv(module()).build(queue().context()),
            ErrorKind::Unsupported,
            &["2.1", "cl_khr_il_program"],
        );
    });
}

#[test]
fn a_built_in_kernel_is_found_by_name() {
    let queue = queue();
    let (context, devices) = (queue.context(), queue.context().devices());
    assert_error(
        Program::built_in(context, devices, &[]),
        ErrorKind::InvalidInput,
        &["name"],
    );
    let Some(known) = supported(Need::Version(1, 2), queue.device().built_in_kernels()) else {
        return;
    };
    assert_error(
        Program::built_in(context, devices, &["a;b"]),
        ErrorKind::Unsupported,
        &["`a;b`"],
    );
    if !known.iter().any(|name| name == "pocl.add.i8") {
        return skip!("the device lacks PoCL's built-in kernels");
    }
    let add = match Program::built_in(context, devices, &["pocl.add.i8"]) {
        // Debian's PoCL lists the kernels and leaves out their source.
        Err(error) if error.kind() == ErrorKind::Build => {
            return skip!("PoCL has no source for its built-in kernels");
        }
        program => program.unwrap().kernel("pocl.add.i8").unwrap(),
    };
    let (a, b) = (
        queue.upload(&[1i8, 2]).unwrap(),
        queue.upload(&[10i8, 20]).unwrap(),
    );
    let mut sum = queue.zeroed::<i8>(2).unwrap();
    // SAFETY: the kernel adds one element of the first two into the third for each item.
    unsafe { add.launch(&queue, 2, (&a, &b, &mut sum)) }.unwrap();
    assert_eq!(queue.download(&sum).unwrap(), [11, 22]);
}

#[test]
fn a_played_built_in_kernel_is_listed() {
    fake_driver::run(Config::new().optional_features(), |_| {
        let queue = queue();
        let program =
            Program::built_in(queue.context(), queue.context().devices(), &["played"]).unwrap();
        assert_eq!(program.kernel_names().unwrap(), ["played"]);
    });
}

#[test]
fn parts_link_through_a_library_and_from_their_binaries() {
    let queue = queue();
    let (context, device) = (queue.context(), queue.device());
    let value = source("#include \"value.h\"\nuint value(void) { return VALUE; }")
        .header("value.h", "#define VALUE 11");
    let Some(value) = supported(Need::Linker, value.compile(context)) else {
        return;
    };
    assert_eq!(
        value.binary_type(device).unwrap(),
        BinaryType::COMPILED_OBJECT
    );
    let library = Program::linker().part(&value).link_library().unwrap();
    assert_eq!(library.binary_type(device).unwrap(), BinaryType::LIBRARY);
    let caller = source(CALLER).compile(context).unwrap();
    assert_eq!(
        value_set_by(
            &Program::linker()
                .part(&caller)
                .part(&library)
                .link()
                .unwrap()
        ),
        11
    );
    let binary = value.binaries().unwrap().remove(0).1;
    // SAFETY: the binary has just come from this driver.
    let loaded = unsafe { Program::builder().binary(device, binary) }
        .compile(context)
        .unwrap();
    assert_eq!(
        value_set_by(
            &Program::linker()
                .part(&caller)
                .part(&loaded)
                .link()
                .unwrap()
        ),
        11
    );
}

#[test]
fn a_header_that_a_macro_names_is_given_to_the_compiler() {
    let text =
        "#define NAME \"value.h\"\n#include NAME\nkernel void set(global uint *x) { *x = VALUE; }";
    let Some(part) = supported(
        Need::Linker,
        source(text)
            .header("value.h", "#define VALUE 12")
            .compile(queue().context()),
    ) else {
        return;
    };
    assert_eq!(
        value_set_by(&Program::linker().part(&part).link().unwrap()),
        12
    );
}

#[test]
fn a_failed_compile_or_link_says_why_and_leaks_nothing() {
    fake_driver::run(Config::new(), |_| {
        let (queue, other) = (queue(), queue());
        let failed = source("kernel void k() { mistake; }").compile(queue.context());
        assert_error(failed, ErrorKind::Build, &["does not compile", "mistake"]);
        let caller = source(CALLER).compile(queue.context()).unwrap();
        assert_error(
            Program::linker().part(&caller).link(),
            ErrorKind::Build,
            &["does not link"],
        );
        assert_error(
            Program::linker().link(),
            ErrorKind::InvalidInput,
            &["needs a part"],
        );
        let foreign = source(CALLER).compile(other.context()).unwrap();
        assert_error(
            Program::linker().part(&caller).part(&foreign).link(),
            ErrorKind::WrongContext,
            &["part 1"],
        );
    });
    fake_driver::run(Config::new().version(1, 1), |_| {
        assert_error(
            source(SET).compile(queue().context()),
            ErrorKind::Unsupported,
            &["1.2"],
        );
    });
    fake_driver::run(Config::new().no_compiler(), |_| {
        assert_error(
            source(SET).cache(None).build(queue().context()),
            ErrorKind::Unsupported,
            &["binaries"],
        );
    });
}

#[test]
fn builds_in_the_background_give_their_outcome() {
    let queue = queue();
    assert_eq!(
        value_set_by(&block_on(source(SET).build_async(queue.context())).unwrap()),
        7
    );
    let (sender, receiver) = channel();
    let tell = move |built| sender.send((built, std::thread::current().id())).unwrap();
    Program::builder()
        .build_then(queue.context(), tell)
        .unwrap();
    let (built, thread) = receive(&receiver);
    assert_error(built, ErrorKind::InvalidInput, &["needs a source"]);
    assert_ne!(thread, std::thread::current().id());
    let Some(part) = supported(
        Need::Linker,
        block_on(source(SET).compile_async(queue.context())),
    ) else {
        return;
    };
    let (sender, receiver) = channel();
    Program::linker()
        .part(&part)
        .link_then(move |linked| sender.send(linked).unwrap())
        .unwrap();
    assert_eq!(value_set_by(&receive(&receiver).unwrap()), 7);
}

#[test]
fn a_release_callback_waits_for_the_programs_kernels() {
    fake_driver::run(Config::new().optional_features(), |_| {
        let kernel = super::set_kernel(queue().context());
        let (sender, receiver) = channel();
        kernel
            .program()
            .on_destroy(move || sender.send(()).unwrap())
            .unwrap();
        assert!(
            receiver
                .recv_timeout(std::time::Duration::from_millis(20))
                .is_err()
        );
        drop(kernel);
        receive(&receiver);
    });
}

#[test]
fn a_program_may_have_no_kernels() {
    let program = source("int one(void) { return 1; }").build(queue().context());
    assert_eq!(program.unwrap().kernel_names().unwrap(), [""; 0]);
}
