"""Input validation of `stats.ksmooth`. The recorded cases compare its values with R's."""

import pytest

from pysml import InputError, datasets
from pysml.r import stats


def test_ksmooth_rejects_unequal_lengths():
    air = datasets.load("airquality")
    with pytest.raises(InputError, match="153 values and y has 152"):
        stats.ksmooth(air.Wind, air.Temp[1:])
