//! Checkpoints, recipes and weight caches. A cache is a folder of `.tensorbin` files.
//!
//! This crate is internal. Use `ttflat::cache`. Each main module uses only the modules that come
//! before it in this list: `array`, `checkpoint`, `tiles`, `recipe`, `folder`, and then `pack`,
//! `audit` and `rewrite`.

mod array;
mod audit;
mod checkpoint;
mod digest;
mod folder;
mod names;
mod pack;
mod recipe;
mod report;
mod rewrite;
mod tiles;

pub use array::{ArrayHeader, ElementType};
pub use audit::check::{audit, audit_with};
pub use audit::diff::{CacheDiff, FieldChange, TensorDifference, diff_caches};
pub use audit::summary::{CacheSummary, FileGroup, summarize_cache};
pub use checkpoint::entry::Entry;
pub use checkpoint::model_folder::ModelConfig;
pub use checkpoint::open::{Checkpoint, parse_index};
pub use checkpoint::reader::ArrayReader;
pub use checkpoint::undecoded::Undecoded;
pub use folder::manifest::{FolderState, Manifest, ManifestCache, Origin, Record};
pub use names::MANIFEST;
pub use pack::job::{Job, Outcome, Status, Transform};
pub use pack::run::{PackReport, PackRun, pack_checkpoint};
pub use pack::stale::Stale;
pub use recipe::settings::Settings;
pub use recipe::syntax::{Recipe, parse_shard_dims};
pub use recipe::tt_transformers::{Precision, TtTransformers};
pub use rewrite::convert::convert;
pub use rewrite::remesh::Remesh;
pub use rewrite::unpack::unpack;
pub use ttflat_tensor::Loss;
