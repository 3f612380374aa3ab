//! References to what a builder has written.

use crate::schema::TableDef;

/// A string or table that a [`Builder`](super::Builder) has written.
#[derive(Clone, Copy, Debug)]
pub struct Offset {
    #[doc(hidden)]
    pub position: u32,
    #[doc(hidden)]
    pub table: Option<&'static TableDef>,
    #[doc(hidden)]
    pub token: u64,
}

impl Offset {
    /// Its table, or `None` for a string.
    pub fn table(self) -> Option<&'static TableDef> {
        self.table
    }
}
