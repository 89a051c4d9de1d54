//! What repeats over hundreds of names: sets of flags, named choices, and queries.
//!
//! All of it is `#[inline]`, so that a program's build compiles only what the program uses.

/// Declares sets of flags that keep unknown bits and print by their C names.
///
/// An entry is `Type: c_type { MEMBER = C_NAME, }`.
macro_rules! flags {
    ($(
        $(#[$doc:meta])*
        $type:ident: $c_type:ident { $($(#[doc = $member_doc:literal])* $member:ident = $c_name:ident,)* }
    )*) => {$(
        bitflags::bitflags! {
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $type: claret_sys::$c_type {$(
                $(#[doc = $member_doc])*
                #[doc = concat!("`", stringify!($c_name), "`")]
                const $member = claret_sys::$c_name;
            )*}
        }

        impl $crate::QueryAnswer for $type {
            #[inline]
            fn read(ask: $crate::driver::query::Ask<'_>) -> $crate::Result<Self> {
                $crate::QueryAnswer::read(ask).map(Self::from_bits_retain)
            }
        }

        impl From<$type> for $crate::driver::info::Value {
            #[inline]
            fn from(flags: $type) -> Self {
                Self::flags(flags.bits(), &[$((claret_sys::$c_name, stringify!($c_name))),*])
            }
        }

        impl std::fmt::Display for $type {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(&$crate::driver::info::Value::from(*self), f)
            }
        }
    )*};
}

/// Declares open sets of values that print by their C names.
///
/// An entry is `Type: c_type { MEMBER = C_NAME, }`. With `c_type + table`, the values of that
/// table in `claret_sys::names` have their names too.
macro_rules! choices {
    ($(
        $(#[$doc:meta])*
        $type:ident: $c_type:ident $(+ $table:ident)? {
            $($(#[$member_doc:meta])* $member:ident = $c_name:ident,)*
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $type(pub claret_sys::$c_type);

        impl $type {
            $(
                $(#[$member_doc])*
                #[doc = concat!("`", stringify!($c_name), "`")]
                pub const $member: Self = Self(claret_sys::$c_name as _);
            )*

            /// The value's C name, if it is a known one.
            #[inline]
            pub fn name(self) -> Option<&'static str> {
                let members = [$((Self::$member, stringify!($c_name))),*];
                let member = members.into_iter().find(|(member, _)| *member == self);
                member.map(|(_, name)| name) $(.or_else(|| claret_sys::names::$table.of(self.0)))?
            }
        }

        // SAFETY: it is a number, and any bits make one.
        unsafe impl $crate::driver::query::Plain for $type {}

        impl From<$type> for $crate::driver::info::Value {
            #[inline]
            fn from(choice: $type) -> Self {
                Self::Choice { number: choice.0 as _, name: choice.name() }
            }
        }

        impl std::fmt::Display for $type {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(&$crate::driver::info::Value::from(*self), f)
            }
        }

        impl std::fmt::Debug for $type {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    )*};
}

/// Declares methods that each ask one query.
///
/// The head, `impl Type, by ask;`, names a method `ask<T: QueryAnswer>(&self, arguments.., Query)`.
/// With `impl Type, by ask, listed in TABLE;`, a constant also lists the rows for
/// [`walk`](super::walk).
///
/// A row is `pub fn name(arguments) -> Type = C_NAME [V2_0 "extension"], convert;`. Either of the
/// version and the extension admits the query. They and `convert` may be left out.
///
/// A row must be a query that only writes its answer.
macro_rules! queries {
    (
        impl $owner:ty, by $ask:ident, listed in $table:ident;
        $(
            $(#[$doc:meta])*
            $visibility:vis fn $method:ident() -> $type:ty = $c_name:ident
                $([$($needs:tt)*])? $(, $convert:expr)?;
        )*
    ) => {
        $crate::driver::info::queries! {
            impl $owner, by $ask;
            $($(#[$doc])* $visibility fn $method() -> $type = $c_name $([$($needs)*])? $(, $convert)?;)*
        }

        pub(super) const $table: &[$crate::driver::info::Row<$owner>] =
            &[$((stringify!($c_name), |owner| owner.$method().map(Into::into))),*];
    };
    (
        impl $owner:ty, by $ask:ident;
        $(
            $(#[$doc:meta])*
            $visibility:vis fn $method:ident($($argument:ident: $argument_type:ty),*) -> $type:ty
                = $c_name:ident $([$($version:ident)? $($extension:literal)?])? $(, $convert:expr)?;
        )*
    ) => {
        impl $owner {$(
            $(#[$doc])*
            ///
            /// # Errors
            ///
            #[doc = concat!("If the driver refuses `", stringify!($c_name), "`.")]
            $(
                /// It is [`Unsupported`](crate::ErrorKind::Unsupported) unless there is
                #[doc = $crate::driver::info::queries!(@needs $($version)? $($extension)?)]
            )?
            #[inline]
            $visibility fn $method(&self, $($argument: $argument_type),*) -> $crate::Result<$type> {
                let query = $crate::driver::info::Query::new(claret_sys::$c_name as _, stringify!($c_name))
                    $($(.since($crate::Version::$version))? $(.or_extension($extension))?)?;
                self.$ask($($argument,)* query) $(.map($convert))?
            }
        )*}
    };
    (@needs $version:ident $($extension:literal)?) => {
        concat!(
            "OpenCL [`", stringify!($version), "`](crate::Version::", stringify!($version), ")",
            $(" or `", $extension, "`",)? "."
        )
    };
    (@needs $extension:literal) => { concat!("`", $extension, "`.") };
}

pub(crate) use {choices, flags, queries};
