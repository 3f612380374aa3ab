//! What both kinds of program keep: their steps, and the life of each tensor or buffer.

use flatbuffers::{UnionWIPOffset, WIPOffset};
use foldhash::HashMap;
use ttflat_flat::Revision;
use ttflat_flat::read::Table;
use ttflat_flat::schema::{Field, TableDef, Type, UnionDef, short_name};
use ttflat_flat::write::{Encoder, Given, Input, Item, Offset, Writer, mismatch};
use ttflat_support::{Result, error};

use super::{Fbb, Form};
use crate::model::{Role, operands};

/// A tensor or buffer of a program that is being written.
#[derive(Clone, Debug)]
pub struct Handle {
    id: u32,
    form: Form,
    reference: Offset,
}

impl Handle {
    /// Its `global_id`.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its shape, type, layout and memory.
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// Whether both are the same tensor of the same program.
    pub fn is(&self, other: &Self) -> bool {
        (self.id, self.reference.token) == (other.id, other.reference.token)
    }

    /// Its `TensorRef` or `BufferRef`, as a value for the fields of any other operation.
    pub fn offset(&self) -> Offset {
        self.reference
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Declared,
    Live,
    Freed,
}

struct Life {
    handle: Handle,
    state: State,
    /// The location of the step that last wrote it.
    location: String,
}

/// The qualified names of one kind of program's tables.
pub(super) struct Tables {
    pub step: &'static str,
    pub reference: &'static str,
}

/// A step whose operands were accepted. Its strings are written.
pub(super) struct Accepted {
    pub text: Option<WIPOffset<&'static str>>,
    pub location: Option<WIPOffset<&'static str>>,
    pub results: Vec<Handle>,
}

pub(super) struct Script {
    pub name: String,
    pub is_private: bool,
    pub writer: Writer,
    pub inputs: Vec<Handle>,
    pub outputs: Vec<Handle>,
    pub step: &'static TableDef,
    reference: &'static TableDef,
    bodies: &'static UnionDef,
    /// By the position of their reference.
    lives: HashMap<u32, Life>,
    step_count: usize,
}

impl Script {
    pub fn new(name: &str, is_private: bool, tables: &Tables) -> Result<Self> {
        let revision = Revision::newest();
        let step = revision.table(tables.step)?;
        let Some(Type::Union(bodies)) = step.field("type").map(|field| field.ty) else {
            return Err(revision.lacks(tables.step, Some("type")));
        };
        Ok(Self {
            name: name.to_owned(),
            is_private,
            writer: Writer::new(revision, false),
            inputs: Vec::new(),
            outputs: Vec::new(),
            step,
            reference: revision.table(tables.reference)?,
            bodies,
            lives: HashMap::default(),
            step_count: 0,
        })
    }

    /// The builder, with room for tables that have no payload.
    pub fn fbb(&mut self) -> Result<&mut Fbb> {
        self.writer.generated(0)
    }

    pub fn view(&self, position: u32, def: &'static TableDef) -> Result<Table<'_>> {
        let written = self.writer.written();
        Table::at(written, written.len() - position as usize, def)
    }

    pub fn reference_view(&self, handle: &Handle) -> Result<Table<'_>> {
        self.view(handle.reference.position, self.reference)
    }

    pub fn step_count(&self) -> usize {
        self.step_count
    }

    /// Ids start at 1, because 0 is the device.
    pub fn next_id(&self) -> u32 {
        self.lives.len() as u32 + 1
    }

    /// Registers the reference at `position`, which has [`Self::next_id`].
    pub fn declare(&mut self, position: u32, form: Form) -> Handle {
        let reference = Offset { position, table: Some(self.reference), token: self.writer.token };
        let handle = Handle { id: self.next_id(), form, reference };
        self.lives.insert(
            position,
            Life { handle: handle.clone(), state: State::Declared, location: String::new() },
        );
        handle
    }

    fn new_location(&self, name: &str, number: usize) -> String {
        format!("loc({:?})", format!("{}.{name}_{number}", self.name))
    }

    pub fn add_input(&mut self, handle: Handle) -> Handle {
        let location = self.new_location("input", self.inputs.len());
        let life = Life { handle: handle.clone(), state: State::Live, location };
        self.lives.insert(handle.reference.position, life);
        self.inputs.push(handle.clone());
        handle
    }

    pub fn add_output(&mut self, handle: &Handle) -> Result<()> {
        self.live::<()>(handle)?;
        self.outputs.push(handle.clone());
        Ok(())
    }

    fn life(&self, handle: &Handle) -> Option<&Life> {
        self.lives
            .get(&handle.reference.position)
            .filter(|_| handle.reference.token == self.writer.token)
    }

    /// The location of the step that wrote `handle`, if it is of this program.
    pub fn location(&self, handle: &Handle) -> Option<&str> {
        self.life(handle).map(|life| &life.location[..])
    }

