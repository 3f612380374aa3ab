//! Defines [`Part`], some rows that lie in one buffer, and their positions in it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bytemuck::NoUninit;
use bytes::Bytes;
use ttflat_support::Result;

use crate::framing::Framing;
use crate::read::{self, Table, prefetch};
use crate::schema::{Schema, TableDef};

/// The start of one message in a buffer, packed with the flag [`Self::is_repeat`].
#[derive(Clone, Copy, NoUninit)]
#[repr(transparent)]
pub(super) struct Row(u64);

impl Row {
    #[inline(always)]
    pub fn new(start: usize, is_repeat: bool) -> Self {
        Self((start as u64) << 1 | u64::from(is_repeat))
    }

    #[inline(always)]
    pub fn start(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Whether this row's message directly follows the previous row's message and fits the same
    /// mask. The two messages then have their values at the same positions. Knowing this halves the
    /// time to read columns from a batch of one shape.
    #[inline(always)]
    pub fn is_repeat(self) -> bool {
        self.0 & 1 != 0
    }
}

/// A table anywhere within a message or a file.
#[derive(Clone, Copy)]
pub(super) struct InnerTable {
    /// The start and the size of the buffer that holds the table.
    pub start: usize,
    pub size: u32,
    /// The position of the table within that buffer.
    pub position: u32,
}

/// The positions of a part's rows.
pub(super) enum Rows {
    /// Each row is a whole message in this framing.
    Messages(Vec<Row>, Framing),
    /// Each row is a table that `select` found.
    Tables(Vec<InnerTable>),
}

/// Rows that lie in one buffer, and are all read with one schema.
pub(super) struct Part {
    pub bytes: Bytes,
    pub def: &'static TableDef,
    pub schema: Schema,
    pub rows: Rows,
    pub path: Option<Arc<Path>>,
}

/// Where a row of a batch lies. A caller that cannot keep a borrowed [`Table`] can keep a clone of
/// `bytes` and the positions instead.
#[derive(Clone, Debug)]
pub struct Location<'a> {
    /// The memory that holds the row, and usually other rows too.
    pub bytes: &'a Bytes,
    /// The buffer of the row's message within `bytes`.
    pub message: Range<usize>,
    /// The position of the table within that buffer.
    pub position: usize,
    /// The definition of the row's table.
    pub def: &'static TableDef,
    /// The schema that the row is read with.
    pub schema: Schema,
    /// The file that the row came from, if any.
    pub path: Option<&'a Path>,
}

impl<'a> Location<'a> {
    /// A view of the row's table.
    #[inline]
    pub fn table(&self) -> Result<Table<'a>> {
        Table::at(&self.bytes[self.message.clone()], self.position, self.def)
    }
}

impl Part {
    #[inline(always)]
    pub fn len(&self) -> usize {
        match &self.rows {
            Rows::Messages(rows, _) => rows.len(),
            Rows::Tables(rows) => rows.len(),
        }
    }

    /// The framing of the rows, if they are whole messages.
    #[inline(always)]
    pub fn framing(&self) -> Option<Framing> {
        if let Rows::Messages(_, framing) = self.rows { Some(framing) } else { None }
    }

    /// The position in `bytes` where reading a row begins.
    #[inline(always)]
    pub fn start(&self, row: usize) -> usize {
        match &self.rows {
            Rows::Messages(rows, _) => rows[row].start(),
            Rows::Tables(rows) => rows[row].start + rows[row].position as usize,
        }
    }

    /// Starts to fetch the position of a row's message from memory.
    #[inline(always)]
    pub fn prefetch_position(&self, row: usize) {
        if let Rows::Messages(rows, _) = &self.rows {
            prefetch(bytemuck::cast_slice(rows), row * size_of::<Row>());
        }
    }

    /// The message of a row, or `None` if the row is not a whole message.
    #[inline(always)]
    pub fn message(&self, row: usize) -> Option<&[u8]> {
        let Rows::Messages(rows, framing) = &self.rows else { return None };
        read::first_message(&self.bytes[rows[row].start()..], *framing).ok()
    }

    /// The length of [`Self::message`]. The index tells that for most rows, which saves a look at
    /// the message.
    #[inline(always)]
    pub fn message_size(&self, row: usize) -> Option<usize> {
        match &self.rows {
            Rows::Messages(rows, _) if row + 1 < rows.len() && !self.def.is_file() => {
                Some(rows[row + 1].start() - rows[row].start())
            }
            _ => self.message(row).map(<[u8]>::len),
        }
    }

    /// The range of `bytes` that holds exactly the messages of `rows`, if they follow one another.
    /// A file may lie within a container, so files do not.
    pub fn span(&self, rows: Range<usize>) -> Option<Range<usize>> {
        let last = rows.end.checked_sub(1).filter(|_| !self.def.is_file() || rows.len() == 1)?;
        let size = self.message_size(last)?;
        Some(self.start(rows.start)..self.start(last) + size)
    }

    /// The position in `bytes` of the buffer that holds a row.
    #[inline(always)]
    pub fn buffer_start(&self, row: usize) -> usize {
        match &self.rows {
            Rows::Messages(rows, framing) => rows[row].start() + framing.buffer_start(),
            Rows::Tables(rows) => rows[row].start,
        }
    }

    /// The range of a row's buffer in `bytes`, and the position of its table within that buffer.
    #[inline(always)]
    pub fn buffer_and_position(&self, row: usize) -> Result<(Range<usize>, usize)> {
        match &self.rows {
            Rows::Messages(rows, framing) => {
                let start = rows[row].start();
                let end = start + read::first_message(&self.bytes[start..], *framing)?.len();
                let buffer = start + framing.buffer_start()..end;
                let root = read::follow(&self.bytes[buffer.clone()], framing.root_offset())?;
                Ok((buffer, root))
            }
            Rows::Tables(rows) => {
                let InnerTable { start, size, position } = rows[row];
                Ok((start..start + size as usize, position as usize))
            }
        }
    }

    #[inline(always)]
    pub fn locate(&self, row: usize) -> Result<Location<'_>> {
        let (message, position) = self.buffer_and_position(row)?;
        let Self { bytes, def, schema, path, .. } = self;
        Ok(Location { bytes, message, position, def, schema: *schema, path: path.as_deref() })
    }
}
