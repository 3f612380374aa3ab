//! Verifies a message by comparing it with one of the same shape that was verified before.
//!
//! The verifier's verdict depends only on the bytes that it reads: offsets, vtables, lengths, tags
//! and text. A message that equals a verified one in those bytes is valid too, and has each of its
//! values at the same position. Most messages of a stream have one of a few shapes.

use ttflat_support::Result;

use super::message::{read_message, root_position};
use super::verify::{Observer, verify_observed};
use crate::schema::TableDef;

/// Larger messages seldom repeat their shape, and verifying them costs little beside reading them.
const MAX_MESSAGE_SIZE: usize = 4096;

/// A verified message, and which of its bits made it valid.
#[derive(Clone)]
pub struct Shape {
    message: Box<[u8]>,
    mask: Box<[u8]>,
}

/// Collects the mask of a message while it is verified.
struct Mask<'a> {
    message: &'a [u8],
    bits: Vec<u8>,
}

impl Observer for &mut Mask<'_> {
    fn read(&mut self, position: usize, size: usize) {
        self.bits[position..][..size].fill(0xFF);
    }

    fn read_text(&mut self, position: usize, size: usize) {
        // Any ASCII character can take the place of another.
        for index in position..position + size {
            self.bits[index] |= if self.message[index].is_ascii() { 0x80 } else { 0xFF };
        }
    }
}

impl Shape {
    fn learn(message: &[u8], def: &'static TableDef) -> Result<Self> {
        // The copy is what gets verified, in case the original changes meanwhile.
        let message: Box<[u8]> = message.into();
        read_message(&message, def, false)?;
        let mut mask = Mask { message: &message, bits: vec![0; message.len()] };
        mask.bits[..8].fill(0xFF);
        verify_observed(&message, root_position(&message)?, def, &mut mask)?;
        Ok(Self { mask: mask.bits.into(), message })
    }

    /// The verified message that stands for all of this shape.
    pub fn message(&self) -> &[u8] {
        &self.message
    }

    /// Whether `bytes` start with a message of this shape.
    #[inline(always)]
    pub fn starts(&self, bytes: &[u8]) -> bool {
        let Some(bytes) = bytes.get(..self.message.len()) else { return false };
        let block =
            |bytes: &[u8; 16], known: &[u8; 16], mask: &[u8; 16], differing: &mut [u8; 16]| {
                for index in 0..16 {
                    differing[index] |= (bytes[index] ^ known[index]) & mask[index];
                }
            };
        // No early exit, so that this is vectorised. The last block may overlap the one before.
        let mut differing = [0; 16];
        let known = self.message.as_chunks().0.iter().zip(self.mask.as_chunks().0);
        for (bytes, (known, mask)) in bytes.as_chunks().0.iter().zip(known) {
            block(bytes, known, mask, &mut differing);
        }
        match (bytes.last_chunk(), self.message.last_chunk(), self.mask.last_chunk()) {
            (Some(bytes), Some(known), Some(mask)) => block(bytes, known, mask, &mut differing),
            _ => return false,
        }
        differing == [0; 16]
    }

    /// The first position at which both shapes have structure, and differ in it.
    fn first_difference(&self, other: &Self) -> Option<usize> {
        let both = |index: usize| self.mask[index] & other.mask[index];
        let differs =
            |&index: &usize| (self.message[index] ^ other.message[index]) & both(index) != 0;
        let positions = 0..self.message.len().min(other.message.len());
        positions.filter(|&index| both(index) == 0xFF).find(differs)
    }
}

/// A step on the way to the one shape that a message may have.
#[derive(Clone, Copy)]
enum Link {
    Empty,
    Shape(u16),
    Branch(u16),
}

/// Chooses among shapes by one byte.
struct Branch {
    position: usize,
    links: [Link; 256],
}

/// The shapes that the messages of one table have had so far.
pub struct ShapeCache {
    def: &'static TableDef,
    shapes: Vec<Shape>,
    /// A decision tree. The first branch is its root, and looks at the size prefix.
    branches: Vec<Branch>,
    /// How many more shapes may be learnt, which costs several verifications each.
    room: usize,
}

impl ShapeCache {
    /// A cache that learns up to `capacity` shapes of messages of the table `def`.
    pub fn new(def: &'static TableDef, capacity: u16) -> Self {
        Self { def, shapes: Vec::new(), branches: Vec::new(), room: capacity.into() }
    }

    /// Its table.
    #[inline]
    pub fn def(&self) -> &'static TableDef {
        self.def
    }

    /// The shapes, by the numbers that [`Self::find`] and [`Self::verify`] give.
    #[inline]
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// [`Self::shapes`], without the means to find them.
    pub fn into_shapes(self) -> Vec<Shape> {
        self.shapes
    }

    /// Whether it still learns new shapes.
    pub fn has_room(&self) -> bool {
        self.room > 0
    }

    /// The branch and byte at which the tree ends for these bytes, and what is there.
    #[inline(always)]
    fn descend(&self, bytes: &[u8]) -> Option<(usize, usize, Link)> {
        let mut index = 0;
        loop {
            let branch = self.branches.get(index)?;
            let byte = usize::from(*bytes.get(branch.position)?);
            match branch.links[byte] {
                Link::Branch(next) => index = next.into(),
                end => return Some((index, byte, end)),
            }
        }
    }

    /// The number of the known shape of the message that `bytes` start with.
    #[inline(always)]
    pub fn find(&self, bytes: &[u8]) -> Option<u16> {
        match self.descend(bytes)? {
            (_, _, Link::Shape(number)) if self.shapes[usize::from(number)].starts(bytes) => {
                Some(number)
            }
            _ => None,
        }
    }

    /// Verifies one whole message as `read_message` does. Returns its shape's number, if it has one.
    #[inline]
    pub fn verify(&mut self, message: &[u8]) -> Result<Option<u16>> {
        match self.find(message) {
            Some(number) if self.shapes[usize::from(number)].message.len() == message.len() => {
                Ok(Some(number))
            }
            _ => self.verify_new(message),
        }
    }

    /// [`Self::verify`] for a message that [`Self::find`] did not know.
    pub fn verify_new(&mut self, message: &[u8]) -> Result<Option<u16>> {
        if self.room == 0 || message.len() > MAX_MESSAGE_SIZE {
            return read_message(message, self.def, true).map(|_| None);
        }
        self.room -= 1;
        match Shape::learn(message, self.def) {
            Ok(shape) => Ok(self.insert(shape)),
            Err(_) => read_message(message, self.def, true).map(|_| None),
        }
    }

    /// Adds a shape to the tree, unless no byte of structure tells it from a known one.
    fn insert(&mut self, shape: Shape) -> Option<u16> {
        if self.branches.is_empty() {
            self.branches.push(Branch { position: 0, links: [Link::Empty; 256] });
        }
        let number = self.shapes.len() as u16;
        let (parent, byte, end) = self.descend(&shape.message)?;
        let mut link = Link::Shape(number);
        if let Link::Shape(known) = end {
            let known = &self.shapes[usize::from(known)];
            let position = shape.first_difference(known)?;
            let mut links = [Link::Empty; 256];
            links[usize::from(known.message[position])] = end;
            links[usize::from(shape.message[position])] = link;
            link = Link::Branch(self.branches.len() as u16);
            self.branches.push(Branch { position, links });
        }
        self.branches[parent].links[byte] = link;
        self.shapes.push(shape);
        Some(number)
    }
}
