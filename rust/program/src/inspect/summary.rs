//! Overviews of a whole file: what `ttflat info` and `ttflat size` report.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use ttflat_catalog::{Binary, Kind};
use ttflat_flat::read::{Table, Walker};
use ttflat_flat::schema::{Scalar, Type};
use ttflat_support::{Result, error, quoted};

use crate::model::{TensorType, programs, y_x};
use crate::payloads::goldens;

/// An overview of a binary: the compiler that wrote it, its target machine, and its programs.
#[derive(Debug, Serialize)]
pub struct Summary<'a> {
    /// `ttnn`, `ttm` or `ttsys`.
    pub kind: &'static str,
    /// The size of the file in bytes.
    pub size: usize,
    /// Whether the file's revision is known.
    pub exact: bool,
    /// The id of the file's revision. For an outline, this is the nearest known revision.
    pub revision: &'static str,
    /// The date of `revision`. Empty for a schema from outside the catalog.
    pub revision_date: &'static str,
    /// The compiler's version.
    pub version: Option<String>,
    /// The schema hash that the file records.
    pub schema_hash: Option<&'a str>,
    /// The tt-mlir commit that the file records.
    pub ttmlir_git_hash: Option<&'a str>,
    /// The machine in the file's system descriptor.
    pub machine: Option<Machine<'a>>,
    /// The number of programs.
    pub programs: usize,
    /// The number of operations in all programs.
    pub operations: usize,
    /// The signature of each program.
    pub signatures: Vec<Signature<'a>>,
    /// How often each operation occurs, by its name.
    pub operation_counts: BTreeMap<&'a str, usize>,
}

/// The main figures of a system descriptor. All except `chips` describe the first chip.
#[derive(Debug, Serialize)]
pub struct Machine<'a> {
    /// The number of chips.
    pub chips: usize,
    /// The architecture, as the schema names it.
    pub arch: Option<&'a str>,
    /// The number of cores along y, and then along x.
    #[serde(serialize_with = "as_list")]
    pub grid_size: Option<(i64, i64)>,
    /// The bytes of L1 in one core.
    pub l1_size: Option<i64>,
    /// The bytes of DRAM in one chip.
    pub dram_size: Option<i64>,
}

fn as_list<S: Serializer>(pair: &Option<(i64, i64)>, serializer: S) -> Result<S::Ok, S::Error> {
    pair.map(|(y, x)| vec![y, x]).serialize(serializer)
}

/// A program's name, inputs and outputs.
#[derive(Debug, Serialize)]
pub struct Signature<'a> {
    /// The program's name.
    pub name: &'a str,
    /// Whether only other programs of the file may call this one.
    pub private: bool,
    /// The type of each input.
    pub inputs: Vec<TensorType>,
    /// The type of each output.
    pub outputs: Vec<TensorType>,
    /// The number of operations.
    pub operations: usize,
}

/// Summarises a binary without reading its payloads.
pub fn summary(binary: &Binary) -> Result<Summary<'_>> {
    let root = binary.root()?;
    let (mut signatures, mut operation_counts) = (Vec::new(), BTreeMap::new());
    for program in programs(binary)? {
        let steps = program.steps()?;
        for step in &steps {
            *operation_counts.entry(step.name()?.unwrap_or("?")).or_default() += 1;
        }
        let types =
            |field| program.table.tables(field)?.iter().map(TensorType::of).collect::<Result<_>>();
        signatures.push(Signature {
            name: program.name,
            private: program.is_private()?,
            inputs: types("inputs")?,
            outputs: types("outputs")?,
            operations: steps.len(),
        });
    }
    Ok(Summary {
        kind: binary.kind().name(),
        size: binary.bytes().len(),
        exact: binary.is_exact(),
        revision: binary.revision().id(),
        revision_date: binary.revision().date(),
        version: version(&root)?,
        schema_hash: root.text("schema_hash")?,
        ttmlir_git_hash: root.text("ttmlir_git_hash")?,
        machine: root
            .child(&["system_desc"])?
            .map(|system| machine(&system))
            .transpose()?
            .flatten(),
        programs: signatures.len(),
        operations: signatures.iter().map(|signature| signature.operations).sum(),
        signatures,
        operation_counts,
    })
}

fn version(root: &Table<'_>) -> Result<Option<String>> {
    let version = root.field("version")?;
    let parts = ["major", "minor", "patch", "release"].map(|name| version.member(name).int());
    let parts: Vec<_> = parts.iter().flatten().map(i64::to_string).collect();
    Ok((!parts.is_empty()).then(|| parts.join(".")))
}

fn machine<'a>(system: &Table<'a>) -> Result<Option<Machine<'a>>> {
    let chips = system.tables("chip_descs")?;
    let Some(chip) = chips.first() else { return Ok(None) };
    let dram = chip.int("num_dram_channels")?.zip(chip.int("dram_channel_size")?);
    Ok(Some(Machine {
        chips: system.ints("chip_desc_indices")?.len().max(chips.len()),
        arch: chip.text("arch")?,
        grid_size: y_x(chip.field("grid_size")?),
        l1_size: chip.int("l1_size")?,
        dram_size: dram.map(|(channels, size)| channels.saturating_mul(size)),
    }))
}

/// The categories of strings and payloads in a size report. Bytes in none of these categories count
/// as `structure`.
#[derive(Clone, Copy)]
enum Category {
    Constants,
    Goldens,
    Mlir,
    DebugStrings,
    Libraries,
}

