//! Buffers of every storage: their settings, maps, rectangles and addresses, and pipes.

mod builder;
mod faults;
mod maps;
mod objects;
mod old_drivers;
mod pipes;
mod rects;
mod svm;

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake};

use claret::{Buffer, Element, Queue, Storage};
use skips::{Need, lacks};

const ADDRESSED: [Storage; 6] = [
    Storage::SvmCoarse,
    Storage::SvmFine,
    Storage::SvmAtomics,
    Storage::UsmHost,
    Storage::UsmDevice,
    Storage::UsmShared,
];

/// Those of `storages` that the driver has.
fn supported(queue: &Queue, storages: impl IntoIterator<Item = Storage>) -> Vec<Storage> {
    let is_there = |&storage: &Storage| {
        let is_there = !lacks(Need::Memory(storage));
        assert_eq!(storage.is_supported(queue.context()), is_there, "{storage}");
        is_there
    };
    storages.into_iter().filter(is_there).collect()
}

fn storages(queue: &Queue) -> Vec<Storage> {
    supported(
        queue,
        [Storage::Device, Storage::HostReachable]
            .into_iter()
            .chain(ADDRESSED),
    )
}

fn mappable(queue: &Queue) -> Vec<Storage> {
    let mut storages = storages(queue);
    storages.retain(|&storage| storage != Storage::UsmDevice);
    storages
}

fn stored<T: Element>(queue: &Queue, storage: Storage, data: &[T]) -> Buffer<T> {
    Buffer::builder(queue)
        .storage(storage)
        .upload(data)
        .unwrap()
}

fn block_on<F: Future>(future: F) -> F::Output {
    struct Unpark(std::thread::Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let waker = Arc::new(Unpark(std::thread::current())).into();
    let mut future = pin!(future);
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => std::thread::park(),
        }
    }
}
