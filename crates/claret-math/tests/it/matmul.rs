//! Products against ndarray.
