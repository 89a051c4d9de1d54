//! Kernels that fail their own launches, through a `FailureReport`.

use claret::{
    Access, Argument, Buffer, CommandBuffer, ErrorKind, FailureReport, Kernel, Program, Queue,
    Result, Shape,
};
use fake_driver::{Config, Fault};
use skips::{Need, lacks};

use crate::common::{assert_error, nvidia, out_of_order, queue};

const SOURCE: &str = "
kernel void add_even(global uint *y, global const uint *x, uint n, global uint *report, uint id) {
    if (n % 2 == 0)
        *y = *x + n;
    else if (!report[0])
        report[0] = 1, report[1] = n, report[16] = id;
}";

struct Adder {
    kernel: Kernel,
    report: FailureReport,
}

impl Adder {
    fn new(queue: &Queue) -> Self {
        let program = Program::builder().text("add_even.cl", SOURCE);
        let program = program.build(queue.context()).unwrap();
        Self {
            kernel: program.kernel("add_even").unwrap(),
            report: FailureReport::new(queue, |words| format!("{} is odd", words[1])).unwrap(),
        }
    }

    fn add(&self, queue: &Queue, y: &mut Buffer<u32>, x: &Buffer<u32>, n: u32) -> Result<()> {
        // SAFETY: the arguments match, and the one item uses one element of each buffer.
        unsafe { (self.report).launch(&self.kernel, queue, 1, &arguments(y, x, &n)) }
    }

    /// Adds two numbers in a series, and runs `between` between its launches.
    fn add_both(
        &self,
        queue: &Queue,
        y: &mut Buffer<u32>,
        x: &Buffer<u32>,
        numbers: [u32; 2],
        between: impl FnOnce(),
    ) -> Result<()> {
        let both = numbers.each_ref().map(|n| arguments(y, x, n));
        let [first, second] = both.each_ref().map(|it| (&self.kernel, 1.into(), &it[..]));
        let launches = std::iter::once(first).chain(std::iter::once_with(|| {
            between();
            second
        }));
        // SAFETY: as in `add`.
        unsafe { self.report.launch_series(queue, launches) }
    }
}

fn arguments<'a>(y: &'a Buffer<u32>, x: &'a Buffer<u32>, n: &'a u32) -> [Argument<'a>; 3] {
    [
        Argument::slice::<u32>(y, Access::Write),
        Argument::slice::<u32>(x, Access::Read),
        Argument::value(n),
    ]
}

fn ones<const N: usize>(queue: &Queue) -> [Buffer<u32>; N] {
    [(); N].map(|()| queue.upload(&[1]).unwrap())
}

#[test]
fn a_failure_spoils_nothing_from_before_its_launch() {
    let queue = queue();
    let (adder, other) = (Adder::new(&queue), Adder::new(&queue));
    let second = Queue::new(queue.context()).unwrap();
    type Fail<'a> = &'a dyn Fn(&mut Buffer<u32>, &Buffer<u32>) -> Result<()>;
    let ways: [Fail<'_>; 8] = [
        &|y, x| adder.add_both(&queue, y, x, [7, 2], || ()),
        &|y, x| adder.add_both(&queue, y, x, [2, 7], || ()),
        &|y, x| adder.add(&queue, y, x, 7),
        &|y, x| other.add(&queue, y, x, 7),
        &|y, x| adder.add(&second, y, x, 7),
        &|y, x| queue.record(|it| adder.add(it, y, x, 7)).map(drop),
        &|y, x| {
            // SAFETY: the kernel is sound on any contents.
            unsafe { CommandBuffer::record(&queue, |it| adder.add(it, y, x, 7)) }?.replay(&queue)
        },
        &|y, x| adder.add(&out_of_order(&queue).unwrap_or(queue.clone()), y, x, 7),
    ];
    for (way, fail) in ways.into_iter().enumerate() {
        for is_new in [false, true] {
            let [mut good, mut bad, mut between, one] = ones(&queue);
            let input = match is_new {
                true => queue.zeroed(1).unwrap(),
                false => queue.upload(&[0]).unwrap(),
            };
            adder.add(&queue, &mut good, &one, 2).unwrap();
            queue.fill(&mut between, 5).unwrap();
            fail(&mut bad, &input).unwrap();
            assert_error(queue.download(&bad), ErrorKind::Poisoned, &["7 is odd"]);
            let left = [&good, &between, &input].map(|it| queue.download(it).unwrap()[0]);
            assert_eq!(left, [3, 5, 0], "way {way}");
            let _ = (queue.finish(), second.finish());
        }
    }
}

