"""Text output, `readLines` and paths, compared with R."""

import io
import itertools

import numpy as np
import pytest

from pysml._core.errors import InputError
from pysml.r import base


def test_cat_has_the_spacing_of_r(interop_session, capsys):
    values = (
        "list(list(), list('a'), list('a\\n', 'b'), list(NULL, 'a', NULL, 'b', NULL), list(1:12), "
        "list(character(0), 'a', numeric(0), 'b', list()), list('', pi, NA, TRUE, 1e5, 100000L), "
        "list(factor(c('u', NA)), 1.5, 'x'), "
        "list('aaaaaaaaaaaa', 'b', c('cc', 'ddd')))"
    )
    separators = "list(' ', '', '\\n', ', ', c('1', '22', '\\n'))"
    code = f"""unlist(lapply({values}, function(v) lapply({separators}, function(sep) {{
      lapply(list(FALSE, TRUE, 8), function(fill) {{
        path <- tempfile()
        do.call(cat, c(v, list(file = path, sep = sep, fill = fill)))
        rawToChar(readBin(path, "raw", 999))
      }})
    }})))"""
    cases = itertools.product(
        *map(interop_session.evaluate, (values, separators)), (False, True, 8)
    )
    differences = []
    for (arguments, sep, fill), expected in zip(cases, interop_session.evaluate(code), strict=True):
        base.cat(*arguments, sep=sep, fill=fill)
        if (actual := capsys.readouterr().out) != expected:
            differences.append(f"{arguments} {sep!r} {fill}: {actual!r} != {expected!r}")
    assert not differences, "\n".join(differences)


def test_cat_accepts_a_list_of_scalars(capsys):
    base.cat([1.5, "x", True])
    assert capsys.readouterr().out == "1.5 x TRUE"
    with pytest.raises(InputError, match="not scalars"):
        base.cat([np.arange(2)])


def test_files_are_replaced_or_extended(tmp_path, capsys):
    path = tmp_path / "lines.txt"
    base.cat("old", file=path)
    base.writeLines(np.array(["é", None], object), str(path))
    base.write(np.arange(1, 8), path, append=True)
    base.cat("end", file=path, append=True)
    assert base.readLines(path).tolist() == ["é", "NA", "1 2 3 4 5", "6 7", "end"]
    assert base.readLines(path, 1).tolist() == ["é"]
    base.writeLines("a")
    assert capsys.readouterr().out == "a\n"
    with pytest.raises(InputError, match="5 lines"):
        base.readLines(path, 6, ok=False)
    with pytest.raises(InputError, match="Cannot read"):
        base.readLines(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="Cannot write"):
        base.cat("a", file=tmp_path / "absent" / "file.txt")


@pytest.mark.parametrize(
    "content", [b"", b"a\r\nb\r\n", b"a\rb", b"\xef\xbb\xbfa\n\n", b"a\x0cb\xc2\x85c\n", b"a\0b\nc"]
)
def test_read_lines(assert_r, tmp_path, content):
    (path := tmp_path / "lines.txt").write_bytes(content)
    assert_r("readLines(path)", base.readLines(path), path=str(path))


def test_path_components(assert_calls):
    for function in ("basename", "dirname"):
        assert_calls(function, "c('a/b/', '/', '', NA, 'a', '/a', 'a//b.txt', './a'); 'a/b'")
    assert_calls("file.path", "'a'; c('a', NA); NULL", "-; 1:2")


def test_directories(assert_calls, tmp_path):
    assert not base.dir_create(str(tmp_path / "sub" / "deep"))
    assert base.dir_create(str(tmp_path / "sub" / "deep"), recursive=True)
    assert not base.dir_create(str(tmp_path / "sub"))
    for name in ("b.csv", "A.CSV", ".hidden", "sub/a.csv"):
        (tmp_path / name).touch()
    root = tmp_path.as_posix()
    flags = dict.fromkeys(("all_files", "full_names", "recursive", "ignore_case"), "FLAGS")
    assert_calls("list.files", f"'{root}'; '{root}/'; '{root}/absent'", "-; 'csv$'", **flags)
    for function in ("file.exists", "dir.exists", "normalizePath"):
        assert_calls(function, f"c('{root}/sub/..', '{root}/b.csv', '{root}/absent', '')")


@pytest.mark.parametrize(("is_terminal", "expected"), [(True, "yes"), (False, "")])
def test_readline_reads_only_from_a_terminal(monkeypatch, capsys, is_terminal, expected):
    stream = io.StringIO(" yes\t\n")
    monkeypatch.setattr(stream, "isatty", lambda: is_terminal)
    monkeypatch.setattr("sys.stdin", stream)
    assert base.readline("Continue?") == expected
    assert capsys.readouterr().out == ("Continue?" if is_terminal else "Continue?\n")
