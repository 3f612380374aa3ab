//! Checks one program, and gives each finding its place.

use foldhash::HashSet;
use ttflat_flat::read::Table;
use ttflat_support::{Finding, Result, cancel};

use super::calls::{library_ids, missing_library, wrong_call};
use super::operations::{KnownRules, apply_rule, creates_on_host};
use super::tables::TableChecker;
use crate::model::{
    Body, Dataflow, LifetimeFault, LifetimeProblem, Operation, Role, Use, lifetime_problems,
};
use crate::rules::commands::{Resources, queue_count};
use crate::rules::{Rule, Violation};

pub(super) struct ProgramChecker<'c, 'a> {
    root: &'c Table<'a>,
    flows: &'c [Dataflow<'a>],
    flow: &'c Dataflow<'a>,
    tables: &'c mut TableChecker,
    rules: KnownRules,
    libraries: HashSet<i64>,
    resources: Resources,
    /// Tensors whose descriptor says the device, but which were made on the host.
    left_on_host: HashSet<u32>,
    findings: Vec<Finding>,
}

/// A finding about the program of `flow`, at one of its operations or else as a whole.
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
        LifetimeFault::Undefined => "undefined-tensor",
        LifetimeFault::FreedBy(_) => "use-after-free",
        LifetimeFault::Conflict { .. } => "conflicting-descriptor",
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
            rules: KnownRules::default(),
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

    /// An operation is reported for its tensors' lifetimes, or else for its first other fault,
    /// because one mistake tends to break several rules.
    pub fn run(mut self) -> Result<Vec<Finding>> {
        let flow = self.flow;
        self.libraries = library_ids([&flow.program.table, self.root])?;
        let problems = lifetime_problems(flow)?;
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
                Err(error) => Some(Violation::new("format", error)),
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
        // An absent list is mostly the cause of whatever else was found.
        if self.findings.is_empty() {
            self.report(found.refusals, None);
        }
        Ok(self.findings)
    }

    fn inputs(&mut self) -> Result<()> {
        let mut ids = HashSet::default();
        for input in &self.flow.inputs {
            let id = input.tensor.id;
            self.resources.add_buffer(id);
            if !ids.insert(id) && self.tables.is_current {
                self.report(
                    [Violation::new("signature", format!("%{id} is an input twice"))],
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
            violations.extend(found.inconsistencies.into_iter().chain(found.refusals));
        }
        self.report(violations.into_iter().next(), None);
        Ok(())
    }

    fn queues(&mut self) -> Result<()> {
        if self.tables.is_current {
            for device in self.flow.program.table.tables("device_programs")? {
                self.report(queue_count(device.tables("command_queues")?.len()).err(), None);
            }
        }
        Ok(())
    }

    /// The first fault of an operation, apart from lifetimes.
    fn operation(&mut self, operation: &Operation<'a>) -> Result<Option<Violation>> {
        match &operation.body {
            Body::Missing => return Ok(Some(Violation::new("empty-operation", "it has no type"))),
            Body::Damaged(error) => return Ok(Some(Violation::new("format", error))),
            _ => {}
        }
        let found = self.tables.walk(&operation.step.table)?;
        let mut violations = Vec::from_iter(wrong_call(operation, self.flows));
        violations.extend(missing_library(operation, &self.libraries)?);
        violations.extend(found.inconsistencies);
        for used in &operation.uses {
            violations.extend(self.tables.tensor(&used.tensor).err());
        }
        let is_current = self.tables.is_current;
        if self.flow.program.is_ttnn() {
            let rule = self.rules.of(operation)?;
            if let Some(rule) = rule {
                violations.extend(apply_rule(rule, operation, is_current)?.err());
            }
            violations.extend(self.follow_devices(rule, operation)?.filter(|_| is_current));
        } else if let Some(command) = operation.table().filter(|_| is_current) {
            violations.extend(self.resources.violation(&command)?);
            self.resources.record(&command)?;
        }
        Ok(violations.into_iter().chain(found.refusals).next())
    }

    /// Finds a read of a tensor that is on the host although its descriptor says otherwise.
    fn follow_devices(
        &mut self,
        rule: Option<&Rule>,
        operation: &Operation<'a>,
    ) -> Result<Option<Violation>> {
        if creates_on_host(rule, operation)? {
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
            Violation::new("placement", message)
        }))
    }
}
