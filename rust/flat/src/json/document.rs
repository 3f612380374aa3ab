//! A parsed JSON text, as [`Input`] for the builders.

use ttflat_support::{Error, Result, quoted};

use super::parse::{Scanner, integer, number};
use crate::write::{Input, Item};

#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    /// `null`, `true`, `false` or a number, ending at this byte.
    Word(usize),
    /// A string without escapes, or a bare key: this many bytes of the text.
    Plain { len: u32, is_quoted: bool },
    /// A string with escapes: this entry of [`Document::strings`].
    Escaped(usize),
    /// An array of words. It gets no nodes, so a payload costs no more memory than its bytes.
    Words,
    /// An array, whose nodes follow up to this one.
    Array(usize),
    /// An object, whose keys and values follow up to this node.
    Object(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub start: usize,
    pub shape: Shape,
}

/// The nodes of a text, in the order they appear.
pub(super) struct Document<'t> {
    pub text: &'t str,
    pub nodes: Vec<Node>,
    pub strings: Vec<String>,
}

/// One value of a [`Document`].
#[derive(Clone, Copy)]
pub(super) struct Json<'d> {
    document: &'d Document<'d>,
    node: Node,
    index: usize,
}

impl<'d> Document<'d> {
    pub fn root(&'d self) -> Json<'d> {
        self.value(0)
    }

    fn value(&'d self, index: usize) -> Json<'d> {
        Json { document: self, node: self.nodes[index], index }
    }
}

impl<'d> Json<'d> {
    #[inline(always)]
    fn text(&self) -> &'d str {
        let (text, start) = (self.document.text, self.node.start);
        match self.node.shape {
            Shape::Word(end) => &text[start..end],
            Shape::Plain { len, is_quoted } => {
                &text[start + usize::from(is_quoted)..][..len as usize]
            }
            Shape::Escaped(index) => &self.document.strings[index],
            _ => "",
        }
    }

    /// The node after this value and all that it holds.
    fn end(&self) -> usize {
        match self.node.shape {
            Shape::Array(end) | Shape::Object(end) => end,
            _ => self.index + 1,
        }
    }

    fn children(&self) -> impl Iterator<Item = Json<'d>> {
        let (document, end) = (self.document, self.end());
        let at = move |index: usize| (index < end).then(|| document.value(index));
        std::iter::successors(at(self.index + 1), move |child| at(child.end()))
    }
}

impl Input for Json<'_> {
    const FORGIVING: bool = true;

    #[inline(always)]
    fn item(&self) -> Result<Item<'_>> {
        Ok(match self.node.shape {
            Shape::Word(_) => number(self.text()).map_err(|error| self.locate(error))?,
            Shape::Plain { .. } | Shape::Escaped(_) => Item::Text(self.text()),
            Shape::Words | Shape::Array(_) => Item::List,
            Shape::Object(_) => Item::Map,
        })
    }

    #[inline(always)]
    fn quick_int(&self) -> Option<i64> {
        matches!(self.node.shape, Shape::Word(_)).then(|| integer(self.text()))?
    }

    #[inline(always)]
    fn quick_text(&self) -> Option<&str> {
        matches!(self.node.shape, Shape::Plain { .. }).then(|| self.text())
    }

    fn elements(&self, mut visit: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        if let Shape::Words = self.node.shape {
            let mut scanner = Scanner { text: self.document.text, pos: self.node.start };
            return scanner
                .sequence(b']', |scanner| visit(&Self { node: scanner.word()?, ..*self }));
        }
        self.children().try_for_each(|child| visit(&child))
    }

    fn entries(&self, mut visit: impl FnMut(&str, &Self) -> Result<()>) -> Result<()> {
        let mut children = self.children();
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            visit(key.text(), &value)?;
        }
        Ok(())
    }

    fn describe(&self) -> String {
        match self.node.shape {
            Shape::Word(_) => self.text().chars().take(48).collect(),
            Shape::Plain { .. } | Shape::Escaped(_) => {
                format!("the string {}", quoted(self.text()))
            }
            Shape::Words | Shape::Array(_) => "an array".to_owned(),
            Shape::Object(_) => "an object".to_owned(),
        }
    }

    fn locate(&self, error: Error) -> Error {
        error.at(self.node.start)
    }
}
