"""Package discovery. pyproject.toml cannot discover packages in a directory with another name."""

from setuptools import find_packages, setup

HARNESS_PACKAGES = ["r_scripts", *find_packages("validation")]

setup(
    packages=[
        *find_packages(include=["pysml", "pysml.*"]),
        "pysml_validation",
        *(f"pysml_validation.{name}" for name in HARNESS_PACKAGES),
    ]
)
