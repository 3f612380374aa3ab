//! Checks one program, operation by operation, and says where each finding is.

use foldhash::HashSet;
use ttflat_flat::read::Table;
use ttflat_support::{Finding, Result, cancel};

use super::tables::TableChecker;
use crate::model::{Body, Dataflow, LifetimeFault, LifetimeProblem, Operation, Role, Use};
use crate::rules::commands::{Resources, queue_count};
use crate::rules::{self, AttributeSource, Call, Checked, Rule, Violation};

pub(super) struct ProgramChecker<'c, 'a> {
    root: &'c Table<'a>,
    flows: &'c [Dataflow<'a>],
    flow: &'c Dataflow<'a>,
    tables: &'c mut TableChecker,
    libraries: HashSet<i64>,
    resources: Resources,
    /// The ids of tensors that were created on the host, although their descriptors place them on
    /// the device.
    left_on_host: HashSet<u32>,
    findings: Vec<Finding>,
}

/// Makes a finding about the operation at `index` in `flow`, or about the whole program if `index`
/// is `None`.
pub(super) fn located(violation: Violation, flow: &Dataflow<'_>, index: Option<usize>) -> Finding {
    let mut finding = Finding::from(violation);
    finding.program = Some(flow.program.name.to_owned());
    if let Some(operation) = index.and_then(|index| flow.operations.get(index)) {
        let location = operation.step.location().ok().filter(|text| !text.is_empty());
        finding.operation = index;
        finding.name = operation.name.map(str::to_owned);
        finding.location = location.map(str::to_owned);
    }
    finding
}

fn lifetime_violation(problem: &LifetimeProblem) -> Violation {
    let rule = match problem.fault {
        LifetimeFault::Undefined => Rule::UndefinedTensor,
        LifetimeFault::FreedBy(_) | LifetimeFault::SharesFreed { .. } => Rule::UseAfterFree,
        LifetimeFault::Conflict { .. } => Rule::ConflictingDescriptor,
    };
    Violation::new(rule, problem)
}

impl<'c, 'a> ProgramChecker<'c, 'a> {
    pub fn new(
        root: &'c Table<'a>,
        flows: &'c [Dataflow<'a>],
        flow: &'c Dataflow<'a>,
        tables: &'c mut TableChecker,
    ) -> Self {
        Self {
            root,
            flows,
            flow,
            tables,
            libraries: HashSet::default(),
            resources: Resources::default(),
            left_on_host: HashSet::default(),
            findings: Vec::new(),
        }
    }

    fn report(&mut self, violations: impl IntoIterator<Item = Violation>, index: Option<usize>) {
        for violation in violations {
            self.findings.push(located(violation, self.flow, index));
        }
    }

    /// Returns the program's findings. One mistake tends to break several rules, so the findings
    /// for each operation are limited. If the operation has any of the lifetime `problems`, only
    /// those are reported. Otherwise, only its first violation is reported.
    pub fn run(mut self, problems: &[LifetimeProblem]) -> Result<Vec<Finding>> {
        let flow = self.flow;
        self.libraries = library_ids([&flow.program.table, self.root])?;
        let (inside, at_boundary): (Vec<_>, Vec<_>) =
            problems.iter().partition(|problem| problem.operation.is_some());
        self.inputs()?;
        let mut inside = inside.into_iter().peekable();
        for (index, operation) in flow.operations.iter().enumerate() {
            cancel::tick()?;
            let mut violations = Vec::new();
            while let Some(problem) = inside.next_if(|problem| problem.operation == Some(index)) {
                violations.push(lifetime_violation(problem));
            }
            let other = match self.operation(operation) {
                Err(error) if error.is_fatal() => return Err(error),
                Err(error) => Some(Violation::new(Rule::Format, error)),
                Ok(other) => other,
            };
            if violations.is_empty() {
                violations.extend(other);
            }
            self.report(violations, Some(index));
        }
        self.report(at_boundary.into_iter().map(lifetime_violation), None);
        for output in &flow.outputs {
            self.boundary_tensor(output)?;
        }
        self.queues()?;

        let found = self.tables.walk(&flow.program.table)?;
        self.report(found.inconsistencies, None);
        // A missing list, such as `inputs`, usually causes other findings, such as undefined
        // tensors. So report the program's own missing fields only if nothing else was found.
        if self.findings.is_empty() {
            self.report(found.runtime_violations, None);
        }
        Ok(self.findings)
    }

    fn inputs(&mut self) -> Result<()> {
        let mut ids = HashSet::default();
        for input in &self.flow.inputs {
            let id = input.tensor.id;
            self.resources.add_buffer(id);
            if !ids.insert(id) && self.tables.checks_runtime {
                self.report(
                    [Violation::new(Rule::Signature, format!("%{id} is an input twice"))],
                    None,
                );
            }
            self.boundary_tensor(input)?;
        }
        Ok(())
    }

    fn boundary_tensor(&mut self, used: &Use<'a>) -> Result<()> {
        let mut violations = Vec::from_iter(self.tables.tensor(&used.tensor).err());
        if let Some(reference) = &used.tensor.reference {
            let found = self.tables.walk(reference)?;
            violations.extend(found.inconsistencies.into_iter().chain(found.runtime_violations));
        }
        self.report(violations.into_iter().next(), None);
        Ok(())
    }

    fn queues(&mut self) -> Result<()> {
        if self.tables.checks_runtime {
            for device in self.flow.program.table.tables("device_programs")? {
                self.report(queue_count(device.tables("command_queues")?.len()).err(), None);
            }
        }
        Ok(())
    }

    /// Returns an operation's first violation. Lifetime problems are found separately.
    fn operation(&mut self, operation: &Operation<'a>) -> Result<Option<Violation>> {
        match &operation.body {
            Body::Missing => {
                return Ok(Some(Violation::new(Rule::EmptyOperation, "it has no type")));
            }
            Body::Damaged(error) => return Ok(Some(Violation::new(Rule::Format, error))),
            _ => {}
        }
        let found = self.tables.walk(&operation.step.table)?;
        let mut violations = Vec::from_iter(wrong_call(operation, self.flows));
        violations.extend(missing_library(operation, &self.libraries)?);
        violations.extend(found.inconsistencies);
        for used in &operation.uses {
            violations.extend(self.tables.tensor(&used.tensor).err());
        }
        let checks_runtime = self.tables.checks_runtime;
        if self.flow.program.is_ttnn() {
            violations.extend(apply_rule(operation, self.tables.date, checks_runtime)?.err());
            violations.extend(self.misplaced_operand(operation)?.filter(|_| checks_runtime));
        } else if let Some(command) = operation.table().filter(|_| checks_runtime) {
            violations.extend(self.resources.violation(&command)?);
            self.resources.record(&command)?;
        }
        Ok(violations.into_iter().chain(found.runtime_violations).next())
    }

    /// Returns a violation if `operation` reads a tensor that was created on the host, although the
    /// tensor's descriptor places it on the device.
    fn misplaced_operand(&mut self, operation: &Operation<'a>) -> Result<Option<Violation>> {
        if creates_on_host(operation)? {
            let on_device = operation.results().filter(|used| used.tensor.desc.memory.is_device());
            self.left_on_host.extend(on_device.map(|used| used.tensor.id));
        }
        if self.left_on_host.is_empty() {
            return Ok(None);
        }
        let mut reads = operation.operands().filter(|used| used.role != Role::Frees);
        Ok(reads.find(|used| self.left_on_host.remove(&used.tensor.id)).map(|used| {
            let id = used.tensor.id;
            let message =
                format!("%{id} is on the host, since the operation that made it has no device");
            Violation::new(Rule::Placement, message)
        }))
    }
}

