//! The texts, libraries and arrays of a binary, each under a safe file name.

use foldhash::{HashMap, HashSet};
use ttflat_flat::Binary;
use ttflat_flat::read::{Table, Walker};
use ttflat_support::Result;

use super::{Payload, constants, goldens};
use crate::model::programs;

/// Leaves room for a number and a suffix within any file system's limit.
const MAX_STEM: usize = 100;

/// What an extracted file holds.
#[derive(Debug)]
pub enum Contents<'a> {
    /// Text, or a compiled library or kernel.
    Bytes(&'a [u8]),
    /// A constant or golden tensor.
    Array(Payload<'a>),
}

/// A file to write. Its path has one folder and is unique, whatever the letter case.
#[derive(Debug)]
pub struct Extracted<'a> {
    /// Relative, and without a suffix if it is an array.
    pub path: String,
    /// What to write there.
    pub contents: Contents<'a>,
}

#[derive(Default)]
struct Extractor<'a> {
    files: Vec<Extracted<'a>>,
    /// How often each path was asked for. A name never has a `~` of its own.
    uses: HashMap<String, usize>,
    written: HashSet<*const u8>,
}

impl<'a> Extractor<'a> {
    fn add(&mut self, folder: &str, name: &str, suffix: &str, contents: Contents<'a>) {
        let words = name
            .split(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c))
            .filter(|word| !word.is_empty());
        let stem: String =
            words.flat_map(|word| word.chars().chain(['_'])).take(MAX_STEM).collect();
        let stem = Some(stem.trim_matches(['.', '-', '_']))
            .filter(|stem| !stem.is_empty())
            .unwrap_or("unnamed");
        let uses = self.uses.entry(format!("{folder}/{stem}{suffix}").to_lowercase()).or_default();
        *uses += 1;
        let again = if *uses > 1 { format!("~{uses}") } else { String::new() };
        self.files.push(Extracted { path: format!("{folder}/{stem}{again}{suffix}"), contents });
    }

    fn table(&mut self, table: &Table<'a>, owner: &dyn Fn() -> String) -> Result<()> {
        let (folder, field, suffix) = match table.def().short_name() {
            "MLIR" => ("mlir", "source", ".mlir"),
            "DebugInfo" => ("cpp", "cpp", ".cpp"),
            "KernelDescriptor" if table.text("source_type")? == Some("FILE_PATH") => return Ok(()),
            "KernelSource" | "KernelDescriptor" => ("kernels", "source", ".cpp"),
            "KernelBinary" => ("kernels", "data", ".bin"),
            "DynamicLib" => ("libraries", "raw_file", ".so"),
            _ => return Ok(()),
        };
        let bytes = table.def().field(field).map_or(Ok(&[][..]), |field| table.raw(field))?;
        if !bytes.is_empty() && self.written.insert(bytes.as_ptr()) {
            let name = table
                .text("name")?
                .map(str::to_owned)
                .or(table.int("dylib_id")?.map(|id| format!("library_{id}")));
            self.add(folder, &name.unwrap_or_else(owner), suffix, Contents::Bytes(bytes));
        }
        Ok(())
    }
}

/// All that can be taken out of a binary; for an outline, nothing from inside its operations.
/// Bytes that several places share are listed once.
pub fn extract(binary: &Binary) -> Result<Vec<Extracted<'_>>> {
    let (mut extractor, mut walker) = (Extractor::default(), Walker::new(binary.bytes()));
    for (dialect, text) in binary.container_texts().iter().filter(|text| !text.1.is_empty()) {
        extractor.add("mlir", &format!("container_{dialect}"), ".mlir", Contents::Bytes(text));
    }
    for program in programs(binary)? {
        for (index, step) in program.steps()?.iter().enumerate() {
            walker.walk(&step.table, &mut |table| {
                extractor.table(table, &|| format!("{}_{index}", program.name))
            })?;
        }
        walker.walk(&program.table, &mut |table| {
            extractor.table(table, &|| program.name.to_owned())
        })?;
    }
    walker.walk(&binary.root()?, &mut |table| extractor.table(table, &String::new))?;
    for constant in if binary.is_exact() { constants(binary)? } else { Vec::new() } {
        extractor.add(
            "constants",
            &format!("{}_{}", constant.program, constant.index),
            "",
            Contents::Array(constant.payload),
        );
    }
    for golden in goldens(binary)? {
        let device =
            if golden.index > 0 { format!("_device{}", golden.index) } else { String::new() };
        extractor.add(
            "goldens",
            &format!("{}{device}", golden.key),
            "",
            Contents::Array(golden.payload),
        );
    }
    // Arrays that share their bytes each get a file, so those could be far larger than the binary.
    let size = |file: &Extracted| {
        if let Contents::Array(payload) = &file.contents { payload.bytes.len() } else { 0 }
    };
    let (total, limit) =
        (extractor.files.iter().map(size).sum::<usize>(), binary.bytes().len().max(1 << 20) << 10);
    if total > limit {
        return Err(ttflat_support::error!(
            Limit,
            "with shared payloads written out, this has {total} bytes; the limit is {limit}"
        ));
    }
    Ok(extractor.files)
}
