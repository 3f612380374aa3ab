//! Tests of both readers.

mod compiled;
mod includes;
mod language;
mod limits;
mod mistakes;

use ttflat_support::Error;

use super::{Declarations, read_bytes};

#[track_caller]
fn parse(text: &str) -> Declarations {
    read_bytes(text.as_bytes(), &[]).unwrap_or_else(|error| panic!("{error}"))
}

/// The rows of the type `name`, without their indent and with ` | ` between them.
#[track_caller]
fn rows(text: &str, name: &str) -> String {
    Vec::from_iter(parse(text).blocks()[name].lines().skip(1).map(str::trim)).join(" | ")
}

#[track_caller]
fn refusal(text: &str) -> Error {
    read_bytes(text.as_bytes(), &[]).map(drop).expect_err(&ttflat_support::quoted(text))
}

#[track_caller]
fn assert_says(error: &Error, cause: &str) {
    assert!(error.to_string().contains(cause), "expected {cause:?} in: {error}");
}
