"""Verdicts, settings, budgets and the cache."""

import json
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from privsieve import Job, UsageError
from privsieve.core import limits
from privsieve.formats import streams
from privsieve.formats.json import line_blocks
from privsieve.gate.check import check
from support import EMAIL, PHONE, ROOT, cli, json_lines, write

ITEM = "A ferry carries thirty five bicycles on each crossing and crosses the sound six times before noon"
CLEAN = [{"id": "a", "text": "Nothing to see in version 4.18.2.107."}]


def verdict(repo, **settings):
    return check(Job(inputs=repo.root, **settings), root=repo.root)


def test_a_failure_names_shard_line_row_and_field_but_not_the_value(repo):
    repo.write("data/a.jsonl", "\n" + json_lines([*CLEAN, {"messages": [{"content": f"Write to {EMAIL}"}]}]))
    done = repo.cli()
    assert done.returncode == 1
    assert "data/a.jsonl:3: row 1, field messages.0.content: EMAIL_ADDRESS (medium)" in done.stdout
    assert "privsieve check --fix" in done.stdout
    assert "maren" not in done.stdout + done.stderr + json.dumps(repo.report())


@pytest.mark.parametrize(("empty_after", "lines"), [(None, [1, 41, 81]), (5, [1, 42, 82]), (81, [1, 41, 81])])
def test_lines_are_true_with_and_without_empty_ones(repo, monkeypatch, empty_after, lines):
    monkeypatch.setattr(line_blocks, "_BYTES", 512)
    rows = [json_lines([{"text": EMAIL if row % 40 == 0 else "Nothing"}]) for row in range(81)]
    repo.write("a.jsonl", "".join(rows[:empty_after] + ["\n", *rows[empty_after:]] * bool(empty_after)))
    for _ in ("scanned", "from the cache"):
        assert [violation.line for violation in verdict(repo).violations] == lines


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_no_thread_of_arrow_is_left_to_abort_the_exit(repo, name):
    if name.endswith(".jsonl"):
        repo.write(name, [{"text": EMAIL}])
    else:
        pq.write_table(pa.table({"text": [EMAIL]}), repo.root / name)
    script = (
        "import psutil, pyarrow as pa, privsieve; pa.array([1]); threads = psutil.Process().num_threads;"
        "before = threads(); privsieve.check(privsieve.Job(inputs='.'), root='.'); print(threads() - before)"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=repo.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "0\n")


def test_what_the_policy_keeps_passes(repo):
    repo.write("a.jsonl", [{"text": "Write to info@larkspurpost.net"}])
    passed = verdict(repo)
    assert passed
    assert passed.kept == 1
    assert not verdict(repo, policy="strict")


def test_loose_text_files_are_named_with_their_line(repo):
    repo.write("notes/a.txt", "fine\n")
    repo.write("notes/b.txt", f"one\ntwo\nCall {PHONE}\n")
    assert [(v.file, v.line, v.type) for v in verdict(repo).failing] == [("notes/b.txt", 3, "PHONE_NUMBER")]


@pytest.mark.parametrize("suffix", ["jsonl", "txt", "jpg"])
def test_a_finding_in_a_file_name_fails_and_is_not_repeated(repo, suffix):
    content = (ROOT / "data/benchmarks/pictures/blocks/0.jpg").read_bytes() if suffix == "jpg" else CLEAN
    names = [f"files/{stem}.{suffix}" for stem in (EMAIL, "other")]
    for name in names:
        repo.write(name, content)
    done = repo.cli(*names)
    assert done.returncode == 1
    assert "maren" not in done.stdout + done.stderr


def test_a_finding_in_a_column_name_fails(repo):
    pq.write_table(pa.table({EMAIL: ["x"]}), repo.root / "a.parquet")
    failing = verdict(repo).failing
    assert None in [violation.row for violation in failing]
    assert "maren" not in repr(failing)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("big.parquet", f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 12345\n", "LFS"),
        ("cut.parquet", "PAR1", "cut.parquet"),
        ("model.bin", "??", "cannot be scanned"),
        ("broken.jsonl", '{"text": "a"}\n{"text\n', "line 2"),
    ],
)
def test_anything_unscanned_outranks_a_finding(repo, name, content, cause):
    repo.write("dirty.jsonl", [{"text": EMAIL}])
    repo.write(name, content)
    found = verdict(repo, tolerate_unreadable=10)
    assert found.exit_code == 3
    assert cause in str(found.problems[0])
    assert verdict(repo, exclude=[name]).exit_code == 1


def test_nothing_to_scan_is_not_a_pass(repo, tmp_path):
    assert repo.cli().returncode == 2
    assert cli("check", cwd=tmp_path).returncode == 2


def test_settings_come_from_the_root_wherever_the_command_runs(repo):
    repo.write("privsieve.yaml", "exclude: [data/raw]\npolicy: keep-phones.yaml\n")
    repo.write("keep-phones.yaml", "findings: [{name: phones, when: {type: PHONE_NUMBER}, action: keep}]\n")
    repo.write("data/raw/a.jsonl", [{"text": EMAIL}])
    repo.write("data/b.jsonl", [{"text": f"Call {PHONE}"}])
    report = repo.report(".", cwd=repo.root / "data")
    assert (report["status"], report["kept"], report["excluded"]) == ("passed", 1, {"data/raw": 1})


