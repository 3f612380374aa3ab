//! The state that both TTNN and TTMetal programs keep while they are being written: the FlatBuffer
//! under construction, and a record of each tensor or buffer.

use std::sync::Arc;

use flatbuffers::{FlatBufferBuilder, ForwardsUOffset, Vector, WIPOffset};
use smallvec::SmallVec;
use ttflat_catalog::Revision;
use ttflat_flat::read::{Table, string_at};
use ttflat_flat::schema::{TableDef, Type, short_name};
use ttflat_flat::write::{
    Encoder, Fields, FieldsSet, Input, Item, Offset, Sharing, Writer, mismatch,
};
use ttflat_support::{Error, Result, error};
use ttflat_tensor::model::TensorDesc;

use crate::model::mlir::push_escaped;
use crate::model::{
    Misuse, Role, Tensor, TensorState, Use, is_callee_field, operands, push_call, push_number,
};
use crate::rules::{Checked, Violation};

/// A tensor of a [`TtnnProgram`](super::TtnnProgram), or a buffer of a
/// [`MetalProgram`](super::MetalProgram).
#[derive(Clone, Debug)]
pub struct Handle {
    pub(super) id: u32,
    pub(super) desc: Arc<TensorDesc>,
    pub(super) reference: Offset,
}

impl Handle {
    /// The tensor's `global_id`.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The tensor's shape, type, layout and memory.
    pub fn desc(&self) -> &TensorDesc {
        &self.desc
    }

    /// The offset of the tensor's `TensorRef` or `BufferRef`. Pass it as a field's value to
    /// [`TtnnProgram::op`](super::TtnnProgram::op) or
    /// [`MetalProgram::command`](super::MetalProgram::command).
    pub fn offset(&self) -> Offset {
        self.reference
    }

    /// The offset of the tensor's `TensorRef` or `BufferRef`, typed for flatc's generated builders.
    pub(super) fn reference<T>(&self) -> Option<WIPOffset<T>> {
        Some(WIPOffset::new(self.reference.position))
    }
}

/// Handles are equal if they are the same tensor of the same program.
impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.reference.builder_id == other.reference.builder_id
    }
}

impl Eq for Handle {}

pub(super) type Fbb = FlatBufferBuilder<'static>;

/// A tensor's id, and what an operation does with that tensor.
pub(super) type TensorUse = (u32, Role);

pub(super) fn ids_and_roles(uses: &[Use<'_>]) -> Vec<TensorUse> {
    uses.iter().map(|used| (used.tensor.id, used.role)).collect()
}

struct TensorRecord {
    desc: Arc<TensorDesc>,
    /// The position of the tensor's `TensorRef` or `BufferRef` in the program's FlatBuffer.
    reference: u32,
    /// The location of the last operation that wrote the tensor, as the position of a string in the
    /// FlatBuffer. 0 if no operation has written the tensor.
    location: u32,
    state: TensorState,
    is_output: bool,
}

/// The MLIR text and the location of an operation, as offsets of strings in the FlatBuffer.
pub(super) struct Labels {
    pub text: Option<WIPOffset<&'static str>>,
    pub location: Option<WIPOffset<&'static str>>,
}

/// The name that a caller gave to a call.
#[derive(Clone, Copy)]
pub(super) struct GivenName<'n> {
    pub name: &'n str,
    /// Whether this is the call's own operation, and not a conversion that was added around it.
    pub is_main: bool,
}

/// The table of an operation or command that is under construction.
pub(super) struct OpenBody {
    pub tag: u8,
    pub fields: Fields,
    pub given: FieldsSet,
}

/// The numbers of tensors and operations before a method call, so that the call can be undone.
pub(super) struct Savepoint {
    tensors: usize,
    operations: usize,
}

