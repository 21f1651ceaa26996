"""The `pysml` command. Each subcommand imports its module late, so that --help is fast."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from .sigint import exit_on_sigint


class _InterruptibleApp(typer.Typer):
    def __call__(self, *arguments: Any, **options: Any) -> Any:
        with exit_on_sigint():
            return super().__call__(*arguments, **options)


class PortFormat(StrEnum):
    """The kinds of file that `port` writes."""

    SCRIPT = "py"
    NOTEBOOK = "ipynb"


app = _InterruptibleApp(
    help="R's numbers in Python, with the proof attached.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Pattern = Annotated[
    str, typer.Argument(help="Only cases whose name contains this; * and ? are wildcards.")
]
OutputDirectory = Annotated[
    Path, typer.Option(help="Directory for index.html and results.json.", file_okay=False)
]
Script = Annotated[Path, typer.Argument(help="An .R or .Rmd file. It is run, as R would run it.")]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", min=0.001, help="How long the script may run.")
]


@app.command("validate")
def run_validate_command(
    pattern: Pattern = "",
    out: OutputDirectory = Path("reports"),
    live: Annotated[
        bool | None,
        typer.Option(
            "--live/--recorded",
            help="Require a live R, or use recordings. By default R is used if it is available.",
            show_default=False,
        ),
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, help="Processes, each with its own R session.")] = 1,
    random: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Generate N random cases instead. Needs a live R."),
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="For --random; 1 by default.")] = None,
    rerun: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Run a case that --random saved.")
    ] = None,
) -> None:
    """Run the cases in pysml and R, and write the report."""
    if seed is not None and random is None:
        raise typer.BadParameter("--seed requires --random.")
    if random or rerun:
        if live is False or (rerun and (random or pattern)):
            raise typer.BadParameter(
                "--random and --rerun need a live R, and --rerun takes no PATTERN or --random."
            )
        from .fuzz import run_random, run_rerun

        if rerun:
            raise typer.Exit(run_rerun(rerun, out))
        raise typer.Exit(run_random(random or 0, 1 if seed is None else seed, out, jobs, pattern))
    from .validate import run_validate

    raise typer.Exit(run_validate(pattern, out, live, jobs))


@app.command("record")
def run_record_command(pattern: Pattern = "") -> None:
    """Record R's results again, from a live R."""
    from .validate import run_record

    raise typer.Exit(run_record(pattern))


@app.command("mutate")
def run_mutate_command(
    pattern: Pattern = "",
    stride: Annotated[int, typer.Option(min=1, help="Use every N-th recorded case.")] = 1,
    random: Annotated[
        int, typer.Option(metavar="N", min=0, help="Also use N random cases. Needs a live R.")
    ] = 0,
    seed: Annotated[int, typer.Option(min=0, help="For --random.")] = 1,
    jobs: Annotated[int, typer.Option(min=1, help="The number of processes.")] = 1,
) -> None:
    """Inject faults into pysml's results, and check that each one fails its case."""
    from .mutate import run_mutate

    raise typer.Exit(run_mutate(pattern, stride, random, seed, jobs))


@app.command("compare")
def run_compare_command(
    call: Annotated[
        str | None, typer.Argument(help="An R call, such as 'svm(Sex ~ ., cost = 10)'.")
    ] = None,
    data: Annotated[
        str | None, typer.Option(metavar="FILE", help="A file, or a bundled data set's name.")
    ] = None,
    newdata: Annotated[
        str | None, typer.Option(metavar="FILE", help="Held-out rows to predict.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A model that R saved, instead of CALL.")
    ] = None,
    out: OutputDirectory = Path("reports"),
    seed: Annotated[int, typer.Option(help="For set.seed, on both sides.")] = 1,
    sep: Annotated[str | None, typer.Option(help="The separator of cells.")] = None,
    decimal: Annotated[str | None, typer.Option(help="The decimal mark.")] = None,
    thousands: Annotated[str | None, typer.Option(help="The mark between thousands.")] = None,
    header: Annotated[
        int | None, typer.Option(metavar="LINE", help="The line with the column names.")
    ] = None,
    no_header: Annotated[bool, typer.Option("--no-header", help="There are no names.")] = False,
    row_names: Annotated[
        bool | None, typer.Option(help="Whether the first column names the rows.")
    ] = None,
    na: Annotated[list[str] | None, typer.Option(help="A text that means missing.")] = None,
    na_as_label: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A column in which NA is a label.")
    ] = None,
    factors: Annotated[list[str] | None, typer.Option(help="A column of labels.")] = None,
    name: Annotated[str | None, typer.Option(help="The sheet, zipped file or R object.")] = None,
    newdata_name: Annotated[str | None, typer.Option(help="The same, for --newdata.")] = None,
    model_name: Annotated[str | None, typer.Option(help="The R object in --model.")] = None,
    encoding: Annotated[str | None, typer.Option(help="If the text is not UTF-8.")] = None,
) -> None:
    """Compare an R call or a saved R model with pysml on your data, and write the report."""
    if (call is None) == (model is None):
        raise typer.BadParameter("Pass either CALL or --model.")
    if data is None and (model is None or newdata is None):
        raise typer.BadParameter(
            "--model needs --data or --newdata." if model else "CALL needs --data."
        )
    for flag, value, required_flag, required in (
        ("--name", name, "--data", data),
        ("--newdata-name", newdata_name, "--newdata", newdata),
        ("--model-name", model_name, "--model", model),
    ):
        if value is not None and required is None:
            raise typer.BadParameter(f"{flag} requires {required_flag}.")
    from ..sign_off.request import Request
    from .compare import run_compare

    options = {
        "sep": sep,
        "decimal": decimal,
        "thousands": thousands,
        "header": False if no_header else header,
        "row_names": row_names,
        "na": na or None,
        "na_as_label": na_as_label or None,
        "factors": factors or None,
        "encoding": encoding,
    }
    specified = {option: value for option, value in options.items() if value is not None}
    request = Request(
        call, data, newdata, model, name, newdata_name, model_name, specified, out, seed
    )
    raise typer.Exit(run_compare(request))


