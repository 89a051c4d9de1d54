//! Arguments and results as plain numbers.

use std::mem::transmute;

/// A parameter or result. Each fits in 64 bits, so one piece of code can handle any function.
pub trait Word: Copy {
    fn word(self) -> u64;
    fn from_word(word: u64) -> Self;
}

macro_rules! castable {
    ($($type:ty $(where $generic:ident)?),*) => {$(
        #[allow(clippy::unnecessary_cast)]
        impl$(<$generic>)? Word for $type {
            fn word(self) -> u64 {
                self as u64
            }

            fn from_word(word: u64) -> Self {
                word as Self
            }
        }
    )*};
}

castable!(i32, u32, u64, isize, usize, *const T where T, *mut T where T);

impl Word for () {
    fn word(self) -> u64 {
        0
    }

    fn from_word(_: u64) {}
}

macro_rules! callbacks {
    ($(($($parameter:ident),*))*) => {$(
        impl<$($parameter),*> Word for Option<unsafe extern "system" fn($($parameter),*)> {
            fn word(self) -> u64 {
                self.map_or(0, |function| function as usize as u64)
            }

            fn from_word(word: u64) -> Self {
                // SAFETY: any address is a valid optional function pointer; calling it is unsafe.
                unsafe { transmute::<usize, Self>(word as usize) }
            }
        }
    )*};
}

callbacks!((A)(A, B)(A, B, C)(A, B, C, D));
