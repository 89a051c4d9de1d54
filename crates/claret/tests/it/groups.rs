//! The work-groups of launches that name none, and of kernels with much private memory.

use claret::vector::Long16;
use claret::{CommandBuffer, ErrorKind, Queue};
use skips::{Need, is_playing, lacks, skip};

use crate::common::{assert_error, queue};

claret::kernels! {
    unsafe extern source("
        kernel void number(global uint *x) { x[get_global_id(0)] += get_global_id(0); }
        size_t hidden_size(void) { return get_global_size(0); }
        kernel void sizes(global uint *x) { x[get_global_id(0)] += hidden_size(); }
        kernel void offsets(global uint *x) { x[get_global_id(0)] += get_global_offset(0); }
        kernel void places(global uint *x) {
            x[get_global_id(0)] += get_group_id(0) * get_local_size(0) + get_local_id(0);
        }
        kernel void group_side(global uint *x) { if (get_global_id(0) == 0) *x = get_local_size(0); }
        kernel void grid(global uint *x, uint width) {
            x[(get_global_id(1) - 2) * width + get_global_id(0) - 3] += get_global_id(0) ^ get_global_id(1);
        }") {
        safe fn number(x: &mut [u32]) where items = x.len();
        safe fn sizes(x: &mut [u32]) where items = x.len();
        safe fn offsets(x: &mut [u32]) where items = x.len();
        safe fn places(x: &mut [u32]) where items = x.len();
        safe fn group_side(x: &mut [u32], #[host] n: usize) where items = n, x.len() >= 1;
        safe fn grid(x: &mut [u32], width: u32) where items = [width, x.len() / width], offset = [3, 2];
    }

    unsafe extern source("
        typedef struct { uint words[WORDS]; } Table;
        uint look_up(uint index) {
            Table table;
            for (uint k = 0; k < WORDS; k += 64) table.words[k] = k;
            table.words[index * 64 % WORDS] += 1;
            return table.words[index * 64 % WORDS] + table.words[(index + 1) * 64 % WORDS];
        }
        kernel void heavy(global uint *x) { x[get_global_id(0)] = look_up(get_global_id(0) + x[get_global_id(0)]); }
        kernel void light(global uint *x) { x[get_global_id(0)] = 1; }") {
        define WORDS: u32 = 512;
        safe fn heavy(x: &mut [u32]) where items = x.len();
        safe fn light(x: &mut [u32]) where items = x.len();
    }

    unsafe extern source("
        #define EACH(step) step(a) step(b) step(c) step(d) step(e) step(f) step(g) step(h)
        #define START(v) long16 v = x[get_global_id(0)] + __COUNTER__;
        #define STEP(v) v = v * 3 + (v >> 40); barrier(CLK_LOCAL_MEM_FENCE);
        kernel void carry(global long16 *x, uint rounds) {
            EACH(START)
            for (uint round = 0; round < rounds; round++) { EACH(STEP) }
            x[get_global_id(0)] = a + b + c + d + e + f + g + h;
        }") {
        safe fn carry(x: &mut [Long16], rounds: u32) where items = x.len();
    }
}

/// A queue whose launches claret chooses the groups of.
fn pocl_queue() -> Option<Queue> {
    let queue = queue();
    let device = queue.device();
    if device.platform().name() == "Portable Computing Language" && device.is_cpu() {
        return Some(queue);
    }
    skip!("this is about PoCL on a CPU");
    None
}

fn build_heavy(queue: &Queue, words: u32) -> HeavyKernel {
    let builder = HeavyKernel::builder().define(HeavyKernel::WORDS, words);
    builder.build(queue).unwrap()
}

#[track_caller]
fn assert_looked_up(found: Vec<u32>, words: u32) {
    let expected = (0..).map(|index| index * 64 % words + 1 + (index + 1) * 64 % words);
    assert!(found.iter().copied().eq(expected.take(found.len())));
}

#[test]
fn awkward_lengths_run_each_item_once_and_show_their_true_size() {
    let queue = queue();
    for len in [1000, 1009, 1024, 1_000_003] {
        let mut x = queue.zeroed(len).unwrap();
        number(&queue, &mut x).unwrap();
        sizes(&queue, &mut x).unwrap();
        let expected = (0..len).map(|index| (index + len) as u32);
        assert!(
            queue.download(&x).unwrap().into_iter().eq(expected),
            "{len}"
        );
    }
}

#[test]
fn a_large_prime_length_shows_no_offset_and_its_true_groups() {
    let (queue, len) = (queue(), 1_000_003);
    let mut x = queue.zeroed(len as usize).unwrap();
    offsets(&queue, &mut x).unwrap();
    places(&queue, &mut x).unwrap();
    assert!(queue.download(&x).unwrap().into_iter().eq(0..len));
}

#[test]
fn an_awkward_grid_keeps_its_offsets() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let (queue, width, height) = (queue(), 4099, 101);
    let mut x = queue.zeroed((width * height) as usize).unwrap();
    grid(&queue, &mut x, width).unwrap();
    let expected = (0..width * height).map(|index| (index % width + 3) ^ (index / width + 2));
    assert!(queue.download(&x).unwrap().into_iter().eq(expected));
}

