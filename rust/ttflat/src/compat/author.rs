//! Released names that only old programs use.
