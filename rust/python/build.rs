//! Has the linker redirect one function of the stack unwinder to a wrapper in
//! `src/cpython/exit.rs`. The wrapper keeps daemon threads from aborting the process at exit.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name, value| var(name).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,--wrap=_Unwind_GetLanguageSpecificData");
    }
}
