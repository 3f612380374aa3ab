//! Reads the programs of a file as dataflow. Operations are read from their tables if the file's
//! revision is known, and otherwise from their MLIR text.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;
use ttflat_catalog::Binary;
use ttflat_flat::read::{Table, Value};
use ttflat_flat::schema::{Field, TableDef, Type};
use ttflat_support::{Error, Result, cancel, error, quoted};
use ttflat_tensor::model::TensorDesc;

use super::dataflow::{Body, Dataflow, Operation, Tensor, Use};
use super::descriptor::{TensorType, read_descriptor};
use super::id_map::{ByType, IdMap};
use super::mlir::{
    Function, Module, ParsedOperation, SEMAPHORE_TYPE, TypedValue, ValueName, is_tensor_type,
    parse_tensor_type,
};
use super::operands::{Operand, Operands, add_operands, is_callee_field, operand_fields};
use super::ops::{OpSpec, Role};
use super::program::{Program, Step, module_text, programs};

/// Reads the programs of one file: an exact file from its tables, an outline from its MLIR text.
pub struct DataflowReader<'a> {
    tables: TableReader<'a>,
    text: Option<TextReader<'a>>,
}

impl<'a> DataflowReader<'a> {
    /// A reader for `binary`. `programs` must be all the programs of that file.
    pub fn new(binary: &'a Binary, programs: &[Program<'a>]) -> Result<Self> {
        if binary.is_exact() {
            return Ok(Self { tables: TableReader::default(), text: None });
        }
        Self::of_text(binary, programs)
    }

    /// A reader that uses the MLIR text even if the revision is known, so that the file can be
    /// compared with an outline.
    pub fn of_text(binary: &'a Binary, programs: &[Program<'a>]) -> Result<Self> {
        let text = TextReader::new(binary.root()?, programs);
        Ok(Self { tables: TableReader::default(), text: Some(text) })
    }

    /// Reads one program. A table that cannot be read is an error.
    pub fn read(&mut self, program: &Program<'a>) -> Result<Dataflow<'a>> {
        let mut flow = self.read_despite_damage(program)?;
        for operation in &mut flow.operations {
            if matches!(operation.body, Body::Damaged(_))
                && let Body::Damaged(error) = std::mem::replace(&mut operation.body, Body::Missing)
            {
                return Err(error);
            }
        }
        self.tables.damage.take().map_or(Ok(flow), Err)
    }

    /// Reads one program for `check`, which reports damage itself. An operation that cannot be read
    /// becomes [`Body::Damaged`], and an unreadable descriptor is treated as unknown.
    pub fn read_despite_damage(&mut self, program: &Program<'a>) -> Result<Dataflow<'a>> {
        match &mut self.text {
            Some(text) => text.read(program, &mut self.tables),
            None => self.tables.read(program),
        }
    }
}

/// The dataflow of each program of a file, in order.
pub fn dataflows(binary: &Binary) -> Result<Vec<Dataflow<'_>>> {
    let programs = programs(binary)?;
    let mut reader = DataflowReader::new(binary, &programs)?;
    programs.iter().map(|program| reader.read(program)).collect()
}

/// Facts about one type of operation table, such as `MatmulOp`. They are cached so that each
/// operation need not look them up again.
struct BodyType {
    operands: Vec<(&'static Field, Role)>,
    callees: Vec<&'static Field>,
    spec: &'static OpSpec,
    /// The table's `type` field and the spec of each member of that enum. This is `None` if the
    /// table serves only one operation.
    members: Option<(&'static Field, Vec<&'static OpSpec>)>,
}

impl BodyType {
    fn of(def: &'static TableDef) -> Self {
        let callees = def.fields().iter().filter(|field| is_callee_field(field.name));
        let members = def.field("type").and_then(|field| {
            let Type::Enum(kinds) = field.ty else { return None };
            Some((field, kinds.members.iter().map(|kind| OpSpec::of_schema_name(kind.0)).collect()))
        });
        Self {
            operands: operand_fields(def).collect(),
            callees: callees.collect(),
            spec: OpSpec::of_schema_name(def.short_name()),
            members,
        }
    }

