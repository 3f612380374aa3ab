//! Tests of `compare` on small programs, both as exact files and as outlines.

use serde_json::{Value, json};
use ttflat_catalog::{Binary, OpenOptions};
use ttflat_flat::read::DEFAULT_MAX_EXPANSION;
use ttflat_support::ErrorKind;
use ttflat_support::cancel::Token;

use super::compare;

const INPUTS: usize = 2;

/// The name of an elementwise operation, and the numbers of the values that it reads. The program's
/// inputs are values 0 and 1, and each operation's result has the next number.
type Elementwise<'s> = (&'s str, &'s [usize]);

/// The width of all tensors of a test program, and the id of its first tensor.
#[derive(Clone, Copy)]
struct Tensors {
    width: usize,
    first_id: usize,
}

const USUAL: Tensors = Tensors { width: 32, first_id: 1 };

impl Tensors {
    fn reference(self, value: usize) -> Value {
        json!({"global_id": self.first_id + value, "desc": {"shape": [self.width]}})
    }

    fn name(self, value: usize) -> String {
        if value < INPUTS { format!("%arg{value}") } else { format!("%{}", self.first_id + value) }
    }

    fn operation(self, result: usize, (name, operands): Elementwise<'_>) -> Value {
        let ty = format!("tensor<{}xf32>", self.width);
        let names: Vec<_> = operands.iter().map(|&value| self.name(value)).collect();
        let text = format!(
            "{} = \"ttnn.{}\"({}) : ({}) -> {ty}",
            self.name(result),
            name.to_lowercase(),
            names.join(", "),
            vec![&ty[..]; operands.len()].join(", "),
        );
        let (table, fields) = match operands {
            [_] => ("EltwiseUnaryOp", &["in"][..]),
            _ => ("EltwiseBinaryOp", &["lhs", "rhs"][..]),
        };
        let mut body = json!({"type": name, "out": self.reference(result)});
        for (&field, &value) in fields.iter().zip(operands) {
            body[field] = self.reference(value);
        }
        json!({"type_type": table, "type": body, "debug_info": text})
    }

