"""Workers that are got ready before the command line has been read in full."""

import json
import sys

import psutil
import pytest

from privsieve.cli import early_start
from support import EMAIL, cli, json_lines, read_lines, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the fork server")


def servers():
    return [
        one for one in psutil.Process().children() if one.status() != "zombie" and "forkserver" in str(one.cmdline())
    ]


@pytest.mark.parametrize(
    ("command", "started"),
    [
        ("run large --out out --workers 2", 1),
        ("check large --workers=3", 1),
        ("run small --out large", 0),
        ("run large --workers two", 0),
        ("run large --workers 0", 0),
        ("run large --workers", 0),
        ("run large --dry-run", 0),
        ("run large --config=job.yaml", 0),
        ("run large --scheduler tcp://127.0.0.1:1", 0),
        ("verify large", 0),
        ("", 0),
    ],
)
def test_only_a_plain_job_on_large_input_starts_a_server(tmp_path, monkeypatch, command, started):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARROW_DEFAULT_MEMORY_POOL", "system")
    monkeypatch.setattr(early_start, "WORTH_WORKERS", 100)
    write(tmp_path / "large/a.txt", "a" * 101)
    write(tmp_path / "small/a.txt", "a")
    with early_start.workers_at_a_glance(command.split()):
        assert len(servers()) == started
    assert not servers()


def test_a_job_whose_workers_were_guessed_wrong_still_runs(tmp_path):
    filler = json.dumps({"text": "Nothing to see. " * 2**16}) + "\n"
    for name in "ab":
        write(tmp_path / f"corpus/{name}.jsonl", json_lines([{"text": f"Write to {EMAIL}"}]) + filler * 25)
    done = cli("run", tmp_path / "corpus", "--out", tmp_path / "out", "--workers", 2, "--set", "workers=1")
    assert (done.returncode, done.stderr) == (0, "")
    assert read_lines(tmp_path / "out/release/shards/b.jsonl")[0] == {"text": "Write to <EMAIL_ADDRESS>"}