    /// The spec of the operation whose table is `body`. If the `type` enum has an invalid value,
    /// this falls back to the table's own spec. `check` reports the invalid value separately.
    fn spec_of(&self, body: &Table<'_>) -> &'static OpSpec {
        match self.members.as_ref().map(|(field, specs)| (body.get(field), specs)) {
            Some((Ok(Value::Enum(_, index)), specs)) => specs[index],
            _ => self.spec,
        }
    }
}

/// Reads the programs of one file from their tables.
#[derive(Default)]
struct TableReader<'a> {
    /// The descriptors read so far, by their position in the file. Many tensors share a descriptor.
    descriptors: HashMap<usize, Arc<TensorDesc>>,
    /// The distinct descriptors, so that equal descriptors at different positions share one
    /// allocation.
    distinct: HashSet<Arc<TensorDesc>>,
    /// The tensors of the current program by id, each as its most recent reference described it.
    tensors: IdMap<Arc<Tensor<'a>>>,
    bodies: ByType<BodyType>,
    /// The error of the first descriptor that could not be read.
    damage: Option<Error>,
}

impl<'a> TableReader<'a> {
    fn read(&mut self, program: &Program<'a>) -> Result<Dataflow<'a>> {
        self.tensors = IdMap::default();
        let inputs = self.boundary(program, "inputs")?;
        let steps = program.steps()?;
        let mut operations = Vec::with_capacity(steps.len());
        for step in steps {
            cancel::tick()?;
            operations.push(self.operation(step).unwrap_or_else(|error| Operation {
                step,
                name: step.name().ok().flatten(),
                body: Body::Damaged(error),
                uses: SmallVec::new(),
                callees: Vec::new(),
                spec: &OpSpec::UNKNOWN,
            }));
        }
        let outputs = self.boundary(program, "outputs")?;
        Ok(Dataflow { program: *program, inputs, outputs, operations })
    }

    /// Reads the `inputs` or `outputs` of a program. Their tables can be read even in an outline.
    fn boundary(&mut self, program: &Program<'a>, side: &'static str) -> Result<Vec<Use<'a>>> {
        Ok(program.boundary(side)?.iter().map(|operand| self.use_of(operand)).collect())
    }

    fn operation(&mut self, step: Step<'a>) -> Result<Operation<'a>> {
        let mut operation = Operation {
            step,
            name: step.name()?,
            body: Body::Missing,
            uses: SmallVec::new(),
            callees: Vec::new(),
            spec: &OpSpec::UNKNOWN,
        };
        let Some(body) = step.body()? else { return Ok(operation) };
        operation.body = Body::Table(body);
        let fields = self.bodies.get(body.def(), BodyType::of);
        operation.spec = fields.spec_of(&body);
        let mut operands = Operands::new();
        for &(field, role) in &fields.operands {
            add_operands(&body, field, role, &mut operands)?;
        }
        for field in &fields.callees {
            operation.callees.extend(body.get(field)?.int().map(|number| number as usize));
        }
        for operand in &operands {
            operation.uses.push(self.use_of(operand));
        }
        operation.apply_effects();
        Ok(operation)
    }

    fn use_of(&mut self, operand: &Operand<'a>) -> Use<'a> {
        let &Operand { field, role, id, reference } = operand;
        let known = self.tensors.get(id);
        let is_result = role == Role::Defines || role == Role::Unknown && known.is_none();
        let position = Some(reference.position());
        let tensor = match known {
            Some(known) if known.reference.map(|table| table.position()) == position => {
                known.clone()
            }
            _ => {
                let desc = self.descriptor(operand).unwrap_or_else(|error| {
                    self.damage.get_or_insert(error);
                    Arc::default()
                });
                let tensor = Arc::new(Tensor { id, desc, reference: Some(reference) });
                self.tensors.insert(id, tensor.clone());
                tensor
            }
        };
        Use { is_result, ..Use::new(tensor, field, role) }
    }

    fn descriptor(&mut self, operand: &Operand<'a>) -> Result<Arc<TensorDesc>> {
        let position = operand.reference.child(&["desc"])?.unwrap_or(operand.reference).position();
        if let Some(known) = self.descriptors.get(&position) {
            return Ok(known.clone());
        }
        let desc = read_descriptor(&operand.reference)?;
        let desc = self.distinct.get(&desc).cloned().unwrap_or_else(|| Arc::new(desc));
        self.distinct.insert(desc.clone());
        self.descriptors.insert(position, desc.clone());
        Ok(desc)
    }
}

/// Reads the programs of one file from the MLIR text of their operations.
struct TextReader<'a> {
    root: Table<'a>,
    /// The index of each program, by its name.
    numbers: HashMap<&'a str, usize>,
    /// The tensor types parsed so far, by their text.
    descriptors: HashMap<&'a str, Arc<TensorDesc>>,
    /// The file's MLIR module. This is `None` until it is first needed.
    module: Option<Module<'a>>,
}

/// Maps the SSA values in one program's MLIR text to tensors, and assigns the tensors' ids.
#[derive(Default)]
struct Scope<'a> {
    tensors: HashMap<ValueName<'a>, Arc<Tensor<'a>>>,
    inputs: Vec<Use<'a>>,
    /// The positions of the function's arguments that are semaphores, in order. Semaphores are not
    /// among the program's inputs.
    semaphores: Vec<usize>,
    /// The ids of the destination tensors (see `makes_destination`) that have not been written yet.
    destinations: HashSet<u32>,
    /// The ids of the program's inputs. `new_id` skips these.
    input_ids: HashSet<u32>,
    next_id: u32,
}

impl<'a> TextReader<'a> {
    fn new(root: Table<'a>, programs: &[Program<'a>]) -> Self {
        let numbers = programs.iter().rev().map(|program| (program.name, program.index)).collect();
        Self { root, numbers, descriptors: HashMap::default(), module: None }
    }

