//! Tests of the crate as a user sees it. They are one program, so that it is linked once.

mod builder;
mod json;
mod samples;
mod typed;
mod verifier;
