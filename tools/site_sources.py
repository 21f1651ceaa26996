"""An mkdocs hook that generates a page for each linked file or directory outside docs/."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

ROOT = Path(__file__).parent.parent
_SOURCE_LINK_PATTERN = re.compile(r"\]\(\.\./([^)#]+)\)")
_LANGUAGE_BY_SUFFIX = {".py": "python", ".R": "r", ".Rmd": "markdown"}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add the generated pages to `files`."""
    targets = {
        ROOT / relative_path
        for page in files.documentation_pages()
        for relative_path in _SOURCE_LINK_PATTERN.findall(page.content_string)
    }
    markdown_by_uri = dict(page for target in sorted(targets) for page in _generate_pages(target))
    for uri, text in markdown_by_uri.items():
        files.append(File.generated(config, uri, content=text, inclusion=InclusionLevel.NOT_IN_NAV))
    return files


def on_page_markdown(markdown: str, **_: object) -> str:
    """Redirect the links in `markdown` that leave docs/ to the generated pages."""
    return _SOURCE_LINK_PATTERN.sub(lambda match: f"]({_get_page_uri(ROOT / match[1])})", markdown)


def _get_page_uri(path: Path) -> str:
    return f"source/{path.relative_to(ROOT).as_posix()}.md"


def _generate_pages(path: Path) -> Iterator[tuple[str, str]]:
    """Yield the URI and Markdown of the page for `path`, and of those for its descendants."""
    header = f"---\nsearch: {{exclude: true}}\n---\n# `{path.relative_to(ROOT).as_posix()}`\n\n"
    if path.is_file():
        yield _get_page_uri(path), header + _render_file(path)
        return
    children = sorted(child for child in path.iterdir() if not child.name.startswith((".", "_")))
    links = "".join(f"- [`{child.name}`]({path.name}/{child.name}.md)\n" for child in children)
    yield _get_page_uri(path), header + links
    for child in children:
        yield from _generate_pages(child)


def _render_file(path: Path) -> str:
    text = path.read_text("utf-8", "replace")
    if path.suffix != ".ipynb":
        return _format_code_block(text, _LANGUAGE_BY_SUFFIX.get(path.suffix, "text"))
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    return "\n\n".join(
        _format_code_block(source, "python") if cell_type == "code" else source
        for cell_type, source in cells
    )


def _format_code_block(code: str, language: str) -> str:
    return f"````{language}\n{code.rstrip()}\n````\n"
