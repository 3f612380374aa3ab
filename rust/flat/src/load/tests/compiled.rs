//! Compiled schemas are read, and forged ones are refused. The schemas are written here with the
//! `flatbuffers` crate, slot by slot.

use flatbuffers::{FlatBufferBuilder, UnionWIPOffset, WIPOffset};

use super::{assert_says, parse};
use crate::load::{read_bfbs, read_bytes};

/// The value of a slot.
#[derive(Clone)]
enum Node {
    /// An integer. It is stored in 8 bytes, of which a narrower field reads the first.
    Int(i64),
    Text(String),
    Table(Vec<(u16, Node)>),
    Tables(Vec<Node>),
    /// A vector that holds one table many times.
    Shared(Box<Node>, usize),
}

use Node::{Int, Shared, Table, Tables};

impl Node {
    fn write(&self, builder: &mut FlatBufferBuilder<'_>) -> Option<WIPOffset<UnionWIPOffset>> {
        let elements: Vec<_> = match self {
            Int(_) => return None,
            Self::Text(text) => return Some(builder.create_string(text).as_union_value()),
            Table(slots) => {
                let offsets: Vec<_> = slots.iter().map(|(_, node)| node.write(builder)).collect();
                let start = builder.start_table();
                for ((slot, node), offset) in slots.iter().zip(offsets) {
                    match node {
                        Int(value) => builder.push_slot_always(4 + 2 * slot, *value),
                        _ => builder.push_slot_always(4 + 2 * slot, offset.unwrap()),
                    }
                }
                return Some(builder.end_table(start).as_union_value());
            }
            Tables(tables) => tables.iter().filter_map(|table| table.write(builder)).collect(),
            Shared(table, count) => vec![table.write(builder)?; *count],
        };
        Some(builder.create_vector(&elements).as_union_value())
    }

    fn compile(&self, is_prefixed: bool) -> Vec<u8> {
        let mut builder = FlatBufferBuilder::new();
        let root = self.write(&mut builder).unwrap();
        match is_prefixed {
            true => builder.finish_size_prefixed(root, Some("BFBS")),
            false => builder.finish(root, Some("BFBS")),
        }
        builder.finished_data().to_vec()
    }

    /// Sets the node at `path`, which is a list of slots and indices.
    fn with(mut self, path: &[u16], value: Self) -> Self {
        let mut node = &mut self;
        for &step in path {
            node = match node {
                Table(slots) => {
                    if !slots.iter().any(|slot| slot.0 == step) {
                        slots.push((step, Int(0)));
                    }
                    &mut slots.iter_mut().find(|slot| slot.0 == step).unwrap().1
                }
                Tables(tables) => &mut tables[usize::from(step)],
                _ => unreachable!(),
            };
        }
        *node = value;
        self
    }
}

fn text(value: &str) -> Node {
    Node::Text(value.to_owned())
}

fn table<const N: usize>(slots: [Node; N]) -> Node {
    Table((0..).zip(slots).collect())
}

fn ty(code: i64, element: i64, index: i64) -> Node {
    table([Int(code), Int(element), Int(index)])
}

fn field(name: &str, slot: i64, ty: Node) -> Node {
    table([text(name), ty, Int(slot), Int(4 + 2 * slot)])
}

fn attributes(pairs: &[(&str, &str)]) -> Node {
    Tables(pairs.iter().map(|(name, value)| table([text(name), text(value)])).collect())
}

const SOURCE: &str = "namespace n;
    struct S (force_align: 16) { a: byte; b: [int:2]; }
    enum F : ulong (bit_flags) { Top = 63 }
    union U { S, s: string }
    table T { u: U; old: int (deprecated); f: F = Top; o: short = null; d: double = 0.5;
              v: [ubyte] = [] (force_align: 8, nested_flatbuffer: 'T'); }
    root_type T; file_identifier 'TTTT';";

/// The compiled form of [`SOURCE`].
fn sample() -> Node {
    let in_struct = vec![
        field("a", 0, ty(3, 0, -1)).with(&[3], Int(0)),
        field("b", 1, ty(17, 7, -1).with(&[3], Int(2))).with(&[3], Int(4)),
    ];
    let in_table = vec![
        field("u", 1, ty(16, 0, 1)),
        field("u_type", 0, ty(1, 0, 1)),
        field("old", 2, ty(7, 0, -1)).with(&[6], Int(1)),
        field("f", 3, ty(10, 0, 0)).with(&[4], Int(i64::MIN)),
        field("o", 4, ty(5, 0, -1)).with(&[11], Int(1)),
        field("d", 5, ty(12, 0, -1)).with(&[5], Int(0.5_f64.to_bits() as i64)),
        field("v", 6, ty(14, 4, -1))
            .with(&[9], attributes(&[("force_align", "8"), ("nested_flatbuffer", "T")])),
    ];
    let member = |name, value, ty| table([text(name), Int(value)]).with(&[3], ty);
    let flags = vec![member("Top", i64::MIN, ty(0, 0, -1))];
    let union = vec![
        member("NONE", 0, ty(0, 0, -1)),
        member("S", 1, ty(15, 0, 0)),
        member("s", 2, ty(13, 0, -1)),
    ];
    let objects = vec![
        table([text("n.S"), Tables(in_struct), Int(1), Int(16), Int(16)]),
        table([text("n.T"), Tables(in_table)]),
    ];
    let enums = vec![
        table([
            text("n.F"),
            Tables(flags),
            Int(0),
            ty(10, 0, 0),
            attributes(&[("bit_flags", "0")]),
        ]),
        table([text("n.U"), Tables(union), Int(1), ty(1, 0, 1)]),
    ];
    table([Tables(objects), Tables(enums), text("TTTT")])
        .with(&[4], table([text("n.T")]))
        .with(&[6], Int(8))
}

