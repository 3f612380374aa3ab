# The manual as a site. `mkdocs build --strict` writes it to site/, and `mkdocs serve` previews it.
# Both need only the dependency group `docs`: no network, and no built extension module.
site_name: ttflat
site_description: Build, read, check and convert FlatBuffers, above all Tenstorrent's, with no hardware
copyright: ttflat is not a Tenstorrent product.
# Links then name .html files, so the site also works when it is opened from the disk.
use_directory_urls: false

nav:
  - Overview: index.md
  - Getting started: getting-started.md
  - Guides:
      - Tables and messages:
          - Reading and building tables: programs.md
          - Pipelines: pipelines.md
          - Arrow and data frames: arrow.md
          - Your own schemas: schemas.md
          - Revisions: revisions.md
      - Programs:
          - Inspecting: inspecting.md
          - Memory: memory.md
          - Checking: checking.md
          - Writing: authoring.md
          - Rewriting: rewriting.md
      - Weights:
          - Tensors: tensors.md
          - Quantization: quantization.md
          - Checkpoints: checkpoints.md
          - Accelerating ttnn: accelerating.md
          - Recipes: recipes.md
          - Weight caches: caches.md
  - Reference:
      - Python API:
          - Overview: reference/index.md
          - Tables and messages: reference/tables.md
          - Program files: reference/binaries.md
          - Writing programs: reference/authoring.md
          - Tensors: reference/tensors.md
          - Weight caches: reference/caches.md
          - ttflat.files: reference/files.md
          - ttflat.ttrt: reference/ttrt.md
      - Command line: command-line.md
      - Rust crate: rust.md
      - Safety: safety.md
      - Validation: validation.md
      - Performance: performance.md
      - Glossary: glossary.md
  - Project:
      - Changelog: changelog.md
      - Architecture: architecture.md
      - Contributing: contributing.md

not_in_nav: /source/
exclude_docs: |
  /site/*.py
  __pycache__/
watch: [README.md, CHANGELOG.md, python]
hooks: [docs/site/hooks.py]
extra_css: [site/style.css]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  # Otherwise each page would load its fonts from Google.
  font: false
  features: [navigation.sections, navigation.expand, navigation.footer, content.code.copy]

markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            # Native classes are read from their stubs, so nothing is imported.
            allow_inspection: false
            docstring_style: null
            extensions: [docs/site/members.py]
            filters: ["!^_"]
            heading_level: 3
            line_length: 88
            members_order: source
            merge_init_into_class: true
            overloads_only: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
