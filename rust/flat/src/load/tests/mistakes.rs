//! Each mistake in a schema is refused with its cause and position.

use ttflat_support::ErrorKind;

use super::{assert_says, refusal};
use crate::load::read_bytes;

/// Schemas with a `^` before the place of their mistake, and a part of the message.
const MISTAKES: &[(&str, &str)] = &[
    ("// Nothing.\n^", "found the end of the file"),
    ("^tabel T {}", "expected a declaration, found \"tabel\""),
    ("table T {}\n^{ }", "JSON"),
    ("table T {}\n^include 'a.fbs';", "before all declarations"),
    ("/* é😀 */ ^@", "'@' is not allowed"),
    ("table T {} ^/* open", "comment is never closed"),
    ("attribute ^'open\n';", "string is never closed"),
    ("attribute 'a^\tb';", "must be escaped"),
    (r"attribute 'a^\q';", "escape sequence"),
    (r"attribute '^\ud800x';", "escape sequence"),
    (r"attribute '^\udc00';", "escape sequence"),
    (r"attribute ^'\xff';", "not valid UTF-8"),
    ("namespace a.^;", "a name after the dot"),
    ("table T {\n  x: int\n^}", "expected \";\""),
    ("table T { x: int;^", "the end of the file"),
    ("table T {} enum ^T : int { A }", "T is declared twice"),
    ("table T { x: int; ^x: long (deprecated); }", "T.x is declared twice"),
    ("union U { T } table T { u_type: int; ^u: U; }", "T.u_type is declared twice"),
    ("table T { x: [^Lost]; y: Gone; }", "the type Lost is not declared"),
    ("table T { x: ^E; } enum E : int { A }", "declared before its use"),
    ("namespace a; table A {} namespace b; table B { x: ^A; }", "write a.A in full"),
    ("namespace a; table A { x: B; y: ^a.B; } table B {}", "used by its short name"),
    ("rpc_service S { Call(^Lost): Lost; }", "Lost is not declared"),
    ("root_type ^T; table T {}", "declared above"),
    ("struct S { x: int; } root_type ^S;", "not a table"),
    ("file_identifier ^'ABC';", "4 bytes, found 3"),
    ("table T { x: int (^depreciated); }", "attribute \"depreciated\";"),
    ("table T { x: int (id: ^one); }", "an integer or a string"),
    ("table T { x: [^[int]]; }", "cannot be nested"),
    ("table T { ^x: [int:2]; }", "only a struct can hold"),
    ("table T { x: byte = ^128; }", "-128 to 127 for i8, found 128"),
    ("table T { x: ulong = ^-1; }", "found -1"),
    ("table T { x: int = ^1.5; }", "expected an integer"),
    ("table T { x: int = ^'-+1'; }", "expected an integer"),
    ("table T { x: int = ^true; }", "ENUM.MEMBER"),
    ("table T { x: bool = ^yes; }", "true or false"),
    ("table T { x: float = ^0x10; }", "expected a float"),
    ("table T { x: float = ^log(1); }", "expected a float"),
    ("table T { x: string = ^null; }", "expected a string"),
    ("table T { x: [int] = ^[1]; }", "only default of a vector"),
    ("table T { x: T = ^0; }", "has a default"),
    ("enum E : int { A } table T { x: E = ^B; }", "\"B\" is not a member"),
    ("enum E : int { A = 1 } table T { ^x: E; }", "the default of x, 0, is not a member of E"),
    ("enum E : int { null } table T { ^x: E = null; }", "ambiguous"),
    ("table T { a: int (id: 0); ^b: int; }", "all fields or none"),
    ("table T { a: int (id: 0); ^b: int (id: 2); }", "expected the id 1 for b, found 2"),
    ("table T { a: int (id: 0); ^b: int (id: 0); }", "expected the id 1 for b, found 0"),
    ("table T { a: int (^id: -1); }", "0 to 65535 for id"),
    ("union U { T } table T { ^u: U (id: 0); }", "for its tag"),
    ("table T { ^x: int (required); }", "T.x: a scalar cannot be required"),
    ("table T { a: int (key); ^b: int (key); }", "only one field"),
    ("table T { ^x: [int] (key); }", "a key must be"),
    ("table T { ^x: T (key); }", "a key must be"),
    ("table T { ^x: int = null (key); }", "cannot be optional"),
    ("table T { x: int (^hash: 'md5'); }", "found \"md5\""),
    ("table T { ^x: long (hash: 'fnv1_32'); }", "as many bits"),
    ("table T { ^x: [byte] (nested_flatbuffer: 'T'); }", "vector of ubyte"),
    ("table T { x: [ubyte] (^nested_flatbuffer: 'Lost'); }", "Lost is not declared"),
    ("table T { ^x: string (flexbuffer); }", "vector of ubyte"),
    ("table T { ^x: [int] (force_align: 12); }", "power of two from 1 to 32768, found 12"),
    ("table T { ^x: string (offset64); }", "T.x uses 64-bit offsets"),
    ("table T { ^x: [int] (vector64); }", "T.x uses 64-bit offsets"),
    ("struct S { ^x: string; }", "holds only"),
    ("struct S { ^x: [int]; }", "holds only"),
    ("table T {} struct S { ^x: [T:2]; }", "holds only"),
    ("struct S { ^x: Later; } struct Later { x: int; }", "declared above"),
    ("struct S { a: int; ^x: [S:2]; }", "cannot hold itself"),
    ("struct S { ^x: [int:0]; }", "at least one element"),
    ("struct S { x: [int:^65536]; }", "0 to 65535"),
    ("struct S { ^x: int = 1; }", "has no default"),
    ("struct S { ^x: int (deprecated); }", "cannot be deprecated"),
    ("struct S { ^x: int (required); }", "marked as required"),
    ("struct ^S (force_align: 2) { x: int; }", "from 4 to 32, found 2"),
    ("struct ^S (force_align: 64) { x: int; }", "from 4 to 32, found 64"),
    ("enum E ^{ A }", "integer type"),
    ("enum E : ^bool { A }", "integer type"),
    ("enum E : int (^force_align: 8) { A }", "cannot have force_align"),
    ("enum E : int { A ^B }", "expected \",\" or \"}\""),
    ("enum E : int { A = ^B }", "expected an integer"),
    ("enum E : int { A, ^A }", "E.A is declared twice"),
    ("enum E : int { A, ^B = 0 }", "A and B have the same value"),
    ("enum E : ubyte { A = 255, ^B }", "found 256"),
    ("enum E : byte (bit_flags) { ^A = 7 }", "from 0 to 6, found 7"),
    ("union U (^bit_flags) {}", "cannot have bit_flags"),
    ("union U { ^a: int }", "only tables, structs and strings"),
    ("union U { ^a: U }", "only tables, structs and strings"),
    ("union U { ^a: string = 0 }", "empty union"),
    ("union U { ^NONE: string }", "empty union"),
    ("union U { ^a: string = 256 }", "found 256"),
];

#[test]
fn each_mistake_has_a_cause_and_a_position() {
    for (marked, cause) in MISTAKES {
        let before = marked.split('^').next().unwrap();
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        let plain = marked.replace('^', "");
        for text in [format!("\u{feff}{}", plain.replace('\n', "\r\n")), plain] {
            let error = refusal(&text);
            assert_says(&error, cause);
            assert_eq!((error.line(), error.column()), (Some(line), Some(column)), "{marked}");
            assert!(matches!(error.kind(), ErrorKind::Format), "{marked}");
        }
    }
}

#[test]
fn other_encodings_are_named() {
    let refuse = |bytes: &[u8]| read_bytes(bytes, &[]).unwrap_err();
    let utf16: Vec<u8> = "\u{feff}table T {}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_says(&refuse(&utf16), "UTF-16");
    assert_says(&refuse(&utf16[2..]), "UTF-16");
    assert_says(&refuse(b"\x10\0\0\0DATA\0\0"), "binary data");
    let expected = "line 2, column 7: expected UTF-8 text, found the byte 0xe9";
    assert_eq!(refuse(b"table T {}\r\n// caf\xe9").to_string(), expected);
}
