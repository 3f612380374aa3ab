//! Tests of parsing and printing recipes, and of the `tt_transformers` preset.

use std::path::Path;

use serde_json::{Value, json};
use ttflat_cache::{Checkpoint, ModelConfig, PackRun, Precision, Recipe, TtTransformers};
use ttflat_support::{ErrorKind, Result};
use ttflat_tensor::System;

use crate::{checkpoint_of, model, recipe, stored};

/// The names of the files that `recipe` would make, sorted.
fn planned_files(checkpoint: &Checkpoint, recipe: &Recipe) -> Result<Vec<String>> {
    let mut run = PackRun::new(checkpoint, "never-written", recipe, false)?;
    run.execute(None, |_, _| Ok(()))?;
    Ok(run.finish()?.files.into_iter().map(|outcome| outcome.file).collect())
}

fn table(value: Value) -> serde_json::Map<String, Value> {
    serde_json::from_value(value).unwrap()
}

fn config(model_type: &str) -> ModelConfig {
    ModelConfig::from_table(table(json!({
        "model_type": model_type,
        "hidden_size": 256,
        "intermediate_size": 512,
        "num_attention_heads": 8,
        "num_key_value_heads": 8,
        "num_hidden_layers": 1,
        "vocab_size": 100,
        "tie_word_embeddings": true,
        "torch_dtype": "bfloat16",
    })))
}

#[test]
fn a_printed_recipe_parses_to_the_same_recipe() {
    let awkward = r#"
        version = 2
        description = "two\nlines, \"quoted\""
        skip = ['a\*', "b"]
        shard_dims = "replicate"
        memory_config = { buffer_type = "L1" }
        rule = { match = "*", skip = true, steps = [{ op = "pad", multiple = 2, axis = -1 }] }
    "#;
    for text in [&stored("recipe-1.toml"), &stored("recipe-2.toml"), awkward] {
        let parsed = Recipe::from_toml(text).unwrap();
        assert_eq!(Recipe::from_toml(&parsed.to_string()).unwrap(), parsed);
    }
}

#[test]
fn a_recipe_prints_each_step_on_a_line_and_leaves_out_defaults() {
    let text = r#"version = 3
unmatched = "skip"

[[rule]]
match = "q"
steps = [
  { op = "rope", head_dim = 8 },
  { op = "fuse", devices = 2, with = [
    { tensor = "k" },
  ] },
]
shard_dims = ["replicate", -1]
"#;
    assert_eq!(Recipe::from_toml(text).unwrap().to_string(), text);
}

#[test]
fn letter_case_and_other_spellings_give_the_same_recipe() {
    let usual = r#"dtype = "bfloat16"
        layout = "row_major"
        cast = "float16"
        dram_banks = 12
        memory_config = { buffer_type = "l1" }"#;
    let other = r#"dtype = "BF16"
        layout = "ROW_MAJOR"
        cast = " Float16"
        dram_banks = "T3K"
        memory_config = { buffer_type = "L1" }"#;
    assert_eq!(recipe(usual), recipe(other));
}

#[test]
fn an_error_names_its_place_and_what_was_expected() {
    for (text, message) in [
        ("version = 4\nnew_key = 1", "expected version = 1, 2 or 3"),
        ("dtype = 'bf16'", "expected version = 3 before"),
        ("version = 3\nDtype = 1", "Dtype: unknown field `Dtype`, expected one of `version`"),
        ("version = 3\nfile = 'a'", "file: unknown field"),
        ("version = 3\ndtype = 'bfloat2_b'", "dtype: a .tensorbin cannot hold"),
        ("version = 3\nfolder = '../a'", "folder: the file name"),
        ("version = 3\nmemory_config = []", "memory_config: expected a table"),
        ("version = 3\nmemory_config.shard_shape = [1, 1]", "memory_config: expected both grid"),
        ("version = 3\nrule = [['a']]", "rule 1: expected a table"),
        ("version = 3\nrule = [{ match = 'a' }, { rank = 1 }]", "rule 2: expected match"),
        ("version = 3\nrule = { match = 'a', copy = 1 }", "rule 1: copy: expected true or false"),
    ] {
        let error = Recipe::from_toml(text).unwrap_err();
        assert!(error.message().starts_with(message), "{error}");
    }
}

#[test]
fn passing_a_limit_is_an_error_of_that_kind() {
    let steps = vec![json!({"op": "pad", "multiple": 2}); 257];
    for wrong in
        [json!({"skip": "a".repeat(1025)}), json!({"rule": {"match": "a", "steps": steps}})]
    {
        assert!(matches!(Recipe::from_table(table(wrong)).unwrap_err().kind(), ErrorKind::Limit));
    }
}

