//! One call on its way through the layers to the real driver.
//!
//! The pointers here are those of an OpenCL call in progress, for which its caller vouches, or
//! ones that a layer has put in their place and keeps alive. Every `unsafe` block rests on that.

use std::ffi::{CStr, c_char};
use std::ptr;

use claret_sys::*;

use crate::functions::Function;
use crate::layers::objects::Details;
use crate::layers::{LAYERS, Layer};
use crate::word::Word;

/// The handle or pointer that a call made, or the status with which it failed.
pub type Reply = Result<u64, cl_int>;

pub const DONE: Reply = Ok(0);

pub struct Call {
    pub function: &'static Function,
    pub name: &'static str,
    arguments: Vec<u64>,
    layers: &'static [Layer],
    /// What to remember about the object or event that this call makes.
    pub details: Details,
    /// The status with which this command is to fail after it is enqueued.
    pub doom: Option<cl_int>,
    /// An object that was made although the call failed, as a failed link does.
    pub left_behind: u64,
}

/// Runs a call from outside through every layer, and gives its result as C would.
pub fn enter(name: &str, arguments: &[u64]) -> u64 {
    let mut call = Call::new(name, arguments, LAYERS);
    let reply = call.forward();
    let status = reply.err().unwrap_or(CL_SUCCESS);
    call.put("errcode_ret", status);
    match call.function.result {
        "cl_int" => status.word(),
        _ => reply.unwrap_or(call.left_behind),
    }
}

/// Calls the real driver. Arguments left off the end are zero.
pub fn real(name: &str, arguments: &[u64]) -> Reply {
    Call::new(name, arguments, &[]).forward()
}

/// Asks the real driver a query, whose last argument so far is the query's name.
pub fn query(name: &str, arguments: &[u64]) -> Result<Vec<u8>, cl_int> {
    Call::new(name, arguments, &[]).fetch()
}

/// Asks the real driver for an integer or a handle.
pub fn query_word(name: &str, arguments: &[u64]) -> Reply {
    match query(name, arguments)?[..] {
        [a, b, c, d] => Ok(u32::from_ne_bytes([a, b, c, d]).into()),
        ref bytes => bytes
            .try_into()
            .map(u64::from_ne_bytes)
            .map_err(|_| CL_INVALID_VALUE),
    }
}

/// Copies `count` values from `address`, or none if it is null.
pub fn read<T: Copy>(address: u64, count: usize) -> Vec<T> {
    let start = address as *const T;
    // SAFETY: see the module's note; the count is the call's own.
    let value = |index| unsafe { start.add(index).read_unaligned() };
    (0..if start.is_null() { 0 } else { count })
        .map(value)
        .collect()
}

/// Handles as the C array that a call takes.
pub struct Handles(Vec<usize>);

impl Handles {
    pub fn new(handles: impl IntoIterator<Item = u64>) -> Self {
        Self(handles.into_iter().map(usize::from_word).collect())
    }

    pub fn count(&self) -> u64 {
        self.0.len().word()
    }

    /// Null for an empty list, as OpenCL asks.
    pub fn address(&self) -> u64 {
        if self.0.is_empty() {
            0
        } else {
            self.0.as_ptr().word()
        }
    }
}

impl Call {
    fn new(name: &str, arguments: &[u64], layers: &'static [Layer]) -> Self {
        let function = Function::named(name);
        let mut arguments = arguments.to_vec();
        arguments.resize(function.parameters.len(), 0);
        Self {
            function,
            name: function.name,
            arguments,
            layers,
            details: Details::default(),
            doom: None,
            left_behind: 0,
        }
    }

    /// Passes the call to the next layer, or after the last to the real driver.
    pub fn forward(&mut self) -> Reply {
        let layers = self.layers;
        let Some((layer, rest)) = layers.split_first() else {
            return self.invoke();
        };
        self.layers = rest;
        let reply = layer(self);
        self.layers = layers;
        reply
    }

    /// Forwards the call with some arguments changed.
    pub fn forward_with(&mut self, changes: &[(&str, u64)]) -> Reply {
        let original = self.arguments.clone();
        for &(parameter, value) in changes {
            if let Some(index) = self.position(parameter) {
                self.arguments[index] = value;
            }
        }
        let reply = self.forward();
        self.arguments = original;
        reply
    }

    /// Forwards a different call in place of this one.
    pub fn instead(&self, name: &str, arguments: &[u64]) -> Reply {
        Self {
            doom: self.doom,
            ..Self::new(name, arguments, self.layers)
        }
        .forward()
    }

