//! Compares two programs, so that one inserted operation is one difference.

use ttflat_flat::read::Table;
use ttflat_flat::schema::changes::{canonical_member, canonical_type};
use ttflat_support::{Result, quoted};

use super::Difference;
use super::align::align;
use super::fields::Comparer;
use super::keys::{Flow, Hasher, Keyed, Origin, Source, hash, neutral_text};
use crate::model::{Operand, Program};

pub(super) struct Differ<'p> {
    /// For each old program, the position of the new one.
    partners: &'p [Option<usize>],
    by_text: bool,
    hashers: [Hasher; 2],
    comparer: Comparer,
}

/// For each step of each side, the step of the other side that it is paired with.
struct Pairing([Vec<Option<u32>>; 2]);

impl Pairing {
    fn of(flows: &[Flow<'_>; 2]) -> Self {
        let mut pairing = Self(flows.each_ref().map(|flow| vec![None; flow.steps.len()]));
        let step = |side: usize, index: usize| &flows[side].steps[index];
        let pick = |side, range: std::ops::Range<usize>, frees| {
            range.filter(|&index| step(side, index).only_frees == frees).collect::<Vec<_>>()
        };
        let level = |level: usize| move |side, index| step(side, index).keys[level];
        let ends = (flows[0].steps.len(), flows[1].steps.len());
        let (old, new) = (pick(0, 0..ends.0, false), pick(1, 0..ends.1, false));
        // Locations tell like operations apart, but mislead where they count positions.
        let (mut pairs, mut without_locations) = (Vec::new(), Vec::new());
        align(&old, &new, &[&level(0), &level(1), &level(2), &level(3)], &mut pairs);
        let equal = |pairs: &[(usize, usize)]| {
            pairs.iter().filter(|&&(a, b)| level(2)(0, a) == level(2)(1, b)).count()
        };
        if equal(&pairs) < old.len().min(new.len()) {
            align(&old, &new, &[&level(0), &level(2), &level(3)], &mut without_locations);
            if equal(&without_locations) > equal(&pairs) {
                pairs = without_locations;
            }
        }
        pairing.add(&pairs);

        // Deallocations all look alike, so they go by what they free, which is known only now.
        let freed = |side, index| {
            hash(
                step(side, index)
                    .sources
                    .first()
                    .map(|source| pairing.shared_origin(side, source.origin)),
            )
        };
        let (mut start, mut frees) = ((0, 0), Vec::new());
        for &end in pairs.iter().chain([&ends]) {
            align(
                &pick(0, start.0..end.0, true),
                &pick(1, start.1..end.1, true),
                &[&freed, &level(3)],
                &mut frees,
            );
            start = (end.0 + 1, end.1 + 1);
        }
        pairing.add(&frees);
        pairing
    }

    fn add(&mut self, pairs: &[(usize, usize)]) {
        for &(a, b) in pairs {
            (self.0[0][a], self.0[1][b]) = (Some(b as u32), Some(a as u32));
        }
    }

    /// An origin in the terms of the first side; `None` if its step has no partner.
    fn shared_origin(&self, side: usize, origin: Origin) -> Option<Origin> {
        let Origin::Step(step, place) = origin else { return Some(origin) };
        self.0[side][step as usize]
            .map(|partner| Origin::Step(if side == 0 { step } else { partner }, place))
    }

    /// A tensor from an added or removed step is part of that difference, not one of its own.
    fn is_rewired(&self, a: Source, b: Source) -> bool {
        let origins = self.shared_origin(0, a.origin).zip(self.shared_origin(1, b.origin));
        origins.is_some_and(|(x, y)| x != y) && a.history != b.history
    }
}

fn describe(source: Source) -> Option<String> {
    Some(match source.origin {
        Origin::Nowhere => "a new tensor".to_owned(),
        Origin::Input(index) => format!("input {index}"),
        Origin::Step(index, _) => format!("a result of operation {index}"),
    })
}

impl<'p> Differ<'p> {
    pub fn new(partners: &'p [Option<usize>], by_text: bool) -> Self {
        Self { partners, by_text, hashers: Default::default(), comparer: Comparer::for_programs() }
    }

    pub fn programs<'a>(
        &mut self,
        a: &Program<'a>,
        b: &Program<'a>,
        found: &mut Vec<Difference<'a>>,
    ) -> Result<()> {
        let flows =
            [self.hashers[0].flow(a, self.by_text)?, self.hashers[1].flow(b, self.by_text)?];
        let pairing = Pairing::of(&flows);
        self.signatures([a, b], &flows, &pairing)?;
        let mut add = |kind, places: [Option<usize>; 2], comparer: &mut Comparer| {
            let fields = std::mem::take(&mut comparer.found);
            if kind != "changed" || !fields.is_empty() {
                let step =
                    (0..2).rev().find_map(|side| Some(flows[side].steps[places[side]?].step));
                let name = step.map_or(Ok(None), |step| step.name())?.map(str::to_owned);
                let location =
                    step.map(|step| step.location()).transpose()?.filter(|text| !text.is_empty());
                found.push(Difference {
                    kind,
                    program: Some(b.name),
                    name,
                    a: places[0],
                    b: places[1],
                    location,
                    fields,
                });
            }
            Result::<()>::Ok(())
        };
        add("changed", [None, None], &mut self.comparer)?;
        let mut next = 0;
        for (index, old) in flows[0].steps.iter().enumerate() {
            let Some(partner) = pairing.0[0][index].map(|partner| partner as usize) else {
                add("removed", [Some(index), None], &mut self.comparer)?;
                continue;
            };
            (next..partner)
                .try_for_each(|added| add("added", [None, Some(added)], &mut self.comparer))?;
            next = partner + 1;
            self.steps(old, &flows[1].steps[partner], &pairing)?;
            add("changed", [Some(index), Some(partner)], &mut self.comparer)?;
        }
        (next..flows[1].steps.len())
            .try_for_each(|added| add("added", [None, Some(added)], &mut self.comparer))
    }

