"""Write the data sets in pysml's catalogue from R. Run it in .conda/ after adding an entry."""

import gzip
import json
from pathlib import Path

from pysml import datasets
from pysml.datasets.registry import ENTRIES
from pysml_validation.bridge import RSession

with RSession() as session:
    for name, package, _ in ENTRIES:
        text = json.dumps(session.call_encoded("load_dataset", name=name, package=package))
        path = Path(datasets.__file__).parent / "data" / f"{package}-{name}.json.gz"
        path.write_bytes(gzip.compress(text.encode(), mtime=0))