    /// The reference of a handle that can be read now.
    pub fn live<T>(&self, handle: &Handle) -> Result<Option<WIPOffset<T>>> {
        let id = handle.id;
        match self.life(handle).map(|life| life.state) {
            Some(State::Live) => Ok(reference_of(handle)),
            Some(State::Declared) => {
                Err(error!(Value, "%{id} is not the result of any operation yet"))
            }
            Some(State::Freed) => Err(error!(Value, "%{id} was deallocated")),
            None => Err(error!(Value, "%{id} belongs to another program")),
        }
    }

    /// Checks the operands of a step whose own table is written, and records what it does to them.
    ///
    /// `name` is its name in MLIR. Without one it gets no text, and is known by its table.
    pub fn accept(
        &mut self,
        tag: u8,
        body: WIPOffset<UnionWIPOffset>,
        name: Option<&str>,
    ) -> Result<Accepted> {
        let def = self.bodies.tables[self.bodies.tags.position(tag.into()).unwrap_or(0)];
        let (mut reads, mut results, mut effects) = (Vec::new(), Vec::new(), Vec::new());
        for operand in operands(&self.view(body.value(), def)?)? {
            let position = (self.writer.written().len() - operand.reference.position()) as u32;
            let Some(Life { handle, state, .. }) = self.lives.get(&position) else {
                return Err(
                    error!(Type, "expected a Handle of this program").in_field(operand.field)
                );
            };
            let id = handle.id;
            let after = match (operand.role, state) {
                (Role::Defines | Role::Unknown, State::Declared) => {
                    results.push(handle.clone());
                    effects.push((position, State::Live));
                    continue;
                }
                (Role::Defines, _) => Err(error!(Value, "%{id} is defined already")),
                (Role::Frees, _) if self.outputs.iter().any(|output| output.id == id) => Err(
                    error!(Value, "%{id} is an output of the program, so it cannot be deallocated"),
                ),
                (Role::Frees, _) => self.live::<()>(handle).map(|_| Some(State::Freed)),
                (role, _) => {
                    self.live::<()>(handle).map(|_| (role == Role::Updates).then_some(State::Live))
                }
            };
            effects.extend(
                after
                    .map_err(|error| error.in_field(operand.field))?
                    .map(|state| (position, state)),
            );
            reads.push(id);
        }
        let list = |ids: &mut dyn Iterator<Item = u32>| {
            ids.map(|id| format!("%{id}")).collect::<Vec<_>>().join(", ")
        };
        let text = name.map_or_else(String::new, |name| {
            let defined = if results.is_empty() {
                String::new()
            } else {
                list(&mut results.iter().map(Handle::id)) + " = "
            };
            format!("{defined}\"{name}\"({})", list(&mut reads.into_iter()))
        });
        let location = self.new_location(short_name(name.unwrap_or(def.name)), self.step_count);
        let fbb = self.writer.generated(text.len() + location.len())?;
        let accepted = Accepted {
            text: Some(fbb.create_string(&text)),
            location: Some(fbb.create_string(&location)),
            results,
        };
        for (position, state) in effects {
            self.lives.entry(position).and_modify(|life| {
                life.state = state;
                if state == State::Live {
                    life.location.clone_from(&location);
                }
            });
        }
        self.step_count += 1;
        Ok(accepted)
    }

    /// Starts the table of any step from a map of its fields. Returns its tag and what was given.
    pub fn start_body(
        &mut self,
        table: &str,
        fields: &impl Input,
    ) -> Result<(u8, &'static TableDef, Given)> {
        let Some(index) = self.bodies.tables.iter().position(|def| def.name == table) else {
            let step = self.step.short_name();
            return Err(error!(
                Type,
                "{table} is not the table of any {step} in the newest revision"
            ));
        };
        let def = self.bodies.tables[index];
        if !matches!(fields.item()?, Item::Map) {
            return Err(mismatch("a map of fields", fields));
        }
        self.writer.cells.clear();
        Ok((
            self.bodies.tags.members[index].1 as u8,
            def,
            Encoder::new(&mut self.writer).fill(def, fields)?,
        ))
    }

    /// The handle that a field of the table under construction was given.
    pub fn given_handle(&self, field: &Field) -> Option<Handle> {
        let is_reference = matches!(field.ty, Type::Table(def) if def.name == self.reference.name);
        let cell = self.writer.cells.iter().find(|cell| is_reference && cell.slot == field.slot)?;
        Some(self.lives.get(&(cell.bits as u32))?.handle.clone())
    }
}

/// The reference of a handle, for a generated builder.
pub(super) fn reference_of<T>(handle: &Handle) -> Option<WIPOffset<T>> {
    Some(WIPOffset::new(handle.reference.position))
}
