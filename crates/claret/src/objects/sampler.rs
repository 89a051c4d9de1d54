//! Samplers: how a kernel reads an image between and beyond its pixels.

use std::fmt;
use std::sync::Arc;

use claret_sys::{self as sys, cl_sampler, cl_sampler_properties};

use crate::base::unique_id;
use crate::driver::bugs::freed_samplers;
use crate::driver::info::{Query, choices, queries};
use crate::driver::{Owned, query};
use crate::{Arg, Argument, Context, Error, QueryAnswer, Queue, Reference, Result, Version};

/// What a sampler's coordinates count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coordinates {
    /// Pixels. The first one's centre is at 0.5.
    Pixels,
    /// Fractions of the image, from 0.0 to 1.0.
    Normalized,
}

choices! {
    /// What a sampler reads outside the image.
    #[doc(alias = "cl_addressing_mode")]
    Addressing: cl_addressing_mode {
        /// Nothing: the kernel promises to stay inside.
        NONE = CL_ADDRESS_NONE,
        /// The nearest pixel.
        CLAMP_TO_EDGE = CL_ADDRESS_CLAMP_TO_EDGE,
        /// A border of zeros.
        CLAMP = CL_ADDRESS_CLAMP,
        /// The image again. It needs normalised coordinates.
        REPEAT = CL_ADDRESS_REPEAT,
        /// The image mirrored. It needs normalised coordinates and OpenCL 1.1.
        MIRRORED_REPEAT = CL_ADDRESS_MIRRORED_REPEAT,
    }

    /// What a sampler reads between the centres of pixels.
    #[doc(alias = "cl_filter_mode")]
    Filter: cl_filter_mode {
        /// The pixel that the position is in.
        NEAREST = CL_FILTER_NEAREST,
        /// A blend of the pixels around, for channels that are read as floats.
        LINEAR = CL_FILTER_LINEAR,
    }
}

/// How a kernel reads an image between and beyond its pixels. `&sampler` is the argument for a
/// `sampler_t`. Clones are the same sampler.
///
/// ```
/// use claret::{Addressing, Coordinates, Filter, Sampler};
///
/// let queue = claret::Queue::best()?;
/// let tiles = Sampler::new(queue.context(), Coordinates::Normalized, Addressing::REPEAT, Filter::LINEAR)?;
/// assert_eq!(tiles.filter()?, Filter::LINEAR);
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_sampler")]
#[derive(Clone)]
pub struct Sampler(Arc<SamplerState>);

struct SamplerState {
    handle: Owned<cl_sampler>,
    /// From [`unique_id`].
    id: u64,
    context: Context,
}