pub(super) struct ProgramState {
    pub name: String,
    pub is_private: bool,
    /// Whether it is an error to add an operation or command that could not run.
    pub is_strict: bool,
    /// Whether the program may have a fault that only a check of the whole file finds: it calls
    /// another program or a library, or it frees a buffer that other tensors may still use.
    pub needs_check: bool,
    pub writer: Writer,
    pub inputs: Vec<Handle>,
    pub outputs: Vec<Handle>,
    /// The position of each operation or command, in the order of the calls.
    pub operations: Vec<u32>,
    pub operation_def: &'static TableDef,
    pub reference_def: &'static TableDef,
    /// Whether the program has a constant. Another program of the same file may have an equal
    /// constant, which is then stored only once.
    pub has_payloads: bool,
    /// The tensors in the order of their ids. Ids start at 1, because the device has the id 0.
    tensors: Vec<TensorRecord>,
    /// The first rule violation found during the current method call.
    violation: Option<Violation>,
    /// The start of every location: `loc("NAME.`, with the name escaped.
    location_prefix: String,
    scratch: String,
}

/// The error that a strict program gives for a broken rule.
pub(super) fn cannot_run(Violation { rule, message }: &Violation) -> Error {
    let advice = "to write it anyway, as a reproducer, make the program with strict=False";
    error!(Value, "this cannot run: {message} [{}]; {advice}", rule.name())
}

fn misuse_error(misuse: Misuse, id: u32) -> Error {
    match misuse {
        Misuse::Undefined => error!(Value, "%{id} is not the result of any operation yet"),
        Misuse::UsedAfterFree => error!(Value, "%{id} was deallocated"),
        Misuse::Redefined => error!(Value, "%{id} is defined already"),
    }
}

