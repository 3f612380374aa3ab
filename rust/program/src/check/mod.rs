//! Finds what a verifier cannot: a well-formed file that makes no sense.
//!
//! A rule applies only where the revision has its fields.

mod lifetimes;
mod placement;
pub(crate) mod shapes;

use foldhash::HashSet;
use serde::Serialize;
use ttflat_flat::Binary;
use ttflat_flat::read::{Table, Walker};
use ttflat_flat::schema::Type;
use ttflat_support::{Kind, Result, quoted};

use crate::inspect::{Payload, element_of, goldens};
use crate::model::{Program, Step, programs};

/// One problem, and as much of its place as applies.
#[derive(Clone, Debug, Serialize)]
pub struct Finding<'a> {
    /// `error`, or `warning` for what could not be checked.
    pub severity: &'static str,
    /// The rule that found it.
    pub rule: &'static str,
    /// What is wrong.
    pub message: String,
    /// The name of the program.
    pub program: Option<&'a str>,
    /// The position of the operation in it.
    pub operation: Option<usize>,
    /// The name of the operation.
    pub name: Option<&'a str>,
    /// Where in the source the operation came from.
    pub location: Option<&'a str>,
}

/// Rules, and what each has to say, at the place being checked.
type Problems = Vec<(&'static str, String)>;

struct Checker<'a> {
    findings: Vec<Finding<'a>>,
    problems: Problems,
    walker: Walker,
    grids: placement::Grids,
}

/// Checks a binary without touching its payloads. A shared table is reported at its first use.
pub fn check(binary: &Binary) -> Result<Vec<Finding<'_>>> {
    let (root, programs) = (binary.root()?, programs(binary)?);
    let grids = placement::Grids::of(&root)?;
    let mut checker = Checker {
        findings: Vec::new(),
        problems: Vec::new(),
        walker: Walker::new(binary.bytes()),
        grids,
    };
    let is_whole = binary.is_exact() || binary.kind() == Kind::Ttsys;
    if let Some(warning) = binary.warning() {
        let rule = if binary.is_exact() { "revision" } else { "outline" };
        let unread = if is_whole { "" } else { "its operations were not checked: " };
        checker.problems.push((rule, format!("{unread}{warning}")));
        checker.place(None, None)?;
        checker.findings[0].severity = "warning";
    }
    for program in programs.iter().filter(|_| is_whole) {
        checker.program(program, programs.len(), &root)?;
    }
    for golden in goldens(binary)? {
        if let Some(problem) = wrong_length(&golden.payload) {
            let message =
                format!("the golden {} of device {}: {problem}", quoted(golden.key), golden.index);
            checker.problems.push(("payload-length", message));
            checker.place(Some(golden.program), None)?;
        }
    }
    checker.tables(&root).map_err(|error| error.in_table(root.def().short_name()))?;
    checker.place(None, None)?;
    Ok(checker.findings)
}

fn wrong_length(payload: &Payload<'_>) -> Option<String> {
    element_of(payload.dtype)?;
    Some(payload.as_array().err()?.message().to_owned())
}

impl<'a> Checker<'a> {
    /// Turns the problems so far into findings at a place.
    fn place(&mut self, program: Option<&'a str>, step: Option<(usize, &Step<'a>)>) -> Result<()> {
        for (rule, message) in self.problems.drain(..) {
            let (operation, name, location) = match step {
                Some((index, step)) => (
                    Some(index),
                    step.name()?,
                    Some(step.location()?).filter(|text| !text.is_empty()),
                ),
                None => (None, None, None),
            };
            self.findings.push(Finding {
                severity: "error",
                rule,
                message,
                program,
                operation,
                name,
                location,
            });
        }
        Ok(())
    }

    fn program(
        &mut self,
        program: &Program<'a>,
        program_count: usize,
        root: &Table<'a>,
    ) -> Result<()> {
        let mut lifetimes = lifetimes::Lifetimes::new(program);
        for input in program.boundary("inputs")? {
            lifetimes.touch(&input, None, &mut self.problems)?;
            self.tables(&input.reference)?;
        }
        self.place(Some(program.name), None)?;
        let mut libraries = None;
        for (index, step) in program.steps()?.iter().enumerate() {
            let checked = step.body().and_then(|body| {
                let Some(body) = body else {
                    self.problems.push(("empty-operation", "it has no type".to_owned()));
                    return Ok(());
                };
                lifetimes.step(step, index, &mut self.problems)?;
                self.calls(&body, program_count, || [program.table, *root], &mut libraries)?;
                self.tables(&body)
            });
            if let Err(error) = checked {
                self.problems.push(("format", error.to_string()));
            }
            self.place(Some(program.name), Some((index, step)))?;
        }
        for output in program.boundary("outputs")? {
            lifetimes.touch(&output, None, &mut self.problems)?;
            self.tables(&output.reference)?;
        }
        self.place(Some(program.name), None)
    }

    fn calls(
        &mut self,
        body: &Table<'a>,
        program_count: usize,
        holders: impl Fn() -> [Table<'a>; 2],
        libraries: &mut Option<HashSet<Option<i64>>>,
    ) -> Result<()> {
        for field in body.def().fields().iter().filter(|field| matches!(field.ty, Type::Scalar(_)))
        {
            let (name, Some(number)) = (field.name, body.get(field)?.int()) else { continue };
            if (name.ends_with("program_id") || name.ends_with("program_idx"))
                && number >= program_count as i64
            {
                let message =
                    format!("{name} is {number}, but the file has {program_count} programs");
                self.problems.push(("missing-program", message));
            }
            if name == "dylib_id" {
                if libraries.is_none() {
                    let [own, shared] = holders().map(|holder| holder.tables("dylibs"));
                    *libraries = Some(
                        own?.iter()
                            .chain(&shared?)
                            .map(|library| library.int(name))
                            .collect::<Result<_>>()?,
                    );
                }
                if libraries.as_ref().is_some_and(|ids| !ids.contains(&Some(number))) {
                    self.problems
                        .push(("missing-library", format!("no library has the dylib_id {number}")));
                }
            }
        }
        Ok(())
    }

    /// Applies the rules that need one table alone, to all below `top` that are new.
    fn tables(&mut self, top: &Table<'a>) -> Result<()> {
        let (problems, grids) = (&mut self.problems, &self.grids);
        self.walker.walk(top, &mut |table| {
            if let Err(error) = read_enums(table) {
                problems.push(("format", error.in_table(table.def().short_name()).to_string()));
                return Ok(());
            }
            match table.def().short_name() {
                "ConstantOp" | "HostAllocCommand" => {
                    let problem = Payload::of(table)?.and_then(|payload| wrong_length(&payload));
                    problems.extend(problem.map(|problem| ("payload-length", problem)));
                }
                name => placement::check(table, name, grids, problems)?,
            }
            problems.extend(shapes::check(table)?);
            Ok(())
        })
    }
}

/// The verifier leaves the numbers of enums to whoever reads them.
fn read_enums(table: &Table<'_>) -> Result<()> {
    for field in
        table.def().fields().iter().filter(|field| matches!(field.ty.element(), Type::Enum(_)))
    {
        let mut elements = table.get(field)?.vector().into_iter().flat_map(|vector| vector.iter());
        elements
            .try_for_each(|element| element.map(drop))
            .map_err(|error| error.in_field(field.name))?;
    }
    Ok(())
}
