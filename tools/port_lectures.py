"""Write examples/ from r_scripts/lectures/. Needs R.

Where svmpath is installed, this also renews the recording of the script that uses it.
"""

from pathlib import Path

from pysml_validation.bridge import RError
from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.port_command import run_port
from pysml_validation.porting.verify.r_runner import list_script_optional_packages, record_script

ROOT = Path(__file__).parents[1]

if __name__ == "__main__":
    for path in sorted((ROOT / "r_scripts" / "lectures").glob("*.R*")):
        if list_script_optional_packages(script := Script.read(path)):
            try:
                record_script(script)
            except RError as error:
                print(f"Not recorded: {error}")
        out = ROOT / "examples" / path.with_suffix(".ipynb" if script.is_document else ".py").name
        if run_port(path, out, force=True, timeout_seconds=600):
            raise SystemExit(f"{path.name} does not port cleanly.")
