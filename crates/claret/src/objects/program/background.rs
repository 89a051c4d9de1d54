//! Builds that do not hold up their caller.
//!
//! Each blocks a thread of ours. A driver's own callback would not do: most drivers build before
//! they return even when they are given one, and the sources and the cache are files to read too.

use crate::base::JOBS;
use crate::base::process::exit::awaited_at_exit;
use crate::base::promise::offload;
use crate::{CompiledProgram, Context, Linker, Program, ProgramBuilder, Result};

fn then<T: 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
    job: impl FnOnce(Result<T>) + Send + 'static,
) -> Result<()> {
    let work = awaited_at_exit(work);
    JOBS.start().map(|workers| workers.run(|| job(work())))
}

macro_rules! in_background {
    ($owner:ty: $($blocking:ident($($context:ident)?) -> $result:ty, $future:ident, $callback:ident;)*) => {
        impl $owner {$(
            #[doc = concat!("Starts [`", stringify!($blocking), "`](Self::", stringify!($blocking), ") on a thread of claret's.")]
            /// The future works on any executor, and never blocks it.
            ///
            /// # Errors
            ///
            /// The future gives those of the blocking call.
            pub fn $future(self, $($context: &Context)?) -> impl Future<Output = Result<$result>> + Send + use<> {
                $(let $context = $context.clone();)?
                offload(move || self.$blocking($(&$context)?))
            }

            #[doc = concat!("Starts [`", stringify!($blocking), "`](Self::", stringify!($blocking), ") on a thread of claret's,")]
            /// which then calls `job` with the outcome.
            ///
            /// # Errors
            ///
            /// If no thread can be started. `job` is then dropped.
            pub fn $callback(
                self,
                $($context: &Context,)?
                job: impl FnOnce(Result<$result>) + Send + 'static,
            ) -> Result<()> {
                $(let $context = $context.clone();)?
                then(move || self.$blocking($(&$context)?), job)
            }
        )*}
    };
}

in_background! {
    ProgramBuilder:
    build(context) -> Program, build_async, build_then;
    compile(context) -> CompiledProgram, compile_async, compile_then;
}

in_background! {
    Linker:
    link() -> Program, link_async, link_then;
    link_library() -> CompiledProgram, link_library_async, link_library_then;
}