/// Checks the shapes of a TTNN operation from a revision of this `date`. If `checks_runtime` is
/// set, also checks that today's runtime can run the operation.
fn apply_rule(operation: &Operation<'_>, date: &str, checks_runtime: bool) -> Result<Checked> {
    let spec = operation.spec;
    if spec.result_rule.is_none() {
        return Ok(Ok(()));
    }
    let reads = operation.operands().filter(|used| used.role == Role::Reads);
    let call = Call {
        operands: reads.map(|used| &*used.tensor.desc).collect(),
        result: operation.results().next().map(|used| &*used.tensor.desc),
        attributes: match operation.table() {
            Some(table) => AttributeSource::Table(table),
            None => AttributeSource::Text(operation.attributes()?),
        },
    };
    let checked = rules::shapes_agree_as_of(date, spec, &call);
    Ok(if checks_runtime {
        checked.and_then(|()| rules::runtime::can_run(spec, &call))
    } else {
        checked
    })
}

/// Whether the operation creates its result on the host because its `device` field is absent.
fn creates_on_host(operation: &Operation<'_>) -> Result<bool> {
    let Some(table) = operation.table().filter(|_| operation.spec.defaults_to_host) else {
        return Ok(false);
    };
    Ok(table.def().field("device").is_some() && table.child(&["device"])?.is_none())
}

/// The ids of the dynamic libraries in the `dylibs` fields of `holders`, which are a program's
/// table and the file's root table.
fn library_ids(holders: [&Table<'_>; 2]) -> Result<HashSet<i64>> {
    let mut ids = HashSet::default();
    for holder in holders {
        for library in holder.tables("dylibs")? {
            ids.extend(library.int("dylib_id")?);
        }
    }
    Ok(ids)
}

fn missing_library(
    operation: &Operation<'_>,
    libraries: &HashSet<i64>,
) -> Result<Option<Violation>> {
    let Some(table) = operation.table() else { return Ok(None) };
    let missing = table.int("dylib_id")?.filter(|id| !libraries.contains(id));
    Ok(missing.map(|id| {
        Violation::new(Rule::MissingLibrary, format!("no library has the dylib_id {id}"))
    }))
}

fn wrong_call(operation: &Operation<'_>, flows: &[Dataflow<'_>]) -> Option<Violation> {
    let count = flows.len();
    if let Some(missing) = operation.callees.iter().find(|&&callee| callee >= count) {
        let message = format!("it calls program {missing}, but the file has {count} programs");
        return Some(Violation::new(Rule::MissingProgram, message));
    }
    let callee = &flows[*operation.callees.first().filter(|_| operation.spec.is_plain_call)?];
    let sides = [
        ("inputs", operation.operands().count(), callee.inputs.len()),
        ("outputs", operation.results().count(), callee.outputs.len()),
    ];
    let (side, given, wanted) = sides.into_iter().find(|(_, given, wanted)| given != wanted)?;
    let message = format!("it has {given} {side}, but {} has {wanted}", callee.program.name);
    Some(Violation::new(Rule::Signature, message))
}