impl Sampler {
    /// Makes a sampler for the kernels of `context`.
    ///
    /// # Errors
    ///
    /// If it would repeat with coordinates that count pixels, which OpenCL leaves undefined.
    /// [`Unsupported`](crate::ErrorKind::Unsupported) on a device without images.
    #[doc(
        alias = "clCreateSampler",
        alias = "clCreateSamplerWithProperties",
        alias = "clReleaseSampler"
    )]
    pub fn new(
        context: &Context,
        coordinates: Coordinates,
        addressing: Addressing,
        filter: Filter,
    ) -> Result<Self> {
        context.handle().require_images()?;
        let (owner, normalized) = (context.handle(), coordinates == Coordinates::Normalized);
        if addressing == Addressing::MIRRORED_REPEAT {
            owner.require(Version::V1_1, "mirrored addressing")?;
        }
        if !normalized && [Addressing::REPEAT, Addressing::MIRRORED_REPEAT].contains(&addressing) {
            return Err(Error::invalid(format!(
                "{addressing} needs normalised coordinates"
            )));
        }
        let (api, raw) = (owner.api, owner.raw());
        // SAFETY: the context is alive and has the call that is chosen, and the list ends in 0.
        let handle = unsafe {
            if owner.require(Version::V2_0, "").is_ok() {
                let properties = [
                    sys::CL_SAMPLER_NORMALIZED_COORDS,
                    normalized.into(),
                    sys::CL_SAMPLER_ADDRESSING_MODE,
                    addressing.0,
                    sys::CL_SAMPLER_FILTER_MODE,
                    filter.0,
                    0,
                ]
                .map(cl_sampler_properties::from);
                Owned::create(owner, "clCreateSamplerWithProperties", |status| {
                    api.clCreateSamplerWithProperties(raw, properties.as_ptr(), status)
                })
            } else {
                Owned::create(owner, "clCreateSampler", |status| {
                    api.clCreateSampler(raw, normalized.into(), addressing.0, filter.0, status)
                })
            }
        }?;
        Ok(Self::of(context.clone(), handle))
    }

    /// Keeps the sampler until the commands now in `queue` have ended, if the driver does not.
    #[cold]
    pub(crate) fn outlive_commands(&self, queue: &Queue) {
        // A command buffer keeps its own arguments.
        if freed_samplers::must_outlive_launches(queue.context().handle()) && !queue.is_capturing()
        {
            match queue.marker() {
                Ok(end) => end.keep_alive(self.clone()),
                Err(_) => std::mem::forget(self.clone()),
            }
        }
    }

    /// Wraps a raw sampler, with its context.
    ///
    /// # Errors
    ///
    /// If the sampler does not tell its context.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid sampler of the OpenCL library that claret opened.
    #[doc(alias = "clRetainSampler")]
    pub unsafe fn from_raw(raw: cl_sampler, reference: Reference) -> Result<Self> {
        // SAFETY: the caller vouches for the sampler, whose context is then valid too.
        unsafe {
            reference.adopt(raw, |api| {
                let context = Context::retain(query::sampler(api, raw, sys::CL_SAMPLER_CONTEXT)?)?;
                let handle = Owned::retain(context.handle(), raw)?;
                Ok(Self::of(context, handle))
            })
        }
    }

    fn of(context: Context, handle: Owned<cl_sampler>) -> Self {
        Self(Arc::new(SamplerState {
            handle,
            id: unique_id(),
            context,
        }))
    }

    /// The raw handle, valid while `self` lives.
    pub fn as_raw(&self) -> cl_sampler {
        self.0.handle.raw()
    }

    /// The context that the sampler belongs to.
    #[doc(alias = "CL_SAMPLER_CONTEXT")]
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    fn ask<T: QueryAnswer>(&self, query: Query) -> Result<T> {
        query.admit_on(self.context().devices())?;
        // SAFETY: the sampler is alive, and a `Query` only writes its answer.
        unsafe { query::sampler(self.0.handle.api(), self.as_raw(), query.name) }
    }
}

fn coordinates(normalized: bool) -> Coordinates {
    match normalized {
        true => Coordinates::Normalized,
        false => Coordinates::Pixels,
    }
}

queries! {
    impl Sampler, by ask;

    /// What its coordinates count.
    #[doc(alias = "clGetSamplerInfo")]
    pub fn coordinates() -> Coordinates = CL_SAMPLER_NORMALIZED_COORDS, coordinates;
    /// What it reads outside the image.
    pub fn addressing() -> Addressing = CL_SAMPLER_ADDRESSING_MODE;
    /// What it reads between pixels.
    pub fn filter() -> Filter = CL_SAMPLER_FILTER_MODE;
    /// The driver's count of references. All clones of one `Sampler` share one.
    pub fn reference_count() -> u32 = CL_SAMPLER_REFERENCE_COUNT;
    /// The keys and values that it was made with.
    pub fn properties() -> Vec<(cl_sampler_properties, cl_sampler_properties)>
        = CL_SAMPLER_PROPERTIES [V3_0], query::pairs;
}

impl Arg for &Sampler {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        Argument::sampler(self)
    }
}

impl fmt::Debug for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sampler")
            .field("coordinates", &self.coordinates().ok())
            .field("addressing", &self.addressing().ok())
            .field("filter", &self.filter().ok())
            .finish()
    }
}
