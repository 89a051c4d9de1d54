//! One kernel's declaration.

use anyhow::{Result, bail, ensure};
use claret::CType;
use claret::typed::__private::{Declared, Description};
use claret::typed::ParameterKind;

use super::names;
use super::structs::Structs;
use crate::signature::{Kind, Parameter, Signature};
use crate::types::Inner;

/// Refuses a kernel that `kernels!` has no way to declare.
pub fn check(signature: &Signature) -> Result<()> {
    ensure!(
        names::is_identifier(&signature.name),
        "its name has a character that `kernels!` does not take"
    );
    for parameter in &signature.parameters {
        let Parameter {
            name, c_type, kind, ..
        } = parameter;
        let is_known = match kind {
            Kind::Image => image_names(&parameter.base).is_some(),
            Kind::Value | Kind::Pipe => parameter.ty.inner != Inner::Unknown,
            _ => true,
        };
        let can_be_stated = c_type
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || " _*()[]".contains(c));
        if !(is_known && can_be_stated) {
            bail!("`kernels!` has no type for the parameter `{name}`, which is `{c_type}`");
        }
    }
    Ok(())
}

/// The lines that declare a kernel as the function `name`. It is added to `description` too.
pub fn declare(
    signature: &Signature,
    name: &str,
    structs: &mut Structs<'_>,
    description: &mut Description,
) -> Vec<String> {
    let mut lines = vec![format!("/// `{signature}`")];
    if name.trim_start_matches("r#") != signature.name {
        lines.push(format!("#[link_name = {:?}]", signature.name));
    }
    let c_names: Vec<_> = signature
        .parameters
        .iter()
        .map(|one| one.name.as_str())
        .collect();
    let (mut texts, mut declared) = (Vec::new(), Vec::new());
    for (parameter, name) in signature.parameters.iter().zip(names::members(&c_names)) {
        let (rust_type, kind, is_exact) = rust_type(parameter, structs);
        let mut text = format!("{name}: {rust_type}");
        let mut one = Declared::new(name.leak().trim_start_matches("r#"), rust_type.leak(), kind);
        if parameter.kind == Kind::Constant {
            (text, one) = (format!("#[constant] {text}"), one.constant());
        }
        if !is_exact {
            let c_type = parameter.c_type.clone().leak();
            (text, one) = (format!("{text} as {c_type:?}"), one.stated(c_type));
        }
        texts.push(text);
        declared.push(one);
    }
    description.kernel(name.to_owned().leak(), &signature.name, &declared);
    let one_line = format!("pub fn {name}({});", texts.join(", "));
    if one_line.len() <= 92 {
        lines.push(one_line);
    } else {
        lines.push(format!("pub fn {name}("));
        lines.extend(texts.iter().map(|text| format!("    {text},")));
        lines.push(");".into());
    }
    lines
}

/// A parameter's Rust type, what `kernels!` makes of that, and whether it implies the C type.
fn rust_type(parameter: &Parameter, structs: &mut Structs<'_>) -> (String, ParameterKind, bool) {
    let Parameter {
        base,
        c_type,
        writes,
        ty,
        ..
    } = parameter;
    let element = structs.rust_type(ty);
    let (name, described, access) = (&element.text, element.described, parameter.qualifier());
    let object =
        |text: &str, c_type: String| (text.to_owned(), ParameterKind::Object(c_type.leak()), true);
    let (text, kind) = match parameter.kind {
        // C cannot pass an array by value.
        Kind::Value if matches!(described, CType::Array(..)) => {
            let opaque = CType::Opaque {
                size: ty.size(),
                align: 1,
            };
            (
                format!("claret::Foreign<{name}>"),
                ParameterKind::Value(opaque),
            )
        }
        Kind::Value => (name.clone(), ParameterKind::Value(described)),
        Kind::Global if *writes => (
            format!("&mut [{name}]"),
            ParameterKind::GlobalMut(described),
        ),
        Kind::Global | Kind::Constant => (format!("&[{name}]"), ParameterKind::Global(described)),
        Kind::Local => (
            format!("claret::Local<{name}>"),
            ParameterKind::Local(described),
        ),
        Kind::Pipe => {
            let end = if *writes { "PipeWriter" } else { "PipeReader" };
            (
                format!("claret::{end}<'_, {name}>"),
                ParameterKind::Pipe(access, described),
            )
        }
        Kind::Sampler => return object("&claret::Sampler", "sampler_t".into()),
        Kind::Queue => return object("&claret::DeviceQueue", "queue_t".into()),
        Kind::Image => {
            let (alias, kind) = image_names(base).unwrap_or_default();
            let text = match (parameter.reads, writes) {
                (true, true) => format!("claret::image::ReadWrite<'_, claret::image::{kind}>"),
                (_, true) => format!("&mut claret::{alias}"),
                (_, false) => format!("&claret::{alias}"),
            };
            return object(&text, format!("{access} {base}"));
        }
    };
    // With the type stated, such a kernel passes the quick check by its prototype.
    let is_qualified = c_type.contains("volatile") || c_type.starts_with("local const ");
    let is_special = base.starts_with("atomic_") || ty.is_enum && parameter.kind != Kind::Value;
    (text, kind, element.is_exact && !is_qualified && !is_special)
}

/// The Rust alias and the kind of an image.
fn image_names(c_name: &str) -> Option<(&'static str, &'static str)> {
    Some(match c_name {
        "image1d_t" => ("Image1d", "D1"),
        "image1d_array_t" => ("Image1dArray", "D1Array"),
        "image1d_buffer_t" => ("Image1dBuffer", "D1Buffer"),
        "image2d_t" => ("Image2d", "D2"),
        "image2d_array_t" => ("Image2dArray", "D2Array"),
        "image3d_t" => ("Image3d", "D3"),
        _ => return None,
    })
}
