//! Random programs over several queues and threads give what a serial model gives.

use std::ops::Range;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use claret::{Buffer, Context, Pending, Queue, Result, UserEvent};
use fake_driver::{Callbacks, Config};
use fastrand::Rng;
use skips::{Need, supported};

use crate::support::{add, mix_in, queue};

const BUFFERS: usize = 6;
const QUEUES: usize = 4;

/// A buffer, and what it must hold once all that was asked of it has run.
struct Twin {
    buffer: Buffer<u32>,
    model: Vec<u32>,
}

struct World {
    context: Context,
    queues: Vec<Mutex<Queue>>,
    twins: Vec<Mutex<Twin>>,
    /// Slices of a multiple of this many elements can be a kernel's arguments.
    unit: usize,
}

/// Every other queue is out of order, where the device has those.
fn new_queue(context: &Context, index: usize) -> Queue {
    let unordered = || Queue::builder(context).out_of_order().build();
    (index % 2 == 1)
        .then(|| supported(Need::OutOfOrderQueues, unordered()))
        .flatten()
        .unwrap_or_else(|| Queue::new(context).unwrap())
}

struct Actor<'a> {
    world: &'a World,
    random: Rng,
    /// Takes user events, and sets them a little later.
    setter: mpsc::Sender<UserEvent>,
    reads: Vec<(Pending<Vec<u32>>, Vec<u32>)>,
}

impl Actor<'_> {
    fn step(&mut self) -> Result<()> {
        let World {
            context,
            queues,
            twins,
            ..
        } = self.world;
        let index = self.random.usize(..QUEUES);
        if self.random.u8(..16) == 0 {
            *queues[index].lock().unwrap() = new_queue(context, index);
        }
        let mut queue = queues[index].lock().unwrap().clone();
        if self.random.u8(..8) == 0 {
            let go = UserEvent::new(context)?;
            queue = queue.after([go.event()]);
            self.setter.send(go).unwrap();
        }
        let first = self.random.usize(..BUFFERS - 1);
        let second = self.random.usize(first + 1..BUFFERS);
        let mut pair = [first, second].map(|index| twins[index].lock().unwrap());
        self.random.shuffle(&mut pair);
        let [x, y] = &mut pair;
        match self.random.u8(..8) {
            0 => self.read(&queue, x),
            1 => self.replace(&queue, x, y),
            _ => self.change(&queue, x, y),
        }
    }

    fn range(&mut self, unit: usize) -> Range<usize> {
        let units = 4 * self.world.unit / unit;
        let start = self.random.usize(..units);
        match self.random.bool() {
            true => 0..units * unit,
            false => start * unit..self.random.usize(start + 1..=units) * unit,
        }
    }

    fn read(&mut self, queue: &Queue, x: &Twin) -> Result<()> {
        let range = self.range(1);
        let (slice, model) = (x.buffer.slice(range.clone())?, &x.model[range]);
        match self.random.u8(..4) {
            0 => assert!(queue.download(&slice)? == model, "a read is wrong"),
            1 => assert!(*queue.map(&slice)? == *model, "a map is wrong"),
            _ => {
                let read = queue.read_async(&slice, vec![0; model.len()])?;
                self.reads.push((read, model.to_vec()));
            }
        }
        Ok(())
    }

    /// The old buffer goes to the pool while commands may still use it.
    fn replace(&mut self, queue: &Queue, x: &mut Twin, y: &Twin) -> Result<()> {
        let read = queue.read_async(&x.buffer, vec![0; x.model.len()])?;
        self.reads.push((read, x.model.clone()));
        (x.buffer, x.model) = match self.random.bool() {
            true => (queue.duplicate(&y.buffer)?, y.model.clone()),
            false => (queue.zeroed(y.model.len())?, vec![0; y.model.len()]),
        };
        Ok(())
    }

    fn change(&mut self, queue: &Queue, x: &mut Twin, y: &Twin) -> Result<()> {
        let (action, value) = (self.random.u8(..12), self.random.u32(..));
        let range = self.range(if action < 6 { self.world.unit } else { 1 });
        let (mut target, source) = (
            x.buffer.slice_mut(range.clone())?,
            y.buffer.slice(range.clone())?,
        );
        let (model, source_model) = (&mut x.model[range.clone()], &y.model[range]);
        let rule: fn(u32, u32, u32) -> u32 = match action {
            0..4 => |x, y, _| x.wrapping_mul(3).wrapping_add(y),
            4..7 => |x, _, value| x.wrapping_add(value),
            7..11 => |_, y, _| y,
            _ => |_, _, value| value,
        };
        for (x, &y) in model.iter_mut().zip(source_model) {
            *x = rule(*x, y, value);
        }
        match action {
            0..4 => mix_in(queue, &mut target, &source),
            4..6 => add(queue, &mut target, value),
            6 => {
                let mut view = queue.map_mut(&mut target)?;
                view.iter_mut().for_each(|x| *x = x.wrapping_add(value));
                view.unmap()
            }
            7..9 => queue.copy(&mut target, &source),
            9 => queue.write(&mut target, source_model),
            10 => Ok(queue
                .write_async(&mut target, source_model.to_vec())
                .map(drop)?),
            _ => queue.fill(&mut target, value),
        }
    }
}

fn play(context: &Context, seed: u64, threads: u64, steps: usize) {
    let first = Queue::new(context).unwrap();
    let unit = (first.device().base_alignment() / 4).max(16);
    let twin = |_| {
        let (buffer, model) = (first.zeroed(4 * unit).unwrap(), vec![0; 4 * unit]);
        Mutex::new(Twin { buffer, model })
    };
    let queue = |index| Mutex::new(new_queue(context, index));
    let world = &World {
        context: context.clone(),
        queues: (0..QUEUES).map(queue).collect(),
        twins: (0..BUFFERS).map(twin).collect(),
        unit,
    };
    println!("seed {seed} on {threads} threads");
    let (setter, unset) = mpsc::channel::<UserEvent>();
    thread::scope(move |scope| {
        scope.spawn(move || {
            for event in unset {
                thread::sleep(Duration::from_millis(2));
                event.complete().unwrap();
            }
        });
        for thread in 0..threads {
            let mut actor = Actor {
                world,
                random: Rng::with_seed(seed << 8 | thread),
                setter: setter.clone(),
                reads: Vec::new(),
            };
            scope.spawn(move || {
                (0..steps).for_each(|_| actor.step().unwrap());
                for (read, model) in actor.reads {
                    assert!(read.wait().unwrap() == model, "an awaited read is wrong");
                }
            });
        }
    });
    for twin in &world.twins {
        let Twin { buffer, model } = &*twin.lock().unwrap();
        assert!(
            first.download(buffer).unwrap() == *model,
            "the end is wrong"
        );
    }
}

fn play_many() {
    let context = queue().context().clone();
    for seed in 0..3 {
        play(&context, seed, 1, 300);
        play(&context, seed, 4, 150);
    }
}

#[test]
fn random_programs_give_the_serial_result() {
    play_many();
}

#[test]
fn random_programs_give_the_serial_result_on_a_driver_that_delays() {
    let delayed = Config::new().delayed().dirty_memory();
    fake_driver::run(delayed.clone(), |_| play_many());
    let gpu = delayed.discrete_gpu().callbacks(Callbacks::Concurrent);
    fake_driver::run(gpu.seed(1), |_| play_many());
}