#[test]
fn overrides_replace_the_top_level_and_add_skips() {
    let overrides = Recipe::from_table(table(json!({"dtype": "f32", "skip": "b"}))).unwrap();
    assert_eq!(
        recipe("dtype = 'bf16'\nrank = 4\nskip = 'a'").with_overrides(overrides),
        recipe("dtype = 'f32'\nrank = 4\nskip = ['a', 'b']")
    );
}

#[test]
fn a_name_takes_wildcards_and_the_numbers_of_a_split() {
    let split = recipe(
        "unmatched = 'skip'
        [[rule]]
        match = 'u?'
        name = '{name}/{1}_{part}_of_{parts}_{length}'
        steps = [{ op = 'split', size = 48, devices = 1 }]",
    );
    let expected = ["up/p_0_of_2_48", "up/p_1_of_2_16"]
        .map(|stem| format!("{stem}_dtype_BFLOAT8_B_layout_TILE.tensorbin"));
    assert_eq!(planned_files(&model(0), &split).unwrap(), expected);
}

#[test]
fn braces_in_the_name_of_a_tensor_are_not_placeholders() {
    let checkpoint = checkpoint_of(&[("{part}", &[4])], 0);
    for text in ["", "rule = { match = '*', name = '{1}' }"] {
        assert!(planned_files(&checkpoint, &recipe(text)).unwrap()[0].starts_with("{part}_dtype"));
    }
}

#[test]
fn planning_reports_every_tensor_that_fails() {
    let error = planned_files(&model(0), &recipe("mesh = [1, 3]\nshard_dims = 0")).unwrap_err();
    assert!(error.message().contains("\"down\"") && error.message().contains("\"up\""), "{error}");
}

#[test]
fn every_presets_recipe_survives_printing() {
    for system in System::ALL {
        for model_type in ["llama", "qwen2", "qwen3"] {
            let preset = TtTransformers::new(system, "toy");
            let printed = preset.recipe(&config(model_type)).unwrap().to_string();
            // Parsing drops the comment at the top.
            let keys = &printed[printed.find("version = 3").unwrap()..];
            assert_eq!(Recipe::from_toml(&printed).unwrap().to_string(), keys);
        }
    }
}

#[test]
fn the_preset_plans_the_files_that_the_model_code_loads() {
    let mut checkpoint = checkpoint_of(
        &[
            ("model.embed_tokens.weight", &[100, 256]),
            ("model.norm.weight", &[256]),
            ("model.layers.0.input_layernorm.weight", &[256]),
            ("model.layers.0.post_attention_layernorm.weight", &[256]),
            ("model.layers.0.self_attn.q_proj.weight", &[256, 256]),
            ("model.layers.0.self_attn.k_proj.weight", &[256, 256]),
            ("model.layers.0.self_attn.v_proj.weight", &[256, 256]),
            ("model.layers.0.self_attn.o_proj.weight", &[256, 256]),
            ("model.layers.0.mlp.gate_proj.weight", &[512, 256]),
            ("model.layers.0.mlp.up_proj.weight", &[512, 256]),
            ("model.layers.0.mlp.down_proj.weight", &[256, 512]),
        ],
        0,
    );
    let config = config("llama");
    let mut preset = TtTransformers::from_names("TT_Transformers", Some("N300"), "toy").unwrap();
    preset.verify(&config, &checkpoint).unwrap();
    for (precision, dtype) in
        [(Precision::Performance, "BFLOAT4_B"), (Precision::Accuracy, "BFLOAT8_B")]
    {
        preset.precision = precision;
        let files = planned_files(&checkpoint, &preset.recipe(&config).unwrap()).unwrap();
        assert_eq!(files.len(), 13);
        let gate = format!("layers.0.feed_forward.w1_sharded_dtype_{dtype}_layout_TILE.tensorbin");
        assert!(files.contains(&format!("N300/tensor_cache_bfp8/{gate}")), "{files:?}");
    }
    checkpoint.tensors.remove("model.norm.weight");
    assert!(preset.verify(&config, &checkpoint).unwrap_err().message().contains("lacks"));
}

#[test]
fn the_models_name_comes_from_its_folder() {
    let name = |path: &str| TtTransformers::hf_model_of(Path::new(path)).unwrap();
    assert_eq!(name("./a//toy/"), "a/toy");
    assert_eq!(name("hub/models--Qwen--QwQ-32B"), "Qwen/QwQ-32B");
    assert_eq!(name("src/lib.rs"), "src");
    let here = std::env::current_dir().unwrap();
    for path in [".", "Cargo.toml", "src/.."] {
        assert_eq!(Path::new(&name(path)), here);
    }
}

#[test]
fn serde_alone_refuses_a_folder_outside_the_cache() {
    let error = serde_json::from_value::<Recipe>(json!({"folder": "../elsewhere"})).unwrap_err();
    assert!(error.to_string().contains("has a part that is empty"), "{error}");
}