    fn signatures(
        &mut self,
        [a, b]: [&Program<'_>; 2],
        flows: &[Flow<'_>; 2],
        pairing: &Pairing,
    ) -> Result<()> {
        for field in ["name", "private", "mesh_shape", "dylibs"] {
            self.comparer.field(&a.table, &b.table, field)?;
        }
        for side in ["inputs", "outputs"] {
            let (old, new) = (a.boundary(side)?, b.boundary(side)?);
            self.comparer.inside(Ok(side), |comparer| {
                if old.len() != new.len() {
                    comparer.report(
                        Some(format!("{} tensors", old.len())),
                        Some(format!("{} tensors", new.len())),
                    );
                    return Ok(());
                }
                old.iter().zip(&new).enumerate().try_for_each(|(index, (old, new))| {
                    let sources =
                        (side == "outputs").then(|| [0, 1].map(|side| flows[side].outputs[index]));
                    comparer.inside(Err(index), |comparer| {
                        operand(comparer, [old, new], sources, pairing)
                    })
                })
            })?;
        }
        Ok(())
    }

    fn steps(&mut self, a: &Keyed<'_>, b: &Keyed<'_>, pairing: &Pairing) -> Result<()> {
        let bodies = if self.by_text { None } else { a.step.body()?.zip(b.step.body()?) };
        let Some((old, new)) = bodies
            .filter(|(old, new)| canonical_type(old.def().name) == canonical_type(new.def().name))
        else {
            let texts = [neutral_text(&a.step)?, neutral_text(&b.step)?];
            if texts[0] != texts[1] {
                let common =
                    texts[0].chars().zip(texts[1].chars()).take_while(|(x, y)| x == y).count();
                let [x, y] = texts.map(|text| {
                    Some(quoted(&text.chars().skip(common.saturating_sub(24)).collect::<String>()))
                });
                self.comparer.report_inside(Ok("mlir"), x, y);
            }
            return Ok(());
        };
        self.comparer.tables(&old, &new)?;
        self.callees(&old, &new)?;
        let (old_operands, new_operands) = (a.step.operands()?, b.step.operands()?);
        let name = |operand: &Operand| canonical_member(old.def().name, operand.field);
        let mut unpaired: Vec<_> = new_operands.iter().zip(&b.sources).rev().collect();
        for (old, &source) in old_operands.iter().zip(&a.sources) {
            let partner = unpaired
                .iter()
                .rposition(|(new, _)| name(new) == name(old))
                .map(|index| unpaired.remove(index));
            match partner {
                Some((new, &other)) => self.comparer.inside(Ok(old.field), |comparer| {
                    operand(comparer, [old, new], Some([source, other]), pairing)
                })?,
                None => self.comparer.report_inside(Ok(old.field), describe(source), None),
            }
        }
        for (new, &source) in unpaired.into_iter().rev() {
            self.comparer.report_inside(Ok(new.field), None, describe(source));
        }
        Ok(())
    }

    /// A program's number may change, as long as it is still the same program.
    fn callees(&mut self, a: &Table<'_>, b: &Table<'_>) -> Result<()> {
        let is_call = |name: &str| name.ends_with("program_id") || name.ends_with("program_idx");
        for field in a.def().fields().iter().filter(|field| is_call(field.name)) {
            let (Some(old), Some(new)) = (a.get(field)?.int(), b.int(field.name)?) else {
                continue;
            };
            if self
                .partners
                .get(old as usize)
                .map_or(old != new, |partner| *partner != Some(new as usize))
            {
                let [old, new] = [old, new].map(|index| Some(format!("program {index}")));
                self.comparer.report_inside(Ok(field.name), old, new);
            }
        }
        Ok(())
    }
}

/// A tensor's descriptor is compared where it first appears, and after that only its origin.
fn operand(
    comparer: &mut Comparer,
    [a, b]: [&Operand<'_>; 2],
    sources: Option<[Source; 2]>,
    pairing: &Pairing,
) -> Result<()> {
    match sources.filter(|sources| sources.iter().any(|source| source.origin != Origin::Nowhere)) {
        Some([old, new]) if pairing.is_rewired(old, new) => {
            comparer.report(describe(old), describe(new))
        }
        Some(_) => {}
        None => comparer.descriptors(&a.reference, &b.reference)?,
    }
    Ok(())
}
