"""Print pip constraints that pin each dependency to its lower bound in pyproject.toml."""

import re
import tomllib
from pathlib import Path

_LOWER_BOUND_PATTERN = re.compile(r"([\w.-]+)(?:\[.*\])?>=([\w.]+)")


def main() -> None:
    path = Path(__file__).resolve().parent.parent / "pyproject.toml"
    project = tomllib.loads(path.read_text("utf-8"))["project"]
    for requirements in (project["dependencies"], *project["optional-dependencies"].values()):
        for requirement in requirements:
            if match := _LOWER_BOUND_PATTERN.match(requirement):
                print(f"{match[1]}=={match[2]}")


if __name__ == "__main__":
    main()
