//! Checks on types and names that both macros make.

use syn::{Error, GenericArgument, LitStr, PathArguments, Result, Type, parse_quote};

/// Refuses the Rust types that people reach for and a device does not have, and says what to use.
pub fn refuse_host_only(ty: &Type) -> Result<()> {
    let advice = match ungroup(ty) {
        Type::Array(array) => return refuse_host_only(&array.elem),
        Type::Ptr(_) => "a raw pointer cannot go to a kernel; write `&[T]` or `&mut [T]`",
        Type::Path(path) => match path.path.get_ident().map(ToString::to_string).as_deref() {
            Some("bool") => "`bool` has no fixed size in OpenCL; write `u32` or `u8`",
            Some("usize") => "`usize` may have another size on the device; write `u32` or `u64`",
            Some("isize") => "`isize` may have another size on the device; write `i32` or `i64`",
            Some("char") => "OpenCL's `char` is one byte; write `i8` or `u8`",
            _ => return Ok(()),
        },
        _ => return Ok(()),
    };
    Err(Error::new_spanned(ty, advice))
}

/// Looks through the invisible group around a type that came from a `macro_rules!` fragment.
pub fn ungroup(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungroup(&group.elem),
        _ => ty,
    }
}

/// Makes an image type that does not name its pixels generic over them, and returns whether `ty` is one.
pub fn open_pixels(ty: &mut Type) -> bool {
    let last = match ty {
        Type::Group(group) => return open_pixels(&mut group.elem),
        Type::Reference(reference) => return open_pixels(&mut reference.elem),
        Type::Path(path) => path.path.segments.last_mut(),
        _ => None,
    };
    let Some(last) = last else { return false };
    let types_before_pixels = match last.ident.to_string().as_str() {
        "Image1d" | "Image1dArray" | "Image1dBuffer" | "Image2d" | "Image2dArray" | "Image3d" => 0,
        "Image" | "ReadWrite" => 1,
        _ => return false,
    };
    let mut arguments: Vec<_> = match &last.arguments {
        PathArguments::AngleBracketed(list) => list.args.iter().cloned().collect(),
        _ => Vec::new(),
    };
    let types = arguments
        .iter()
        .filter(|one| matches!(one, GenericArgument::Type(_)));
    let is_open = types.count() == types_before_pixels;
    if is_open {
        arguments.push(parse_quote!(impl ::claret::image::Pixel));
        last.arguments = PathArguments::AngleBracketed(parse_quote!(<#(#arguments),*>));
    }
    is_open
}

/// The text of `literal`, which after any of `prefixes` must be a C identifier.
pub fn c_name(literal: &LitStr, prefixes: &[&str]) -> Result<String> {
    let text = literal.value();
    let name = prefixes.iter().find_map(|prefix| text.strip_prefix(prefix));
    let name = name.unwrap_or(&text);
    let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_identifier {
        Ok(text)
    } else {
        Err(Error::new(literal.span(), "expected a C identifier"))
    }
}
