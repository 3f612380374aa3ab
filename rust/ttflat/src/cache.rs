//! Checkpoints and weight caches: folders of `.tensorbin` files, with a manifest.
//!
//! ```
//! use ttflat::cache::{Checkpoint, Recipe, audit, pack_checkpoint};
//!
//! # let folder = std::env::temp_dir().join(format!("ttflat-doc-{}", std::process::id()));
//! # std::fs::create_dir_all(&folder)?;
//! # let header = br#"{"norm":{"dtype":"F32","shape":[64],"data_offsets":[0,256]}}"#;
//! # let bytes = [&(header.len() as u64).to_le_bytes()[..], header, &[0x3F; 256]].concat();
//! # std::fs::write(folder.join("model.safetensors"), bytes)?;
//! let checkpoint = Checkpoint::open(&folder)?;
//! let recipe = Recipe::from_toml(
//!     r#"version = 3
//!        rule = [{ match = "norm", steps = [{ op = "reshape", shape = [-1, 32] }] }]"#,
//! )?;
//! let report = pack_checkpoint(&checkpoint, folder.join("cache"), &recipe)?;
//! assert_eq!(report.files[0].record.settings.shape, [2, 32]);
//! assert!(audit(&folder.join("cache"), None)?.is_empty());
//! # std::fs::remove_dir_all(folder)?;
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_cache::{
    ArrayHeader, ArrayReader, CacheDiff, CacheSummary, Checkpoint, ElementType, Entry, FieldChange,
    FileGroup, FolderState, Job, Loss, MANIFEST, Manifest, ManifestCache, ModelConfig, Origin,
    Outcome, PackReport, PackRun, Precision, Recipe, Record, Remesh, Settings, Stale, Status,
    TensorDifference, Transform, TtTransformers, Undecoded, audit, convert, diff_caches,
    pack_checkpoint, parse_index, parse_shard_dims, summarize_cache, unpack,
};
