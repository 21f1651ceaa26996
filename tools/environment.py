"""Create or update the environment in .conda/, using only the standard library.

Each of the two stages writes its stamp file last, so an interrupted stage runs again.
"""

import fcntl
import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PREFIX = ROOT / ".conda"
CONDA_PACKAGE_FILE = ROOT / "conda-packages.txt"


def run_command(*command: object) -> None:
    if subprocess.run([str(argument) for argument in command], cwd=ROOT, check=False).returncode:
        sys.exit("Setting up .conda/ failed with the error above. Run make again to resume.")


def install_python_and_r() -> None:
    print("Installing Python and R into .conda/ (about 2 GB, once)", flush=True)
    if PREFIX.exists():
        shutil.rmtree(PREFIX)
    with tempfile.TemporaryDirectory() as bootstrap_directory:
        python = Path(bootstrap_directory, "bin", "python")
        run_command(sys.executable, "-m", "venv", bootstrap_directory)
        run_command(python, "-m", "pip", "install", "--quiet", "py-rattler")
        run_command(python, ROOT / "tools" / "install_conda.py", CONDA_PACKAGE_FILE, PREFIX)


def install_pysml() -> None:
    print("Installing pysml and its dependencies", flush=True)
    # pip treats a partially written package as installed, so reinstall after an interruption.
    incomplete_marker = PREFIX / "pip.unfinished"
    overwrite_options = ["--ignore-installed"] if incomplete_marker.exists() else []
    incomplete_marker.touch()
    python = PREFIX / "bin" / "python"
    run_command(python, "-m", "pip", "install", "--quiet", *overwrite_options, "-e", ".[dev]")
    incomplete_marker.unlink()


def main() -> None:
    with Path(__file__).open() as lock_file:
        fcntl.flock(lock_file, fcntl.LOCK_EX)
        stages = {CONDA_PACKAGE_FILE: install_python_and_r, ROOT / "pyproject.toml": install_pysml}
        for requirements_file, install in stages.items():
            # The digest includes ROOT, because a conda prefix is not relocatable.
            digest = hashlib.sha256(bytes(ROOT) + requirements_file.read_bytes()).hexdigest()
            stamp_file = PREFIX / f"{requirements_file.stem}.stamp"
            if not stamp_file.exists() or stamp_file.read_text() != digest:
                stamp_file.unlink(missing_ok=True)
                install()
                stamp_file.write_text(digest)


if __name__ == "__main__":
    main()
