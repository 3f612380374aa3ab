//! Follows which tensors share a buffer, and so when the runtime gives a buffer's memory back.

use super::id_map::IdMap;
use super::ops::Role;

/// The buffers of one program. They are numbered from 0, in the order of their allocation.
#[derive(Default)]
pub(super) struct Buffers {
    tensors: IdMap<Holder>,
    /// For each buffer, how many tensors hold it. This is 0 once the buffer is freed.
    holders: Vec<u32>,
}

/// A tensor that has not been deallocated.
#[derive(Clone, Copy)]
struct Holder {
    buffer: u32,
    /// Whether the program's caller or a cache keeps the tensor, so that the runtime ignores its
    /// deallocation.
    is_retained: bool,
}

impl Buffers {
    /// The buffer of the tensor `id`, unless that tensor is unknown or was deallocated.
    #[inline]
    pub fn of(&self, id: u32) -> Option<usize> {
        self.tensors.get(id).map(|holder| holder.buffer as usize)
    }

    /// Whether the runtime would ignore a deallocation of the tensor `id`.
    pub fn is_retained(&self, id: u32) -> bool {
        self.tensors.get(id).is_some_and(|holder| holder.is_retained)
    }

    /// Gives the tensor `id` a new buffer.
    #[inline]
    pub fn allocate(&mut self, id: u32, is_retained: bool) {
        self.tensors.insert(id, Holder { buffer: self.holders.len() as u32, is_retained });
        self.holders.push(1);
    }

    /// Makes the tensor `id` a view of the tensor `base`, and returns their buffer. Does nothing if
    /// `base` has no buffer any more.
    pub fn share(&mut self, id: u32, base: u32, is_retained: bool) -> Option<usize> {
        let buffer = self.of(base).filter(|&buffer| self.holders[buffer] > 0)?;
        self.tensors.insert(id, Holder { buffer: buffer as u32, is_retained });
        self.holders[buffer] += 1;
        Some(buffer)
    }

    /// Applies one use of the tensor `id`, with the `role` and `frees_buffer` of a
    /// [`Use`](super::Use). Returns the tensor's buffer if this use gives its memory back.
    #[inline]
    pub fn release(&mut self, id: u32, role: Role, frees_buffer: bool) -> Option<usize> {
        if role != Role::Frees && !frees_buffer {
            return None;
        }
        let Holder { buffer, is_retained } = *self.tensors.get(id)?;
        if role == Role::Frees {
            self.tensors.remove(id);
            if is_retained {
                return None;
            }
        }
        let holders = &mut self.holders[buffer as usize];
        let others = holders.checked_sub(1)?;
        *holders = if frees_buffer { 0 } else { others };
        (*holders == 0).then_some(buffer as usize)
    }
}
