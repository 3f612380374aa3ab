//! Maintenance tasks. Run them as `cargo xtask TASK`.

mod catalog;
mod generate;
mod stubs;
mod tools;

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask TASK
  generate   rewrite rust/generated/src/flatc and the type stubs from schemas/
  check      fail if that would change anything, or if schemas/ and the catalog disagree
  add-revision CHECKOUT FLATC_24_3_25
             add the commit that a tt-mlir checkout is at to the catalog, with its hashes";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["generate"] => generate::write(),
        ["check"] => generate::check().and_then(|()| generate::check_catalog()),
        ["add-revision", checkout, flatc] => catalog::add(checkout.as_ref(), flatc.as_ref()),
        _ => bail!(USAGE),
    }
}
