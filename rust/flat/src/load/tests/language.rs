//! Each feature of the schema language gives the right listing.

use super::{parse, rows};

const SHOP: &str = r#"
native_include "shop.h";
attribute "unit"; attribute note;
namespace shop;
/// What is sold.
enum Size : short { Large = 9, Tiny = -1, Small (note), Medium, }
enum Care : ubyte (bit_flags) { Wash, Dry = 7 }
struct Box (force_align: 16) { id: uint (key, hash: "fnv1a_32"); sides: [Size:3]; }
union Wrap { Order, boxed: Box = 4, label: string }
table Order {
  /* Orders can /* hold orders. */
  name: string (key);
  wrap: Wrap (required);
  old: Wrap (deprecated);
  wraps: [Wrap];
  weight: float = null (unit: "kg");
  photo: [ubyte] (force_align: 64, nested_flatbuffer: "Order");
  extra: [ubyte] (flexbuffer);
  care: Care = "Wash Dry";
  gone: int (deprecated);
}
rpc_service Till { Pay(Order): Order (streaming: "none"); }
root_type Order;
file_identifier "SH\x00P";
file_extension "shop";
"#;

#[test]
fn a_whole_schema_is_listed() {
    let expected = "\
struct shop.Box align:16
  id u32 key hash:fnv1a_32
  sides [shop.Size:3]
flags shop.Care u8
  Wash = 1
  Dry = 128
table shop.Order
  name string required key
  wrap shop.Wrap required
  -
  -
  wraps [shop.Wrap]
  weight f32 = null
  photo [u8] align:64 nested:shop.Order
  extra [u8]
  care shop.Care = 129
enum shop.Size i16
  Tiny = -1
  Small
  Medium
  Large = 9
union shop.Wrap
  Order shop.Order
  boxed shop.Box = 4
  label string
";
    let shop = parse(SHOP);
    assert_eq!(shop.listing(), expected);
    assert_eq!((shop.root.as_deref(), shop.identifier), (Some("shop.Order"), Some(*b"SH\0P")));
}

#[test]
fn a_byte_order_mark_and_line_ends_change_nothing() {
    for end in ["\r\n", "\r"] {
        let text = format!("\u{feff}{}", SHOP.replace('\n', end));
        assert_eq!(parse(&text).listing(), parse(SHOP).listing());
    }
}

#[test]
fn text_that_spells_the_compiled_identifier_is_still_text() {
    assert_eq!(parse("//  BFBS\ntable T {}").listing(), "table T\n");
    assert_eq!(parse("table   BFBS {}").listing(), "table BFBS\n");
}

