//! What both kinds of program keep: their bytes, and the state of each tensor or buffer.

use std::sync::Arc;

use flatbuffers::{FlatBufferBuilder, WIPOffset};
use smallvec::SmallVec;
use ttflat_flat::Revision;
use ttflat_flat::read::{Table, string_at};
use ttflat_flat::schema::{TableDef, Type, short_name};
use ttflat_flat::write::{
    Encoder, Fields, FieldsSet, Input, Item, Offset, Sharing, Writer, mismatch,
};
use ttflat_support::{Error, Result, error};
use ttflat_tensor::model::TensorDesc;

use super::handle::Handle;
use crate::model::{Misuse, Role, TensorState, is_callee_field, operands};
use crate::rules::text::{push_call, push_number};
use crate::rules::{Checked, Violation};

pub(super) type Fbb = FlatBufferBuilder<'static>;

/// A tensor's id, and what an operation does with it.
pub(super) type Use = (u32, Role);

struct TensorRecord {
    desc: Arc<TensorDesc>,
    /// The position of its reference.
    reference: u32,
    /// The position of the location of the operation that last wrote it, or 0 if none has.
    location: u32,
    state: TensorState,
    is_output: bool,
}

/// The strings that describe an operation.
pub(super) struct Labels {
    pub text: Option<WIPOffset<&'static str>>,
    pub location: Option<WIPOffset<&'static str>>,
}

/// The table of an operation or command that is under construction.
pub(super) struct OpenBody {
    pub tag: u8,
    pub fields: Fields,
    pub given: FieldsSet,
}

/// How much a program held before a call, so that the call can be undone.
pub(super) struct Checkpoint {
    tensors: usize,
    operations: usize,
}

pub(super) struct ProgramState {
    pub name: String,
    pub is_private: bool,
    /// Whether a call that cannot run is an error.
    pub is_strict: bool,
    /// Whether it calls a program or a library, which only the whole file can show to be there.
    pub has_calls: bool,
    pub writer: Writer,
    pub inputs: Vec<Handle>,
    pub outputs: Vec<Handle>,
    /// The position of each operation or command, in the order of the calls.
    pub operations: Vec<u32>,
    pub operation_def: &'static TableDef,
    pub reference_def: &'static TableDef,
    /// Whether it has a constant, which another program of the same file may have too.
    pub has_payloads: bool,
    /// By id. Ids start at 1, because 0 is the device.
    tensors: Vec<TensorRecord>,
    /// The first reason why the current call cannot run.
    violation: Option<Violation>,
    /// The start of every location: `loc("NAME.`, with the name escaped.
    location_prefix: String,
    scratch: String,
}

/// The error for what a strict program must not hold.
pub(super) fn cannot_run(Violation { rule, message }: &Violation) -> Error {
    let advice = "to write it anyway, as a reproducer, make the program with strict=False";
    error!(Value, "this cannot run: {message} [{rule}]; {advice}")
}

fn misuse_error(misuse: Misuse, id: u32) -> Error {
    match misuse {
        Misuse::Undefined => error!(Value, "%{id} is not the result of any operation yet"),
        Misuse::UsedAfterFree => error!(Value, "%{id} was deallocated"),
        Misuse::Redefined => error!(Value, "%{id} is defined already"),
    }
}

impl ProgramState {
    /// `operation` and `reference` are the qualified names of this kind of program's tables.
    pub fn new(name: &str, is_private: bool, operation: &str, reference: &str) -> Result<Self> {
        let revision = Revision::newest();
        let mut location_prefix = format!("loc({:?}", format!("{name}."));
        location_prefix.pop();
        Ok(Self {
            name: name.to_owned(),
            is_private,
            is_strict: true,
            has_calls: false,
            writer: Writer::new(revision, Sharing::Always),
            inputs: Vec::new(),
            outputs: Vec::new(),
            operations: Vec::new(),
            operation_def: revision.table(operation)?,
            reference_def: revision.table(reference)?,
            has_payloads: false,
            tensors: Vec::new(),
            violation: None,
            location_prefix,
            scratch: String::new(),
        })
    }

    /// The builder, with room for tables that have no payload.
    pub fn fbb(&mut self) -> Result<&mut Fbb> {
        self.writer.generated(0)
    }

