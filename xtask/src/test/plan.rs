//! Which tests run where. Each driver gets those that can tell something about it.

use super::build::{ARM64, I686, Target, WINDOWS};
use crate::driver::{self, Extra};

/// The tests that one driver gets.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// For `--driver`, and in the list of skips.
    pub name: &'a str,
    /// The option that selects this run and its like.
    pub group: &'static str,
    pub setting: Setting<'a>,
    parts: &'static [Part],
    /// What it adds to a list that other runs have too.
    more_parts: &'static [Part],
}

impl Run<'_> {
    pub fn parts(&self) -> impl Iterator<Item = &'static Part> + use<> {
        self.parts.iter().chain(self.more_parts)
    }

    const fn and(self, more_parts: &'static [Part]) -> Self {
        Self { more_parts, ..self }
    }
}

#[derive(Clone, Copy)]
pub enum Setting<'a> {
    /// Every test and doctest, on the user's driver.
    System,
    On(&'static Extra),
    /// Built for another system.
    Cross(&'static Target, &'static Extra),
    /// On the fake driver, with these traits.
    Played(&'a str),
    /// On the fake driver, which notes the functions that are called.
    Recorded,
    /// Under a tool that watches memory, one test at a time.
    Checked(&'static [&'static str]),
}

/// Some of a package's tests.
pub struct Part {
    pub package: &'static str,
    /// One test program, or else all of them.
    pub program: Option<&'static str>,
    /// Parts of the tests' names. With none, all run.
    pub filters: &'static [&'static str],
    pub except: &'static [&'static str],
}

const fn whole(package: &'static str) -> Part {
    Part {
        package,
        program: None,
        filters: &[],
        except: &[],
    }
}

