//! Answers queries as the configuration or the object says, in place of the real driver.

use claret_sys::*;

use super::objects;
use crate::call::{Call, Reply};
use crate::config::config;

pub fn layer(call: &mut Call) -> Reply {
    let Some(query) = call.query() else {
        return call.forward();
    };
    let edits = !config().added_extensions.is_empty()
        || !config().hidden_extensions.is_empty()
        || config().kept_extensions.is_some();
    let bytes = match (
        config().answers.get(&query),
        objects::own_answer(call),
        query,
    ) {
        (Some(answer), ..) => answer.clone()?,
        (_, Some(answer), _) => answer,
        (.., CL_PLATFORM_EXTENSIONS | CL_DEVICE_EXTENSIONS) if edits => extensions(&call.fetch()?),
        (
            ..,
            CL_PLATFORM_EXTENSIONS_WITH_VERSION
            | CL_DEVICE_EXTENSIONS_WITH_VERSION
            | CL_DEVICE_OPENCL_C_FEATURES,
        ) if edits => versioned(&call.fetch()?, query != CL_DEVICE_OPENCL_C_FEATURES),
        _ => return call.forward(),
    };
    call.answer(&bytes)
}

pub fn is_hidden(name: &str) -> bool {
    config()
        .hidden_extensions
        .iter()
        .any(|hidden| hidden == name)
        || is_left_out(name)
        || (config().no_doubles && name == "__opencl_c_fp64")
        || (config().no_images && name.starts_with("__opencl_c_") && name.contains("image"))
}

/// Whether `name` is an extension that only the real driver has, and not the one being played.
fn is_left_out(name: &str) -> bool {
    let is_added = config().added_extensions.iter().any(|added| added == name);
    let kept = config().kept_extensions;
    name.starts_with("cl_") && !is_added && kept.is_some_and(|kept| !kept.contains(&name))
}

fn added() -> impl Iterator<Item = &'static str> {
    config()
        .added_extensions
        .iter()
        .map(String::as_str)
        .filter(|name| !is_hidden(name))
}

fn stays(name: &str) -> bool {
    !is_hidden(name) && added().all(|added| added != name)
}

fn extensions(real: &[u8]) -> Vec<u8> {
    let real = String::from_utf8_lossy(real);
    let mut names: Vec<&str> = added().collect();
    names.extend(
        real.trim_end_matches('\0')
            .split_whitespace()
            .filter(|name| stays(name)),
    );
    (names.join(" ") + "\0").into_bytes()
}

fn versioned(real: &[u8], add: bool) -> Vec<u8> {
    let kept = real
        .chunks_exact(size_of::<cl_name_version>())
        .filter(|entry| {
            let name = std::ffi::CStr::from_bytes_until_nul(&entry[size_of::<cl_version>()..]);
            stays(&name.unwrap_or_default().to_string_lossy())
        });
    kept.flatten()
        .copied()
        .chain(added().filter(|_| add).flat_map(name_version))
        .collect()
}

/// The bytes of a `cl_name_version` of version 1.0.0.
pub fn name_version(name: &str) -> Vec<u8> {
    let mut entry = [&CL_MAKE_VERSION(1, 0, 0).to_ne_bytes(), name.as_bytes()].concat();
    entry.resize(size_of::<cl_name_version>(), 0);
    entry
}
