//! Programs, their steps and their tensors, whichever revision or kind holds them.

use std::fmt;

use serde::Serialize;

use crate::read::{DEFAULT_MAX_EXPANSION, Table, check_expansion, operation_name};
use crate::{Binary, Result};

/// A TTNN or TTMetal program.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    /// Its place in the file.
    pub index: usize,
    /// Its name, which may be empty.
    pub name: &'a str,
    /// Its table. In the earliest `.ttm` files, that of a command queue.
    pub table: Table<'a>,
}

/// A TTNN operation or a TTMetal command.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// Its `Operation` or `Command`.
    pub table: Table<'a>,
}

/// The programs of a binary; none for a system descriptor.
///
/// A file that would take far longer to walk than its size suggests is refused here.
pub fn programs(binary: &Binary) -> Result<Vec<Program<'_>>> {
    let root = binary.root()?;
    check_expansion(root, DEFAULT_MAX_EXPANSION)?;
    let tables = root.tables("programs")?.into_iter().chain(root.tables("command_queues")?);
    tables
        .enumerate()
        .map(|(index, table)| Ok(Program { index, name: table.text("name")?.unwrap_or(""), table }))
        .collect()
}

impl<'a> Program<'a> {
    /// Its operations, or the commands of all its queues, in order.
    pub fn steps(&self) -> Result<Vec<Step<'a>>> {
        let mut tables = self.table.tables("operations")?;
        tables.extend(self.table.tables("commands")?);
        for device_program in self.table.tables("device_programs")? {
            for queue in device_program.tables("command_queues")? {
                tables.extend(queue.tables("commands")?);
            }
        }
        Ok(tables.into_iter().map(|table| Step { table }).collect())
    }
}

impl<'a> Step<'a> {
    /// See [`operation_name`].
    pub fn name(&self) -> Result<Option<&'a str>> {
        operation_name(&self.table)
    }

    /// Where in the source it came from; may be empty.
    pub fn location(&self) -> Result<&'a str> {
        Ok(self.table.text("loc_info")?.or(self.table.text("loc")?).unwrap_or(""))
    }
}

/// What a reference to a tensor or buffer says about it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct TensorType {
    /// Its logical shape.
    pub shape: Vec<i64>,
    /// Its `DataType`, as the schema names it.
    pub dtype: Option<&'static str>,
    /// `tile` or `row_major`.
    pub layout: Option<&'static str>,
    /// `host`, or its kind of device memory as the schema names it.
    pub memory: Option<&'static str>,
}

/// The name of an enum value, which outlives the file.
pub(crate) fn member_name(table: &Table<'_>, field: &str) -> Result<Option<&'static str>> {
    Ok(match table.field(field)? {
        crate::read::Value::Enum(def, index) => Some(def.members[index].0),
        _ => None,
    })
}

impl TensorType {
    /// Reads a `TensorRef` or a `BufferRef`.
    pub fn of(reference: &Table<'_>) -> Result<Self> {
        let Some(desc) = reference.child(&["desc"])? else { return Ok(Self::default()) };
        let storage = desc.child(&["layout", "memory_desc"])?.unwrap_or(desc);
        let element = storage.field("tile_shape")?.y_x().or(storage.field("element_shape")?.y_x());
        let on_device = storage.child(&["memory_config"])?.or(storage.child(&["buffer_detail"])?);
        let buffer_type =
            on_device.map_or(Ok(None), |config| member_name(&config, "buffer_type"))?;
        let place =
            member_name(&storage, "storage_type")?.or(member_name(&storage, "memory_space")?);
        let memory = match place.or(member_name(&storage, "buffer_detail_type")?) {
            None => None,
            Some("Device" | "MultiDevice" | "MetalBuffer") => buffer_type.or(Some("device")),
            Some("DeviceDRAM") => Some("DRAM"),
            Some("DeviceL1") => Some("L1"),
            Some(_) => Some("host"),
        };
        Ok(Self {
            shape: desc.ints("shape")?,
            dtype: member_name(&storage, "data_type")?,
            layout: element.map(|(y, x)| if y > 1 || x > 1 { "tile" } else { "row_major" }),
            memory,
        })
    }
}

impl fmt::Display for TensorType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[", self.dtype.unwrap_or("?"))?;
        for (index, length) in self.shape.iter().enumerate() {
            write!(f, "{}{length}", if index == 0 { "" } else { "x" })?;
        }
        f.write_str("]")?;
        [self.layout, self.memory].into_iter().flatten().try_for_each(|word| write!(f, " {word}"))
    }
}
