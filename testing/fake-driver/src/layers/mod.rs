//! The layers that a call goes through. Each answers it, or changes it and forwards it.

pub mod answers;
mod bugs;
pub mod callbacks;
mod disguise;
pub mod faults;
mod limits;
mod lookup;
pub mod memory;
pub mod objects;
mod optional;
mod platforms;
pub mod record;
pub mod schedule;
mod semaphores;
mod sharing;
pub mod sharing_apis;
mod user_events;
mod versions;
pub mod wrong_data;

use std::sync::Mutex;
use std::time::Duration;

use crate::call::{Call, Reply};
use crate::config::config;

pub type Layer = fn(&mut Call) -> Reply;

/// First those that watch the caller, then those that limit the driver, then those that extend it.
pub const LAYERS: &[Layer] = &[
    record::layer,
    objects::layer,
    user_events::layer,
    faults::layer,
    platforms::layer,
    versions::layer,
    answers::layer,
    bugs::layer,
    limits::layer,
    memory::layer,
    callbacks::layer,
    schedule::layer,
    sharing::layer,
    semaphores::layer,
    optional::layer,
    lookup::layer,
    wrong_data::layer,
    disguise::layer,
];

/// A seeded random time of up to `most`.
fn jitter(most: Duration) -> Duration {
    static RANDOM: Mutex<Option<fastrand::Rng>> = Mutex::new(None);
    let mut random = RANDOM
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner);
    most.mul_f64(
        random
            .get_or_insert_with(|| fastrand::Rng::with_seed(config().seed))
            .f64(),
    )
}
