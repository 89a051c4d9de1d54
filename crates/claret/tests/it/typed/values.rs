//! Kernels kept as values, and built with a builder.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake};
use std::thread::{self, Thread};

use claret::Queue;

use super::{assert_refused, queue};

claret::kernels! {
    unsafe extern source(r"
        kernel void mark(global long *y, global float *f) {
            y[AT] = LEAST; y[0] = IS_ON ? MOST : 0; *f = 1 - SCALE;
        }
    ") {
        define AT: usize = 1;
        define IS_ON: bool = false;
        define SCALE: f32 = 0.25;
        const LEAST: i64 = i64::MIN;
        const MOST: u64 = u64::MAX;

        safe fn mark(y: &mut [i64], f: &mut [f32]) where items = 1, AT > 0, y.len() > AT, f.len() == 1;
    }

    unsafe extern runtime {
        safe fn apply<T>(y: &mut [T]) where items = y.len();
    }
}

#[test]
fn defines_reach_both_the_source_and_the_conditions() -> claret::Result<()> {
    let queue = queue();
    let (mut y, mut f) = (queue.zeroed(3)?, queue.zeroed(1)?);
    mark(&queue, &mut y, &mut f)?;
    assert_eq!(
        (queue.download(&y)?, queue.download(&f)?),
        (vec![0, i64::MIN, 0], vec![0.75])
    );

    let kernel = MarkKernel::builder()
        .define(MarkKernel::AT, 2)
        .define(MarkKernel::IS_ON, true)
        .define(MarkKernel::SCALE, f32::NEG_INFINITY)
        .build(&queue)?;
    kernel.launch(&queue, &mut y, &mut f)?;
    assert_eq!(
        (queue.download(&y)?, queue.download(&f)?),
        (vec![-1, i64::MIN, i64::MIN], vec![f32::INFINITY])
    );
    assert_refused(
        kernel.launch(&queue, &mut y.slice_mut(..2)?, &mut f),
        &["y.len() = 2, AT = 2"],
    );
    Ok(())
}

#[test]
fn a_generated_kernel_is_a_value_that_any_queue_of_its_context_can_use() -> claret::Result<()> {
    struct Pipeline {
        steps: Vec<ApplyKernel<i32>>,
    }
    let queue = queue();
    let step = |(name, operation)| {
        let source =
            format!("kernel void {name}(global T *y) {{ y[get_global_id(0)] {operation}; }}");
        // SAFETY: each item changes its own element.
        unsafe {
            ApplyKernel::builder()
                .text("made.cl", source)
                .name(name)
                .option("-DSTEP=3")
        }
        .build(&queue)
    };
    let steps = [("plus", "+= STEP"), ("times", "*= STEP")].map(step);
    let pipeline = Pipeline {
        steps: steps.into_iter().collect::<claret::Result<_>>()?,
    };

    let other = Queue::new(queue.context())?;
    let mut y = queue.upload(&[1, 2])?;
    pipeline.steps[0].launch(&queue, &mut y)?;
    pipeline.steps[1].launch(&other, &mut y)?;
    assert_eq!(queue.download(&y)?, [12, 15]);
    Ok(())
}

#[test]
fn a_source_can_be_loaded_from_a_file_when_the_program_runs() -> claret::Result<()> {
    let (queue, dir) = (queue(), tempfile::tempdir()?);
    std::fs::write(
        dir.path().join("k.cl"),
        "#include <one.h>\nkernel void apply(global T *y) { *y = ONE; }",
    )?;
    std::fs::write(dir.path().join("one.h"), "#define ONE 1")?;
    // SAFETY: it is launched over one element.
    let builder = unsafe {
        ApplyKernel::<u8>::builder()
            .file(dir.path().join("k.cl"))
            .include_dir(dir.path())
    };
    let mut y = queue.zeroed(1)?;
    builder.build(&queue)?.launch(&queue, &mut y)?;
    assert_eq!(queue.download(&y)?, [1]);
    Ok(())
}

#[test]
fn a_builder_without_a_source_or_with_a_bad_name_says_so() {
    let queue = queue();
    assert_refused(
        ApplyKernel::<i32>::builder().build(&queue),
        &["`apply`", "no source"],
    );
    // SAFETY: nothing is launched.
    let builder = unsafe {
        ApplyKernel::<i32>::builder()
            .text("k.cl", "")
            .name("a(void); //")
    };
    assert_refused(builder.build(&queue), &["\"a(void); //\"", "identifier"]);
}

#[test]
fn a_build_can_be_awaited() -> claret::Result<()> {
    struct Unpark(Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let queue = queue();
    let waker = Arc::new(Unpark(thread::current())).into();
    let mut build = pin!(
        MarkKernel::builder()
            .define(MarkKernel::SCALE, -1e-7)
            .build_async(&queue)
    );
    let kernel = loop {
        match build.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(kernel) => break kernel?,
            Poll::Pending => thread::park(),
        }
    };
    let (mut y, mut f) = (queue.zeroed(2)?, queue.zeroed(1)?);
    kernel.launch(&queue, &mut y, &mut f)?;
    assert_eq!(queue.download(&f)?, [1.0 + 1e-7]);
    Ok(())
}
