"""The numbers in disclosure.json, against a corpus whose counts are known."""

import hashlib
import json
import shutil

import pytest

from privsieve import Job, verify
from privsieve.accounting import shuffling
from privsieve.accounting.locations import without_locations
from privsieve.accounting.misses import wilson
from privsieve.execution.runners import InlineRunner
from privsieve.steps.disclose import documents
from privsieve.steps.publish import load_result
from support import EMAIL, PHONE, cli, json_lines, run, table, write

DOCUMENTS = ("disclosure.json", "disclosure.html", "README.md", "croissant.json")


def pair(before, after):
    return {"before": before, "after": after}


def disclosure_of(tmp_path, rows, **settings):
    run(
        write(tmp_path / "in/a.jsonl", rows if isinstance(rows, str) else json_lines(rows)),
        tmp_path / "out",
        **settings,
    )
    return json.loads((tmp_path / "out/release/disclosure.json").read_text())


def test_findings_before_and_after(audited):
    findings = audited.figures["findings"]
    assert findings["by_type"]["EMAIL_ADDRESS"] == {
        "category": "pii",
        "findings": pair(40, 1),
        "records": pair(28, 1),
        "distinct_values": pair(16, 1),
        "most_repeated": pair(12, 1),
    }
    assert findings["by_type"]["FACE"]["distinct_values"] is None
    assert findings["total"]["before"] == len(table(audited.out, "findings"))
    assert findings["records_by_tier"]["identifier"] == pair(28, 0)
    assert findings["records_by_tier"]["none"] == pair(11, 37)
    assert findings["most_records_per_identifier"] == pair(12, 0)
    assert [step["values"] for step in findings["repeats"][:3]] == [pair(15, 1), pair(1, 0), pair(1, 0)]


@pytest.mark.parametrize("side", ["before", "after"])
def test_every_breakdown_adds_up(audited, side):
    findings = audited.figures["findings"]
    breakdowns = [findings["by_severity"].values(), [shard["findings"] for shard in audited.figures["shards"]]]
    breakdowns += [[row["findings"] for row in findings[by].values()] for by in ("by_type", "by_language", "by_domain")]
    assert {sum(change[side] for change in breakdown) for breakdown in breakdowns} == {findings["total"][side]}


def test_after_is_what_a_scan_of_the_release_finds(audited, tmp_path):
    run(audited.release / "shards", tmp_path, **audited.settings)
    again = json.loads((tmp_path / "release/disclosure.json").read_text())
    assert again["findings"]["total"]["before"] == audited.figures["findings"]["total"]["after"]
    assert (
        again["benchmarks"]["quiz"]["copied_items"] == audited.figures["benchmarks"]["quiz"]["copied_items_after"] == 1
    )


def test_drops_opt_outs_and_duplicates(audited):
    figures = audited.figures
    assert figures["drops"] == {"benchmark-items": 1, "opt-outs": 1}
    assert figures["opt_outs"]["records"] == pair(1, 0)
    assert figures["benchmarks"]["quiz"]["matched_records_after"] == 2
    assert figures["duplicates"]["exact_copies"] == 1
    assert figures["duplicates"]["copies_after"] >= 1
    assert figures["completeness"]["excluded"] == {"*.bin": 1}
    assert figures["verdict"]["status"] == "curated"


def test_small_groups_and_personal_sites_are_not_named(audited):
    findings = audited.figures["findings"]
    assert {name: row["records"] for name, row in findings["by_domain"].items()} == {"forum.example": 20, "(other)": 19}
    assert list(findings["by_language"]) == ["en", "de", "(not declared)", "(other)"]


def test_a_benchmark_names_no_personal_site(tmp_path):
    item = "A ferry carries thirty five bicycles on each crossing and crosses the sound six times before noon"
    authors = {"ada-blogs.example": [EMAIL] * 14, "forum.example": [f"user{n}.{EMAIL}" for n in range(14)]}
    rows = [{"url": f"https://{site}/", "text": f"{item}. By {by}"} for site in authors for by in authors[site]]
    benchmarks = {"quiz": write(tmp_path / "quiz.jsonl", json_lines([{"text": item}]))}
    figures = disclosure_of(tmp_path, rows, benchmarks=benchmarks)
    assert figures["benchmarks"]["quiz"]["by_domain"] == {"forum.example": 14, "(other)": 14}
    assert [name for name in DOCUMENTS if "ada-blogs" in (tmp_path / "out/release" / name).read_text()] == []


