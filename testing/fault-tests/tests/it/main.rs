//! claret and its algorithms where things go wrong around them.

#[cfg(target_os = "linux")]
mod cache;
mod early_failures;
mod exit;
#[cfg(unix)]
mod fork;
mod in_turn;
mod large_grids;
#[cfg(target_os = "linux")]
mod limits;
mod loading;
mod model;
mod no_compiler;
mod overwriting;
mod parsers;
mod quiet_failures;
mod releases;
mod resources;
mod scenes;
mod support;
mod user_events;
mod verdicts;
