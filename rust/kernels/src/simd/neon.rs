//! The NEON path.