def test_many_photo_locations_do_not_make_a_personal_site_a_shared_one(tmp_path):
    rows = [{"url": "https://ada-blogs.example/", "exif": {"GPSLatitude": f"59.{n}"}} for n in range(30)]
    findings = disclosure_of(tmp_path, rows)["findings"]
    assert findings["by_type"]["GPS_LOCATION"]["distinct_values"]["before"] == 30
    assert list(findings["by_domain"]) == ["(other)"]


def test_no_document_holds_a_value_a_fingerprint_or_a_local_path(audited):
    secrets = {row["fingerprint"][:12] for row in table(audited.out, "findings") if row["fingerprint"]}
    secrets |= {"tollivant", PHONE[-8:], "one-persons-blog", "tiny.example", "Quarnley", "with spaces", "pytest-"}
    for name in DOCUMENTS:
        text = (audited.release / name).read_text()
        assert [secret for secret in secrets if secret in text] == []


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("model /home/ada/models/ner (v2)", "model ner (v2)"),
        ("s3://private-bucket/x/list.txt failed", "list.txt failed"),
        (r"C:\Users\ada\face.onnx", "face.onnx"),
        ("/srv/ada lovelace/ner", "ner"),
        ("dslim/bert-base-NER and/or https://example.com/a/b", "dslim/bert-base-NER and/or https://example.com/a/b"),
    ],
)
def test_folders_are_cut_from_names(text, public):
    assert without_locations({"x": [text]}, Job(text={"ner_model": "/srv/ada lovelace/ner"})) == {"x": [public]}


def test_hashes_bind_it_to_the_shards(audited):
    paths = sorted(path.relative_to(audited.release).as_posix() for path in (audited.release / "shards").iterdir())
    hashes = {path: hashlib.sha256((audited.release / path).read_bytes()).hexdigest() for path in paths}
    assert {shard["path"]: shard["sha256"] for shard in audited.figures["shards"]} == hashes
    listing = "".join(f"{sha256}  {path}\n" for path, sha256 in hashes.items())
    assert audited.figures["release_sha256"] == hashlib.sha256(listing.encode()).hexdigest()


def test_many_tasks_and_partitions_give_the_same_bytes(audited, monkeypatch):
    for limit in ("_DECISIONS_PER_PARTITION", "_DECISIONS_PER_GROUP", "_DECISIONS_AT_ONCE"):
        monkeypatch.setattr(shuffling, limit, 7)
    result, workspace = load_result(audited.out)
    made = documents(result, workspace, shuffling.count_run(result, workspace, InlineRunner()))
    assert made == {name: (audited.release / name).read_bytes() for name in DOCUMENTS}


def test_the_privacy_statement_gives_the_bound_for_one_person(audited):
    statement = audited.figures["differential_privacy"]
    text = " ".join(point["text"] for point in statement["points"])
    assert "12 × 8 = 96" in text
    assert "held 2 of its 2 items" in text
    assert (statement["stated"]["ε"], statement["stated"]["Removal contact"]) == ("8", "not stated")


def test_disclose_needs_no_corpus_and_keeps_the_release_verifiable(audited, tmp_path):
    out = shutil.copytree(audited.out, tmp_path / "out")
    result = json.loads((out / "audit/run.json").read_text())
    result["job"] |= {"inputs": ["/gone"], "key_file": "/gone/key"}
    (out / "audit/run.json").write_text(json.dumps(result))
    card = write(tmp_path / "README.md", "# Mine\n")
    done = cli("disclose", out, "--set", "disclosure.delta=1e-6", "--set", "smallest_group=20", "--merge-card", card)
    assert done.returncode == 0, done.stderr
    again = json.loads((out / "release/disclosure.json").read_text())
    assert [again["differential_privacy"]["stated"][key] for key in "εδ"] == ["8", "1e-06"]
    assert list(again["findings"]["by_domain"]) == ["(other)"]
    assert again["remains"] == audited.figures["remains"]
    assert card.read_text().startswith("# Mine\n\n<!-- privsieve:start -->")
    assert verify(out / "release")
    assert cli("disclose", out, "--set", "text.regions=[DE]").returncode == 2


