//! Makes a module of each page, so that a new page is tested without being listed anywhere.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    println!("cargo::rerun-if-changed=../../docs");
    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.push(entry?.path());
    }
    let mut modules = String::new();
    for page in pages
        .iter()
        .filter(|page| page.extension().is_some_and(|end| end == "md"))
    {
        let name = page
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        modules += &format!(
            "#[doc = include_str!({page:?})]\nmod r#{} {{}}\n",
            name.replace('-', "_")
        );
    }
    Ok(fs::write(
        PathBuf::from(env::var("OUT_DIR")?).join("pages.rs"),
        modules,
    )?)
}