#[test]
fn the_first_of_many_failures_is_reported_once_and_reaches_other_queues() {
    let queue = queue();
    let (adder, second) = (Adder::new(&queue), Queue::new(queue.context()).unwrap());
    let [mut y, mut z, mut copy, x] = ones(&queue);
    adder.add(&queue, &mut y, &x, 3).unwrap();
    // Each of these is refused if the failure has already been seen.
    let copied = second.copy(&mut copy, &y);
    adder.add(&queue, &mut z, &x, 5).unwrap();
    assert_error(queue.finish(), ErrorKind::CommandFailed, &["3 is odd"]);
    let copied = copied.and_then(|()| second.download(&copy));
    assert_error(copied, ErrorKind::Poisoned, &["3 is odd"]);
    queue.fill(&mut y, 0).unwrap();
    adder.add(&queue, &mut y, &x, 4).unwrap();
    queue.finish().unwrap();
    assert_eq!(queue.download(&y).unwrap(), [5]);
}

#[test]
fn a_failure_outlives_its_report_and_a_refused_launch() {
    let queue = queue();
    let adder = Adder::new(&queue);
    let [mut poisoned, mut y, mut z, x] = ones(&queue);
    adder.add(&queue, &mut poisoned, &x, 3).unwrap();
    queue.finish().unwrap_err();
    adder.add(&queue, &mut y, &x, 5).unwrap();
    let refused = adder.add(&queue, &mut z, &poisoned, 2);
    assert_error(refused, ErrorKind::Poisoned, &["3 is odd"]);
    drop(adder);
    // This takes the report's memory from the pool.
    let _reused = queue.filled(0u32, FailureReport::WORDS).unwrap();
    assert_error(queue.finish(), ErrorKind::CommandFailed, &["5 is odd"]);
    assert_error(queue.download(&y), ErrorKind::Poisoned, &["5 is odd"]);
}

#[test]
fn a_series_does_not_lose_its_failure_when_an_earlier_one_is_seen() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let adder = Adder::new(&queue);
    let [mut earlier, mut y, x] = ones(&queue);
    // A held queue shows no failure before the series has begun.
    let gate = claret::UserEvent::new(queue.context()).unwrap();
    queue.after([gate.event()]).barrier().unwrap();
    adder.add(&queue, &mut earlier, &x, 3).unwrap();
    let added = adder.add_both(&queue, &mut y, &x, [5, 2], || {
        gate.complete().unwrap();
        assert_error(queue.finish(), ErrorKind::CommandFailed, &["3 is odd"]);
    });
    assert_error(added, ErrorKind::Poisoned, &["3 is odd"]);
    assert_error(queue.download(&y), ErrorKind::Poisoned, &["3 is odd"]);
}

#[test]
fn one_read_serves_many_launches_and_is_tried_again_if_refused() {
    // A later PoCL would give each launch an event, and so a read.
    let config = (Config::new().discrete_gpu()).answer(claret::sys::CL_DRIVER_VERSION, "3.1\0");
    fake_driver::run(config, |driver| {
        let queue = queue();
        let adder = Adder::new(&queue);
        let [mut y, x] = ones(&queue);
        adder.add(&queue, &mut y, &x, 0).unwrap();
        queue.finish().unwrap();
        let calls = driver.calls_during(|| {
            (0..50).for_each(|n| adder.add(&queue, &mut y, &x, 2 * n).unwrap());
            queue.finish().unwrap();
        });
        let reads = calls.iter().filter(|&&call| call == "clEnqueueReadBuffer");
        assert_eq!(reads.count(), 1);

        adder.add(&queue, &mut y, &x, 9).unwrap();
        driver.inject(Fault::call("clEnqueueReadBuffer"));
        assert!(
            queue
                .finish()
                .unwrap_err()
                .to_string()
                .contains("clEnqueueReadBuffer")
        );
        assert_error(queue.finish(), ErrorKind::CommandFailed, &["9 is odd"]);
    });
}

#[test]
fn a_read_waits_for_the_report_of_a_launch_that_is_called_brief() {
    fake_driver::run(nvidia(), |_| {
        let queue = queue();
        let (Adder { kernel, report }, [y, x]) = (Adder::new(&queue), ones(&queue));
        for n in [2, 7] {
            queue.finish().unwrap();
            let shape = Shape::items(1).brief();
            // SAFETY: as in `Adder::add`.
            unsafe { report.launch(&kernel, &queue, shape, &arguments(&y, &x, &n)) }.unwrap();
            assert_eq!(queue.download(&y).ok(), (n == 2).then(|| vec![3]));
        }
    });
}
