//! Unpacks packages of Debian 13 in a folder, and runs programs with those in place of the system's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::extra::install_once;
use crate::workspace::{self, has};

/// Backports come from whichever mirror mmdebstrap has chosen for the release.
const ADD_BACKPORTS: &str = r#"--setup-hook=sed -n "s/ trixie / trixie-backports /p" \
    "$1/etc/apt/sources.list" >"$1/etc/apt/sources.list.d/backports.list""#;

/// No package's scripts run, so this makes the links that they would, and a place for the host's
/// `/usr/local`.
const ADD_LINKS: &str = r#"--extract-hook=mkdir -p "$1/usr/local" "$1/usr/bin" &&
    ln -sf gcc "$1/usr/bin/cc""#;

/// Debian's Wine takes its zlib from MinGW's, marked at byte 64 as one of Wine's own libraries.
const ADD_WINES_ZLIB: &str = r#"--extract-hook=cd "$1/usr" &&
    own=lib/x86_64-linux-gnu/wine/x86_64-windows && if [ -d $own ]; then
        cp x86_64-w64-mingw32/lib/zlib1.dll $own &&
        printf 'Wine builtin DLL' | dd of=$own/zlib1.dll bs=32 seek=2 conv=notrunc,sync status=none
    fi"#;

/// Has the kernel start Arm programs through the emulator `$0`, for this user namespace alone,
/// which needs Linux 6.7. The pattern is the start of their ELF header.
const EMULATE_ARM: &str = r#"set -e
    cd /proc/sys/fs && mount -t binfmt_misc binfmt_misc binfmt_misc
    printf ':arm64:M:18:\\xb7\\x00::%s:F' "$0" >binfmt_misc/register
    cd "$OLDPWD" && exec "$@""#;

/// Unpacks `packages` and what they depend on, and gives the folder.
pub fn install(name: &str, architectures: &str, packages: &[&str]) -> Result<PathBuf> {
    ensure!(has("bwrap"), "bubblewrap is not installed");
    install_once(name, packages, "mmdebstrap", |folder| {
        let mut unpack = Command::new("mmdebstrap");
        unpack.args(["--quiet", "--variant=extract"]);
        unpack.args([ADD_BACKPORTS, ADD_LINKS, ADD_WINES_ZLIB]);
        unpack.arg(format!("--architectures={architectures}"));
        unpack.arg(format!("--include={}", packages.join(",")));
        workspace::run(unpack.arg("trixie").arg(folder))
    })
}

/// The words that start a program with the `/usr` of `root`. Its children get that too, and every
/// other folder stays the host's.
pub fn wrapper(root: &Path) -> Vec<OsString> {
    let mut words = Vec::<OsString>::new();
    let emulator = root.join("usr/bin/qemu-aarch64");
    if emulator.exists() {
        words.extend(["unshare", "--map-root-user", "--mount"].map(Into::into));
        words.extend(["sh", "-c", EMULATE_ARM].map(Into::into));
        words.push(emulator.into());
    }
    words.extend(["bwrap", "--dev-bind", "/", "/", "--ro-bind"].map(Into::into));
    words.push(root.join("usr").into());
    words.extend(["/usr", "--bind", "/usr/local", "/usr/local"].map(Into::into));
    words
}
