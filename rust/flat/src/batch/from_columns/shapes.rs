//! Numbers the shapes of rows. Rows have one shape if they have the same nulls and the same members
//! of unions, whatever their values and the lengths of their strings and vectors.

use super::compile::{Feed, NO_MEMBER, Node, TableNode, UnionNode};

/// The shape of a row that no template can write: one with a list of tables, for example.
pub(super) const IRREGULAR: u32 = 0;

const FIRST: u32 = 1;
const UNSEEN: u32 = u32::MAX;

/// A binary tree of the answers that rows give, column by column. A shape is one of its nodes.
pub(super) struct Shapes {
    nodes: Vec<[u32; 2]>,
    /// The first row of the block, and the node that each of its rows has reached.
    first: usize,
    of_rows: Vec<u32>,
}

impl Shapes {
    pub fn new() -> Self {
        Self { nodes: vec![[IRREGULAR; 2], [UNSEEN; 2]], first: 0, of_rows: Vec::new() }
    }

    /// A number above that of every shape.
    pub fn limit(&self) -> usize {
        self.nodes.len()
    }

    /// The shape of each of some consecutive `rows`.
    pub fn of(&mut self, root: &TableNode<'_>, rows: &[usize]) -> &[u32] {
        self.first = rows[0];
        self.of_rows.clear();
        self.of_rows.resize(rows.len(), FIRST);
        self.table(root, rows);
        &self.of_rows
    }

    #[inline(always)]
    fn answer(&mut self, row: usize, bit: bool) {
        let node = &mut self.of_rows[row - self.first];
        let mut next = self.nodes[*node as usize][usize::from(bit)];
        if next == UNSEEN {
            next = self.nodes.len() as u32;
            self.nodes[*node as usize][usize::from(bit)] = next;
            self.nodes.push([UNSEEN; 2]);
        }
        *node = next;
    }

    fn table(&mut self, table: &TableNode<'_>, rows: &[usize]) {
        for entry in &table.entries {
            for feed in entry.tag.as_deref().into_iter().chain([&entry.feed]) {
                let Some(nulls) = &feed.nulls else {
                    self.value(feed, rows);
                    continue;
                };
                rows.iter().for_each(|&row| self.answer(row, nulls.is_valid(row)));
                if !feed.node.is_leaf() {
                    let mut present = rows.to_vec();
                    present.retain(|&row| nulls.is_valid(row));
                    self.value(feed, &present);
                }
            }
        }
    }

    /// `rows` are those that have a value.
    #[inline]
    fn value(&mut self, feed: &Feed<'_>, rows: &[usize]) {
        match &feed.node {
            node if node.is_leaf() || feed.is_constant() || rows.is_empty() => {}
            Node::Table(table) => self.table(table, rows),
            Node::Union(union) => self.union(union, rows),
            _ => self.mark_irregular(rows),
        }
    }

    fn mark_irregular(&mut self, rows: &[usize]) {
        rows.iter().for_each(|row| self.of_rows[row - self.first] = IRREGULAR);
    }

    fn union(&mut self, union: &UnionNode<'_>, rows: &[usize]) {
        let bits = usize::BITS - union.members.len().leading_zeros();
        let mut rows = rows.to_vec();
        rows.sort_by_key(|&row| union.choices[row]);
        for alike in rows.chunk_by(|&a, &b| union.choices[a] == union.choices[b]) {
            let choice = union.choices[alike[0]];
            for &row in alike {
                (0..bits).for_each(|bit| self.answer(row, choice >> bit & 1 != 0));
            }
            match union.members.get(usize::from(choice)) {
                Some((_, member)) => self.value(member, alike),
                None if choice == NO_MEMBER => {}
                None => self.mark_irregular(alike),
            }
        }
    }
}
