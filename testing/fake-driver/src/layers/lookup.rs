//! Hands out our own entry points for extension functions, so that their calls are watched too.

use super::answers;
use super::sharing_apis::EXTENSIONS;
use crate::call::{Call, Reply};
use crate::config::config;
use crate::functions::Function;
use crate::word::Word;

pub fn layer(call: &mut Call) -> Reply {
    let Some(function) = Function::find(&call.text("func_name")) else {
        return call.forward();
    };
    if answers::is_hidden(function.origin) {
        return Ok(0);
    }
    if config().sharing && EXTENSIONS.contains(&function.origin) {
        return Ok(function.entry.word());
    }
    // These differ between revisions of command buffers, so we could misread their arguments.
    if function.name.starts_with("clCommand") || function.name == "clUpdateMutableCommandsKHR" {
        return call.forward();
    }
    // An entry point serves one real function. Those of further platforms go unwatched.
    let real = call.forward()?;
    let watched = real != 0 && function.real.get_or_init(|| Word::from_word(real)).word() == real;
    Ok(if watched { function.entry.word() } else { real })
}