@app.command("check")
def run_check_command(
    script: Script,
    port: Annotated[Path | None, typer.Argument(help="Its Python port, to verify too.")] = None,
    out: OutputDirectory = Path("reports"),
    time_limit: Timeout = 600,
) -> None:
    """Run an R script, and replay each of its fits in pysml."""
    from ..porting.check_command import run_check

    raise typer.Exit(run_check(script, port, out, time_limit))


@app.command("port")
def run_port_command(
    script: Annotated[
        Path, typer.Argument(help="An .R, .Rmd or .qmd file, or a directory of them. They are run.")
    ],
    out: Annotated[
        Path,
        typer.Option("--out", "-o", help="The .py or .ipynb file, or the directory, to write."),
    ],
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
    time_limit: Timeout = 600,
    summary: Annotated[
        Path | None, typer.Option(help="A JSON file for the counts of statements.", dir_okay=False)
    ] = None,
    native_only: Annotated[
        bool, typer.Option("--native-only", help="Leave as comments what would run in R.")
    ] = False,
    jobs: Annotated[int, typer.Option(min=1, help="The number of files to port at once.")] = 1,
    port_format: Annotated[
        PortFormat | None,
        typer.Option(
            "--format",
            help="For a directory. By default documents become notebooks, and scripts .py files.",
        ),
    ] = None,
) -> None:
    """Translate an R script or a whole course to Python, and check the result against R."""
    from ..porting.course.options import CourseOptions
    from ..porting.port_command import run_course_port, run_port

    suffix = f".{port_format}" if port_format else ""
    if script.is_dir():
        options = CourseOptions(out, force, time_limit, summary, native_only, jobs, suffix)
        raise typer.Exit(run_course_port(script, options))
    if suffix not in ("", out.suffix):
        raise typer.BadParameter(f"--format {port_format} needs an --out that ends in {suffix}.")
    if not script.exists() and not script.suffix:
        raise typer.BadParameter(f"{script} does not exist.")
    raise typer.Exit(run_port(script, out, force, time_limit, summary, native_only))


@app.command("fuzz-port")
def run_fuzz_port_command(
    count: Annotated[int, typer.Option(min=1, help="The number of programs.")] = 100,
    seed: Annotated[int, typer.Option(min=0, help="For the programs and their data.")] = 1,
    jobs: Annotated[int, typer.Option(min=1, help="Processes, each with its own R session.")] = 1,
    out: Annotated[
        Path, typer.Option(help="Directory for the programs that fail.", file_okay=False)
    ] = Path("reports"),
    check_types: Annotated[
        bool, typer.Option("--check-types", help="Also check values against their static types.")
    ] = False,
    pipelines: Annotated[
        bool, typer.Option("--pipelines", help="Generate dplyr pipelines instead of base R.")
    ] = False,
) -> None:
    """Port generated R programs, and compare them with R on other data."""
    from .fuzz_port import run_fuzz_port

    raise typer.Exit(run_fuzz_port(count, seed, out, jobs, check_types, pipelines))


@app.command("bench")
def run_bench_command(
    pattern: Annotated[str, typer.Argument(help="Only benchmarks whose name contains this.")] = "",
    threads: Annotated[int, typer.Option(min=1, help="Also time with this many threads.")] = 1,
    seed: Annotated[int, typer.Option(min=0, help="For the simulated data.")] = 0,
    chart: Annotated[Path | None, typer.Option(help="A picture to write.", dir_okay=False)] = None,
) -> None:
    """Time pysml against R and other Python libraries, after a warm-up run."""
    from .bench import run_bench

    raise typer.Exit(run_bench(pattern, threads, seed, chart))


@app.command("doctor")
def run_doctor_command() -> None:
    """List what is installed, and what to fix."""
    from .doctor import run_doctor

    raise typer.Exit(run_doctor())