/// The name of each [`Category`], in the order of its variants.
const CATEGORIES: [&str; 5] = ["constants", "goldens", "mlir", "debug_strings", "libraries"];

/// The sizes of a file's parts. Shared bytes count once.
#[derive(Debug, Serialize)]
pub struct Sizes {
    /// The size of the file, which is the sum of `categories`.
    pub size: usize,
    /// The bytes in each category: `constants`, `goldens`, `mlir`, `debug_strings`, `libraries`
    /// (which includes kernels) and `structure`. In an outline, constants cannot be told from
    /// structure, so both are counted as `unread`.
    #[serde(serialize_with = "as_map")]
    pub categories: Vec<(&'static str, usize)>,
    /// The largest strings and payloads, largest first.
    pub largest: Vec<Item>,
}

fn as_map<S: serde::Serializer>(pairs: &[(&str, usize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

/// One of the largest strings or payloads of a file.
#[derive(Debug, Serialize)]
pub struct Item {
    /// The size in bytes.
    pub size: usize,
    /// One of the names in [`Sizes::categories`].
    pub category: &'static str,
    /// Where the item is, as `Table.field`. This is followed by the table's `name` field and by the
    /// operation that contains the table, where those exist. A golden is named by its key and
    /// device.
    pub name: String,
}

/// The category of a string or byte vector, by its table and field. `None` if its bytes count as
/// `structure`.
fn category(table: &str, field: &str) -> Option<Category> {
    Some(match (table, field) {
        ("GoldenTensor", "data") => Category::Goldens,
        ("MLIR", "source") => Category::Mlir,
        (_, "debug_info" | "debug_source" | "loc_info" | "loc" | "cpp") => Category::DebugStrings,
        (_, "raw_file" | "source") | ("KernelBinary", "data") => Category::Libraries,
        (_, "input" | "data" | "constant_data") => Category::Constants,
        _ => return None,
    })
}

struct SizeCounter<'a> {
    file: &'a [u8],
    counted: Walker,
    totals: [usize; CATEGORIES.len()],
    largest: Vec<Item>,
    top: usize,
    /// An item must be larger than this to be among the `top` largest.
    threshold: usize,
}

impl SizeCounter<'_> {
    fn add(
        &mut self,
        bytes: &[u8],
        category: Category,
        name: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        if bytes.is_empty()
            || !self.counted.mark_visited(bytes.as_ptr().addr() - self.file.as_ptr().addr())
        {
            return Ok(());
        }
        self.totals[category as usize] += bytes.len();
        if bytes.len() > self.threshold {
            self.largest.push(Item {
                size: bytes.len(),
                category: CATEGORIES[category as usize],
                name: name()?,
            });
            if self.largest.len() / 2 > self.top {
                self.trim();
            }
        }
        Ok(())
    }

    fn trim(&mut self) {
        self.largest.sort_by_key(|item| Reverse(item.size));
        self.threshold = self.largest.get(self.top).map_or(self.threshold, |item| item.size);
        self.largest.truncate(self.top);
    }

    fn table(&mut self, table: &Table<'_>, place: &dyn Fn() -> String) -> Result<()> {
        for field in table.def().fields() {
            if matches!(field.ty, Type::String | Type::Vector(Type::Scalar(Scalar::U8)))
                && let Some(category) = category(table.def().short_name(), field.name)
            {
                self.add(table.raw(field)?, category, || {
                    let own = table
                        .text("name")?
                        .map(|name| format!(" {}", quoted(name)))
                        .unwrap_or_default();
                    Ok(format!("{}.{}{own}{}", table.def().short_name(), field.name, place()))
                })?;
            }
        }
        Ok(())
    }
}

/// Divides the size of a binary into categories, and lists its `top` largest items. Payloads are
/// measured without being read.
pub fn size(binary: &Binary, top: usize) -> Result<Sizes> {
    let (file, mut walker) = (&binary.bytes()[..], Walker::new(binary.bytes()));
    let mut counter = SizeCounter {
        file,
        counted: Walker::new(file),
        totals: [0; CATEGORIES.len()],
        largest: Vec::new(),
        top,
        threshold: 0,
    };
    for golden in goldens(binary)? {
        counter.add(golden.payload.bytes, Category::Goldens, || {
            Ok(format!("golden {} on device {}", quoted(golden.key), golden.index))
        })?;
    }
    for program in programs(binary)? {
        for (index, step) in program.steps()?.iter().enumerate() {
            walker.walk(&step.table, &mut |table| {
                counter.table(table, &|| format!(" of {}[{index}]", program.name))
            })?;
        }
    }
    walker.walk(&binary.root()?, &mut |table| counter.table(table, &String::new))?;
    counter.trim();
    let rest = file.len().checked_sub(counter.totals.iter().sum());
    let rest =
        rest.ok_or_else(|| error!(Format, "expected separate payloads, found them overlapping"))?;
    let mut categories: Vec<_> = CATEGORIES.into_iter().zip(counter.totals).collect();
    if binary.is_exact() || binary.kind() == Kind::Ttsys {
        categories.push(("structure", rest));
    } else {
        let constants = categories.remove(0).1;
        categories.push(("unread", rest + constants));
    }
    Ok(Sizes { size: file.len(), categories, largest: counter.largest })
}
