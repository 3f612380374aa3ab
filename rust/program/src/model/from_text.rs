//! Reads the dataflow of a program from the MLIR text of its operations.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;
use ttflat_flat::read::Table;
use ttflat_support::{Result, cancel, error, quoted};
use ttflat_tensor::model::TensorDesc;

use super::dataflow::{Body, Dataflow, Operation, Tensor, Use};
use super::descriptor::TensorType;
use super::from_tables::TableReader;
use super::mlir::{
    ParsedOperation, TypedValue, ValueName, is_tensor_type, parse_tensor_type, returned_values,
};
use super::operands::Role;
use super::program::module_text;
use super::program::{Program, Step};
use super::text_roles::{makes_destination, operand_role};

const SEMAPHORE_TYPE: &str = "!ttnn.global_semaphore";

/// Reads the programs of one file.
pub(super) struct TextReader<'a> {
    root: Table<'a>,
    /// The number of each program, by its name.
    numbers: HashMap<&'a str, usize>,
    /// The tensor types parsed so far, by their text.
    descriptors: HashMap<&'a str, Arc<TensorDesc>>,
    /// What each function of the file's MLIR module returns, once that has been looked for.
    returned: Option<HashMap<&'a str, Vec<ValueName<'a>>>>,
}

/// The values of the program that is being read.
#[derive(Default)]
struct Scope<'a> {
    tensors: HashMap<ValueName<'a>, Arc<Tensor<'a>>>,
    inputs: Vec<Use<'a>>,
    /// The function's arguments that are semaphores, in order. They are not among the inputs.
    semaphores: Vec<usize>,
    /// The tensors that wait for an operation to write its result into them.
    destinations: HashSet<u32>,
    /// The ids of the inputs, which no other tensor may be given.
    input_ids: HashSet<u32>,
    next_id: u32,
}

impl<'a> TextReader<'a> {
    pub fn new(root: Table<'a>, programs: &[Program<'a>]) -> Self {
        let numbers = programs.iter().rev().map(|program| (program.name, program.index)).collect();
        Self { root, numbers, descriptors: HashMap::default(), returned: None }
    }

    /// `tables` reads the inputs and outputs, which are tables even in an outline.
    pub fn read(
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
                operation.uses = scope.connect(parsed, &self.descriptors);
            }
        }
        let outputs = scope.outputs(declared_outputs, returned.as_deref(), &operations);
        Ok(Dataflow { program: *program, inputs: scope.inputs, outputs, operations })
    }

    /// Parses an operation's text and types. Its tensors are connected later.
    fn parse(&mut self, step: Step<'a>) -> Result<Operation<'a>> {
        let mut name = step.name()?;
        let mut callees = Vec::new();
        let parsed = ParsedOperation::parse(step.mlir()?).and_then(|p| self.with_known_types(p));
        let body = match parsed {
            Ok(parsed) => {
                name = name.or(Some(parsed.name));
                callees.extend(parsed.callees().filter_map(|name| self.numbers.get(name)));
                Body::Text(Box::new(parsed))
            }
            Err(error) => Body::Unparsed(error),
        };
        Ok(Operation { step, name, body, uses: SmallVec::new(), callees })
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

    /// The values that the file's MLIR module says a program returns.
    fn returned_by(&mut self, program: &Program<'a>) -> Result<Option<Vec<ValueName<'a>>>> {
        if self.returned.is_none() {
            self.returned = Some(returned_values(module_text(&self.root, program)?));
        }
        Ok(self.returned.as_ref().and_then(|all| all.get(program.name)).cloned())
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

fn has_id(value: &TypedValue<'_>) -> bool {
    is_tensor_type(value.ty) || value.ty == SEMAPHORE_TYPE
}

/// The id of the first tensor of a program with no inputs, counted back from its first output.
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

    /// The compiler numbers its tensors in the order in which they appear.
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

    /// The tensor that an operand names. `desc` is `None` if its type is no tensor type.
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
        // The text is the compiler's own, while the input's table is read by another's schema.
        // A scalar argument has no tensor type, but is passed as a tensor.
        let input = &mut self.inputs[position].tensor;
        if let Some(desc) = desc {
            *input =
                Arc::new(Tensor { id: input.id, desc: desc.clone(), reference: input.reference });
        }
        self.tensors.insert(name, input.clone());
        Some(input.clone())
    }

    /// Finds the tensors of an operation's operands, and makes those of its results.
    fn connect(
        &mut self,
        parsed: &ParsedOperation<'a>,
        descriptors: &HashMap<&'a str, Arc<TensorDesc>>,
    ) -> SmallVec<[Use<'a>; 3]> {
        let mut uses = SmallVec::<[Use<'a>; 3]>::new();
        for (position, operand) in parsed.operands.iter().enumerate() {
            if !operand.ty.starts_with('!')
                && let Some(tensor) = self.operand(operand.name, descriptors.get(operand.ty))
            {
                let role = operand_role(parsed.name, position);
                uses.push(Use { tensor, field: "operand", role, is_result: false });
            }
        }
        if let ([_, .., last], [result]) = (&mut uses[..], &parsed.results[..])
            && descriptors.get(result.ty) == Some(&last.tensor.desc)
            && self.destinations.remove(&last.tensor.id)
        {
            self.tensors.insert(result.name, last.tensor.clone());
            if last.role == Role::Reads {
                *last =
                    Use { field: "result", role: Role::Defines, is_result: true, ..last.clone() };
            }
            return uses;
        }
        for result in parsed.results.iter().filter(|result| has_id(result)) {
            let Some(desc) = descriptors.get(result.ty) else {
                self.new_id();
                continue;
            };
            let tensor = self.define(result.name, desc);
            if makes_destination(parsed) {
                self.destinations.insert(tensor.id);
            }
            uses.push(Use { tensor, field: "result", role: Role::Defines, is_result: true });
        }
        uses
    }

    /// The tensors that the program returns.
    ///
    /// The table of an output has an id, which the text lacks. So an output is the value that the
    /// module's `return` names. Without a module, it is a tensor of its type that is never freed:
    /// the one that was counted to have its id, or else the only one.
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
    /// The ids of those that are results, by their type.
    by_type: HashMap<TensorType, Vec<u32>>,
}

impl<'a> KeptTensors<'a> {
    fn new(inputs: &[Use<'a>], operations: &[Operation<'a>]) -> Self {
        let mut by_id = HashMap::default();
        for used in inputs.iter().chain(operations.iter().flat_map(|operation| &operation.uses)) {
            if used.role == Role::Frees {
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