impl ProgramState {
    /// `operation` is the qualified name of the table type for an operation or command. `reference`
    /// is the qualified name of the `TensorRef` or `BufferRef` type.
    pub fn new(name: &str, is_private: bool, operation: &str, reference: &str) -> Result<Self> {
        let revision = Revision::newest();
        let mut location_prefix = "loc(\"".to_owned();
        push_escaped(&mut location_prefix, name);
        location_prefix.push('.');
        Ok(Self {
            name: name.to_owned(),
            is_private,
            is_strict: true,
            needs_check: false,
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

    /// Returns the program's `FlatBufferBuilder`, after checking that a few small tables still fit
    /// within the file size limit.
    pub fn fbb(&mut self) -> Result<&mut Fbb> {
        self.writer.generated(0)
    }

    /// Writes `bytes` as the `[u8]` vector for `field` of `table`. Equal payloads are stored once.
    pub fn payload<T>(&mut self, bytes: &[u8], table: &str, field: &str) -> Result<WIPOffset<T>> {
        self.has_payloads = true;
        self.writer.payload(bytes, table, field)
    }

    /// Reads back a table that was written, so that the rules can examine it.
    pub fn view(&self, position: u32, def: &'static TableDef) -> Result<Table<'_>> {
        let written = self.writer.written();
        Table::at(written, written.len() - position as usize, def)
    }

    /// Keeps the first violation of the current call, for [`Self::fail_if_violated`].
    pub fn record_violation(&mut self, checked: Checked) {
        if self.violation.is_none() {
            self.violation = checked.err();
        }
    }

    pub fn savepoint(&self) -> Savepoint {
        Savepoint { tensors: self.tensors.len(), operations: self.operations.len() }
    }

    /// Fails if the current call has broken a rule and the program is strict.
    pub fn fail_if_violated(&mut self) -> Result<()> {
        let violation = self.violation.take().filter(|_| self.is_strict);
        violation.map_or(Ok(()), |violation| Err(cannot_run(&violation)))
    }

    /// Removes the tensors and operations of a call that failed. Their bytes stay in the buffer,
    /// but nothing refers to them.
    pub fn roll_back(&mut self, savepoint: &Savepoint) {
        self.tensors.truncate(savepoint.tensors);
        self.operations.truncate(savepoint.operations);
        self.violation = None;
    }

    pub fn next_id(&self) -> u32 {
        self.tensors.len() as u32 + 1
    }

    /// Registers a new tensor and gives it the id [`Self::next_id`]. Its `TensorRef` or `BufferRef`
    /// has already been written at `position`.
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
        let reference =
            Offset { position: record.reference, table, builder_id: self.writer.builder_id() };
        Handle { id, desc: Arc::clone(&record.desc), reference }
    }

    /// Finds the tensor whose `TensorRef` or `BufferRef` is at `position`.
    pub fn handle_at(&self, position: u32) -> Option<Handle> {
        let index = self.tensors.binary_search_by_key(&position, |record| record.reference).ok()?;
        Some(self.handle(index as u32 + 1))
    }

    pub fn owns(&self, handle: &Handle) -> bool {
        handle.reference.builder_id == self.writer.builder_id()
    }

    /// Fails unless `handle` belongs to this program, has been defined, and has not been freed.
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

    /// Yields the id of each tensor that has been written, and the location of the last operation
    /// that wrote it.
    pub fn locations(&self) -> impl Iterator<Item = (u32, &str)> {
        (1..self.next_id()).filter_map(|id| Some((id, self.written_location(id)?)))
    }

    fn written_location(&self, id: u32) -> Option<&str> {
        let position = Some(self.record(id).location).filter(|&position| position != 0)?;
        let written = self.writer.written();
        string_at(written, written.len() - position as usize).ok()
    }

    /// The location under which a golden of `handle` is stored, if the tensor is an input or a
    /// result of this program.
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

    /// Lists the uses of tensors by the operation table at `position`.
    /// Fails if a use is not allowed, such as reading a freed tensor.
    pub fn uses_in(&self, position: u32, def: &'static TableDef) -> Result<Vec<Use<'static>>> {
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
            let tensor = Tensor { id: handle.id, desc: handle.desc, reference: None };
            uses.push(Use::new(Arc::new(tensor), operand.field, role));
        }
        Ok(uses)
    }

    /// Writes the MLIR text and location of the next operation, and updates the state of the
    /// tensors in `uses`.
    ///
    /// `name` is the operation's name in MLIR. Without a name, the text is empty and the location
    /// is made from the name of the operation's `table`. `given` is the caller's name for the
    /// operation, which takes the place of that location.
    pub fn record_operands(
        &mut self,
        name: Option<&str>,
        table: &str,
        uses: &[TensorUse],
        given: Option<GivenName<'_>>,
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
        match given {
            Some(GivenName { name, is_main }) => {
                self.scratch.push_str("loc(\"");
                push_escaped(&mut self.scratch, name);
                self.scratch.extend((!is_main).then_some('.'));
            }
            None => self.scratch.push_str(&self.location_prefix),
        }
        if given.is_none_or(|given| !given.is_main) {
            self.scratch.push_str(short_name(name.unwrap_or(table)));
            self.scratch.push('_');
            push_number(&mut self.scratch, self.operations.len());
        }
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

    /// Starts building an operation or command, and fills it from the map `fields`. `table` is the
    /// qualified name of its table type.
    pub fn open_body(&mut self, table: &str, fields: &impl Input) -> Result<OpenBody> {
        let Some(Type::Union(bodies)) = self.operation_def.field("type").map(|field| field.ty)
        else {
            return Err(Revision::newest().lacks(self.operation_def.name, Some("type")));
        };
        let Some((index, def)) = bodies.tables().find(|(_, def)| def.name == table) else {
            let holder = self.operation_def.short_name();
            return Err(error!(
                Type,
                "{table} is not the table of any {holder} in the newest revision"
            ));
        };
        if !matches!(fields.item()?, Item::Map) {
            return Err(mismatch("a map of fields", fields));
        }
        self.has_payloads |= matches!(def.short_name(), "ConstantOp" | "HostAllocCommand");
        self.needs_check |= def
            .fields()
            .iter()
            .any(|field| is_callee_field(field.name) || field.name == "dylib_id");
        let mut body = Fields::new(def);
        let given = Encoder::new(&mut self.writer).fill(&mut body, fields)?;
        Ok(OpenBody { tag: bodies.tags.members[index].1 as u8, fields: body, given })
    }
}

pub(super) type List<T> = Option<WIPOffset<Vector<'static, ForwardsUOffset<T>>>>;

/// Writes a vector of the tables at `positions`. The result is typed for flatc's generated
/// builders.
pub(super) fn list<T: 'static>(writer: &mut Writer, positions: &[u32]) -> Result<List<T>> {
    let offsets = positions.iter().map(|&position| WIPOffset::<T>::new(position));
    Ok(Some(writer.generated(4 * positions.len())?.create_vector_from_iter(offsets)))
}

pub(super) fn text(writer: &mut Writer, text: &str) -> Result<Option<WIPOffset<&'static str>>> {
    Ok(Some(WIPOffset::new(writer.string(text, None)?)))
}
