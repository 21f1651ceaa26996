"""A truncated or damaged file gives an InputError that names the cause."""

import struct
import tracemalloc

import numpy as np
import pytest

from pysml import InputError, datasets
from pysml.io import read_r_file
from pysml.r import base

SMALL_OBJECT = """list(
    d = data.frame(y = c(1.5, NA), s = c("a", "b"), g = factor(1:2), n = 1:2, day = .Date(1:2)),
    f = compiler::cmpfun(as.function(alist(x = , x + 1), globalenv())))"""


def replace_file(path, content):
    """Delete and recreate `path`, because overwriting forces a disk flush on some file systems."""
    path.unlink()
    path.write_bytes(content)


@pytest.fixture
def write_r_object(run_r, tmp_path):
    def write_r_object(code, format="xdr", compression="none"):
        path = tmp_path / "object.rds"
        run_r(
            f"write_object({code}, path, 'rds', format, 3, compression)",
            path=str(path),
            format=format,
            compression=compression,
        )
        return path

    return write_r_object


@pytest.mark.parametrize(
    ("format", "compression"),
    [("xdr", name) for name in ("none", "gzip", "bzip2", "xz", "zstd")]
    + [("native", "none"), ("ascii", "none")],
)
def test_truncation_is_reported_at_every_length(write_r_object, format, compression):
    path = write_r_object(SMALL_OBJECT, format, compression)
    content = path.read_bytes()
    for size in range(6, len(content)):
        replace_file(path, content[:size])
        with pytest.raises(InputError, match="is truncated"):
            read_r_file(path)


@pytest.mark.parametrize("compression", ["gzip", "bzip2", "xz", "zstd"])
def test_damaged_compression_error_identifies_the_format(write_r_object, compression):
    path = write_r_object("iris", compression=compression)
    content = bytearray(path.read_bytes())
    content[20:40] = bytes(20)
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"damaged: invalid {compression} data"):
        read_r_file(path)


@pytest.mark.parametrize("code", ["1.5", "'a'", "list(1)", "as.raw(1)"])
@pytest.mark.parametrize("length", [(2**31 - 1,), (-1, 2**15, 0), (-7,)])
def test_corrupt_length_is_rejected_before_allocation(write_r_object, code, length):
    path = write_r_object(code)
    content = path.read_bytes()
    start = content.index(b"UTF-8") + 9
    path.write_bytes(
        content[:start] + struct.pack(f">{len(length)}i", *length) + content[start + 4 :]
    )
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="length"):
            read_r_file(path)
        assert tracemalloc.get_traced_memory()[1] < 10**6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("format", ["xdr", "ascii"])
@pytest.mark.parametrize(
    "code", [SMALL_OBJECT, "generate_frame(1, 2, FALSE)"], ids=["list", "frame"]
)
def test_corrupted_byte_raises_only_input_error(write_r_object, format, code):
    path = write_r_object(code, format)
    content, rng, error_count = path.read_bytes(), np.random.default_rng(0), 0
    for _ in range(200):
        changed = bytearray(content)
        changed[rng.integers(len(content))] = rng.choice([0, 1, 16, 19, 48, 57, 127, 254, 255])
        replace_file(path, changed)
        for read in (datasets.read, base.readRDS):
            try:
                read(path)
            except InputError:
                error_count += 1
    assert error_count > 100


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "it is empty"),
        (b"x,y\n1,2\n", "not written by R's save or saveRDS: it starts with b'x,y"),
        (b"X\n" + struct.pack(">3i", 4, 0, 0), "serialization version 4"),
        (b"X\n" + struct.pack(">4i", 2, 0, 0, 99), "type code 99 is unknown at byte 18"),
        (b"X\n" + struct.pack(">4i", 2, 0, 0, 0x5FF), "reference 5 is undefined"),
        (b"X\n" + struct.pack(">5i", 2, 0, 0, 254, 7), "unexpected data follow"),
    ],
)
def test_invalid_content_is_rejected_with_the_cause(tmp_path, content, message):
    (tmp_path / "d.rds").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_r_file(tmp_path / "d.rds")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("a = 1:2, b = 1:3", "'b' has 3 rows in a table of 2"),
        ("a = structure(c(1L, 5L), levels = 'u', class = 'factor')", "codes outside its 1 levels"),
    ],
)
def test_inconsistent_frame_is_rejected_with_the_cause(write_r_object, columns, message):
    path = write_r_object(f"structure(list({columns}), row.names = 1:2, class = 'data.frame')")
    with pytest.raises(InputError, match=message):
        datasets.read(path)


def test_negative_integer64_in_ascii_is_reported_as_lost(write_r_object):
    path = write_r_object("list2DF(list(n = build_integer64(-1, -5)))", "ascii")
    with pytest.raises(InputError, match="without ascii = TRUE"):
        datasets.read(path)
