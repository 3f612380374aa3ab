//! Reads the programs of a file as dataflow.

use ttflat_flat::Binary;
use ttflat_support::Result;

use super::dataflow::{Body, Dataflow};
use super::from_tables::TableReader;
use super::from_text::TextReader;
use super::program::{Program, programs};

/// Reads the programs of one file: an exact file from its tables, an outline from its MLIR text.
pub struct DataflowReader<'a> {
    tables: TableReader<'a>,
    text: Option<TextReader<'a>>,
}

impl<'a> DataflowReader<'a> {
    /// `programs` are all those of `binary`.
    pub fn new(binary: &'a Binary, programs: &[Program<'a>]) -> Result<Self> {
        if binary.is_exact() {
            return Ok(Self { tables: TableReader::default(), text: None });
        }
        Self::of_text(binary, programs)
    }

    /// A reader of the MLIR text, even of an exact file, so that it compares with an outline.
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

    /// Reads one program for `check`. An operation that cannot be read is [`Body::Damaged`], and
    /// a descriptor that cannot be read says nothing.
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
