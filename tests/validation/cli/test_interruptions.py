"""An interrupted, failed or concurrent run leaves complete files and no R process."""

import json
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from pysml import InputError
from pysml.io.atomic_write import replace_file
from pysml_validation.bridge import RCrash, RSession
from pysml_validation.core.recordings import record_case
from pysml_validation.core.suite import select_cases
from pysml_validation.porting.frontend.script import Script

PYSML = [sys.executable, "-c", "from pysml_validation.cli import app; app()"]


def start_command(*arguments):
    return subprocess.Popen(
        [*PYSML, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def list_r_processes(pid):
    with suppress(psutil.NoSuchProcess):  # A library's import can start a short-lived process.
        children = psutil.Process(pid).children()
        return [child for child in children if "worker.py" in " ".join(child.cmdline())]
    return []


def is_visible_to_children(pid, path):
    """A file that the script creates exists only in its sandbox."""
    for child in psutil.Process(pid).children(recursive=True):
        with suppress(OSError):
            if Path(f"/proc/{child.pid}/root{path}").exists():
                return True
    return path.exists()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("command", ["validate", "check"])
@pytest.mark.needs_r
def test_killed_run_keeps_the_previous_report_and_ends_r(
    wait_until, tmp_path, command, signal_number
):
    out, script, marker = tmp_path / "out", tmp_path / "slow.R", tmp_path / "marker"
    out.mkdir()
    for name in ("index.html", "results.json"):
        (out / name).write_text("the last report")
    before = read_files(out)
    script.write_text(f"file.create({json.dumps(str(marker))})\nrepeat {{}}\n")
    with start_command(command, script if command == "check" else "--live", "--out", out) as run:
        try:
            children = wait_until(lambda: list_r_processes(run.pid))
            if command == "check":
                wait_until(lambda: is_visible_to_children(run.pid, marker))
            children += psutil.Process(run.pid).children(recursive=True)
            run.send_signal(signal_number)
            output = run.communicate(timeout=60)[0]
        finally:
            run.kill()  # After a timeout, leaving the block would wait forever.
    assert children
    assert run.returncode != 0
    assert "Traceback" not in output
    wait_until(lambda: all(map(has_ended, children)))
    assert read_files(out) == before


_SWALLOWING_COMMAND = """
import os, signal, threading, weakref
from pysml_validation.cli import app

@app.command("swallow")
def swallow_interrupts():
    try:
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            {}
        weakref.finalize(set(), threading.Event().wait, 30)  # A finalizer loses the next one.
        threading.Event().wait(30)
        print("continued")
    finally:
        # Python writes a byte for each signal, so this cleanup spans two repeated interrupts.
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        signal.set_wakeup_fd(writer)
        os.read(reader, 1), os.read(reader, 1)
        print("cleaned up")

app(["swallow"])
"""


@pytest.mark.parametrize("reaction", ["pass", "raise ValueError", "raise"])
def test_sigint_ends_a_command_that_swallows_it(reaction):
    command = [sys.executable, "-c", _SWALLOWING_COMMAND.format(reaction)]
    run = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    assert (run.returncode, run.stdout, run.stderr) == (130, "cleaned up\n", "")


@pytest.mark.needs_r
def test_r_crash_keeps_the_previous_recording(tmp_path):
    (case,) = select_cases("e1071/cats")
    with RSession() as session:
        record_case(session, case, tmp_path / "recording")
        before = (tmp_path / "recording").read_bytes()
        with pytest.raises(RCrash):
            record_case(
                session,
                replace(case, call="tools::pskill(Sys.getpid(), 9)"),
                tmp_path / "recording",
            )
    assert (tmp_path / "recording").read_bytes() == before


def test_failed_write_keeps_the_previous_file(tmp_path, monkeypatch):
    def write_half(path, content):
        path.write_text("half")
        raise OSError("No space left on device")

    replace_file(tmp_path / "index.html", b"old")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(OSError, match="No space"):
        replace_file(tmp_path / "index.html", b"new")
    assert read_files(tmp_path) == {"index.html": b"old"}


@pytest.mark.needs_r
def test_concurrent_runs_write_complete_files(tmp_path):
    runs = [
        start_command("validate", name, "--out", tmp_path) for name in ("base/runif", "base/rnorm")
    ]
    for run in runs:
        output = run.communicate(timeout=120)[0]
        assert run.returncode == 0, output
    files = read_files(tmp_path)
    assert set(files) == {"index.html", "results.json"}
    assert json.loads(files["results.json"])["cases"]
    assert files["index.html"].count(b"</html>") == 1


def test_oversized_script_is_rejected_without_reading(tmp_path):
    with (tmp_path / "huge.R").open("wb") as file:
        file.truncate(2**36)
    with pytest.raises(InputError, match="larger than 1,048,576 bytes"):
        Script.read(tmp_path / "huge.R")
