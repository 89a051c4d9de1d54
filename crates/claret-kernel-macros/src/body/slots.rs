//! The variables through which the copy of a body tells the types that rustc infers.
//!
//! rustc goes through all the types that it has yet to infer after nearly every expression, so its
//! time would grow with the square of a function's length. Slots are therefore declared in packs,
//! each of which is unpacked only just before the statements that use it.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::Ident;

use crate::private;

/// The number of slots that `unpack` gives.
const PACK: usize = 16;

#[derive(Default)]
pub struct Slots {
    count: usize,
    /// The packs that the current statement uses, apart from the statements within it.
    pub used: BTreeSet<usize>,
}

fn name(slot: usize, span: Span) -> Ident {
    format_ident!("__slot{slot}", span = Span::call_site().located_at(span))
}

pub fn unpack(pack: usize) -> TokenStream {
    let slots = (PACK * pack..PACK * (pack + 1)).map(|slot| name(slot, Span::call_site()));
    let (private, pack) = (private(), format_ident!("__pack{pack}"));
    quote!(let (#(#slots),*) = #private::unpack(#pack);)
}

impl Slots {
    pub fn add(&mut self, span: Span) -> Ident {
        self.used.insert(self.count / PACK);
        self.count += 1;
        name(self.count - 1, span)
    }

    /// The statements before the copy, and those after it that bring all the slots into scope.
    pub fn declarations(&self) -> (TokenStream, TokenStream) {
        let (private, count) = (private(), self.count.div_ceil(PACK));
        let packs = (0..count).map(|pack| format_ident!("__pack{pack}"));
        let unpacked = (0..count).map(unpack);
        let spare = (self.count..PACK * count).map(|slot| name(slot, Span::call_site()));
        (
            quote!(#(let #packs = #private::slot();)*),
            quote!(#(#unpacked)* let _: &[#private::Slot<()>] = &[#(#spare),*];),
        )
    }
}
