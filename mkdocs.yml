site_name: pysml
strict: true
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
hooks: [tools/site_sources.py]

theme:
  name: material
  font: false # the site makes no network request
  palette: {primary: white, accent: blue}
  features: [navigation.sections, navigation.footer, content.code.copy]
extra:
  generator: false
  polyfills: [assets/iframe-worker.js]
extra_css: [assets/style.css]
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - offline
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_section_style: list
            extensions: [tools/api_reference.py]
            filters: ["!^_"]
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_attribute_values: false
            show_bases: false
            show_if_no_docstring: true
            show_labels: false
            show_root_heading: true
            show_source: false

nav:
  - Getting started: index.md
  - Tutorials:
      - Your first SVM: tutorial-svm.md
      - Your first boosting model: tutorial-boosting.md
      - Your first GAM: tutorial-gam.md
      - Porting your first script: tutorial-porting.md
  - Guides:
      - The R interface: r-face.md
      - Support vector machines: svm.md
      - The SVM path: path.md
      - Hyperplanes and kernels: margins.md
      - SVMs with kernlab: kernlab.md
      - Trees with rpart: rpart.md
      - The tree package: tree-package.md
      - Tree plots: tree-plots.md
      - Random forests: forests.md
      - Boosting: boosting.md
      - Discriminants and neighbours: baselines.md
      - Smoothers: smoothers.md
      - Clustering, principal components and tests: unsupervised.md
      - lm and glm: linear-models.md
      - Additive models: additive.md
      - Penalized additive models: gam.md
      - Tuning with caret: caret.md
      - Evaluating models: evaluation.md
      - Simulated data: simulated-data.md
      - Graphics: graphics.md
      - Reading data: reading-data.md
      - Storing models: storing-models.md
      - Porting scripts: porting.md
      - Porting a course: porting-courses.md
      - dplyr pipelines: tidyverse.md
      - Tidyverse tables: tidyverse-tables.md
      - Tidyverse vectors: tidyverse-vectors.md
      - ggplot2: ggplot2.md
      - Checking a script or a port: checking.md
      - Calling R: interop.md
      - Comparing your own fits: compare.md
      - Scaling: scaling.md
      - Contributing: contributing.md
  - Reference:
      - "API: estimators and tools":
          - Overview: api.md
          - svm: api-svm.md
          - linear: api-linear.md
          - tree: api-tree.md
          - ensemble: api-ensemble.md
          - boosting: api-boosting.md
          - smoothers: api-smoothers.md
          - additive: api-additive.md
          - metrics: api-metrics.md
          - plots: api-plots.md
          - datasets: api-datasets.md
          - io: api-io.md
          - interop: api-interop.md
      - "API: R interface":
          - Overview: api-r.md
          - e1071: api-r-e1071.md
          - svmpath: api-r-svmpath.md
          - kernlab: api-r-kernlab.md
          - ggplot2, gridextra: api-r-ggplot2.md
          - rpart: api-r-rpart.md
          - rpart_plot: api-r-rpart-plot.md
          - tree: api-r-tree.md
          - randomforest: api-r-randomforest.md
          - gbm: api-r-gbm.md
          - gam: api-r-gam.md
          - mgcv: api-r-mgcv.md
          - caret: api-r-caret.md
          - rocr: api-r-rocr.md
          - proc: api-r-proc.md
          - boot: api-r-boot.md
          - mvtnorm: api-r-mvtnorm.md
          - mlbench: api-r-mlbench.md
          - stats: api-r-stats.md
          - splines: api-r-splines.md
          - mass: api-r-mass.md
          - class_: api-r-class.md
          - kernsmooth: api-r-kernsmooth.md
          - base: api-r-base.md
          - graphics: api-r-graphics.md
          - knitr, here, parallel, rcolorbrewer: api-r-housekeeping.md
          - dplyr: api-r-dplyr.md
          - tibble: api-r-tibble.md
          - tidyr: api-r-tidyr.md
          - readr: api-r-readr.md
          - purrr: api-r-purrr.md
          - forcats: api-r-forcats.md
          - stringr: api-r-stringr.md
          - broom: api-r-broom.md
          - reshape2: api-r-reshape2.md
      - R to Python: r-to-python.md
      - Differences from R: differences.md
      - Validation: validation.md
      - The report: report.md
      - Random comparisons: random-comparisons.md
      - Performance: performance.md
      - Limits: limits.md
      - Stability: stability.md
