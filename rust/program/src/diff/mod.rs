//! Compares two files of any two revisions.

mod align;
mod fields;
mod keys;
mod program;

use std::collections::VecDeque;

use fields::Comparer;
pub use fields::FieldDifference;
pub(crate) use fields::same_table;
use foldhash::HashMap;
use serde::Serialize;
use ttflat_flat::Binary;
use ttflat_flat::read::check_expansion;
use ttflat_support::{Kind, Result, error};

use crate::model::{Program, programs_within};

/// A program or operation that was added, removed or changed, or a field outside any program.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Difference<'a> {
    /// `added`, `removed` or `changed`.
    pub kind: &'static str,
    /// The name of the program.
    pub program: Option<&'a str>,
    /// The name of the operation, or the path of a field outside any program.
    pub name: Option<String>,
    /// The operation's position in the first file's program.
    pub a: Option<usize>,
    /// Its position in the second's.
    pub b: Option<usize>,
    /// Where in the source it came from.
    pub location: Option<&'a str>,
    /// What changed.
    pub fields: Vec<FieldDifference>,
}

/// What differs between two programs, two descriptors, or a program's descriptor and a machine's.
///
/// For programs, ids, debug text, goldens and the compiler's version do not count. If either is an
/// outline, operations are compared by their MLIR text.
pub fn diff<'a>(a: &'a Binary, b: &'a Binary, max_expansion: usize) -> Result<Vec<Difference<'a>>> {
    let (kinds, roots) = ([a.kind(), b.kind()], [a.root()?, b.root()?]);
    let has_machine = kinds.contains(&Kind::Ttsys);
    if !has_machine && a.kind() != b.kind() {
        return Err(error!(
            Value,
            "a .{} file cannot be compared with a .{} file",
            a.kind(),
            b.kind()
        ));
    }
    let within = |binary: &'a Binary| {
        programs_within(binary, max_expansion).map_err(|error| error.in_file(binary.path()))
    };
    let (old, new, mut comparer) = (within(a)?, within(b)?, Comparer::default());
    if kinds == [Kind::Ttsys; 2] {
        roots.into_iter().try_for_each(|root| check_expansion(root, max_expansion))?;
        comparer.tables(&roots[0], &roots[1])?;
    } else {
        comparer.field(&roots[0], &roots[1], "system_desc")?;
        comparer.field(&roots[0], &roots[1], "dylibs")?;
    }
    let outside = |field: FieldDifference| Difference {
        kind: "changed",
        name: Some(field.path.clone()),
        fields: vec![field],
        ..Default::default()
    };
    let mut found: Vec<_> = comparer.found.into_iter().map(outside).collect();
    if has_machine {
        return Ok(found);
    }
    let partners = pair_programs(&old, &new);
    let mut differ = program::Differ::new(&partners, !(a.is_exact() && b.is_exact()));
    let whole = |kind, program: &Program<'a>| Difference {
        kind,
        program: Some(program.name),
        ..Default::default()
    };
    let mut is_paired = vec![false; new.len()];
    for (program, partner) in old.iter().zip(&partners) {
        match *partner {
            Some(index) => {
                is_paired[index] = true;
                differ.programs(program, &new[index], &mut found)?;
            }
            None => found.push(whole("removed", program)),
        }
    }
    found.extend(
        new.iter()
            .filter(|program| !is_paired[program.index])
            .map(|program| whole("added", program)),
    );
    Ok(found)
}

/// For each old program, the new one of the same name. If as many are left over on each side,
/// those were renamed.
fn pair_programs(old: &[Program<'_>], new: &[Program<'_>]) -> Vec<Option<usize>> {
    let mut by_name = HashMap::<_, VecDeque<_>>::default();
    new.iter()
        .for_each(|program| by_name.entry(program.name).or_default().push_back(program.index));
    let mut partners: Vec<_> =
        old.iter().map(|program| by_name.get_mut(program.name)?.pop_front()).collect();
    if old.len() == new.len() {
        let mut left: Vec<_> = by_name.into_values().flatten().collect();
        left.sort_unstable();
        partners
            .iter_mut()
            .filter(|partner| partner.is_none())
            .zip(left)
            .for_each(|(partner, index)| *partner = Some(index));
    }
    partners
}
