//! Checking, comparing and summarising caches.

pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod summary;