def test_an_input_cannot_bring_its_own_settings(repo, tmp_path):
    repo.write("privsieve.yaml", "policy: report\n")
    repo.write("a.jsonl", [{"text": EMAIL}])
    assert cli("check", repo.root, cwd=tmp_path).returncode == 1


def test_ignored_files_are_skipped_and_untracked_ones_only_on_request(repo):
    repo.write(".gitignore", "scratch/\n")
    repo.write("scratch/x.bin", "??")
    repo.write("a.jsonl", CLEAN)
    repo.git("add", ".")
    repo.write("new.jsonl", [{"text": EMAIL}])
    assert (repo.cli().returncode, repo.cli("--tracked").returncode) == (1, 0)


def test_a_sparse_checkout_does_not_pass_for_the_whole_repository(repo):
    repo.write("here/a.jsonl", CLEAN)
    deleted = repo.write("here/b.jsonl", CLEAN)
    repo.write("data/raw/a.jsonl", [{"text": EMAIL}])
    repo.git("add", ".")
    repo.git("commit", "-m", "Add data")
    repo.git("sparse-checkout", "set", "here")
    deleted.unlink()
    done = repo.cli()
    assert (done.returncode, "sparse checkout cannot be scanned (1 here)" in done.stderr) == (3, True)
    assert repo.cli("--exclude", "data/raw/").returncode == 0


@pytest.mark.parametrize(
    ("budgets", "failing"),
    [
        ({"type": {"EMAIL_ADDRESS": 2}}, ["PHONE_NUMBER"]),
        ({"type": {"EMAIL_ADDRESS": 1, "PHONE_NUMBER": 1}}, ["EMAIL_ADDRESS"] * 2),
        ({"severity": {"medium": 3}}, []),
        ({"severity": {"medium": 3}, "type": {"PHONE_NUMBER": 0}}, ["PHONE_NUMBER"]),
        ({"severity": {"medium": 2}, "type": {"PHONE_NUMBER": 5}}, ["EMAIL_ADDRESS"] * 2 + ["PHONE_NUMBER"]),
    ],
)
def test_budgets(repo, budgets, failing):
    repo.write("a.jsonl", [{"text": EMAIL}, {"text": EMAIL}, {"text": f"Call {PHONE}"}])
    assert [violation.type for violation in verdict(repo, gate={"budgets": budgets}).failing] == failing


def test_a_benchmark_budget(repo, tmp_path):
    benchmarks = {"quiz": write(tmp_path / "quiz.jsonl", json_lines([{"id": "q1", "text": ITEM}]))}
    repo.write("a.jsonl", [{"text": f"Try this. {ITEM}"}])
    (violation,) = verdict(repo, benchmarks=benchmarks, gate={"budgets": {"severity": {"medium": 9}}}).failing
    assert (violation.type, violation.item_id) == ("quiz", "q1")
    assert verdict(repo, benchmarks=benchmarks, gate={"budgets": {"benchmark": {"quiz": 1}}})


@pytest.mark.parametrize(
    ("budgets", "message"), [({"type": {"EMAIL": 1}}, "EMAIL_ADDRESS"), ({"benchmark": {"quiz": 1}}, "no benchmark")]
)
def test_a_mistyped_budget_is_refused(repo, budgets, message):
    repo.write("a.jsonl", CLEAN)
    with pytest.raises(UsageError, match=message):
        verdict(repo, gate={"budgets": budgets})


def test_only_changed_shards_are_read(repo, monkeypatch):
    repo.write("a.jsonl", [{"text": EMAIL}])
    repo.write("b.jsonl", CLEAN)
    check(Job(inputs=repo.root), root=repo.root, update_baseline=True)
    repo.write("b.jsonl", [{"text": f"Call {PHONE}"}])
    open_file, names = streams.open_file, set()
    monkeypatch.setattr(streams, "open_file", lambda file: names.add(file.name) or open_file(file))
    found = verdict(repo)
    assert (names, found.shards_cached) == ({"b.jsonl"}, 1)
    assert [(v.file, v.standing) for v in found.violations] == [("a.jsonl", "accepted"), ("b.jsonl", "failing")]


def test_a_pool_of_processes_gives_the_same_verdict(repo, monkeypatch):
    for name in "abc":
        repo.write(f"{name}.jsonl", [*CLEAN, {"text": f"{name}.{EMAIL}"}])
    alone = check(Job(inputs=repo.root), root=repo.root, cache=False)
    monkeypatch.setattr(limits, "WORTH_WORKERS", 0)
    monkeypatch.setattr(streams, "open_file", None)  # only the pool's processes can still read
    assert check(Job(inputs=repo.root, workers=2), root=repo.root, cache=False) == alone
    assert len(alone.failing) == 3


def test_the_cache_follows_the_settings(repo):
    repo.write("a.jsonl", [{"text": EMAIL}])
    assert verdict(repo, text={"categories": ["secret"]})
    assert not verdict(repo)
    assert verdict(repo, policy="report")


def test_the_stated_removal_contact_passes_only_in_the_paperwork(repo):
    repo.write("privsieve.yaml", f"disclosure:\n  removal_contact: {EMAIL}\n")
    repo.write("README.md", f"To be removed, write to {EMAIL}.\n")
    repo.write("notes.txt", f"{EMAIL}\n")
    assert [v["file"] for v in repo.report()["violations"] if v["standing"] == "failing"] == ["notes.txt"]
