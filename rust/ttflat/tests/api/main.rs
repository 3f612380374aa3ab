//! Tests of the crate as a user sees it. They form one test binary, so linking runs only once.

mod builder;
mod json;
mod samples;
mod typed;
mod verifier;
