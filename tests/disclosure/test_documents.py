"""Each rendering, opened by what its readers use."""

import json
import lzma
import os
import shutil

import jsonschema
import pytest
from markdown_it import MarkdownIt

from privsieve import Job, UsageError
from privsieve.disclosure.card import END, START, merge_section
from privsieve.disclosure.model import Disclosure
from privsieve.disclosure.page import render_page
from privsieve.disclosure.schema import json_schema
from privsieve.gate.check import check
from support import EMAIL, ROOT, json_lines, run, write

SECTION = f"{START}\nnew\n{END}\n"


def test_the_published_schema_is_the_models_and_fits_its_output(audited):
    published = (ROOT / "docs/disclosure.schema.json").read_text()
    assert published == json_schema(), "run: privsieve disclose --schema > docs/disclosure.schema.json"
    jsonschema.validate(audited.figures, json.loads(published))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(audited.figures | {"verdict": {"status": "clean"}}, json.loads(published))


def test_the_documents_pass_the_gate(audited):
    assert check(Job(inputs=audited.release), root=audited.release, cache=False)


@pytest.mark.parametrize("audit_only", [False, True])
def test_croissant_validates(audited, tmp_path, audit_only):
    import mlcroissant

    write(tmp_path / "in/a.txt", "one")
    write(tmp_path / "in/b.txt", EMAIL)
    run([audited.folder / "in/a.jsonl", tmp_path / "in"], tmp_path / "out", audit_only=audit_only)
    for release in (audited.release, tmp_path / "out/release"):
        metadata = mlcroissant.Dataset(release / "croissant.json").metadata
        assert any("EMAIL_ADDRESS" in sentence for sentence in metadata.personal_sensitive_information)
        assert any("abuse" in sentence for sentence in metadata.data_limitations)
    assert len(metadata.distribution) == (0 if audit_only else 2)


def test_croissant_names_a_shards_compression(tmp_path):
    run(write(tmp_path / "a.jsonl.xz", lzma.compress(b'{"text": "fine"}\n')), tmp_path / "out")
    [file] = json.loads((tmp_path / "out/release/croissant.json").read_text())["distribution"]
    assert file["encodingFormat"] == "application/x-xz"


def test_an_unreadable_shard_is_counted_under_completeness(tmp_path):
    write(tmp_path / "in/a.jsonl", json_lines([{"text": "fine"}]))
    write(tmp_path / "in/b.parquet", "not a table")
    run(tmp_path / "in", tmp_path / "out")
    assert "**Incomplete.** 1 file could not be read." in (tmp_path / "out/release/README.md").read_text()


def test_datasets_loads_a_release_by_its_card(tmp_path):
    import datasets

    write(tmp_path / "in/part [1].jsonl", json_lines([{"text": EMAIL}]))
    write(tmp_path / "in/more/b.jsonl", json_lines([{"text": "fine"}]))
    run(tmp_path / "in", tmp_path / "out")
    loaded = datasets.load_dataset(str(tmp_path / "out/release"), cache_dir=str(tmp_path / "cache"))
    assert sorted(loaded["train"]["text"]) == ["<EMAIL_ADDRESS>", "fine"]


def test_names_stay_text_in_the_card(audited):
    body = (audited.release / "README.md").read_text().split("---\n", 2)[2]
    inline = [child for token in MarkdownIt().enable("table").parse(body) for child in token.children or ()]
    assert not {token.type for token in inline} & {"html_inline", "link_open", "image", "em_open"}
    assert {audited.hostile, "<b>Tiny</b> *web*"} <= {token.content for token in inline}


@pytest.mark.parametrize(
    ("card", "merged"),
    [
        ("", SECTION),
        (f"\ufeff{START}\nold\n{END}", f"\ufeff{SECTION}"),
        ("# A", f"# A\n\n{SECTION}"),
        (f"# A\n{START}\nold\n{END}\nafter\n", f"# A\n{SECTION}after\n"),
        ("# A\r\n", f"# A\n\n{SECTION}".replace("\n", "\r\n")),
        (f"Uses `{START}`.\n", f"Uses `{START}`.\n\n{SECTION}"),
    ],
)
def test_merging_keeps_the_rest_and_is_stable(card, merged):
    assert merge_section(card, SECTION) == merged
    assert merge_section(merged, SECTION) == merged


@pytest.mark.parametrize("card", [f"{START}\nmine\n", f"{END}\n{START}\n", SECTION * 2])
def test_a_card_with_stray_markers_is_refused(card):
    with pytest.raises(UsageError):
        merge_section(card, SECTION)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


def with_coverage(figures):
    coverage = {"coverage": 0.7, "low": 0.6, "high": 0.8}
    distribution = coverage | {
        "verdict": "in-distribution",
        "reason": "",
        "modality": "text",
        "encoder": "minilm",
        "seed": 0,
        "items": 50,
        "sample_size": 200,
        "population": 200,
        "quartile": 0.5,
        "curve": [coverage | {"sample_size": size, "control": 1} for size in (100, 200)],
        "histogram": {"edges": [0, 0.5, 1], "benchmark": [20, 30], "corpus": [50, 150]},
    }
    benchmarks = {"quiz": figures["benchmarks"]["quiz"] | {"distribution": distribution}}
    return Disclosure.model_validate(figures | {"benchmarks": benchmarks})


@pytest.mark.parametrize(("width", "media"), [(1200, "screen"), (340, "screen"), (690, "print")])
def test_the_page_in_a_browser(audited, browser, tmp_path, width, media):
    url = write(tmp_path / "disclosure.html", render_page(with_coverage(audited.figures))).as_uri()
    page = browser.new_page(viewport={"width": width, "height": 900})
    page.emulate_media(media=media)
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(url)
    assert (requests, complaints) == ([url], [])
    assert page.inner_text("h1") == audited.figures["verdict"]["headline"]
    assert page.locator(".gaps").bounding_box()["y"] < page.locator("#findings").bounding_box()["y"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.querySelectorAll('.rows')].every(box => box.scrollWidth <= box.clientWidth + 1)")
    assert page.locator("img, script, .about b b").count() == 0
    assert audited.hostile in page.inner_text("#release")
    mails, phones = (page.locator("#findings .before").nth(n).bounding_box()["width"] for n in (1, 2))
    assert mails > 10 * phones > 0
    assert page.locator("svg rect").count() == 4
    assert page.locator("nav").is_visible() == (media == "screen")
