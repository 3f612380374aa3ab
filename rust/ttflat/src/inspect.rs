//! What is inside a binary, in terms that hold for every revision.

pub use ttflat_program::inspect::{
    Contents, Extracted, Item, Machine, Payload, Placed, Row, Selector, Signature, Sizes, Summary,
    constants, element_of, extract, goldens, graph, list, select_programs, size, summary,
};
pub use ttflat_program::model::{
    Operand, Operands, Program, Role, Step, TensorType, operands, programs,
};
