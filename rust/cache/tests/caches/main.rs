//! Tests of the crate's public API, on small checkpoints in temporary folders.

mod checkpoints;
mod packing;
mod recipes;
mod rewriting;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ttflat_cache::{ArrayReader, Checkpoint, Entry, PackReport, Recipe, Status, audit};
use ttflat_kernels::Element;
use ttflat_support::Severity;

/// Generates `count` values, most of which bfloat16 cannot hold exactly.
fn values(count: usize, seed: usize) -> Vec<f32> {
    (0..count).map(|index| (((index + seed) * 37 % 1009) as f32 - 500.0) / 257.0).collect()
}

fn bytes_of(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn floats(shape: &[usize], seed: usize) -> Entry {
    let bytes = bytes_of(&values(shape.iter().product(), seed));
    Entry::in_memory(Element::F32, shape, bytes.into()).unwrap()
}

fn read_floats(entry: &Entry) -> Vec<f32> {
    let mut bytes = vec![0; 4 * entry.header.shape.iter().product::<usize>()];
    ArrayReader::open(entry).unwrap().read_all(Element::F32, &mut bytes).unwrap();
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

/// A checkpoint in memory. Another `seed` gives other weights under the same names.
fn checkpoint_of(shapes: &[(&str, &[usize])], seed: usize) -> Checkpoint {
    let tensors = shapes.iter().map(|(name, shape)| (name.to_string(), floats(shape, seed)));
    Checkpoint { tensors: tensors.collect(), notes: Vec::new() }
}

fn model(seed: usize) -> Checkpoint {
    checkpoint_of(&[("down", &[32, 64]), ("norm", &[64]), ("up", &[64, 32])], seed)
}

/// Parses `text` as a recipe of the newest version.
fn recipe(text: &str) -> Recipe {
    Recipe::from_toml(&format!("version = 3\n{text}")).unwrap()
}

fn tensors_with(status: Status, report: &PackReport) -> Vec<&str> {
    let files = report.files.iter().filter(|file| file.status == status);
    files.map(|file| &*file.record.source.name).collect()
}

/// Audits `path`, and returns the sorted rule names of the errors and warnings.
fn broken_rules(path: &Path, against: Option<&Checkpoint>) -> Vec<&'static str> {
    let findings = audit(path, against).unwrap().into_iter();
    let mut rules: Vec<_> =
        findings.filter(|found| found.severity != Severity::Note).map(|found| found.rule).collect();
    rules.sort_unstable();
    rules
}

/// The contents of each file in `folder`, by name.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into(), fs::read(entry.path()).unwrap())).collect()
}

fn flip_last_bit(path: &Path) {
    let mut bytes = fs::read(path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(path, bytes).unwrap();
}

/// Reads a sample recipe or manifest that an earlier release wrote.
fn stored(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored/checkpoints");
    fs::read_to_string(folder.join(name)).unwrap()
}
