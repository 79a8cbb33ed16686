site_name: trisjfsc
site_dir: build/manual
use_directory_urls: false # so that the built manual also opens from the disk
strict: true
validation:
  nav: { omitted_files: warn }
  links: { absolute_links: warn, anchors: warn, unrecognized_links: warn }
exclude_docs: hooks.py
not_in_nav: /trisjfsc/
hooks: [docs/hooks.py]

theme:
  name: readthedocs
  highlightjs: false # which would come from another host
extra_css: [manual.css]
markdown_extensions:
  - pymdownx.superfences
  - toc: { permalink: true }
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            show_source: false
            show_root_toc_entry: false
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            inherited_members: true
            members_order: source
            filters: ["!^_"]
            docstring_section_style: list
            docstring_options: { warn_missing_types: false }

nav:
  - README.md
  - start.md
  - How to:
      - how-to/explore.md
      - how-to/load.md
      - how-to/pretrained.md
      - how-to/drivers.md
      - how-to/review.md
      - how-to/predict.md
      - how-to/report.md
      - how-to/library.md
      - how-to/benchmark.md
      - how-to/teach.md
      - how-to/hosting.md
  - Methods:
      - methods/model.md
      - methods/solver.md
      - methods/prediction.md
      - methods/audit.md
      - methods/drivers.md
      - methods/results.md
      - methods/speed.md
  - Reference:
      - reference.md
      - architecture.md
      - CHANGELOG.md
