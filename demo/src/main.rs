//! Blurs a PNG or JPEG on the best device: `cargo xtask demo [IN OUT.png]`.
//!
//! With no arguments it draws a picture with another kernel, and blurs that.

#![forbid(unsafe_code)]

mod kernels;
mod picture;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, anyhow};
use claret::Queue;
use kernels::{blur, draw};
use picture::Picture;

fn main() -> ExitCode {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let result = match paths.as_slice() {
        [] => run(None, Path::new("blurred.png")),
        [input, output] => run(Some(input), output),
        _ => Err(anyhow!(
            "give a picture to read and a PNG file to write, or neither"
        )),
    };
    if let Err(error) = result {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(input: Option<&Path>, output: &Path) -> Result<()> {
    let mut start = Instant::now();
    let mut done = |step: &str| {
        println!("{step:<10}{:>9.2} ms", start.elapsed().as_secs_f64() * 1e3);
        start = Instant::now();
    };
    picture::check_output_name(output)?;

    let queue = Queue::best()?;
    println!("Device: {}", queue.device().name());
    done("open");

    let mut picture = match input {
        Some(path) => Picture::read(path, queue.device().max_alloc_size())?,
        None => draw_picture(&queue)?,
    };
    done(if input.is_some() { "read" } else { "draw" });

    let sharp = queue.upload(&picture.pixels)?;
    queue.finish()?;
    done("upload");

    let mut blurred = queue.zeroed::<u8>(sharp.len())?;
    let (width, height) = (picture.width as usize, picture.height as usize);
    // The first call also builds the kernel.
    for step in ["build", "blur"] {
        let (mut to, from) = (blurred.cast_mut()?, sharp.cast()?);
        blur(&queue, &mut to, &from, width, height)?;
        queue.finish()?;
        done(step);
    }

    queue.read(&blurred, &mut picture.pixels)?;
    done("download");

    picture.write(output)?;
    done("write");
    println!(
        "Wrote {width} x {height} pixels to {}",
        std::path::absolute(output)?.display()
    );
    Ok(())
}

fn draw_picture(queue: &Queue) -> Result<Picture> {
    let (width, height) = (1280u32, 720u32);
    let mut pixels = queue.zeroed::<u8>(4 * (width * height) as usize)?;
    draw(
        queue,
        &mut pixels.cast_mut()?,
        width as usize,
        height as usize,
    )?;
    Ok(Picture {
        width,
        height,
        pixels: queue.download(&pixels)?,
        colour_profile: None,
    })
}