    fn invoke(&mut self) -> Reply {
        let address = *self.function.real.get().ok_or(CL_INVALID_OPERATION)?;
        let mut status = CL_SUCCESS;
        let mut arguments = self.arguments.clone();
        if let Some(index) = self.position("errcode_ret") {
            arguments[index] = (&raw mut status).word();
        }
        // SAFETY: the address is this function's; for the arguments see the module's note.
        let mut result = unsafe { (self.function.invoke)(address, &arguments) };
        if self.function.result == "cl_int" {
            (status, result) = (Word::from_word(result), 0);
        }
        if status == CL_SUCCESS {
            return Ok(result);
        }
        self.left_behind = result;
        Err(status)
    }

    fn position(&self, parameter: &str) -> Option<usize> {
        self.function
            .parameters
            .iter()
            .position(|(name, _)| *name == parameter)
    }

    pub fn has(&self, parameter: &str) -> bool {
        self.position(parameter).is_some()
    }

    /// The argument for `parameter`, or zero if the function has none of that name.
    pub fn word(&self, parameter: &str) -> u64 {
        self.position(parameter)
            .map_or(0, |index| self.arguments[index])
    }

    pub fn get<T: Word>(&self, parameter: &str) -> T {
        T::from_word(self.word(parameter))
    }

    /// The first argument: for most calls, the object that they act on.
    pub fn subject(&self) -> u64 {
        self.arguments.first().copied().unwrap_or(0)
    }

    /// The handles or pointers in a list, whose count is always the argument before it.
    pub fn list(&self, parameter: &str) -> Vec<u64> {
        let Some(index @ 1..) = self.position(parameter) else {
            return Vec::new();
        };
        let items = read::<usize>(self.arguments[index], self.arguments[index - 1] as usize);
        items.into_iter().map(Word::word).collect()
    }

    /// Every handle of the C type `kind` that the call is given, alone or in a list.
    pub fn handles(&self, kind: &str) -> Vec<u64> {
        let handles = self
            .function
            .parameters
            .iter()
            .flat_map(|(name, declared)| match declared.strip_suffix(kind) {
                Some("") => vec![self.word(name)],
                Some("*const") => self.list(name),
                _ => Vec::new(),
            });
        handles.filter(|&handle| handle != 0).collect()
    }

    /// The keys and values of a property list that ends in zero.
    pub fn properties<T: Word>(&self, parameter: &str) -> Vec<(T, T)> {
        let start = self.word(parameter);
        let at = |index: usize| read::<T>(start + (index * size_of::<T>()).word(), 1)[0];
        let keys = (0..)
            .step_by(2)
            .take_while(|&index| start != 0 && at(index).word() != 0);
        keys.map(|index| (at(index), at(index + 1))).collect()
    }

    pub fn text(&self, parameter: &str) -> String {
        match self.get::<*const c_char>(parameter) {
            text if text.is_null() => String::new(),
            // SAFETY: see the module's note.
            text => unsafe { CStr::from_ptr(text) }
                .to_string_lossy()
                .into_owned(),
        }
    }

    /// Writes through a pointer parameter, unless it is null.
    pub fn put<T: Copy>(&self, parameter: &str, value: T) {
        self.put_all(parameter, &[value]);
    }

    pub fn put_all<T: Copy>(&self, parameter: &str, values: &[T]) {
        let target = self.get::<*mut u8>(parameter);
        if !target.is_null() {
            // SAFETY: see the module's note; layers write no more than the call has room for.
            unsafe {
                ptr::copy_nonoverlapping(values.as_ptr().cast(), target, size_of_val(values))
            };
        }
    }

    pub fn is_command(&self) -> bool {
        self.name.starts_with("clEnqueue")
    }

    /// The event that a command has made, once it is forwarded, if one was asked for.
    pub fn event(&self) -> Option<u64> {
        let event = read::<usize>(
            if self.is_command() {
                self.word("event")
            } else {
                0
            },
            1,
        );
        event.first().map(|event| event.word())
    }

    /// The name of the query, if this is one.
    pub fn query(&self) -> Option<cl_uint> {
        self.has("param_value_size_ret")
            .then(|| self.get("param_name"))
    }

    /// Answers a query with `bytes`.
    pub fn answer(&self, bytes: &[u8]) -> Reply {
        if self.word("param_value") != 0 && self.get::<usize>("param_value_size") < bytes.len() {
            return Err(CL_INVALID_VALUE);
        }
        self.put_all("param_value", bytes);
        self.put("param_value_size_ret", bytes.len());
        DONE
    }

    /// What the layers below would answer to this query.
    pub fn fetch(&mut self) -> Result<Vec<u8>, cl_int> {
        let mut size = 0usize;
        self.forward_with(&[
            ("param_value", 0),
            // NVIDIA's driver checks the size even when there is no place.
            ("param_value_size", 0),
            ("param_value_size_ret", (&raw mut size).word()),
        ])?;
        let mut bytes = vec![0u8; size];
        if size > 0 {
            let room = [
                ("param_value", bytes.as_mut_ptr().word()),
                ("param_value_size", size.word()),
            ];
            self.forward_with(&room)?;
        }
        Ok(bytes)
    }
}