def test_an_audit_only_run_says_that_nothing_was_removed(tmp_path):
    figures = disclosure_of(tmp_path, [{"text": EMAIL}], audit_only=True)
    assert (figures["verdict"]["status"], figures["shards_written"]) == ("audit only", False)
    assert "what the policy would do" in figures["verdict"]["reasons"][0]
    assert (figures["remains"]["rescan"], figures["release_sha256"]) == (None, None)
    assert any("abuse material" in sentence for sentence in figures["not_checked"])


@pytest.mark.parametrize(
    ("rows", "settings", "status"),
    [
        ([{"text": "fine"}], {}, "nothing found"),
        ([], {}, "nothing found"),
        ([{"text": EMAIL}], {"policy": "report"}, "findings remain"),
        ('{"text": "fine"}\n{"text\n', {}, "incomplete"),
        ('{"text": "fine"}\n{"text\n', {"tolerate_unreadable": 1}, "nothing found"),
    ],
)
def test_verdicts(tmp_path, rows, settings, status):
    figures = disclosure_of(tmp_path, rows, **settings)
    assert figures["verdict"]["status"] == status
    if isinstance(rows, str):
        assert figures["completeness"]["problems"][0]["place"] == "line 2"
        assert ("tolerance" in figures["verdict"]["reasons"][0]) == bool(settings)


@pytest.mark.parametrize(
    ("policy", "status", "headline"),
    [
        ("report", "findings remain", "1 released file header can still expose"),
        ("default", "curated", "found in 0 of 1 record (0%) and in 1 file header, and removed"),
    ],
)
def test_the_verdict_counts_what_a_file_holds_outside_its_records(tmp_path, policy, status, headline):
    source = write(tmp_path / "page.json", json.dumps({"owner": EMAIL, "comments": [{"says": "hello"}]}))
    run(source, tmp_path / "out", policy=policy)
    verdict = json.loads((tmp_path / "out/release/disclosure.json").read_text())["verdict"]
    assert verdict["status"] == status
    assert headline in verdict["headline"]
    assert "none tied to a person" not in str(verdict["reasons"])


def test_languages_and_fields_that_are_not_covered_are_named(tmp_path):
    policy = write(tmp_path / "p.yaml", "findings: [{name: credits, when: {field: author}, action: keep}]\n")
    rows = [{"language": code, "text": "x"} for code in ("en", "yo") * 10]
    gaps = " ".join(disclosure_of(tmp_path, rows, policy=policy)["not_checked"])
    assert "no context words for yo (10 records)" in gaps
    assert "these fields: author" in gaps


def test_canaries_measure_the_detectors_that_ran(audited, tmp_path):
    usual = audited.figures["remains"]["canaries"]
    assert all(figures["caught"] >= 0.7 * figures["planted"] for figures in usual.values())
    assert usual["EMAIL_ADDRESS"]["likely_missed"]["high"] >= 1
    allow = write(
        tmp_path / "allow.yaml", "version: 1\nallow: [{types: [EMAIL_ADDRESS], domains: [gmail.com, outlook.com]}]\n"
    )
    text = {"allow_lists": [allow], "skip_types": ["US_SSN"]}
    blunted = disclosure_of(tmp_path, [{"text": "Some plain words here."}], text=text)["remains"]["canaries"]
    assert blunted["EMAIL_ADDRESS"]["recall"]["high"] < 0.6
    assert usual.keys() - blunted.keys() == {"US_SSN"}


def test_canaries_are_planted_in_harder_surroundings_and_shown_as_a_floor(audited):
    remains = audited.figures["remains"]
    places = remains["canaries_by_surroundings"]
    assert {"prose", "code", "tables", "markup and encodings", "touching other text"} == places.keys()
    for name in ("planted", "caught"):
        assert sum(c[name] for c in places.values()) == sum(c[name] for c in remains["canaries"].values())
    assert all(figures["caught"] > figures["planted"] / 2 for figures in places.values())
    page = (audited.release / "disclosure.html").read_text()
    assert "Floor on misses" in page
    assert "likely missed" not in page.lower()


def test_the_wilson_interval():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(60, 60) == pytest.approx((0.9398, 1), abs=1e-4)
