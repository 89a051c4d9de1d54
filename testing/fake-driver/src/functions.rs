//! A description of every OpenCL function, with the entry point that stands in for it.

use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::transmute;
use std::ptr::null_mut;
use std::sync::{LazyLock, OnceLock};

use claret_sys::*;

use crate::call;
use crate::word::Word;

pub struct Function {
    pub name: &'static str,
    /// The version or extension that added it.
    pub origin: &'static str,
    /// Each parameter's name, and its type without spaces.
    pub parameters: Vec<(&'static str, String)>,
    pub result: &'static str,
    /// The address of our own entry point.
    pub entry: usize,
    /// The address of the real function, once it is known.
    pub real: OnceLock<usize>,
    /// Calls the function of this signature at an address.
    pub invoke: unsafe fn(usize, &[u64]) -> u64,
}

macro_rules! describe {
    ($(
        $(#[$doc:meta])*
        fn $name:ident($($parameter:ident: $type:ty,)*) -> $result:ty,
            from $origin:literal $(, status in $status:ident)?;
    )*) => {
        vec![$({
            type Signature = unsafe extern "system" fn($($type),*) -> $result;

            unsafe extern "system" fn entry($($parameter: $type),*) -> $result {
                Word::from_word(call::enter(stringify!($name), &[$($parameter.word()),*]))
            }

            unsafe fn invoke(address: usize, arguments: &[u64]) -> u64 {
                let &[$($parameter),*] = arguments else { unreachable!("a call has all its arguments") };
                // SAFETY: the caller gives the address of this function, and arguments that suit it.
                unsafe { transmute::<usize, Signature>(address)($(Word::from_word($parameter)),*).word() }
            }

            let parameters = [$((stringify!($parameter), stringify!($type))),*];
            Function::new(stringify!($name), $origin, &parameters, stringify!($result), entry as Signature as usize, invoke)
        }),*]
    };
}

macro_rules! addresses {
    ($core:ident $(
        $(#[$doc:meta])*
        fn $name:ident $parameters:tt -> $result:ty, from $origin:literal $(, status in $status:ident)?;
    )*) => {
        [$($core.$name.map(|function| function as usize)),*]
    };
}

#[allow(clippy::unused_unit)]
static FUNCTIONS: LazyLock<HashMap<&str, Function>> = LazyLock::new(|| {
    let core = core_functions!(describe);
    // Without a real library there are no platforms, and so nothing else is called.
    if let Ok(real) = load_system() {
        for (function, address) in core.iter().zip(core_functions!(addresses real)) {
            address.map(|address| function.real.set(address));
        }
    }
    let all = core.into_iter().chain(extension_functions!(describe));
    all.map(|function| (function.name, function)).collect()
});

impl Function {
    fn new(
        name: &'static str,
        origin: &'static str,
        parameters: &[(&'static str, &str)],
        result: &'static str,
        entry: usize,
        invoke: unsafe fn(usize, &[u64]) -> u64,
    ) -> Self {
        let parameters = parameters
            .iter()
            .map(|&(name, kind)| (name, kind.replace(char::is_whitespace, "")))
            .collect();
        Self {
            name,
            origin,
            parameters,
            result,
            entry,
            real: OnceLock::new(),
            invoke,
        }
    }

    pub fn find(name: &str) -> Option<&'static Self> {
        FUNCTIONS.get(name)
    }

    /// Panics on a misspelt name, which would otherwise give a check that cannot fail.
    #[track_caller]
    pub fn named(name: &str) -> &'static Self {
        Self::find(name).unwrap_or_else(|| panic!("OpenCL has no function called {name}"))
    }

    /// The version that added it, if it is a core function.
    pub fn version(&self) -> Option<(u32, u32)> {
        crate::traits::version(self.origin)
    }
}

/// Our entry point for the function `name`, or null.
///
/// # Safety
///
/// `name` must be a C string.
pub unsafe extern "C" fn entry_point(name: *const c_char) -> *mut c_void {
    // SAFETY: the caller passes a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    Function::find(&name).map_or(null_mut(), |function| function.entry as *mut c_void)
}
