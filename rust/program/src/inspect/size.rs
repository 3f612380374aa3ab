//! Where the bytes of a file go.

use std::cmp::Reverse;

use serde::Serialize;
use ttflat_flat::Binary;
use ttflat_flat::read::{Table, Walker};
use ttflat_flat::schema::{Scalar, Type};
use ttflat_support::{Result, error};

use super::goldens;
use crate::model::programs;

const CATEGORIES: [&str; 5] = ["constants", "goldens", "mlir", "debug_strings", "libraries"];

/// The sizes of a file's parts. Shared bytes count once.
#[derive(Debug, Serialize)]
pub struct Sizes {
    /// The size of the file, which is the sum of `categories`.
    pub size: usize,
    /// `constants`, `goldens`, `mlir`, `debug_strings`, `libraries` (kernels too) and `structure`.
    /// An outline has `unread` in place of the first and the last.
    #[serde(serialize_with = "as_map")]
    pub categories: Vec<(&'static str, usize)>,
    /// The largest strings and payloads, largest first.
    pub largest: Vec<Item>,
}

fn as_map<S: serde::Serializer>(pairs: &[(&str, usize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

/// One string or payload.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct Item {
    pub size: usize,
    pub category: &'static str,
    /// Its table and field, and what holds or names it.
    pub name: String,
}

/// The position in `CATEGORIES` of a string or payload; none for what is structure.
fn category(table: &str, field: &str) -> Option<usize> {
    Some(match (table, field) {
        ("GoldenTensor", "data") => 1,
        ("MLIR", "source") => 2,
        (_, "debug_info" | "debug_source" | "loc_info" | "loc" | "cpp") => 3,
        (_, "raw_file" | "source") | ("KernelBinary", "data") => 4,
        (_, "input" | "data" | "constant_data") => 0,
        _ => return None,
    })
}

struct Tally<'a> {
    file: &'a [u8],
    counted: Walker,
    totals: [usize; CATEGORIES.len()],
    largest: Vec<Item>,
    top: usize,
    /// No smaller item can be among the largest.
    floor: usize,
}

impl Tally<'_> {
    fn add(
        &mut self,
        bytes: &[u8],
        category: usize,
        name: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        if bytes.is_empty()
            || !self.counted.mark_visited(bytes.as_ptr().addr() - self.file.as_ptr().addr())
        {
            return Ok(());
        }
        self.totals[category] += bytes.len();
        if bytes.len() > self.floor {
            self.largest.push(Item {
                size: bytes.len(),
                category: CATEGORIES[category],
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
        self.floor = self.largest.get(self.top).map_or(self.floor, |item| item.size);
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
                        .map(|name| format!(" {}", ttflat_support::quoted(name)))
                        .unwrap_or_default();
                    Ok(format!("{}.{}{own}{}", table.def().short_name(), field.name, place()))
                })?;
            }
        }
        Ok(())
    }
}

/// Measures a binary, and names its `top` largest items. No payload is touched.
pub fn size(binary: &Binary, top: usize) -> Result<Sizes> {
    let (file, mut walker) = (&binary.bytes()[..], Walker::new(binary.bytes()));
    let mut tally = Tally {
        file,
        counted: Walker::new(file),
        totals: [0; 5],
        largest: Vec::new(),
        top,
        floor: 0,
    };
    for golden in goldens(binary)? {
        tally.add(golden.payload.bytes, 1, || {
            Ok(format!("golden {} on device {}", ttflat_support::quoted(golden.key), golden.index))
        })?;
    }
    for program in programs(binary)? {
        for (index, step) in program.steps()?.iter().enumerate() {
            walker.walk(&step.table, &mut |table| {
                tally.table(table, &|| format!(" of {}[{index}]", program.name))
            })?;
        }
    }
    walker.walk(&binary.root()?, &mut |table| tally.table(table, &String::new))?;
    tally.trim();
    let rest = file.len().checked_sub(tally.totals.iter().sum());
    let rest =
        rest.ok_or_else(|| error!(Format, "expected separate payloads, found them overlapping"))?;
    let mut categories: Vec<_> = CATEGORIES.into_iter().zip(tally.totals).collect();
    if binary.is_exact() || binary.kind() == ttflat_support::Kind::Ttsys {
        categories.push(("structure", rest));
    } else {
        let constants = categories.remove(0).1;
        categories.push(("unread", rest + constants));
    }
    Ok(Sizes { size: file.len(), categories, largest: tally.largest })
}