#[test]
fn either_framing_gives_what_the_text_gives() {
    let expected = parse(SOURCE);
    for is_prefixed in [false, true] {
        let bytes = [sample().compile(is_prefixed), vec![0xff; 7]].concat();
        let all = read_bytes(&bytes, &[]).unwrap();
        assert_eq!(all.listing(), expected.listing());
        assert_eq!((&all.root, all.identifier), (&expected.root, expected.identifier));
    }
}

#[test]
fn a_vector_has_no_default_in_a_schema_that_predates_them() {
    let all = read_bfbs(&sample().with(&[6], Int(0)).compile(false)).unwrap();
    assert_eq!(all.listing(), parse(&SOURCE.replace("= []", "")).listing());
}

#[test]
fn forged_schemas_are_refused() {
    let many = |node, count| Shared(Box::new(node), count);
    let wide = table([text("E"), many(table([text("M")]), 1000), Int(0), ty(7, 0, -1)]);
    let cases: [(&[u16], Node, &str); 24] = [
        (&[0, 1, 0], text("n.T\n  x u8"), "expected a name"),
        (&[0, 1, 0], text("n..T"), "expected a name"),
        (&[0, 1, 0], text(&"T".repeat(256)), "255 characters"),
        (&[0, 1, 1, 4, 0], text("a.b"), "expected a name"),
        (&[0, 1, 1, 4, 0], text("d"), "n.T.d is declared twice"),
        (&[1, 0, 0], text("n.S"), "n.S is declared twice"),
        (&[0, 1, 1, 4, 2], Int(3), "one field in the slot 4"),
        (&[0, 1, 1, 4, 3], Int(4), "one field in the slot 4"),
        (&[0, 1, 1, 4, 1], ty(15, 0, 2), "no table or struct with the index 2"),
        (&[0, 1, 1, 4, 1], ty(7, 0, 0), "no such enum"),
        (&[0, 1, 1, 4, 1], ty(99, 0, -1), "type code 99"),
        (&[0, 1, 1, 1, 1], ty(4, 0, -1), "follow its tag"),
        (&[0, 1, 1, 5], field("d", 5, ty(3, 0, -1)).with(&[4], Int(128)), "found 128"),
        (&[0, 1, 1, 6, 13], Int(1), "n.T.v uses 64-bit offsets"),
        (&[0, 1, 1, 6, 1, 0], Int(18), "n.T.v uses 64-bit offsets"),
        (&[0, 1, 1, 6, 9, 1, 1], text("Lost"), "\"Lost\", is not declared"),
        (&[0, 0, 1, 1, 3], Int(1), "offsets of n.S do not follow"),
        (&[0, 0, 4], Int(12), "offsets of n.S do not follow"),
        (&[0, 0, 1, 0, 1], ty(15, 0, 0), "cannot hold itself"),
        (&[1, 1, 1, 1, 3], ty(7, 0, -1), "not a table, struct or string"),
        (&[4, 0], text("n.S"), "root type n.S is not a table"),
        (&[2], text("TT"), "4 bytes, found 2"),
        (&[1], many(wide.clone(), 1000), "shared tables"),
        (&[1], many(wide, 60_000), "60000 types"),
    ];
    for (path, value, cause) in cases {
        assert_says(&read_bfbs(&sample().with(path, value).compile(false)).unwrap_err(), cause);
    }
    assert_says(&read_bfbs(b"table T {}").unwrap_err(), "identifier BFBS");
}

#[test]
fn damaged_schemas_give_an_error_or_a_listing() {
    let mut random = fastrand::Rng::with_seed(1);
    let intact = sample().compile(false);
    let mut refused = 0;
    for _ in 0..3000 {
        let mut bytes = intact.clone();
        bytes[random.usize(..intact.len())] = random.u8(..) >> random.u8(..8);
        refused += usize::from(read_bfbs(&bytes).map(|all| all.listing()).is_err());
    }
    assert!((500..2500).contains(&refused), "{refused}");
}