    fn exact(self, steps: &[Elementwise<'_>]) -> Binary {
        let operations = (INPUTS..).zip(steps).map(|(result, &step)| self.operation(result, step));
        let tree = json!({"programs": [{
            "name": "main",
            "inputs": [self.reference(0), self.reference(1)],
            "operations": operations.collect::<Vec<_>>(),
        }]});
        let kind = Some(ttflat_catalog::Kind::Ttnn);
        let bytes = ttflat_catalog::json::build(tree.to_string().as_bytes(), kind, None).unwrap();
        Binary::from_bytes(bytes, OpenOptions::default()).unwrap()
    }
}

fn outline(exact: &Binary) -> Binary {
    let hash = exact.schema_id().unwrap().as_bytes();
    let mut bytes = exact.bytes().to_vec();
    let start = bytes.windows(hash.len()).position(|window| window == hash).unwrap();
    bytes[start..start + hash.len()].fill(b'7');
    Binary::from_bytes(bytes, OpenOptions::default()).unwrap()
}

/// Describes each difference by its kind, its operation and the paths of its fields.
fn brief(a: &Binary, b: &Binary) -> Vec<String> {
    let differences = compare(a, b, DEFAULT_MAX_EXPANSION).unwrap().differences;
    let described = differences.iter().map(|difference| {
        let mut words = vec![difference.kind, difference.name.as_deref().unwrap_or("program")];
        words.extend(difference.fields.iter().map(|field| &field.path[..]));
        words.join(" ")
    });
    described.collect()
}

/// Compares two files once by their tables, and once as outlines by their MLIR text.
fn both_ways(a: &Binary, b: &Binary) -> [Vec<String>; 2] {
    [brief(a, b), brief(&outline(a), &outline(b))]
}

#[test]
fn other_ids_and_an_unknown_hash_are_no_difference() {
    let steps: &[Elementwise<'_>] = &[("Relu", &[0]), ("Subtract", &[2, 1])];
    let a = USUAL.exact(steps);
    let b = Tensors { first_id: 50, ..USUAL }.exact(steps);
    assert!(both_ways(&a, &b).concat().is_empty());
    assert!(brief(&a, &outline(&b)).is_empty());
}

#[test]
fn an_insertion_is_one_difference() {
    let a = USUAL.exact(&[("Relu", &[0]), ("Relu", &[2]), ("Subtract", &[3, 1])]);
    let b = USUAL.exact(&[("Relu", &[0]), ("Exp", &[2]), ("Relu", &[3]), ("Subtract", &[4, 1])]);
    assert_eq!(both_ways(&a, &b), [["added ttnn.exp"]; 2]);
    assert_eq!(both_ways(&b, &a), [["removed ttnn.exp"]; 2]);
}

#[test]
fn swapped_operands_are_named() {
    let a = USUAL.exact(&[("Subtract", &[0, 1])]);
    let b = USUAL.exact(&[("Subtract", &[1, 0])]);
    let expected =
        [["changed ttnn.subtract lhs rhs"], ["changed ttnn.subtract operands[0] operands[1]"]];
    assert_eq!(both_ways(&a, &b), expected);
}

#[test]
fn operands_are_followed_through_operations_that_moved() {
    let a = USUAL.exact(&[("Relu", &[0]), ("Relu", &[1]), ("Subtract", &[2, 3])]);
    let reordered = USUAL.exact(&[("Relu", &[1]), ("Relu", &[0]), ("Subtract", &[3, 2])]);
    let swapped = USUAL.exact(&[("Relu", &[1]), ("Relu", &[0]), ("Subtract", &[2, 3])]);
    let moved = ["removed ttnn.relu", "added ttnn.relu"];
    assert_eq!(both_ways(&a, &reordered), [moved; 2]);
    let [by_tables, by_text] = both_ways(&a, &swapped);
    assert_eq!(by_tables[2..], ["changed ttnn.subtract lhs rhs"]);
    assert_eq!(by_text[2..], ["changed ttnn.subtract operands[0] operands[1]"]);
}

#[test]
fn a_summary_counts_each_descriptor_once() {
    let steps: &[Elementwise<'_>] = &[("Relu", &[0]), ("Relu", &[2]), ("Subtract", &[3, 1])];
    let a = outline(&USUAL.exact(steps));
    let b = outline(&Tensors { width: 64, ..USUAL }.exact(steps));
    let summary = compare(&a, &b, DEFAULT_MAX_EXPANSION).unwrap().summary(&a, &b).unwrap();
    let operations: Vec<_> =
        summary.operations.iter().map(|row| (&row.name[..], row.counts.changed)).collect();
    assert_eq!(operations, [("ttnn.relu", 2), ("ttnn.subtract", 1)]);
    let fields: Vec<_> = summary.fields.iter().map(|row| (&row.path[..], row.count)).collect();
    assert_eq!(fields, [("results[].shape", 3), ("inputs[].shape", 2)]);
}

/// A chain of `Relu`, in which every `period`th operation is `Exp`.
fn chain(length: usize, period: usize) -> Binary {
    let operands: Vec<_> = (1..=length).map(|value| [value]).collect();
    let name = |index| if index % period == period - 1 { "Exp" } else { "Relu" };
    let steps: Vec<_> = (0..length).map(|index| (name(index), &operands[index][..])).collect();
    USUAL.exact(&steps)
}

#[test]
fn changes_in_a_long_chain_of_like_operations_stay_in_place() {
    let differences = brief(&chain(1500, usize::MAX), &chain(1500, 20));
    assert_eq!(differences, ["changed ttnn.exp type"; 75]);
}

#[test]
fn a_cancelled_comparison_gives_no_partial_answer() {
    let binary = chain(10, 3);
    let token = Token::new();
    token.cancel();
    let mut failure = None;
    token.run(|| failure = compare(&binary, &binary, DEFAULT_MAX_EXPANSION).err()).ok();
    assert!(matches!(failure.unwrap().kind(), ErrorKind::Interrupted));
}
