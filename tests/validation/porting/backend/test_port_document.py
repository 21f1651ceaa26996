"""The layout of a port as a script and as a notebook."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from pysml_validation.porting.backend.document import render_notebook, render_script
from pysml_validation.porting.frontend.parsing import parse_program
from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.frontend.trace import ScriptTrace, StatementTrace

RUN, SKIPPED = StatementTrace(has_run=True), StatementTrace()
FUNCTION = "def f():\n    pass"
DOCUMENT = """---
title: "Lab: one"
author:
  - name: Ada
  - Bob
date: "`r year`"
---

The mean is `r m`.

```{r}
a

b
#end
```

```{r, eval=FALSE}
exercise
```

```{r, eval=flag}
conditional
```

```{sh, echo=FALSE}
ls
```
"""


@pytest.fixture
def build_arguments(r_session):
    def build_render_arguments(name, code, traces, blocks):
        script = Script(Path(name), code)
        program = parse_program(r_session, script)
        return script, program, ScriptTrace(traces), "import os", blocks, "show()"

    return build_render_arguments


@pytest.fixture
def document_arguments(build_arguments):
    inline = [StatementTrace(has_run=True, inline_text=text) for text in ("2020", "1.5")]
    blocks = ["", "", "a = 1", FUNCTION, 'x = "```"', "if flag:\n    c = 3"]
    return build_arguments("lab.Rmd", DOCUMENT, [*inline, RUN, RUN, SKIPPED, SKIPPED], blocks)


def list_cells(text):
    return [(cell.cell_type, cell.source) for cell in nbformat.reads(text, 4).cells]


def format_with_ruff(code):
    command = [sys.executable, "-m", "ruff", "format", "--isolated", "-"]
    return subprocess.run(command, input=code, capture_output=True, text=True, check=True).stdout


def test_script_keeps_blank_lines(build_arguments):
    code = "a\nb\n\nomitted\nc\n\n\n\n# note\nd\nf\ne\n\n# end\n"
    blocks = ["a = 1", "b = 2", "", "c = 3", "# note\nd = 4", FUNCTION, "e = 5"]
    arguments = build_arguments("s.R", code, [RUN] * 7, blocks)
    text, first_lines = render_script(*arguments)
    body = f"a = 1\nb = 2\n\nc = 3\n\n\n# note\nd = 4\n\n\n{FUNCTION}\n\n\ne = 5\n\n# end"
    assert text == format_with_ruff(text) == f"import os\n\n{body}\n\nshow()\n"
    assert first_lines == [3, 4, 5, 6, 9, 13, 17]
    assert [source for _, source in list_cells(render_notebook(*arguments))] == [
        *("import os", "a = 1\nb = 2", "c = 3"),
        *(f"# note\nd = 4\n\n\n{FUNCTION}\n\n\ne = 5", "# end"),
    ]


def test_document_as_notebook(document_arguments):
    assert list_cells(render_notebook(*document_arguments)) == [
        ("markdown", "# Lab: one\n\nAda, Bob, 2020"),
        ("code", "import os"),
        ("markdown", "The mean is 1.5."),
        ("code", f"a = 1\n\n\n{FUNCTION}\n\n\n# end"),
        ("markdown", '````python\nx = "```"\n````'),
        ("code", "if flag:\n    c = 3"),
        ("markdown", "```sh\nls\n```"),
    ]


def test_document_as_script(document_arguments):
    text, first_lines = render_script(*document_arguments)
    assert text == format_with_ruff(text)
    lines = text.split("\n")
    expected = ["a = 1", "def f():", '# x = "```"', "if flag:"]
    assert [lines[line - 1] for line in first_lines[2:]] == expected
    assert "# The mean is 1.5." in lines


def test_prose_never_becomes_code(build_arguments):
    code = "text\x0cimport sys\u2028x = 1\n```{r}\nf\n```"
    text, _ = render_script(*build_arguments("s.Rmd", code, [RUN], [FUNCTION]))
    assert text == format_with_ruff(text)
    assert "# text\n# import sys\n# x = 1\n" in text
