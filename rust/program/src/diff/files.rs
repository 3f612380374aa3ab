//! Compares two files: first their system descriptors, and then each pair of programs.

use std::collections::VecDeque;

use foldhash::HashMap;
use ttflat_catalog::{Binary, Kind};
use ttflat_flat::read::check_expansion;
use ttflat_support::warnings::warn;
use ttflat_support::{Result, error};

use super::fields::FieldComparer;
use super::program::{Difference, ProgramComparer};
use crate::model::{Dataflow, DataflowReader, Program, module_text, programs_within};

/// What differs between two files, and what could not be compared.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Comparison<'a> {
    /// The differences, in the order of the first file.
    pub differences: Vec<Difference<'a>>,
    /// The number of constants that were not compared, because the MLIR text of one of the files
    /// leaves out their values.
    pub uncompared_constants: usize,
    /// The number of operations that were compared as plain text, because their MLIR could not be
    /// parsed. They are counted in each file, and this is the larger count.
    pub unparsed_operations: usize,
    /// Whether kernels were left out of the comparison. That happens with outlines of `.ttm` files,
    /// because MLIR text does not include kernels.
    pub has_uncompared_kernels: bool,
    /// The dataflow of every program, for each of the two files.
    pub(super) flows: [Vec<Dataflow<'a>>; 2],
    /// For each program of the first file, the position of the matching program in the second.
    pub(super) partners: Vec<Option<usize>>,
}

impl Comparison<'_> {
    /// A sentence for each kind of content that could not be compared.
    fn omissions(&self) -> Vec<String> {
        let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let mut omissions = Vec::new();
        if self.uncompared_constants > 0 {
            omissions.push(format!(
                "the values of {} could not be compared, because the file's MLIR does not show them",
                counted(self.uncompared_constants, "constant")
            ));
        }
        if self.unparsed_operations > 0 {
            omissions.push(format!(
                "the wiring and constants of {} could not be compared, for want of MLIR text \
                 that can be parsed",
                counted(self.unparsed_operations, "operation")
            ));
        }
        if self.has_uncompared_kernels {
            omissions.push("kernels and buffers could not be compared in an outline".to_owned());
        }
        omissions
    }
}

/// Compares two binaries. If either is a `.ttsys` file, only the system descriptors are compared.
///
/// For programs, tensor ids, debug text, goldens and the compiler's version are ignored. If either
/// file is an outline, both are compared by their MLIR text, and a warning names whatever that text
/// leaves out. If something could not be compared and no difference was found elsewhere, the result
/// is an error, because the files may still differ.
pub fn compare<'a>(a: &'a Binary, b: &'a Binary, max_expansion: usize) -> Result<Comparison<'a>> {
    let has_descriptor = a.kind() == Kind::Ttsys || b.kind() == Kind::Ttsys;
    if !has_descriptor && a.kind() != b.kind() {
        let (a, b) = (a.kind(), b.kind());
        return Err(error!(Value, "a .{a} file cannot be compared with a .{b} file"));
    }
    let old = programs_within(a, max_expansion).map_err(|error| error.in_file(a.path()))?;
    let new = programs_within(b, max_expansion).map_err(|error| error.in_file(b.path()))?;
    let mut differences = differences_outside_programs(a, b, max_expansion)?;
    if has_descriptor {
        return Ok(Comparison { differences, ..Comparison::default() });
    }

    let by_text = !(a.is_exact() && b.is_exact());
    let flows = [read_all(a, &old, by_text)?, read_all(b, &new, by_text)?];
    let partners = pair_programs(&old, &new);
    let modules = if by_text { Some([module_of(a, &old)?, module_of(b, &new)?]) } else { None };
    let mut comparer = ProgramComparer::new(&partners, modules);
    let whole = |kind, name| Difference { kind, program: Some(name), ..Default::default() };
    let mut is_paired = vec![false; new.len()];
    for (flow, &partner) in flows[0].iter().zip(&partners) {
        match partner {
            Some(index) => {
                is_paired[index] = true;
                comparer.programs(flow, &flows[1][index], &mut differences)?;
            }
            None => differences.push(whole("removed", flow.program.name)),
        }
    }
    for program in new.iter().filter(|program| !is_paired[program.index]) {
        differences.push(whole("added", program.name));
    }

    let uncompared_constants = comparer.uncompared_constants;
    let mut comparison = Comparison { differences, flows, partners, ..Comparison::default() };
    if by_text && a.bytes() != b.bytes() {
        let unparsed =
            |flows: &Vec<Dataflow<'_>>| flows.iter().map(Dataflow::unknown_operations).sum();
        comparison.uncompared_constants = uncompared_constants;
        comparison.unparsed_operations = comparison.flows.iter().map(unparsed).max().unwrap_or(0);
        comparison.has_uncompared_kernels = a.kind() == Kind::Ttm;
    }
    let omissions = comparison.omissions();
    if comparison.differences.is_empty() && !omissions.is_empty() {
        return Err(error!(
            Revision,
            "no difference was found, but {}; add the outline's schema with `ttflat schema add`",
            omissions.join(", and ")
        ));
    }
    omissions.iter().try_for_each(warn)?;
    Ok(comparison)
}

fn module_of<'a>(binary: &'a Binary, programs: &[Program<'a>]) -> Result<&'a str> {
    programs.first().map_or(Ok(""), |program| module_text(&binary.root()?, program))
}

fn read_all<'a>(
    binary: &'a Binary,
    programs: &[Program<'a>],
    by_text: bool,
) -> Result<Vec<Dataflow<'a>>> {
    let mut reader = if by_text {
        DataflowReader::of_text(binary, programs)?
    } else {
        DataflowReader::new(binary, programs)?
    };
    let flows: Result<_> = programs.iter().map(|program| reader.read(program)).collect();
    flows.map_err(|error| error.in_file(binary.path()))
}

fn differences_outside_programs<'a>(
    a: &Binary,
    b: &Binary,
    max_expansion: usize,
) -> Result<Vec<Difference<'a>>> {
    let (old, new) = (a.root()?, b.root()?);
    let mut comparer = FieldComparer::default();
    if a.kind() == Kind::Ttsys && b.kind() == Kind::Ttsys {
        check_expansion(old, max_expansion)?;
        check_expansion(new, max_expansion)?;
        comparer.tables(&old, &new)?;
    } else {
        comparer.field(&old, &new, "system_desc")?;
        comparer.field(&old, &new, "dylibs")?;
    }
    let differences = comparer.take_found().into_iter().map(|field| Difference {
        kind: "changed",
        name: Some(field.path.clone()),
        fields: vec![field],
        ..Default::default()
    });
    Ok(differences.collect())
}

/// For each old program, finds the new program of the same name. If both files have the same number
/// of programs, the unmatched ones are taken to be renamed and are paired in order.
fn pair_programs(old: &[Program<'_>], new: &[Program<'_>]) -> Vec<Option<usize>> {
    let mut by_name = HashMap::<_, VecDeque<_>>::default();
    for program in new {
        by_name.entry(program.name).or_default().push_back(program.index);
    }
    let mut partners: Vec<_> =
        old.iter().map(|program| by_name.get_mut(program.name)?.pop_front()).collect();
    if old.len() == new.len() {
        let mut left_over: Vec<_> = by_name.into_values().flatten().collect();
        left_over.sort_unstable();
        let unpaired = partners.iter_mut().filter(|partner| partner.is_none());
        for (partner, index) in unpaired.zip(left_over) {
            *partner = Some(index);
        }
    }
    partners
}
