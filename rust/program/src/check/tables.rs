//! Applies the rules for single tables and tensors. A table or descriptor that is shared is checked
//! only once.

use std::sync::Arc;

use foldhash::HashSet;
use ttflat_catalog::{Binary, Kind, Revision, SchemaId};
use ttflat_flat::read::{Table, Walker};
use ttflat_flat::schema::{Field, TableDef, Type};
use ttflat_support::{Result, cancel};
use ttflat_tensor::model::{Memory, TensorDesc};

use crate::model::{ByType, Tensor, read_memory_config};
use crate::rules::tables::{inconsistency, runtime_violation};
use crate::rules::{Checked, Grids, RequiredFields, Rule, Violation, tensors};

/// The violations that [`TableChecker::walk`] found.
#[derive(Default)]
pub(super) struct TableViolations {
    /// Contradictions that no version of the runtime could accept.
    pub inconsistencies: Vec<Violation>,
    /// Violations of the current runtime's requirements. Other versions may accept these tables.
    pub runtime_violations: Vec<Violation>,
}

pub(super) struct TableChecker {
    /// Whether the file is recent enough for the rules of today's runtime to apply.
    pub checks_runtime: bool,
    /// The date of the file's revision. For an outline, this is that of the nearest one.
    pub date: &'static str,
    kind: Kind,
    walker: Walker,
    grids: Grids,
    fields: ByType<CheckedFields>,
    /// The addresses of the descriptors that were checked.
    descriptors: HashSet<usize>,
}

/// The fields that need checking in one type of table: its enums and its required fields.
pub(super) struct CheckedFields {
    enums: Vec<&'static Field>,
    required: RequiredFields,
}

impl CheckedFields {
    pub fn of(def: &'static TableDef) -> Self {
        let enums = def.fields().iter().filter(|field| matches!(field.ty.element(), Type::Enum(_)));
        Self { enums: enums.collect(), required: RequiredFields::of(def) }
    }

    /// Reads every enum of `table`, because the verifier does not check that an enum's number is a
    /// declared member.
    pub fn read_enums(&self, table: &Table<'_>) -> Result<()> {
        for field in &self.enums {
            if let Some(vector) = table.get(field)?.vector() {
                for element in vector.iter() {
                    element.map_err(|error| error.in_field(field.name))?;
                }
            }
        }
        Ok(())
    }
}

impl TableChecker {
    pub fn new(binary: &Binary) -> Result<Self> {
        let root = binary.root()?;
        let has_hash = root.def().field(SchemaId::HASH_FIELD).is_some();
        let kind = binary.kind();
        Ok(Self {
            checks_runtime: has_hash && binary.is_exact(),
            // A schema from outside the catalog has no date, and is most likely a recent one.
            date: match binary.revision().date() {
                "" => Revision::newest().date(),
                date => date,
            },
            kind,
            walker: Walker::new(binary.bytes()),
            grids: Grids::of(&root)?,
            fields: ByType::default(),
            descriptors: HashSet::default(),
        })
    }

    /// Checks `top` and the tables below it, except those that an earlier walk has checked.
    pub fn walk(&mut self, top: &Table<'_>) -> Result<TableViolations> {
        let mut found = TableViolations::default();
        self.walker.walk(top, &mut |table| {
            cancel::tick()?;
            let fields = self.fields.get(table.def(), CheckedFields::of);
            if let Err(error) = fields.read_enums(table) {
                let error = error.in_table(table.def().short_name());
                found.inconsistencies.push(Violation::new(Rule::Format, error));
                return Ok(());
            }
            found.inconsistencies.extend(inconsistency(table)?);
            if table.def().short_name() == "MemoryConfig"
                && let Some(config) = read_memory_config(table)?
            {
                found.inconsistencies.extend(self.grids.check_fits(&config).err());
            }
            if self.checks_runtime {
                found.runtime_violations.extend(runtime_violation(table, &fields.required)?);
            }
            Ok(())
        })?;
        Ok(found)
    }

    /// Checks the tables outside the programs.
    pub fn rest_of_file(&mut self, root: &Table<'_>) -> Result<Vec<Violation>> {
        let mut violations = Vec::new();
        if let Some(system) = root.child(&["system_desc"])? {
            let found = self.walk(&system)?;
            violations.extend(found.inconsistencies);
            // The required fields of a system descriptor matter only to the compiler, which reads
            // them from a `.ttsys` file.
            if self.kind == Kind::Ttsys {
                violations.extend(found.runtime_violations);
            }
        }
        let found = self.walk(root)?;
        violations.extend(found.inconsistencies);
        violations.extend(found.runtime_violations);
        violations.dedup();
        Ok(violations)
    }

    /// Checks the descriptor of `tensor`. A descriptor that several tensors share is checked only
    /// the first time.
    pub fn tensor(&mut self, tensor: &Tensor<'_>) -> Checked {
        if !self.descriptors.insert(Arc::as_ptr(&tensor.desc).addr()) {
            return Ok(());
        }
        let desc: &TensorDesc = &tensor.desc;
        let id = tensor.id;
        let is_ttnn = self.kind == Kind::Ttnn;
        if is_ttnn && desc.memory == Memory::DeviceWithoutConfig {
            let message = format!("tensor %{id} is on the device, but has no memory_config");
            return Err(Violation::new(Rule::MissingMemoryConfig, message));
        }
        if let Some(config) = desc.memory.config() {
            self.grids.check_fits(config)?;
        }
        if !is_ttnn || !self.checks_runtime {
            return Ok(());
        }
        let checked = tensors::supported(desc).and_then(|()| tensors::well_formed(desc));
        checked
            .map_err(|found| Violation::new(found.rule, format_args!("%{id}: {}", found.message)))
    }
}