/// Tests of the program `it`, which has most of each package's.
const fn some(package: &'static str, filters: &'static [&'static str]) -> Part {
    Part {
        program: Some("it"),
        filters,
        ..whole(package)
    }
}

const CORE: Part = some("claret", &[]);
const COMMAND: Part = some("claret-cli", &[]);
const MATH: Part = some("claret-math", &[]);

/// The algorithms whose kernels the others are made of.
const BASIC_ALGORITHMS: Part = some(
    "claret-algo",
    &[
        "scan::",
        "select::",
        "reduce::",
        "histogram::",
        "map::",
        "segments::equal",
        "scatter_add::floats",
        "sort::radix::pairs",
        "sort::by_comparison::a_comparison_that_is_no_order",
        "sorted::floats_merge",
        "sorted::bounds",
    ],
);

/// Enough to show that the algorithms work where they would take long, and the compiler is known.
const A_FEW_ALGORITHMS: Part = some(
    "claret-algo",
    &["select::a_filter_keeps", "sort::radix::pairs"],
);

/// Leaves out the tests that have the fake driver fail or miscompile each algorithm. They build many
/// kernels, and tell more about claret than about the real driver.
const fn without_played_faults(package: &'static str, except: &'static [&'static str]) -> Part {
    Part {
        except,
        ..whole(package)
    }
}

/// For the drivers that build slowly. Mesa 25 gets no more, since it differs from the latest Mesa in
/// its compiler's bugs.
const LIBRARIES_AND_DEMO: &[Part] = &[
    whole("claret"),
    without_played_faults("claret-algo", &["failed_commands::", "checks::played::"]),
    whole("claret-form"),
    whole("claret-kernel"),
    without_played_faults("claret-math", &["checks::"]),
    whole("demo"),
];

const FAULTS: Part = without_played_faults("fault-tests", &["in_turn::algorithms"]);

/// These need Intel's runtime, and PoCL 7's server.
const EXAMPLES: Part = some("claret-examples", &["devices::", "remote::"]);

/// Intel's runtime builds fast enough for every test of the product.
const ON_INTEL: &[Part] = &[
    whole("claret"),
    whole("claret-algo"),
    whole("claret-form"),
    whole("claret-kernel"),
    whole("claret-math"),
    whole("claret-cli"),
    whole("demo"),
    whole("fault-tests"),
    EXAMPLES,
];

const ON_WINDOWS: &[Part] = &[
    some("claret-sys", &["loading::"]),
    CORE,
    A_FEW_ALGORITHMS,
    COMMAND,
    some("fault-tests", &["exit::"]),
];

const ON_32_BITS: &[Part] = &[CORE, A_FEW_ALGORITHMS];

/// Under the emulator, each kernel takes many seconds to build.
const ON_ARM: &[Part] = &[some("claret", &["buffers::", "futures::", "ordering::"])];

/// Oclgrind is not thread-safe.
const fn on_one_thread(part: Part) -> Part {
    Part {
        except: &["thread", "await"],
        ..part
    }
}

const KERNELS: &[Part] = &[
    on_one_thread(some("claret", &["launches::", "typed::"])),
    on_one_thread(BASIC_ALGORITHMS),
    on_one_thread(some(
        "claret-kernel",
        &["groups::", "neighbours::", "random_kernels::", "segments::"],
    )),
];

/// The tests in which host memory changes hands, and which need no compiler: that takes minutes.
const HOST_MEMORY: &[Part] = &[some(
    "claret",
    &[
        "events::",
        "futures::a_scope",
        "futures::only",
        "memory::maps::a_forgotten",
        "memory::maps::dropping",
        "memory::maps::overwriting",
        "memory::rects::a_rect",
        "objects::native",
        "ordering::a_",
        "pool::",
    ],
)];

const OCLGRIND: Setting = Setting::Checked(&["oclgrind", "--data-races"]);
const VALGRIND: Setting = Setting::Checked(&[
    "valgrind",
    "--quiet",
    "--error-exitcode=1",
    concat!(
        "--suppressions=",
        env!("CARGO_MANIFEST_DIR"),
        "/src/test/valgrind.supp"
    ),
]);

pub const SYSTEM: Run = run("system", "--all-drivers", Setting::System, &[]);

/// Every run, with the longest first, so that the last ones end at about the same time.
///
/// Between them, the odd drivers have every trait under which kernels can be built and run. The
/// algorithms and most of the command need OpenCL 1.2.
#[rustfmt::skip]
pub const RUNS: &[Run] = {
    use Setting::{Cross, On, Played, Recorded};
    use driver::*;
    &[
        SYSTEM,
        run("pocl7", "--all-drivers", On(&POCL_7), LIBRARIES_AND_DEMO).and(&[whole("claret-cli"), FAULTS, EXAMPLES]),
        run("wine", "--other-systems", Cross(&WINDOWS, &WINE), ON_WINDOWS),
        run("mesa25", "--all-drivers", On(&MESA_25), LIBRARIES_AND_DEMO),
        run("mesa-new", "--all-drivers", On(&MESA_NEW), LIBRARIES_AND_DEMO).and(&[whole("claret-cli"), FAULTS]),
        run("intel", "--all-drivers", On(&INTEL), ON_INTEL),
        run("i686", "--other-systems", Cross(&I686, &POCL_ON_I686), ON_32_BITS),
        run("arm64", "--other-systems", Cross(&ARM64, &POCL_ON_ARM64), ON_ARM),
        run("oclgrind", "--oclgrind", OCLGRIND, KERNELS),
        odd("strange", Played("1.2,32-bit,strange,broken-platform,no-doubles,dirty,callbacks-late"), &[CORE, BASIC_ALGORITHMS, COMMAND]),
        odd("small", Played("one-item,least-local,delayed,callbacks-concurrent"), &[CORE, BASIC_ALGORITHMS, COMMAND, MATH]),
        // As a GPU, this one also gets the kernels in Rust that have 32-bit indices and vectors.
        odd("amd", Played("amd"), &[CORE, BASIC_ALGORITHMS, COMMAND, some("claret-kernel", &[]), MATH]),
        odd("apple", Played("apple"), &[CORE, BASIC_ALGORITHMS, COMMAND]),
        run("valgrind", "--valgrind", VALGRIND, HOST_MEMORY),
        run("coverage", "--coverage", Recorded, &[CORE]),
        odd("1.1", Played("1.1,gpu,dirty,callbacks-at-once"), &[CORE]),
        odd("1.0", Played("1.0,no-images,no-doubles"), &[CORE]),
    ]
};

/// The tests of the core, the algorithms and the command, on a driver with `traits`.
pub fn played(traits: &str) -> Run<'_> {
    const PARTS: &[Part] = &[CORE, some("claret-algo", &[]), COMMAND];
    run(traits, "--play", Setting::Played(traits), PARTS)
}

const fn odd(
    name: &'static str,
    setting: Setting<'static>,
    parts: &'static [Part],
) -> Run<'static> {
    run(name, "--odd-drivers", setting, parts)
}

const fn run<'a>(
    name: &'a str,
    group: &'static str,
    setting: Setting<'a>,
    parts: &'static [Part],
) -> Run<'a> {
    Run {
        name,
        group,
        setting,
        parts,
        more_parts: &[],
    }
}
