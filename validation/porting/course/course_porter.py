"""Porting a course: finding its shared code, porting each file, and writing the output."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pysml import InputError
from pysml.io.atomic_write import replace_file

from ..frontend.script import Script
from .agreement import CallerRun, build_shared_code, run_caller
from .discovery import discover_course, find_here_directory
from .file_porter import FileJob, relocate_script
from .index_report import (
    build_index,
    compute_native_share,
    format_headline,
    format_share,
    render_json,
    render_page,
    render_requirements,
)
from .jobs import JobFailure, run_jobs
from .modules import SharedCode
from .naming import FileNames, allocate_module_paths
from .options import CourseOptions
from .output_tree import Content, OutputTree, check_output_directory
from .results import COUNT_NAMES, FileResult, FileVerdict

_SOURCE_CALL = re.compile(r"(?<![\w.])source\s*\(")
_REPORT_RENDERERS = {
    "index.html": render_page,
    "results.json": render_json,
    "requirements.txt": render_requirements,
}
# The timeout limits each run of a script or a port. A file needs several runs, and compilation.
_RUN_COUNT_PER_FILE = 20
_COMPILATION_SECONDS = 300


class CoursePorter:
    """Ports the scripts in `directory`, and writes each port as soon as it is verified."""

    def __init__(self, directory: Path, options: CourseOptions) -> None:
        check_output_directory(options.output_directory, directory)
        self._options, self._course = options, discover_course(directory)
        root, self._names = self._course.root, FileNames("\n".join(self._course.codes.values()))
        self._output = OutputTree(options.output_directory, root, options.force)
        self._report_paths = [self._names.allocate_path(root / name) for name in _REPORT_RENDERERS]
        self._data_directory = self._names.allocate_path(root / "package_data")
        self._output.check_absent(self._report_paths)
        self._shared = SharedCode()
        self._results: dict[Path, FileResult] = {}

    def port_course(self) -> bool:
        """Return whether every file passes. After Ctrl-C, the report has the finished files."""
        self._shared, scripts = self._build_shared_code(), list(self._course.codes)
        modules = self._shared.modules
        complete_helpers = [path for path, module in modules.items() if module.is_complete]
        jobs = {path: self._build_job(path) for path in scripts}
        paths = [job.port_path for job in jobs.values()] + [m.path for m in modules.values()]
        self._output.check_absent(paths)
        self._check_summary_path([*paths, *self._report_paths])
        self._output.create_directory()
        try:
            self._port_files({k: job for k, job in jobs.items() if k not in complete_helpers})
            self._add_modules([path for path in complete_helpers if path in jobs])
            self._port_files({k: job for k, job in jobs.items() if k not in self._results})
        except KeyboardInterrupt:
            self._write_report()
            raise
        return self._write_report()

    def _run_jobs(self, jobs: Mapping[Path, Callable[[], Any]]) -> closing[Any]:
        options = self._options
        timeout_seconds = _RUN_COUNT_PER_FILE * options.timeout_seconds + _COMPILATION_SECONDS
        return closing(run_jobs(jobs, options.process_count, timeout_seconds))

    def _iterate_caller_runs(self) -> Iterator[tuple[Path, CallerRun]]:
        course, timeout_seconds = self._course, self._options.timeout_seconds
        scripts = {
            path: relocate_script(Script(path, code), course.working_directories[path])
            for path, code in course.codes.items()
            if _SOURCE_CALL.search(code)
        }
        jobs = {path: partial(run_caller, item, timeout_seconds) for path, item in scripts.items()}
        with self._run_jobs(jobs) as outcomes:
            for count, (path, run) in enumerate(outcomes, 1):
                _print_line(
                    f"Finding helper files [{count}/{len(jobs)}] {course.format_path(path)}"
                )
                if isinstance(run, CallerRun) and run.helpers:
                    yield path, run

    def _build_shared_code(self) -> SharedCode:
        runs, root = dict(sorted(self._iterate_caller_runs())), self._course.root
        helpers = {helper for run in runs.values() for helper in run.helpers}
        # The scripts that source a helper also make the helper's own calls.
        runs = {path: run for path, run in runs.items() if path not in helpers}
        groups = {k: [p for p in run.helpers if p.is_relative_to(root)] for k, run in runs.items()}
        if not any(groups.values()):
            return SharedCode()
        paths = allocate_module_paths(groups, self._names)
        with self._run_jobs(
            {root: partial(build_shared_code, [*runs.values()], paths)}
        ) as outcomes:
            _, shared = next(outcomes)
        if isinstance(shared, JobFailure):
            _print_line(f"The helper files will be inlined. {shared.reason}")
            shared = SharedCode()
        for helper in paths.keys() - shared.modules.keys():
            self._names.release_path(paths[helper])
        return shared

    def _build_job(self, path: Path) -> FileJob:
        options, course = self._options, self._course
        suffix = options.suffix or (".py" if path.suffix.lower() == ".r" else ".ipynb")
        return FileJob(
            path,
            course.working_directories[path],
            self._names.allocate_port_path(path, suffix, path in self._shared.modules),
            course.root,
            self._data_directory,
            self._shared,
            options.timeout_seconds,
            options.is_native_only,
        )

    def _check_summary_path(self, output_paths: list[Path]) -> None:
        summary_path = self._options.summary_path
        paths = [*self._course.codes, *map(self._output.map_path, output_paths)]
        if summary_path and summary_path.resolve() in (path.resolve() for path in paths):
            raise InputError(f"--summary {summary_path} would replace a script or an output file.")

    def _port_files(self, jobs: Mapping[Path, FileJob]) -> None:
        with self._run_jobs(jobs) as outcomes:
            for path, result in outcomes:
                if isinstance(result, JobFailure):
                    self._add_result(path, FileResult(FileVerdict.ERROR, result.reason))
                else:
                    self._add_result(path, self._write_port(path, result))

    def _write_port(self, path: Path, result: FileResult) -> FileResult:
        course = self._course
        files: dict[Path, Content] = {needed: needed for needed in result.needed_paths}
        modules = (self._shared.modules[helper] for helper in result.imported_helpers)
        files |= {module.path: module.content.encode() for module in modules}
        code = "\n".join(course.codes.get(k, "") for k in (path, *result.included_paths))
        here_directory = find_here_directory(code, course.working_directories[path])
        if here_directory and here_directory.is_relative_to(course.root):
            files.setdefault(here_directory / ".here", b"")
        try:
            self._output.write_files(files | result.generated_files)
        except (InputError, OSError) as error:
            return FileResult(FileVerdict.ERROR, str(error))
        return replace(result, generated_files={})

    def _add_modules(self, helpers: list[Path]) -> None:
        """A helper whose module no port imports is ported like a script instead."""
        imported = {path for result in self._results.values() for path in result.imported_helpers}
        for helper in (helper for helper in helpers if helper in imported):
            module, counts = self._shared.modules[helper], dict.fromkeys(COUNT_NAMES, 0)
            counts["statements"] = counts["native"] = module.statement_count
            self._add_result(helper, FileResult(FileVerdict.MODULE, "", counts, module.path))

    def _add_result(self, path: Path, result: FileResult) -> None:
        self._results[path] = result
        share = format_share(compute_native_share(result.counts))
        details = [str(result.verdict), share and f"{share} native"]
        if "r" in result.extras:
            details.append(f"needs {', '.join(['R', *result.r_packages])}")
        text = ", ".join(filter(None, details))
        text += f". {' '.join(result.message.split())}" * (result.verdict is FileVerdict.ERROR)
        position = f"[{len(self._results)}/{len(self._course.codes)}]"
        _print_line(f"{position} {self._course.format_path(path)}: {text}")

    def _list_final_results(self) -> dict[Path, FileResult]:
        """A helper or a child document need not run without the script that includes it."""
        results = dict.fromkeys(self._course.codes, FileResult(FileVerdict.INTERRUPTED))
        results |= self._results
        passing = (item for item in self._results.values() if not item.verdict.is_failure)
        for path in {path for item in passing for path in item.included_paths} & results.keys():
            if results[path].verdict is FileVerdict.FAILS_IN_R:
                # The statements are counted where they run.
                counts = dict.fromkeys(COUNT_NAMES, 0)
                results[path] = replace(results[path], verdict=FileVerdict.INCLUDED, counts=counts)
        return results

    def _write_report(self) -> bool:
        index = build_index(self._course, self._list_final_results())
        pairs = zip(self._report_paths, _REPORT_RENDERERS.values(), strict=True)
        self._output.write_files({path: render(index) for path, render in pairs})
        if summary_path := self._options.summary_path:
            replace_file(summary_path, f"{json.dumps(index['counts'])}\n".encode())
        _print_line(format_headline(index))
        _print_line(f"Report: {self._output.map_path(self._report_paths[0])}")
        return index["passed"]


def _print_line(text: str) -> None:
    """A file's name need not be valid UTF-8."""
    print(text.encode(errors="replace").decode(), flush=True)
