"""R writes frames of every column type in every format, and pysml reads the same values as R."""

from itertools import product

import pytest

from pysml import datasets
from pysml_validation.tracing.r_reading import find_reading_differences, read_table_in_r

FILE_TYPES = list(
    product(
        ["rds", "workspace"],
        ["xdr", "native", "ascii", "hexadecimal"],
        [2, 3],
        ["none", "gzip", "bzip2", "xz", "zstd"],
    )
)
COLUMN_COUNT = 58


@pytest.mark.parametrize(("container", "format", "version", "compression"), FILE_TYPES)
def test_frame_matches_r_in_every_file_format(
    run_r, r_session, tmp_path, container, format, version, compression
):
    seed = FILE_TYPES.index((container, format, version, compression))
    path = tmp_path / ("frame.rds" if container == "rds" else "frame.RData")
    run_r(
        """frame <- generate_frame(seed, row_count, format %in% c("xdr", "native"))
           write_object(frame, path, container, format, version, compression)""",
        seed=seed,
        row_count=[40, 1, 2, 17, 40, 3, 29][seed % 7],
        path=str(path),
        container=container,
        format=format,
        version=version,
        compression=compression,
    )
    frame = datasets.read(path)
    assert frame.shape[1] == COLUMN_COUNT
    assert find_reading_differences(frame, read_table_in_r(r_session, path, {})) == []
    assert repr(frame.T)