#[test]
fn changing_lengths_have_few_groups_for_pocl_to_compile() {
    let Some(queue) = pocl_queue() else { return };
    let (mut x, mut sides) = (queue.zeroed(1).unwrap(), std::collections::BTreeSet::new());
    for n in 1000..1100 {
        group_side(&queue, &mut x, n).unwrap();
        sides.insert(queue.download(&x).unwrap()[0]);
    }
    assert!(sides.len() <= 4, "{sides:?}");
}

#[test]
fn a_large_prime_length_is_two_launches_on_pocl_unless_the_kernel_could_tell() {
    fake_driver::run(fake_driver::Config::new(), |driver| {
        let Some(queue) = pocl_queue() else { return };
        let mut x = queue.zeroed(16_777_259).unwrap();
        number(&queue, &mut x).unwrap();
        assert_eq!(driver.calls("clEnqueueNDRangeKernel"), 2);
        sizes(&queue, &mut x).unwrap();
        assert_eq!(driver.calls("clEnqueueNDRangeKernel"), 3);
        queue.finish().unwrap();
    });
}

#[test]
fn a_private_array_runs_in_any_number_of_items() {
    // These would hide from claret that the real driver is PoCL on a CPU.
    if ["gpu", "strange", "amd", "apple"]
        .into_iter()
        .any(is_playing)
    {
        return;
    }
    let queue = queue();
    let mut x = queue.zeroed(1 << 16).unwrap();
    heavy(&queue, &mut x).unwrap();
    assert_looked_up(queue.download(&x).unwrap(), 512);
}

#[test]
fn pocl_gets_only_groups_whose_private_memory_fits() {
    const WORDS: u32 = 1 << 15;
    let Some(queue) = pocl_queue() else { return };
    if lacks(Need::GroupsOf(4096)) {
        return;
    }
    let (heavy, zeros) = (build_heavy(&queue, WORDS), || queue.zeroed(8192).unwrap());
    let mut x = zeros();
    heavy.launch(&queue, &mut x).unwrap();
    assert_looked_up(queue.download(&x).unwrap(), WORDS);

    let most = heavy.kernel().max_work_group_size(queue.device()).unwrap();
    let (heavy, mut x) = (heavy.with_group(most), queue.zeroed(2 * most).unwrap());
    heavy.launch(&queue, &mut x).unwrap();
    assert_looked_up(queue.download(&x).unwrap(), WORDS);

    let (heavy, mut x) = (heavy.with_group(4096), zeros());
    let words = [
        "131072 bytes of private memory",
        &format!("{most} items, not 4096"),
    ];
    assert_error(heavy.launch(&queue, &mut x), ErrorKind::OutOfMemory, &words);
    // SAFETY: nothing is replayed.
    let recorded = unsafe { CommandBuffer::record(&queue, |queue| heavy.launch(queue, &mut x)) };
    assert_error(recorded, ErrorKind::OutOfMemory, &words);

    // Another kernel of the same program is not held to that.
    let light = LightKernel::builder().define(LightKernel::WORDS, WORDS);
    let light = light.build(&queue).unwrap().with_group(4096);
    light.launch(&queue, &mut x).unwrap();
    assert_eq!(queue.download(&x).unwrap(), [1; 8192]);
}

#[test]
fn wide_vectors_that_pocl_keeps_across_barriers_count_as_private_memory() {
    let Some(queue) = pocl_queue() else { return };
    let carry = CarryKernel::new(&queue).unwrap();
    let most = carry.kernel().max_work_group_size(queue.device()).unwrap();
    let mut x = queue.zeroed(most).unwrap();
    carry.with_group(most).launch(&queue, &mut x, 2).unwrap();
    // The eight start at 0 to 7, and each round triples them.
    assert_eq!(queue.download(&x).unwrap(), vec![[28 * 9; 16].into(); most]);
}

#[test]
fn pocl_refuses_an_item_that_no_stack_holds() {
    let Some(queue) = pocl_queue() else { return };
    let launched = build_heavy(&queue, 1 << 28).launch(&queue, &mut queue.zeroed(1).unwrap());
    let words = [
        "`heavy`",
        "1073741824 bytes of private memory",
        "in a buffer",
    ];
    assert_error(launched, ErrorKind::OutOfMemory, &words);
}
