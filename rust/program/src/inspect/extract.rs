//! Writes out the texts, libraries and arrays of a binary, each under a safe file name.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use ttflat_catalog::Binary;
use ttflat_flat::read::{Table, Walker};
use ttflat_kernels::{Array, Element};
use ttflat_support::sniff::Content;
use ttflat_support::warnings::warn;
use ttflat_support::{Error, Result, error, files};

use crate::model::programs;
use crate::payloads::{Payload, constants, goldens};

/// When a name from the binary is used in a file name, it is cut to this many characters. That
/// leaves room for a number and a suffix within the limit of any file system.
const MAX_STEM: usize = 100;

/// The contents of an extracted file.
#[derive(Debug)]
pub enum Contents<'a> {
    /// Text, or a compiled library or kernel.
    Bytes(&'a [u8]),
    /// A constant or golden tensor.
    Array(Payload<'a>),
}

/// A file to write. Its path has the form `folder/name`, and is unique even on a file system that
/// ignores letter case.
#[derive(Debug)]
pub struct Extracted<'a> {
    /// The path relative to the output folder. For an array, it has no suffix yet.
    pub path: String,
    /// The contents of the file.
    pub contents: Contents<'a>,
}

#[derive(Default)]
struct Extractor<'a> {
    files: Vec<Extracted<'a>>,
    /// How often each path has been requested. A repeated path gets `~2`, `~3` and so on, which
    /// cannot collide with another name because `~` is removed from names.
    uses: HashMap<String, usize>,
    /// The addresses of the texts and libraries already in `files`. Several tables may share the
    /// same bytes, which are extracted only once.
    listed: HashSet<*const u8>,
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
        if !bytes.is_empty() && self.listed.insert(bytes.as_ptr()) {
            let name = table
                .text("name")?
                .map(str::to_owned)
                .or(table.int("dylib_id")?.map(|id| format!("library_{id}")));
            self.add(folder, &name.unwrap_or_else(owner), suffix, Contents::Bytes(bytes));
        }
        Ok(())
    }
}

/// Lists everything that can be extracted from a binary. Bytes that several tables share are listed
/// once. For an outline, nothing inside an operation is listed.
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
    // Limit the total size. Arrays that share their bytes each get their own file, so without a
    // limit a small binary could fill the disk.
    let size = |file: &Extracted| {
        if let Contents::Array(payload) = &file.contents { payload.bytes.len() } else { 0 }
    };
    let (total, limit) =
        (extractor.files.iter().map(size).sum::<usize>(), binary.bytes().len().max(1 << 20) << 10);
    if total > limit {
        return Err(error!(
            Limit,
            "with shared payloads written out, this has {total} bytes; the limit is {limit}"
        ));
    }
    Ok(extractor.files)
}

/// The contents of one file that [`extract_to`] writes.
enum Output<'a> {
    Bytes(&'a [u8]),
    Npy(NpyArray<'a>),
}

/// Writes the files that [`extract`] lists into `folder`, and returns their paths.
///
/// Arrays become `.npy` files, with bfloat16 widened to float32. A payload that is not a valid
/// array is written unchanged to a `.bin` file, with a warning. Nothing is written if any output
/// would overwrite the binary itself, or an existing file with a different kind of content.
pub fn extract_to(binary: &Binary, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut outputs = Vec::new();
    for Extracted { path: name, contents } in extract(binary)? {
        let (suffix, output) = match contents {
            Contents::Bytes(bytes) => ("", Output::Bytes(bytes)),
            Contents::Array(payload) => match NpyArray::of(&payload) {
                Ok(array) => (".npy", Output::Npy(array)),
                Err(error) => {
                    let error = error.in_field(name.clone()).in_file(binary.path());
                    warn(format_args!("{error}; its bytes are written as they are"))?;
                    (".bin", Output::Bytes(payload.bytes))
                }
            },
        };
        let path = folder.join(name + suffix);
        files::check_inputs(&path, binary.path())?;
        if let Some(content) = Content::by_name(&path) {
            files::check_kind(&path, content)?;
        }
        outputs.push((path, output));
    }
    for (path, output) in &outputs {
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(|cause| Error::from(cause).in_file(parent))?;
        files::save(path, |file| match output {
            Output::Bytes(bytes) => Ok(file.write_all(bytes)?),
            Output::Npy(array) => array.write(file),
        })?;
    }
    Ok(outputs.into_iter().map(|(path, _)| path).collect())
}

/// The most axes that a NumPy array can have.
const MAX_NPY_RANK: usize = 64;

/// How many bytes of bfloat16 values are widened at a time, which bounds the memory used.
const WIDENING_CHUNK: usize = 1 << 19;

/// A payload that can be written in NumPy's `.npy` format.
struct NpyArray<'a>(Array<'a>);

impl<'a> NpyArray<'a> {
    fn of(payload: &Payload<'a>) -> Result<Self> {
        let array = payload.array()?;
        match array.shape().len() {
            ..=MAX_NPY_RANK => Ok(Self(array)),
            rank => Err(error!(Format, "expected at most {MAX_NPY_RANK} axes, found {rank}")),
        }
    }

    /// The `.npy` header, in format version 1.0, byte for byte as `numpy.save` writes it.
    fn header(&self) -> Vec<u8> {
        let dtype = match self.0.element() {
            Element::Bool => "|b1",
            Element::U8 => "|u1",
            Element::I8 => "|i1",
            Element::U16 => "<u2",
            Element::I16 => "<i2",
            Element::U32 => "<u4",
            Element::I32 => "<i4",
            Element::U64 => "<u8",
            Element::I64 => "<i8",
            Element::F16 => "<f2",
            // The format has no bfloat16, and float32 holds every such value exactly.
            Element::Bf16 | Element::F32 => "<f4",
            Element::F64 => "<f8",
        };
        let lengths: Vec<_> = self.0.shape().iter().map(usize::to_string).collect();
        let shape = lengths.join(", ") + if lengths.len() == 1 { "," } else { "" };
        let mut text =
            format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}");
        // NumPy pads the header so that the length of axis 0 could grow to 21 digits, and pads it
        // further so that the data starts at a multiple of 64 bytes. The magic number, version,
        // text length and line end take 11 bytes.
        text += &" ".repeat(lengths.first().map_or(0, |first| 21 - first.len()));
        text += &" ".repeat(64 - (text.len() + 11) % 64);
        text.push('\n');
        [b"\x93NUMPY\x01\0", &(text.len() as u16).to_le_bytes()[..], text.as_bytes()].concat()
    }

    fn write(&self, file: &mut dyn Write) -> Result<()> {
        file.write_all(&self.header())?;
        if self.0.shape().contains(&0) {
            return Ok(());
        }
        let values = self.0.to_contiguous()?;
        if self.0.element() != Element::Bf16 {
            return Ok(file.write_all(&values)?);
        }
        for chunk in values.chunks(WIDENING_CHUNK) {
            // A bfloat16 is the upper half of the float32 that has the same value.
            let widened: Vec<_> =
                chunk.chunks_exact(2).map(|half| [0, 0, half[0], half[1]]).collect();
            file.write_all(widened.as_flattened())?;
        }
        Ok(())
    }
}
