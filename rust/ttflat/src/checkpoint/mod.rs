//! Checkpoints to weight caches.
