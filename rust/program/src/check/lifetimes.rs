//! Follows each tensor and buffer from where it is defined to where it is freed.

use foldhash::HashMap;
use ttflat_flat::read::Table;
use ttflat_support::Result;

use super::Problems;
use crate::diff::same_table;
use crate::model::{Operand, Program, Role, Step, TensorType};

struct Life<'a> {
    reference: Table<'a>,
    /// The step that freed it, and that step's queue.
    freed: Option<(usize, usize)>,
}

pub(super) struct Lifetimes<'a> {
    lives: HashMap<u32, Life<'a>>,
    /// A TTMetal buffer need not be created by a command, so it is never undefined.
    is_ttnn: bool,
}

impl<'a> Lifetimes<'a> {
    pub fn new(program: &Program<'a>) -> Self {
        Self {
            lives: HashMap::default(),
            is_ttnn: program.table.def().field("operations").is_some(),
        }
    }

    pub fn step(&mut self, step: &Step<'a>, index: usize, problems: &mut Problems) -> Result<()> {
        let mut operands = step.operands()?;
        // An operation cannot read its own result.
        operands.sort_by_key(|operand| operand.role == Role::Defines);
        operands
            .iter()
            .try_for_each(|operand| self.touch(operand, Some((index, step.queue)), problems))
    }

    /// `at` is the step and its queue, or `None` for an input or output of the program.
    pub fn touch(
        &mut self,
        operand: &Operand<'a>,
        at: Option<(usize, usize)>,
        problems: &mut Problems,
    ) -> Result<()> {
        let &Operand { id, field, role, reference } = operand;
        let (noun, must_exist) = (
            if self.is_ttnn { "tensor" } else { "buffer" },
            !matches!(role, Role::Defines | Role::Unknown),
        );
        let life = self.lives.entry(id).or_insert_with(|| {
            if must_exist && self.is_ttnn {
                problems.push((
                    "undefined-tensor",
                    format!("{field} uses tensor %{id} before it is defined"),
                ));
            }
            Life { reference, freed: None }
        });
        // Queues run side by side, so only the order within one is known.
        if let Some((by, _)) =
            life.freed.filter(|freed| must_exist && at.is_none_or(|at| at.1 == freed.1))
        {
            problems.push((
                "use-after-free",
                format!("{field} uses {noun} %{id}, which operation {by} freed"),
            ));
        }
        if life.reference.position() != reference.position()
            && !same_table(&life.reference, &reference)?
        {
            let (before, now) = (TensorType::of(&life.reference)?, TensorType::of(&reference)?);
            let how = if before == now {
                "another descriptor than before".to_owned()
            } else {
                format!("the type {now}, but it was {before}")
            };
            problems.push(("conflicting-descriptor", format!("{field} gives {noun} %{id} {how}")));
        }
        life.freed = match role {
            Role::Frees => life.freed.or(at),
            _ => life.freed.filter(|_| must_exist),
        };
        Ok(())
    }
}
