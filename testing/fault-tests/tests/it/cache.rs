//! Whatever happens to the cache, a build gives what it would give without one.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};

use claret::{Program, ProgramBuilder, ProgramCache, sys};
use fake_driver::Config;
use skips::skip;

use crate::support::{ANSWER, Process, alone, answer, cap, queue, role};

const COMPILED: (i32, bool) = (5, false);
const CACHED: (i32, bool) = (5, true);

fn five() -> ProgramBuilder {
    Program::builder().text("a.cl", ANSWER).define("VALUE", 5)
}

fn five_in(folder: &Path) -> ProgramBuilder {
    five().cache(Some(ProgramCache::at(folder)))
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(folder).unwrap();
    listing.map(|file| file.unwrap().path()).collect()
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

#[test]
fn sixteen_processes_racing_on_one_entry_leave_one_good_one() {
    if role().is_some() {
        let queue = queue();
        return (0..3).for_each(|_| assert_eq!(answer(&queue, &five()).unwrap().0, 5));
    }
    let folder = tempfile::tempdir().unwrap();
    let start = |_| {
        Process::start("racer", |command| {
            command.env("CLARET_CACHE", folder.path())
        })
    };
    let racers: Vec<_> = (0..16).map(start).collect();
    racers.into_iter().for_each(Process::assert_passes);
    assert_eq!(files(folder.path()).len(), 1);
    assert_eq!(answer(&queue(), &five_in(folder.path())).unwrap(), CACHED);
}

#[test]
fn a_full_disk_or_a_writer_killed_midway_leaves_nothing_to_load() {
    // An entry holds the source and more, so it is the only file that passes the cap.
    const PADDING: usize = 4 << 20;
    let padded = five().text("padding.cl", format!("//{}\n", "x".repeat(PADDING)));
    if let Some(role) = role() {
        cap(libc::RLIMIT_FSIZE, PADDING as u64 + 500);
        cap(libc::RLIMIT_CORE, 0);
        let queue = queue();
        // LLVM catches the signal once it has compiled something.
        answer(&queue, &five().cache(None)).unwrap();
        let action = if role == "full" {
            libc::SIG_IGN
        } else {
            libc::SIG_DFL
        };
        // SAFETY: neither action is a handler.
        unsafe { libc::signal(libc::SIGXFSZ, action) };
        return assert_eq!(answer(&queue, &padded).unwrap(), COMPILED);
    }
    let folder = tempfile::tempdir().unwrap();
    // NVIDIA's own cache would hold the source too.
    let variables = [
        ("CLARET_CACHE", folder.path()),
        ("CUDA_CACHE_DISABLE", "1".as_ref()),
    ];
    let start = |role| Process::start(role, |command| command.envs(variables));
    start("full").assert_passes();
    assert_eq!(files(folder.path()).len(), 0);

    let (status, printed) = start("killed").end();
    assert_eq!(status.signal(), Some(libc::SIGXFSZ), "{printed}");
    assert_eq!(files(folder.path()).len(), 1, "the writer left no draft");
    let (queue, cache) = (queue(), ProgramCache::at(folder.path()));
    let padded = padded.cache(Some(cache.clone()));
    assert_eq!(
        [(); 2].map(|()| answer(&queue, &padded).unwrap()),
        [COMPILED, CACHED]
    );
    cache.clear().unwrap();
    assert_eq!(files(folder.path()).len(), 0);
}

#[test]
fn a_damaged_entry_never_reaches_the_driver_and_is_replaced() {
    fake_driver::run(Config::new(), |driver| {
        let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
        let build = || answer(&queue, &five_in(folder.path())).unwrap();
        assert_eq!(build(), COMPILED);
        let entry = files(folder.path()).remove(0);
        let good = fs::read(&entry).unwrap();
        let mut flipped = good.clone();
        flipped[good.len() - 100] ^= 4;
        let (cut, longer) = (good[..good.len() / 2].to_vec(), [&good[..], b"\0"].concat());
        for damaged in [flipped, cut, longer, Vec::new(), vec![0; good.len()]] {
            fs::write(&entry, damaged).unwrap();
            assert_eq!(build(), COMPILED);
        }
        assert_eq!(driver.calls("clCreateProgramWithBinary"), 0);
        assert_eq!(build(), CACHED);

        fs::remove_file(&entry).unwrap();
        let made = std::process::Command::new("mkfifo").arg(&entry).status();
        assert!(made.unwrap().success());
        assert_eq!([build(), build()], [COMPILED, CACHED]);
        fs::remove_file(&entry).unwrap();
        fs::create_dir(&entry).unwrap();
        assert_eq!(build(), COMPILED);
        assert_eq!(files(folder.path()), [entry]);
    });
}

#[test]
fn an_entry_that_another_user_could_have_written_is_never_loaded() {
    let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
    let build = || answer(&queue, &five_in(folder.path())).unwrap();
    assert_eq!([build(), build()], [COMPILED, CACHED]);
    let entry = files(folder.path()).remove(0);
    assert_eq!(
        fs::metadata(&entry).unwrap().permissions().mode() & 0o077,
        0
    );
    set_mode(folder.path(), 0o1777);
    assert_eq!(build(), COMPILED);
    set_mode(folder.path(), 0o700);
    set_mode(&entry, 0o660);
    assert_eq!([build(), build()], [COMPILED, CACHED]);
    match chown(&entry, Some(65534), None) {
        Ok(()) => assert_eq!(build(), COMPILED),
        Err(_) => skip!("another user's entry, which only root can make"),
    }
}

#[test]
fn a_read_only_folder_serves_what_it_has_and_takes_nothing() {
    let test = || {
        // Without its capabilities, root too is held to a folder's mode.
        let (header, none) = ([0x2008_0522u32, 0], [0u32; 6]);
        // SAFETY: these are version 3's header and its two sets.
        let status = unsafe { libc::syscall(libc::SYS_capset, &header, &none) };
        assert_eq!(status, 0);
        let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
        let builder = five_in(folder.path());
        assert_eq!(answer(&queue, &builder).unwrap(), COMPILED);
        set_mode(folder.path(), 0o500);
        assert_eq!(answer(&queue, &builder).unwrap(), CACHED);
        assert_eq!(
            answer(&queue, &builder.define("VALUE", 6)).unwrap(),
            (6, false)
        );
        assert_eq!(files(folder.path()).len(), 1);
        set_mode(folder.path(), 0o700);
    };
    alone(|command| command, test);
}

#[test]
fn a_user_without_a_home_folder_compiles_each_time() {
    let drivers_own = tempfile::tempdir().unwrap();
    alone(
        |command| {
            (command
                .env_remove("CLARET_CACHE")
                .env_remove("XDG_CACHE_HOME"))
            .env("HOME", "/dev/null")
            .env("POCL_CACHE_DIR", drivers_own.path())
        },
        || {
            assert_eq!(
                [(); 2].map(|()| answer(&queue(), &five()).unwrap()),
                [COMPILED; 2]
            )
        },
    );
}

#[test]
fn a_nested_or_newly_shadowed_header_or_an_option_is_never_stale() {
    let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
    let [near, far] = ["near", "far"].map(|name| folder.path().join(name));
    let write = |folder: &Path, name, text| {
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(folder.join(name), text))
            .unwrap();
    };
    let builder = Program::builder()
        .cache(Some(ProgramCache::at(folder.path())))
        .text("a.cl", format!("#include <outer.h>\n{ANSWER}"))
        .include_dir(&near)
        .include_dir(&far);
    let build = |option| answer(&queue, &builder.clone().option(option)).unwrap();
    write(&far, "outer.h", "#include <inner.h>\n");
    write(&far, "inner.h", "#define VALUE (10 + EXTRA)\n");
    assert_eq!(
        [build("-DEXTRA=0"), build("-DEXTRA=0")],
        [(10, false), (10, true)]
    );
    assert_eq!(build("-DEXTRA=1"), (11, false));
    write(&far, "inner.h", "#define VALUE (20 + EXTRA)\n");
    assert_eq!(build("-DEXTRA=1"), (21, false));
    write(&near, "inner.h", "#define VALUE (30 + EXTRA)\n");
    assert_eq!(build("-DEXTRA=1"), (31, false));
}

#[test]
fn a_new_version_of_the_driver_compiles_again() {
    if let Some(role) = role() {
        let (version, source) = role.split_once(' ').unwrap();
        let config = Config::new().answer(sys::CL_DRIVER_VERSION, format!("{version}\0"));
        return fake_driver::run(config, |_| {
            assert_eq!(answer(&queue(), &five()).unwrap(), (5, source == "cached"));
        });
    }
    let folder = tempfile::tempdir().unwrap();
    for role in ["1.0 compiled", "1.1 compiled", "1.0 cached"] {
        Process::start(role, |command| command.env("CLARET_CACHE", folder.path())).assert_passes();
    }
}
