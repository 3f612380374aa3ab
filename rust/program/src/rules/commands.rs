//! What the TTMetal runtime requires of commands. Required fields are checked in `tables.rs`
//! instead.

use foldhash::HashSet;
use ttflat_flat::read::{Table, Value};
use ttflat_support::Result;
use ttflat_tensor::model::Memory;

use super::violation::{Checked, Rule, Violation, violation};
use crate::model::{Role, operands, read_descriptor};

/// Checks that a device program has exactly one command queue, which the runtime asserts.
pub(crate) fn queue_count(count: usize) -> Checked {
    if count == 1 {
        return Ok(());
    }
    Err(violation!(Queue, "the runtime takes exactly one command queue, found {count}"))
}

/// The buffers, events and semaphores that the commands so far have created.
#[derive(Debug, Default)]
pub(crate) struct Resources {
    /// Each resource as a pair: the name of the table that refers to it, such as `BufferRef`, and
    /// its `global_id`.
    created: HashSet<(&'static str, i64)>,
}

fn key_of(reference: &Table<'_>) -> Result<(&'static str, i64)> {
    Ok((reference.def().short_name(), reference.int("global_id")?.unwrap_or(0)))
}

/// The buffers, events and semaphores that `command` refers to. The flag is true if the command
/// creates that resource.
fn references<'a>(command: &Table<'a>) -> Result<Vec<(Table<'a>, bool)>> {
    let name = command.def().short_name();
    let mut found = Vec::new();
    for operand in operands(command)? {
        let is_shard = name == "MeshShardCommand" && operand.field == "dst";
        found.push((operand.reference, operand.role == Role::Defines || is_shard));
    }
    let creates = name.starts_with("Create") || name == "EnqueueRecordEventCommand";
    for other in command.child(&["ref"])?.into_iter().chain(command.tables("arg_refs")?) {
        if other.def().short_name() != "BufferRef" {
            found.push((other, creates));
        }
    }
    Ok(found)
}

impl Resources {
    /// Marks a buffer as created. This is for the program's inputs, which no command creates.
    pub fn add_buffer(&mut self, id: u32) {
        self.created.insert(("BufferRef", id.into()));
    }

    /// Marks every resource that `command` refers to as created, so that a missing resource is
    /// reported only once.
    pub fn record(&mut self, command: &Table<'_>) -> Result<()> {
        for (reference, _) in references(command)? {
            self.created.insert(key_of(&reference)?);
        }
        Ok(())
    }

    /// Checks `command` as the next to run after the recorded commands. Returns its first
    /// violation, if any.
    pub fn violation(&self, command: &Table<'_>) -> Result<Option<Violation>> {
        for (reference, is_created) in references(command)? {
            let (table, id) = key_of(&reference)?;
            if !is_created && !self.created.contains(&(table, id)) {
                let message = format!("the {table} %{id} was never created");
                return Ok(Some(Violation::new(Rule::UndefinedTensor, message)));
            }
        }
        match command.def().short_name() {
            "CreateBufferCommand" => new_buffer(command),
            "EnqueueWriteBufferCommand" => copy(command, false, true),
            "EnqueueReadBufferCommand" => copy(command, true, false),
            "MemrefCopyCommand" => copy(command, false, false),
            "EnqueueProgramCommand" => kernel_arguments(command),
            _ => Ok(None),
        }
    }
}

fn new_buffer(command: &Table<'_>) -> Result<Option<Violation>> {
    let Some(buffer) = command.child(&["ref"])? else { return Ok(None) };
    let id = key_of(&buffer)?.1;
    if read_descriptor(&buffer)?.memory == Memory::Host {
        return Ok(Some(violation!(Placement, "%{id} is no buffer of the device")));
    }
    if buffer.int("address")? == Some(0) {
        return Ok(Some(violation!(Address, "the runtime refuses the address 0 of %{id}")));
    }
    Ok(None)
}

/// The size of a buffer in bytes, or `None` if the size cannot be computed from the descriptor.
fn size_of(buffer: &Table<'_>) -> Result<Option<i64>> {
    if let Some(config) = buffer.child(&["desc", "buffer_detail", "buffer_config"])? {
        return config.int("size");
    }
    let Some(desc) = buffer.child(&["desc"])? else { return Ok(None) };
    let element = read_descriptor(buffer)?.dtype.element();
    let volume =
        desc.int("host_volume")?.filter(|_| matches!(desc.field("mesh"), Ok(Value::Absent)));
    Ok(volume.zip(element).map(|(volume, element)| volume.saturating_mul(element.size() as i64)))
}

fn copy(command: &Table<'_>, from_device: bool, to_device: bool) -> Result<Option<Violation>> {
    let (Some(source), Some(target)) = (command.child(&["src"])?, command.child(&["dst"])?) else {
        return Ok(None);
    };
    for (field, buffer, on_device) in [("src", &source, from_device), ("dst", &target, to_device)] {
        let memory = read_descriptor(buffer)?.memory;
        if memory != Memory::Unknown && memory.is_device() != on_device {
            let place = if on_device { "device" } else { "host" };
            return Ok(Some(violation!(Placement, "{field} must be a buffer of the {place}")));
        }
    }
    Ok(match (size_of(&source)?, size_of(&target)?) {
        (Some(read), Some(written)) if read != written && from_device != to_device => {
            Some(violation!(Shape, "src has {read} bytes, but dst has {written}"))
        }
        _ => None,
    })
}

fn kernel_arguments(command: &Table<'_>) -> Result<Option<Violation>> {
    let Some(program) = command.child(&["program"])? else { return Ok(None) };
    let port_count = command.tables("cbs")?.len();
    let has_references = command.def().field("arg_refs").is_some();
    let reference_count = command.tables("arg_refs")?.len();
    for kernel in program.tables("kernels")? {
        let Some(lists) = kernel.child(&["args"])? else { continue };
        for list in ["ct_args", "rt_args", "crt_args"] {
            for holder in lists.tables(list)? {
                let Some(argument) = holder.child(&["arg"])? else { continue };
                let count = match argument.def().short_name() {
                    "KernelArgTensorAccessorArgs" if list != "ct_args" => {
                        return Ok(Some(violation!(
                            KernelArgument,
                            "an accessor cannot be among {list}"
                        )));
                    }
                    "KernelArgCBPort" => port_count,
                    _ if has_references => reference_count,
                    _ => continue,
                };
                if let Some(index) = argument.int("operand_idx")?.filter(|&i| i >= count as i64) {
                    let message = format!("{list} names operand {index}, but there are {count}");
                    return Ok(Some(Violation::new(Rule::KernelArgument, message)));
                }
            }
        }
    }
    Ok(None)
}
