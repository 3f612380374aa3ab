//! Each limit admits a schema that is at the limit, and refuses one that is just beyond it.

use ttflat_support::ErrorKind;

use super::{assert_says, parse, refusal};
use crate::schema::limits::*;

fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

#[track_caller]
fn assert_limit(most: usize, cause: &str, schema: impl Fn(usize) -> String) {
    parse(&schema(most));
    let error = refusal(&schema(most + 1));
    assert_says(&error, cause);
    assert!(matches!(error.kind(), ErrorKind::Limit) && error.column().is_some(), "{error}");
}

#[test]
fn names_are_limited() {
    let cause = "255 characters";
    assert_limit(MAX_NAME_LENGTH, cause, |n| format!("table T {{ {}: int; }}", "x".repeat(n)));
    assert_limit(MAX_NAME_LENGTH, cause, |n| {
        format!("namespace {}; table T {{}}", "x".repeat(n - 2))
    });
    assert_limit(MAX_NAMESPACE_DEPTH, "32 parts", |n| {
        format!("namespace a{};", ".a".repeat(n - 1))
    });
}

#[test]
fn structs_are_limited() {
    assert_limit(MAX_STRUCT_BYTES, "1 to 65535 bytes", |n| {
        format!("struct S {{ a: byte; b: [byte:{}]; }}", n - 1)
    });
    assert_says(&refusal("struct S {}"), "1 to 65535 bytes");
    assert_says(&refusal("struct S (force_align: 2) { a: [byte:65535]; }"), "1 to 65535 bytes");
    assert_limit(MAX_STRUCT_DEPTH, "32 deep", |n| {
        let outer = repeat(n - 1, |i| format!("struct S{} {{ s: S{i}; }}", i + 1));
        format!("struct S0 {{ x: int; }} {outer}")
    });
}

#[test]
fn a_long_chain_of_structs_is_refused_from_its_outer_end_too() {
    let chain = repeat(5000, |i| format!("struct S{} {{ s: S{i}; }}", i + 1));
    assert_says(
        &refusal(&format!("table T {{ s: S5000; }} struct S0 {{ x: int; }} {chain}")),
        "32 deep",
    );
}

#[test]
fn a_table_is_limited() {
    // Besides the struct, the table has 5 bytes for its union and 2 for each of 4 slots.
    assert_limit(MAX_TABLE_BYTES, "65000 bytes", |n| {
        let rest = "union U { T } table T { old: long (deprecated); u: U; s: S; }";
        format!("struct S {{ a: [byte:{}]; }} {rest}", n - 13)
    });
}

#[test]
fn types_and_members_are_limited() {
    assert_limit(MAX_TYPES, "60000 types", |n| repeat(n, |i| format!("table T{i}{{}}")));
    assert_limit(MAX_MEMBERS, "32767 members", |n| {
        format!("enum E : int {{ {} }}", repeat(n, |i| format!("M{i},")))
    });
}

#[test]
fn the_rows_of_all_types_are_limited() {
    let error = refusal(&format!("enum E:int{{{}}}", "a,".repeat(MAX_ROWS + 1)));
    assert_says(&error, "1000000 fields and members");
    assert_eq!(error.column(), Some(12 + 2 * MAX_ROWS));
}

#[test]
fn the_nesting_of_functions_is_limited() {
    assert_limit(64, "64 deep", |n| {
        format!("table T {{ x: float = {}1{}; }}", "sin(".repeat(n), ")".repeat(n))
    });
}

#[test]
fn the_text_is_limited() {
    assert_says(&refusal(&" ".repeat(MAX_TEXT_BYTES + 1)), "64 MiB");
}
