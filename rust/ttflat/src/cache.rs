//! Checkpoints and weight caches.
