"""Install the conda packages listed in a file into a prefix, with py-rattler.

Usage: install_conda.py PACKAGE_FILE PREFIX. `environment.py` runs this script.
A line that ends in "# [linux]" applies only to Linux.
"""

import asyncio
import os
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


async def install_packages(package_file: Path, prefix: Path) -> None:
    lines = (
        line.partition("#")[0].strip()
        for line in package_file.read_text("utf-8").splitlines()
        if sys.platform == "linux" or not line.endswith("# [linux]")
    )
    records = await solve(
        ["conda-forge"], [line for line in lines if line], virtual_packages=VirtualPackage.detect()
    )
    await install(records, target_prefix=prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(install_packages(Path(sys.argv[1]), Path(sys.argv[2]).resolve()))
    # py-rattler's worker threads can abort the interpreter while it shuts down.
    os._exit(0)
