//! Programs, their steps and their tensors, whichever revision or kind holds them.

use std::fmt;

use serde::Serialize;
use ttflat_flat::Binary;
use ttflat_flat::read::{DEFAULT_MAX_EXPANSION, Table, check_structure};
use ttflat_support::Result;

use super::operands::{Operand, Operands, Role, id_of, is_reference, operands};
use crate::model::{operation_body, operation_name};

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
    /// Which of its program's queues it is in.
    pub queue: usize,
}

/// The programs of a binary; none for a system descriptor.
///
/// A file that would take far longer to walk than its size suggests is refused here.
pub fn programs(binary: &Binary) -> Result<Vec<Program<'_>>> {
    programs_within(binary, DEFAULT_MAX_EXPANSION)
}

pub(crate) fn programs_within(binary: &Binary, max_expansion: usize) -> Result<Vec<Program<'_>>> {
    let root = binary.root()?;
    check_structure(root, max_expansion)?;
    let tables = root.tables("programs")?.into_iter().chain(root.tables("command_queues")?);
    tables
        .enumerate()
        .map(|(index, table)| Ok(Program { index, name: table.text("name")?.unwrap_or(""), table }))
        .collect()
}

impl<'a> Program<'a> {
    /// Its operations, or the commands of all its queues, in order.
    pub fn steps(&self) -> Result<Vec<Step<'a>>> {
        let mut holders = vec![self.table];
        for device_program in self.table.tables("device_programs")? {
            holders.extend(device_program.tables("command_queues")?);
        }
        let mut steps = Vec::new();
        for (queue, holder) in holders.iter().enumerate() {
            let field =
                if holder.def().field("operations").is_some() { "operations" } else { "commands" };
            steps.extend(
                holder.elements(field, |value| Some(Step { table: value.table()?, queue }))?,
            );
        }
        Ok(steps)
    }

    /// Its `inputs` or `outputs`; for TTMetal, the buffers of its device programs.
    pub fn boundary(&self, side: &'static str) -> Result<Vec<Operand<'a>>> {
        let holders =
            Some(self.table.tables("device_programs")?).filter(|holders| !holders.is_empty());
        let role = if side == "inputs" { Role::Defines } else { Role::Reads };
        let mut found = Vec::new();
        for holder in holders.unwrap_or(vec![self.table]) {
            for reference in
                holder.tables(side)?.into_iter().filter(|table| is_reference(table.def()))
            {
                found.push(Operand { field: side, role, id: id_of(&reference)?, reference });
            }
        }
        Ok(found)
    }
}

impl<'a> Step<'a> {
    /// See [`operation_name`].
    pub fn name(&self) -> Result<Option<&'a str>> {
        operation_name(&self.table)
    }

    /// The table of its own fields. An outline has none.
    pub fn body(&self) -> Result<Option<Table<'a>>> {
        operation_body(&self.table)
    }

    /// The tensors or buffers that it touches. An outline has none.
    pub fn operands(&self) -> Result<Operands<'a>> {
        self.body()?.map_or(Ok(Operands::new()), |body| operands(&body))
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
        ttflat_flat::read::Value::Enum(def, index) => Some(def.members[index].0),
        _ => None,
    })
}

impl TensorType {
    /// Its type and shape alone, such as `Float32[4x8]`.
    pub fn brief(&self) -> String {
        let lengths: Vec<_> = self.shape.iter().map(i64::to_string).collect();
        format!("{}[{}]", self.dtype.unwrap_or("?"), lengths.join("x"))
    }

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
        f.write_str(&self.brief())?;
        [self.layout, self.memory].into_iter().flatten().try_for_each(|word| write!(f, " {word}"))
    }
}
