//! Where the system wants caches kept.

use std::path::PathBuf;

use etcetera::BaseStrategy;

/// The cache folder of this Android app, or else of the user.
pub(super) fn find() -> Option<PathBuf> {
    #[cfg(target_os = "android")]
    {
        // SAFETY: `getuid` has no preconditions.
        let id = unsafe { libc::getuid() };
        let command_line = std::fs::read("/proc/self/cmdline").unwrap_or_default();
        if let Some(folder) = of_app(id, &command_line).filter(|folder| folder.is_dir()) {
            return Some(folder);
        }
    }
    let folders = etcetera::base_strategy::choose_native_strategy().ok()?;
    Some(folders.cache_dir())
}

/// An Android app has no home folder, and only Java can ask for its cache folder. But its process
/// is named `PACKAGE` or `PACKAGE:PART`, and each of the phone's users has 100,000 user ids.
#[cfg(any(target_os = "android", test))]
fn of_app(id: u32, command_line: &[u8]) -> Option<PathBuf> {
    let name = command_line
        .split(|&byte| matches!(byte, 0 | b':'))
        .next()?;
    let package = str::from_utf8(name).ok()?;
    let is_word = |word: &str| {
        !word.is_empty() && (word.bytes()).all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    (package.split('.').all(is_word))
        .then(|| format!("/data/user/{}/{package}/cache", id / 100_000).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_apps_folder_follows_from_its_process_and_a_shell_command_has_none() {
        assert_eq!(
            of_app(10_123, b"org.example.blur\0\0\0"),
            Some("/data/user/0/org.example.blur/cache".into())
        );
        assert_eq!(
            of_app(1_010_123, b"org.example.blur:worker\0"),
            Some("/data/user/10/org.example.blur/cache".into())
        );
        for command_line in [&b"/data/local/tmp/blur\0"[..], b"./blur\0", b"..\0", b""] {
            assert_eq!(of_app(2000, command_line), None);
        }
    }
}