    /// Reads one program. `tables` reads its inputs and outputs, which are tables even in an
    /// outline.
    fn read(
        &mut self,
        program: &Program<'a>,
        tables: &mut TableReader<'a>,
    ) -> Result<Dataflow<'a>> {
        let mut operations = Vec::new();
        for step in program.steps()? {
            cancel::tick()?;
            operations.push(self.parse(step)?);
        }
        let declared_outputs = tables.boundary(program, "outputs")?;
        let returned = self.returned_by(program)?.filter(|v| v.len() == declared_outputs.len());

        let mut scope = Scope::new(tables.boundary(program, "inputs")?, &operations);
        if scope.inputs.is_empty() {
            scope.next_id = first_id(&operations, returned.as_deref(), &declared_outputs);
        }
        for operation in &mut operations {
            if let Body::Text(parsed) = &operation.body {
                operation.uses = scope.connect(parsed, operation.spec, &self.descriptors);
                operation.apply_effects();
            }
        }
        let outputs = scope.outputs(declared_outputs, returned.as_deref(), &operations);
        Ok(Dataflow { program: *program, inputs: scope.inputs, outputs, operations })
    }

    /// Parses an operation's MLIR text and its tensor types. `uses` stays empty until
    /// `Scope::connect` resolves the operands and results.
    fn parse(&mut self, step: Step<'a>) -> Result<Operation<'a>> {
        let mut name = step.name()?;
        let mut callees = Vec::new();
        let mut spec = &OpSpec::UNKNOWN;
        let parsed = ParsedOperation::parse(step.mlir()?).and_then(|p| self.with_known_types(p));
        let body = match parsed {
            Ok(parsed) => {
                name = name.or(Some(parsed.name));
                spec = OpSpec::of_mlir_name(parsed.name);
                callees.extend(parsed.callees().filter_map(|name| self.numbers.get(name)));
                Body::Text(Box::new(parsed))
            }
            Err(error) => Body::Unparsed(error),
        };
        Ok(Operation { step, name, body, uses: SmallVec::new(), callees, spec })
    }

    fn with_known_types(&mut self, parsed: ParsedOperation<'a>) -> Result<ParsedOperation<'a>> {
        for &TypedValue { ty, .. } in parsed.operands.iter().chain(&parsed.results) {
            if is_tensor_type(ty) && !self.descriptors.contains_key(ty) {
                let Some(desc) = parse_tensor_type(ty) else {
                    return Err(error!(Format, "expected a tensor type, found {}", quoted(ty)));
                };
                self.descriptors.insert(ty, Arc::new(desc));
            }
        }
        Ok(parsed)
    }

    /// The SSA values that `program` returns, according to the file's MLIR module.
    fn returned_by(&mut self, program: &Program<'a>) -> Result<Option<Vec<ValueName<'a>>>> {
        let module = match &mut self.module {
            Some(module) => module,
            none => none.insert(Module::new(module_text(&self.root, program)?)),
        };
        Ok(module.function(program.name).and_then(Function::returned))
    }
}

fn parsed_operations<'s, 'a>(
    operations: &'s [Operation<'a>],
) -> impl Iterator<Item = &'s ParsedOperation<'a>> {
    operations.iter().filter_map(|operation| match &operation.body {
        Body::Text(parsed) => Some(&**parsed),
        _ => None,
    })
}

/// Whether this operation makes a tensor for a later operation to write its result into.
///
/// Until early 2025, most TTNN operations took such a destination as their last operand. MLIR text
/// from that period is recognized by the device type `!tt.device`, which later moved to another
/// dialect.
fn makes_destination(parsed: &ParsedOperation<'_>, spec: &OpSpec) -> bool {
    let is_early_device = |value: &TypedValue<'_>| value.ty.starts_with("!tt.device");
    spec.makes_destination
        && (!parsed.name.starts_with("ttnn.") || parsed.operands.iter().any(is_early_device))
}

/// Whether the compiler gives this value a `global_id`.
fn has_id(value: &TypedValue<'_>) -> bool {
    is_tensor_type(value.ty) || value.ty == SEMAPHORE_TYPE
}

/// Infers the id of the first tensor in a program that has no inputs to count from. Ids are
/// consecutive, so this is the first output's id minus the number of values with ids that are
/// defined before that output.
fn first_id(
    operations: &[Operation<'_>],
    returned: Option<&[ValueName<'_>]>,
    outputs: &[Use<'_>],
) -> u32 {
    let (Some([name, ..]), [output, ..]) = (returned, outputs) else { return 1 };
    let results = parsed_operations(operations).flat_map(|parsed| &parsed.results);
    let earlier = results.filter(|value| has_id(value)).position(|value| value.name == *name);
    earlier.and_then(|earlier| output.tensor.id.checked_sub(earlier as u32)).unwrap_or(1)
}

impl<'a> Scope<'a> {
    fn new(inputs: Vec<Use<'a>>, operations: &[Operation<'a>]) -> Self {
        let mut semaphores = Vec::new();
        for operand in parsed_operations(operations).flat_map(|parsed| &parsed.operands) {
            if operand.ty == SEMAPHORE_TYPE {
                semaphores.extend(operand.name.argument());
            }
        }
        semaphores.sort_unstable();
        semaphores.dedup();
        let input_ids: HashSet<_> = inputs.iter().map(|input| input.tensor.id).collect();
        let first_id = inputs.first().map_or(1, |input| input.tensor.id);
        let next_id = first_id.wrapping_add((inputs.len() + semaphores.len()) as u32);
        Self { inputs, semaphores, input_ids, next_id, ..Self::default() }
    }

    /// The next free id. The compiler numbers tensors in the order in which they appear.
    fn new_id(&mut self) -> u32 {
        loop {
            let id = self.next_id;
            self.next_id = id.wrapping_add(1);
            if !self.input_ids.contains(&id) {
                return id;
            }
        }
    }

    fn input_position(&self, name: ValueName<'_>) -> Option<usize> {
        let argument = name.argument()?;
        let earlier_semaphores = self.semaphores.binary_search(&argument).err()?;
        Some(argument - earlier_semaphores).filter(|&position| position < self.inputs.len())
    }

    fn define(&mut self, name: ValueName<'a>, desc: &Arc<TensorDesc>) -> Arc<Tensor<'a>> {
        let tensor = Arc::new(Tensor { id: self.new_id(), desc: desc.clone(), reference: None });
        self.tensors.insert(name, tensor.clone());
        tensor
    }

    /// Resolves the operand `name` to a tensor, and defines a new tensor if the name is unknown.
    /// `desc` is the descriptor from the operand's type, or `None` if that is not a tensor type.
    fn operand(
        &mut self,
        name: ValueName<'a>,
        desc: Option<&Arc<TensorDesc>>,
    ) -> Option<Arc<Tensor<'a>>> {
        if let Some(known) = self.tensors.get(&name) {
            let Some(desc) = desc.filter(|&desc| *desc != known.desc) else {
                return Some(known.clone());
            };
            return Some(Arc::new(Tensor { id: known.id, desc: desc.clone(), reference: None }));
        }
        let Some(position) = self.input_position(name) else {
            return Some(self.define(name, desc?));
        };
        // Prefer the descriptor from the text, because an outline's tables are read with the schema
        // of another revision and may be misread. A scalar argument has no tensor type in the text,
        // so it keeps the descriptor from its table.
        let input = &mut self.inputs[position].tensor;
        if let Some(desc) = desc {
            *input =
                Arc::new(Tensor { id: input.id, desc: desc.clone(), reference: input.reference });
        }
        self.tensors.insert(name, input.clone());
        Some(input.clone())
    }

    /// Resolves an operation's operands to tensors, and defines a tensor for each result. Returns
    /// the uses of all those tensors.
    fn connect(
        &mut self,
        parsed: &ParsedOperation<'a>,
        spec: &OpSpec,
        descriptors: &HashMap<&'a str, Arc<TensorDesc>>,
    ) -> SmallVec<[Use<'a>; 3]> {
        let mut uses = SmallVec::<[Use<'a>; 3]>::new();
        let segments = || parsed.attribute("operandSegmentSizes")?.ints();
        let roles = spec.roles_of_operands(parsed.operands.len(), segments);
        for (operand, role) in parsed.operands.iter().zip(roles) {
            if !operand.ty.starts_with('!')
                && let Some(tensor) = self.operand(operand.name, descriptors.get(operand.ty))
            {
                uses.push(Use::new(tensor, "operand", role));
            }
        }
        if let ([_, .., last], [result]) = (&mut uses[..], &parsed.results[..])
            && descriptors.get(result.ty) == Some(&last.tensor.desc)
            && self.destinations.remove(&last.tensor.id)
        {
            self.tensors.insert(result.name, last.tensor.clone());
            if last.role == Role::Reads {
                *last = Use::new(last.tensor.clone(), "result", Role::Defines);
            }
            return uses;
        }
        for result in parsed.results.iter().filter(|result| has_id(result)) {
            let Some(desc) = descriptors.get(result.ty) else {
                self.new_id();
                continue;
            };
            let tensor = self.define(result.name, desc);
            if makes_destination(parsed, spec) {
                self.destinations.insert(tensor.id);
            }
            uses.push(Use::new(tensor, "result", Role::Defines));
        }
        uses
    }

    /// Matches each `declared` output of the program with a tensor that was read from the text.
    ///
    /// Outputs are stored as tables with ids, but the text has no ids. So each output is matched
    /// with the value that the function's `return` names in the MLIR module. Without a module, the
    /// candidates are the tensors that have the output's type and are never freed. The match is the
    /// candidate whose inferred id equals the output's id, or else the sole candidate.
    fn outputs(
        &mut self,
        declared: Vec<Use<'a>>,
        returned: Option<&[ValueName<'a>]>,
        operations: &[Operation<'a>],
    ) -> Vec<Use<'a>> {
        let mut kept = None;
        let mut outputs = Vec::with_capacity(declared.len());
        for (position, output) in declared.into_iter().enumerate() {
            let named = returned.and_then(|names| self.operand(names[position], None));
            let found = named.or_else(|| {
                kept.get_or_insert_with(|| KeptTensors::new(&self.inputs, operations)).find(&output)
            });
            outputs.push(match found {
                Some(found) => {
                    let reference = output.tensor.reference;
                    let tensor = Tensor { id: found.id, desc: found.desc.clone(), reference };
                    Use { tensor: Arc::new(tensor), ..output }
                }
                None => {
                    let Tensor { desc, reference, .. } = &*output.tensor;
                    let tensor =
                        Tensor { id: self.new_id(), desc: desc.clone(), reference: *reference };
                    Use { tensor: Arc::new(tensor), role: Role::Unknown, ..output }
                }
            });
        }
        outputs
    }
}

/// The tensors that a program never frees.
struct KeptTensors<'a> {
    by_id: HashMap<u32, Arc<Tensor<'a>>>,
    /// For each tensor type, the ids of the operation results in `by_id` that have that type.
    by_type: HashMap<TensorType, Vec<u32>>,
}

impl<'a> KeptTensors<'a> {
    fn new(inputs: &[Use<'a>], operations: &[Operation<'a>]) -> Self {
        let mut by_id = HashMap::default();
        for used in inputs.iter().chain(operations.iter().flat_map(|operation| &operation.uses)) {
            if used.ends_tensor() {
                by_id.remove(&used.tensor.id);
            } else if used.is_result {
                by_id.insert(used.tensor.id, used.tensor.clone());
            }
        }
        let mut by_type = HashMap::<_, Vec<_>>::default();
        for tensor in by_id.values().filter(|tensor| tensor.reference.is_none()) {
            by_type.entry(TensorType::from(&*tensor.desc)).or_default().push(tensor.id);
        }
        Self { by_id, by_type }
    }

    fn find(&self, output: &Use<'a>) -> Option<Arc<Tensor<'a>>> {
        let ty = TensorType::from(&*output.tensor.desc);
        let counted = self.by_id.get(&output.tensor.id);
        match (counted, self.by_type.get(&ty).map(Vec::as_slice)) {
            (Some(counted), _) if TensorType::from(&*counted.desc) == ty => Some(counted.clone()),
            (_, Some([only])) => self.by_id.get(only).cloned(),
            _ => None,
        }
    }
}
