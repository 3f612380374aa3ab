//! A schema for the crate's unit tests.

use crate::load;
use crate::schema::{MessageType, Schema};

const TEXT: &str = "
    enum Precision : uint16 { Single, Half, Byte }
    enum Place : uint8 { Far, Near }
    struct Size { y: int32; x: int32; }
    table Memory { tile: Size; precision: Precision; }
    table Format { memory: Memory; }
    table Descriptor { shape: [int32]; format: Format; }
    table Tensor { id: uint32; desc: Descriptor; }
    table Config { place: Place; }
    table Repeat { out: Tensor; repeats: uint32; config: Config; }
    table Reduce { out: Tensor; dimension: int32; }
    table Join { inputs: [Tensor]; dim: int32; }
    table Call { inputs: [Tensor]; callee: string; }
    union Body { Repeat, Reduce, Join, Call }
    table Step { type: Body; comment: string; location: string; }
";

/// Size-prefixed messages of `table` in the schema whose `.fbs` text is `text`.
pub fn messages_in(text: &str, table: &str) -> MessageType {
    let schema: Schema = load::from_bytes(text.as_bytes(), &[]).unwrap();
    MessageType::of(schema.table(table).unwrap(), schema)
}

/// Size-prefixed messages of one of the tables above.
pub fn messages(table: &str) -> MessageType {
    messages_in(TEXT, table)
}
