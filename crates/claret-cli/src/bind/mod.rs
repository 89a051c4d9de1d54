//! `claret bind`.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::options::{BuildOptions, DeviceChoice};
use crate::output;
use crate::signature::{self, Kind, Parameter, Signature};
use crate::types::Element;

/// Print the `kernels!` declaration of a file
#[derive(clap::Args)]
#[command(after_help = "Example, from the folder of Cargo.toml:
  claret bind src/blur.cl -D RADIUS=3 > src/blur.rs

No kernel is marked `safe`: that is its author's promise.")]
pub struct Bind {
    /// An OpenCL C file
    file: PathBuf,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    device: DeviceChoice,
}

impl Bind {
    pub fn execute(self) -> Result<()> {
        let builder = self.build.builder(&self.file);
        let (_, signatures) = signature::build(&self.device.queue()?, &builder, &self.file)?;
        ensure!(
            !signatures.is_empty(),
            "{} has no kernel",
            self.file.display()
        );

        let mut text = String::from("claret::kernels! {\n");
        for folder in &self.build.include_dirs {
            writeln!(text, "    #[include_dir({:?})]", folder.to_string_lossy())?;
        }
        for (name, value) in self.build.defines() {
            writeln!(text, "    #[define({name} = {value:?})]")?;
        }
        for option in &self.build.options {
            writeln!(text, "    #[option({option:?})]")?;
        }
        writeln!(
            text,
            "    unsafe extern {:?} {{",
            self.file.to_string_lossy()
        )?;
        let mut names = Names::default();
        let kernels = signatures.iter().map(|signature| {
            declare(signature, &mut names).with_context(|| format!("cannot declare {signature}"))
        });
        text += &kernels.collect::<Result<Vec<_>>>()?.join("\n");
        output::print(&(text + "    }\n}\n"))
    }
}

fn declare(signature: &Signature, kernels: &mut Names) -> Result<String> {
    let mut lines = vec![format!("/// `{signature}`")];
    let name = kernels.claim(&signature.name);
    if name.trim_start_matches("r#") != signature.name {
        lines.push(format!("#[link_name = {:?}]", signature.name));
    }
    let (mut names, mut parameters) = (Names::default(), Vec::new());
    for parameter in &signature.parameters {
        let attribute = if parameter.kind == Kind::Constant {
            "#[constant] "
        } else {
            ""
        };
        let name = names.claim(&parameter.name);
        parameters.push(format!("{attribute}{name}: {}", rust_type(parameter)?));
    }
    let one_line = format!("pub fn {name}({});", parameters.join(", "));
    if one_line.len() <= 92 {
        lines.push(one_line);
    } else {
        lines.push(format!("pub fn {name}("));
        lines.extend(
            parameters
                .iter()
                .map(|parameter| format!("    {parameter},")),
        );
        lines.push(");".into());
    }
    Ok(lines
        .iter()
        .map(|line| format!("        {line}\n"))
        .collect())
}

fn rust_type(parameter: &Parameter) -> Result<String> {
    let Parameter {
        base,
        c_type,
        writes,
        ..
    } = parameter;
    // With whether it means the same C type as the source's.
    let (element, is_exact) = match parameter.element {
        Element::Numeric(numeric) => {
            let (scalar, is_half) = (numeric.scalar, numeric.is_half());
            let name = match numeric.lanes {
                1 if is_half => "u16".into(),
                1 => format!("{}{}", scalar.letter(), 8 * scalar.size),
                lanes if is_half => format!("claret::vector::Ushort{lanes}"),
                _ => format!(
                    "claret::vector::{}",
                    numeric.to_string().to_upper_camel_case()
                ),
            };
            (name, !is_half && !base.starts_with("atomic_"))
        }
        // C cannot pass an array by value.
        Element::Opaque(size) if parameter.kind == Kind::Value => {
            (format!("claret::Foreign<[u8; {size}]>"), false)
        }
        Element::Opaque(size) => (format!("[u8; {size}]"), false),
        Element::Unknown => ("u8".into(), false),
    };
    let borrow = if *writes { "&mut " } else { "&" };
    let rust = match parameter.kind {
        Kind::Value => element,
        Kind::Global | Kind::Constant => format!("{borrow}[{element}]"),
        Kind::Local => format!("claret::Local<{element}>"),
        Kind::Pipe if *writes => format!("claret::PipeWriter<'_, {element}>"),
        Kind::Pipe => format!("claret::PipeReader<'_, {element}>"),
        Kind::Sampler => return Ok("&claret::Sampler".into()),
        Kind::Queue => return Ok("&claret::DeviceQueue".into()),
        Kind::Image => {
            let (alias, kind) = match base.as_str() {
                "image1d_t" => ("Image1d", "D1"),
                "image1d_array_t" => ("Image1dArray", "D1Array"),
                "image1d_buffer_t" => ("Image1dBuffer", "D1Buffer"),
                "image2d_t" => ("Image2d", "D2"),
                "image2d_array_t" => ("Image2dArray", "D2Array"),
                "image3d_t" => ("Image3d", "D3"),
                _ => bail!("`kernels!` has no type for {base}"),
            };
            return Ok(match parameter.reads && *writes {
                true => format!(
                    "claret::image::ReadWrite<'_, claret::image::{kind}, claret::image::Dynamic>"
                ),
                false => format!("{borrow}claret::{alias}"),
            });
        }
    };
    let is_qualified = c_type.contains("volatile ") || c_type.starts_with("local const ");
    Ok(match is_exact && !is_qualified {
        true => rust,
        false => format!("{rust} as {c_type:?}"),
    })
}

/// Rust names for C names, all different.
#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    fn claim(&mut self, c_name: &str) -> String {
        const KEYWORDS: &str = "abstract as async await become box dyn final fn gen impl in let \
            loop macro match mod move mut override priv pub ref trait try type typeof unsafe \
            unsized use virtual where yield break const continue do else enum extern false for if \
            return static struct true while";
        let mut name = c_name.to_snake_case();
        if !name.starts_with(char::is_alphabetic) {
            name.insert(0, 'n');
        }
        // These cannot be raw identifiers. A kernel's type is named in camel case.
        let is_reserved = |name: &str| ["crate", "self", "super"].contains(&name);
        while is_reserved(&name) || !self.0.insert(name.to_upper_camel_case()) {
            name += "_2";
        }
        match KEYWORDS.split(' ').any(|keyword| keyword == name) {
            true => format!("r#{name}"),
            false => name,
        }
    }
}
