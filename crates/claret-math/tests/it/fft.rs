//! Transforms against rustfft.
