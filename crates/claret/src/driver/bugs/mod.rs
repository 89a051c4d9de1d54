//! Real drivers' bugs, each in a file named after it, with the workaround or the test for when to
//! take another way. [`table`] says which driver has which.

pub(crate) mod broken_parameter_info;
pub(crate) mod compilers;
pub(crate) mod compiles_at_launch;
pub(crate) mod crashes_at_exit;
#[cfg(unix)]
pub(crate) mod cut_driver_list;
pub(crate) mod forgotten_maps;
pub(crate) mod fragile_sub_buffers;
pub(crate) mod freed_samplers;
pub(crate) mod hidden_failures;
pub(crate) mod ignored_line_marks;
pub(crate) mod kept_pointers;
pub(crate) mod misread_arguments;
pub(crate) mod odd_answers;
pub(crate) mod overlooked_gaps;
pub(crate) mod overstated_local_memory;
pub(crate) mod profiling_times;
pub(crate) mod refused_flushes;
pub(crate) mod refused_rectangles;
pub(crate) mod refused_usm;
pub(crate) mod released_queues;
pub(crate) mod renamed_built_ins;
pub(crate) mod slow_event_calls;
pub(crate) mod slow_pageable_transfers;
pub(crate) mod spinning_callbacks;
pub(crate) mod stack_overflow;
pub(crate) mod table;
pub(crate) mod truncated_sizes;
pub(crate) mod unbuilt_built_ins;
pub(crate) mod wine;
pub(crate) mod wrong_fills;
pub(crate) mod wrong_image_copies;

use table::Quirk;
