//! Checkpoints, recipes and weight caches. A cache is a folder of `.tensorbin` files.
//!
//! This crate is internal. Use `ttflat::cache`. Each folder uses only those before it: `array`,
//! `checkpoint`, `tiles`, `recipe`, `folder`, and then `pack`, `audit` and `rewrite`.

mod array;
mod audit;
mod checkpoint;
mod control;
mod finding;
mod folder;
mod names;
mod pack;
mod recipe;
mod rewrite;
mod text;
mod tiles;

pub use array::header::ArrayHeader;
pub use audit::check::audit;
pub use audit::diff::{CacheDiff, FieldChange, TensorDifference, diff_caches};
pub use audit::summary::{CacheSummary, FileGroup, summarize_cache};
pub use checkpoint::config::ModelConfig;
pub use checkpoint::entry::Entry;
pub use checkpoint::open::{Checkpoint, parse_index};
pub use checkpoint::quantized::Undecoded;
pub use checkpoint::reader::ArrayReader;
pub use control::{Control, default_workers};
pub use folder::manifest::{Manifest, Origin, Record};
use folder::writer::ManifestWriter;
pub use names::MANIFEST;
pub use pack::job::{Job, Outcome, Status};
pub use pack::run::{PackReport, PackRun, pack_checkpoint};
pub use pack::stale::Stale;
pub use recipe::rules::Recipe;
pub use recipe::settings::{Memory, Settings};
pub use recipe::tt_transformers::TtTransformers;
pub use rewrite::convert::convert;
pub use rewrite::remesh::Remesh;
pub use rewrite::unpack::unpack;
use text::{about, first_few, from_json};
pub use tiles::loss::Loss;
use ttflat_support::{Finding, Severity};
