use crate::{command, output_of, uses_the_loader};

#[test]
fn clblast_multiplies_lent_buffers() {
    if uses_the_loader() {
        let printed = output_of(&mut command(env!("CARGO_BIN_EXE_with_clblast")));
        assert!(printed.contains("product is right") || printed.starts_with("skipped: "));
    }
}

#[test]
fn a_context_queue_and_buffer_of_opencl3_are_adopted() {
    if uses_the_loader() {
        let printed = output_of(&mut command(env!("CARGO_BIN_EXE_with_opencl3")));
        assert!(printed.contains("keys are sorted"));
    }
}

#[test]
fn a_buffer_and_an_image_go_from_vulkan_through_a_kernel_and_back() {
    let printed = output_of(&mut command(env!("CARGO_BIN_EXE_with_vulkan")));
    let is_right = printed.contains("buffer is right") && printed.contains("image is right");
    assert!(is_right || printed.starts_with("skipped: "));
}