    /// A `[u8]` for the `field` of `table`. Equal ones are stored once.
    pub fn payload<T>(&mut self, bytes: &[u8], table: &str, field: &str) -> Result<WIPOffset<T>> {
        self.has_payloads = true;
        self.writer.payload(bytes, table, field)
    }

    /// Reads a table that was written. Only the calls that take fields by name need this.
    pub fn view(&self, position: u32, def: &'static TableDef) -> Result<Table<'_>> {
        let written = self.writer.written();
        Table::at(written, written.len() - position as usize, def)
    }

    /// Notes that the current call cannot run, if a rule says so.
    pub fn advise(&mut self, checked: Checked) {
        if self.violation.is_none() {
            self.violation = checked.err();
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { tensors: self.tensors.len(), operations: self.operations.len() }
    }

    /// Fails if the current call cannot run and the program is strict.
    pub fn enforce(&mut self) -> Result<()> {
        let violation = self.violation.take().filter(|_| self.is_strict);
        violation.map_or(Ok(()), |violation| Err(cannot_run(&violation)))
    }

    /// Forgets the tensors and operations of a call that failed. Their bytes stay, unused.
    pub fn roll_back(&mut self, checkpoint: &Checkpoint) {
        self.tensors.truncate(checkpoint.tensors);
        self.operations.truncate(checkpoint.operations);
        self.violation = None;
    }

    pub fn next_id(&self) -> u32 {
        self.tensors.len() as u32 + 1
    }

    /// Registers the reference at `position`, which has [`Self::next_id`].
    pub fn declare(&mut self, position: u32, desc: Arc<TensorDesc>) -> Handle {
        let id = self.next_id();
        let state = TensorState::Declared;
        self.tensors.push(TensorRecord {
            desc,
            reference: position,
            location: 0,
            state,
            is_output: false,
        });
        self.handle(id)
    }

    fn record(&self, id: u32) -> &TensorRecord {
        &self.tensors[id as usize - 1]
    }

    fn record_mut(&mut self, id: u32) -> &mut TensorRecord {
        &mut self.tensors[id as usize - 1]
    }

    pub fn desc(&self, id: u32) -> &TensorDesc {
        &self.record(id).desc
    }

    pub fn handle(&self, id: u32) -> Handle {
        let record = self.record(id);
        let table = Some(self.reference_def);
        let reference = Offset { position: record.reference, table, token: self.writer.token() };
        Handle { id, desc: Arc::clone(&record.desc), reference }
    }

    /// The tensor whose reference is at `position`.
    pub fn handle_at(&self, position: u32) -> Option<Handle> {
        let index = self.tensors.binary_search_by_key(&position, |record| record.reference).ok()?;
        Some(self.handle(index as u32 + 1))
    }

    pub fn owns(&self, handle: &Handle) -> bool {
        handle.reference.token == self.writer.token()
    }

    /// Fails unless `handle` is of this program and holds a value now.
    pub fn expect_live(&self, handle: &Handle) -> Result<()> {
        if !self.owns(handle) {
            return Err(error!(Value, "%{} belongs to another program", handle.id));
        }
        self.state_after(handle.id, Role::Reads).map(drop)
    }

    fn state_after(&self, id: u32, role: Role) -> Result<TensorState> {
        let record = self.record(id);
        if role == Role::Frees && record.is_output {
            let reason = "is an output of the program, so it cannot be deallocated";
            return Err(error!(Value, "%{id} {reason}"));
        }
        record.state.after(role).map_err(|misuse| misuse_error(misuse, id))
    }

    pub fn add_input(&mut self, handle: &Handle) {
        self.record_mut(handle.id).state = TensorState::Live;
        self.inputs.push(handle.clone());
    }

    pub fn add_output(&mut self, handle: &Handle) -> Result<()> {
        self.expect_live(handle)?;
        self.record_mut(handle.id).is_output = true;
        self.outputs.push(handle.clone());
        Ok(())
    }

    /// Each tensor that an operation wrote, with the location of the last that did.
    pub fn locations(&self) -> impl Iterator<Item = (u32, &str)> {
        (1..self.next_id()).filter_map(|id| Some((id, self.written_location(id)?)))
    }

    fn written_location(&self, id: u32) -> Option<&str> {
        let position = Some(self.record(id).location).filter(|&position| position != 0)?;
        let written = self.writer.written();
        string_at(written, written.len() - position as usize).ok()
    }

    /// The location under which a golden of `handle` is stored, if this program makes it.
    pub fn location(&self, handle: &Handle) -> Option<String> {
        if !self.owns(handle) {
            return None;
        }
        if let Some(location) = self.written_location(handle.id) {
            return Some(location.to_owned());
        }
        let index = self.inputs.binary_search_by_key(&handle.id, Handle::id).ok()?;
        Some(format!("{}input_{index}\")", self.location_prefix))
    }

    /// What the operation with the table at `position` does to this program's tensors.
    pub fn uses_in(&self, position: u32, def: &'static TableDef) -> Result<Vec<Use>> {
        let mut uses = Vec::new();
        for operand in operands(&self.view(position, def)?)? {
            let reference = self.writer.written().len() - operand.reference.position();
            let Some(handle) = self.handle_at(reference as u32) else {
                let error = error!(Type, "expected a Handle of this program");
                return Err(error.in_field(operand.field));
            };
            let is_new = self.record(handle.id).state == TensorState::Declared;
            let role = match operand.role {
                Role::Unknown if is_new => Role::Defines,
                role => role,
            };
            self.state_after(handle.id, role).map_err(|error| error.in_field(operand.field))?;
            uses.push((handle.id, role));
        }
        Ok(uses)
    }

    /// Writes the text and location of the next operation, and records what it does to its tensors.
    ///
    /// `name` is its name in MLIR. Without one it gets no text, and is known by its `table`.
    pub fn record_operands(
        &mut self,
        name: Option<&str>,
        table: &str,
        uses: &[Use],
    ) -> Result<Labels> {
        let mut operands = SmallVec::<[u32; 4]>::new();
        let mut results = SmallVec::<[u32; 4]>::new();
        for &(id, role) in uses {
            self.state_after(id, role)?;
            if role == Role::Defines { results.push(id) } else { operands.push(id) }
        }
        self.scratch.clear();
        if let Some(name) = name {
            push_call(&mut self.scratch, name, &operands, &results);
        }
        let text_length = self.scratch.len();
        self.scratch.push_str(&self.location_prefix);
        self.scratch.push_str(short_name(name.unwrap_or(table)));
        self.scratch.push('_');
        push_number(&mut self.scratch, self.operations.len());
        self.scratch.push_str("\")");

        let (text, location) = self.scratch.split_at(text_length);
        let fbb = self.writer.generated(self.scratch.len())?;
        let text = fbb.create_string(text);
        let location = fbb.create_string(location);
        for &(id, role) in uses {
            let record = self.record_mut(id);
            record.state = record.state.after(role).unwrap_or(record.state);
            if matches!(role, Role::Defines | Role::Updates) {
                record.location = location.value();
            }
        }
        Ok(Labels { text: Some(text), location: Some(location) })
    }

    /// Starts the table of any operation or command, by its qualified name, from a map of fields.
    pub fn open_body(&mut self, table: &str, fields: &impl Input) -> Result<OpenBody> {
        let Some(Type::Union(bodies)) = self.operation_def.field("type").map(|field| field.ty)
        else {
            return Err(self.writer.revision.lacks(self.operation_def.name, Some("type")));
        };
        let Some(index) = bodies.tables.iter().position(|def| def.name == table) else {
            let holder = self.operation_def.short_name();
            return Err(error!(
                Type,
                "{table} is not the table of any {holder} in the newest revision"
            ));
        };
        if !matches!(fields.item()?, Item::Map) {
            return Err(mismatch("a map of fields", fields));
        }
        let def = bodies.tables[index];
        self.has_payloads |= matches!(def.short_name(), "ConstantOp" | "HostAllocCommand");
        self.has_calls |= def
            .fields()
            .iter()
            .any(|field| is_callee_field(field.name) || field.name == "dylib_id");
        let mut body = Fields::new(def);
        let given = Encoder::new(&mut self.writer).fill(&mut body, fields)?;
        Ok(OpenBody { tag: bodies.tags.members[index].1 as u8, fields: body, given })
    }
}