#[test]
fn defaults_take_every_form() {
    for (field, row) in [
        ("int = 0", "i32"),
        ("int8 = -0x80", "i8 = -128"),
        ("uint16 = +010", "u16 = 10"),
        ("uint = ' 0X1f '", "u32 = 31"),
        ("long = -9223372036854775808", "i64 = -9223372036854775808"),
        ("ulong = 0xffffffffffffffff", "u64 = 18446744073709551615"),
        ("bool = true", "bool = 1"),
        ("bool = \"false\"", "bool"),
        ("bool = 7", "bool = 1"),
        ("bool = null", "bool = null"),
        ("float = 0.0", "f32"),
        ("float = -0", "f32"),
        ("float = .1", "f32 = 0.1"),
        ("float = -1e39", "f32 = -inf"),
        ("double = 2.E+2", "f64 = 200.0"),
        ("double = -0x1.8p-1", "f64 = -0.75"),
        ("double = 0x1.00000000000008p0", "f64 = 1.0"),
        ("double = 0x1.0000000000000800000001p0", "f64 = 1.0000000000000002"),
        ("double = 0x1.00000000000018p0", "f64 = 1.0000000000000004"),
        ("double = 0x1.8p-1074", "f64 = 1e-323"),
        ("double = 0x1p-5000", "f64"),
        ("double = 0x1p1024", "f64 = inf"),
        ("double = +infinity", "f64 = inf"),
        ("double = -inf (key)", "f64 key = -inf"),
        ("double = -nan", "f64 = NaN"),
        ("double = \"1.5\"", "f64 = 1.5"),
        ("double = cos(rad(60))", "f64 = 0.5"),
        ("double = rad(180)", "f64 = 3.14159265359"),
        ("E = B", "E = 5"),
        ("E = \"B\"", "E = 5"),
        ("E = 5", "E = 5"),
        ("E = null", "E = null"),
        ("int = \"E.B\"", "i32 = 5"),
        ("[E] = []", "[E] = []"),
        ("string = \"\"", "string = \"\""),
        (r#"string = 'a="\n\xc3\xa9\ud83d\ude00'"#, r#"string = "a=\"\né😀""#),
        ("string = \"0\"", "string"),
        ("string = \"a\" (required)", "string required"),
    ] {
        let text = format!("enum E : int {{ A, B = 5 }} table T {{ x: {field}; }}");
        assert_eq!(rows(&text, "T"), format!("x {row}"), "{field}");
    }
}

#[test]
fn ids_order_the_slots() {
    let text =
        "union U { T } table T { u: U (id: 3); b: int (id: '1'); a: int (id: 0, deprecated); }";
    assert_eq!(rows(text, "T"), "- | b i32 | u U");
}

#[test]
fn enums_and_unions_number_their_members() {
    assert_eq!(rows("enum E : byte {}", "E"), "NONE");
    assert_eq!(rows("enum E : byte { A, C = 2, B = 2 }", "E"), "A | B = 2 | C = 2");
    assert_eq!(rows("enum E : ulong (bit_flags) { A = 63 }", "E"), "A = 9223372036854775808");
    let text = "namespace a; table T {} union U : int { a.T = 300, low: T = -2, }";
    assert_eq!(parse(text).blocks()["a.U"], "union a.U i32\n  low a.T = -2\n  a_T a.T = 300\n");
}

#[test]
fn names_are_looked_up_from_the_inside_out() {
    let text = "table A {} table B {} table C {}
        namespace x; table B {} enum E : int { Z }
        namespace x.y; table T { a: A; b: B; c: C; e: E; l: Later; m: z.Last; }
        table C {} table Later {}
        namespace z; table Last {}
        namespace; table G { t: x.y.T; }";
    assert_eq!(rows(text, "x.y.T"), "a A | b x.B | c C | e x.E | l x.y.Later | m z.Last");
    assert_eq!(rows(text, "G"), "t x.y.T");
}

#[test]
fn a_type_that_is_named_like_a_scalar_gets_a_dot() {
    let text = "table f32 { a: f32; b: [f32]; c: float; } table string {} union U { string }";
    let expected =
        "union U\n  string .string\ntable f32\n  a .f32\n  b [.f32]\n  c f32\ntable string\n";
    assert_eq!(parse(text).listing(), expected);
}

#[test]
fn an_alignment_is_listed_only_if_it_has_an_effect() {
    let text = "struct S (force_align: 8) { x: long; }
        table T { a: [byte] (force_align: 4); b: [S] (force_align: 8); c: [int] (force_align: 8);
                  d: [S] (force_align: 32768); e: int (force_align: 16); }";
    assert_eq!(rows(text, "T"), "a [i8] | b [S] | c [i32] align:8 | d [S] align:32768 | e i32");
    assert_eq!(parse(text).blocks()["S"], "struct S\n  x i64\n");
}

#[test]
fn roots_reach_what_their_live_fields_hold() {
    let all = parse(
        "table Dead {} table Inner {} table Member { back: Root; } union U { Member }
         table Root { d: Dead (deprecated); u: [U]; n: [ubyte] (nested_flatbuffer: 'Inner'); }
         root_type Root; file_identifier 'ROOT';",
    );
    let reached = all.reachable_from(&["Missing", "Member"]);
    assert_eq!(Vec::from_iter(reached.blocks().into_keys()), ["Inner", "Member", "Root", "U"]);
    assert_eq!((reached.root.as_deref(), reached.identifier), (Some("Root"), Some(*b"ROOT")));
    let apart = all.reachable_from(&["Dead"]);
    assert_eq!((&*apart.listing(), apart.root, apart.identifier), ("table Dead\n", None, None));
}

#[test]
fn only_the_named_enums_become_flags() {
    let mut all = parse("enum A : ubyte { X = 1, Y } enum B : ubyte { X } union U {}");
    all.mark_flags(|name| name != "B");
    assert_eq!(all.listing(), "flags A u8\n  X = 1\n  Y = 2\nenum B u8\n  X\nunion U\n");
}
