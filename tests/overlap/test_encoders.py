"""Whole jobs with the real encoders."""

import json
import os
import random

import numpy as np
import pytest
from PIL import Image

from overlap.samples import disclosure, photo, picture, picture_folder, texts_file
from privsieve.cli.options import build_job
from privsieve.core.errors import UsageError
from privsieve.measures.benchmarks.comparison import compare_with_pack
from privsieve.measures.benchmarks.handover import build_handover
from privsieve.measures.benchmarks.item_vectors import class_vectors
from privsieve.measures.coverage.reference import load_pack
from privsieve.measures.embeddings.batching import hosted_encoder, load_encoder
from privsieve.measures.embeddings.encoders import EncoderChoice
from privsieve.measures.embeddings.onnx import OnnxTextEncoder
from privsieve.measures.settings import BenchmarkSpec
from privsieve.resources.models import model_folder
from support import cli, json_lines, read_lines, released, run, table, write

PUZZLE = "A ferry carries 14 cars on each trip and makes 9 trips a day. How many cars does it carry in one week?"
PARAPHRASE = "Each day a ferry crosses 9 times, with 14 cars aboard per crossing. How many cars does it move in a week?"
SAME_STYLE = "A baker sells 30 loaves on each weekday and 50 on Saturday. How many loaves does she sell in a month?"
MINILM = {"text_encoder": "minilm"}
KITCHEN = (
    ["Roast", "Steam", "Grill", "Pickle", "Fry", "Mash", "Bake", "Chop"],
    ["the leeks", "two pumpkins", "some carrots", "the trout", "ripe plums", "a cabbage", "the beans", "wild rice"],
    ["with garlic.", "for a picnic.", "in butter.", "until golden.", "over charcoal.", "with mint.", "before dawn."],
)
CLINIC = (
    ["The patient reports", "Examination shows", "The scan suggests", "She denies", "He was admitted with"],
    ["chest pain", "a fractured wrist", "renal failure", "a persistent cough", "high blood pressure", "seizures"],
    ["since Monday.", "after surgery.", "despite medication.", "and fever.", "on follow-up."],
)


def sentences(parts, count):
    every = [f"{first} {second} {third}" for first in parts[0] for second in parts[1] for third in parts[2]]
    return random.Random(0).sample(every, count)


@pytest.fixture
def embedded_texts(monkeypatch):
    """The tokens of every text that reaches the model."""
    seen, embed = [], OnnxTextEncoder.embed_prepared
    monkeypatch.setattr(OnnxTextEncoder, "embed_prepared", lambda self, texts: seen.extend(texts) or embed(self, texts))
    return seen


def test_a_paraphrase_inside_a_long_page_is_reported_and_kept(tmp_path):
    around = " ".join(sentences(KITCHEN, 30))
    corpus = texts_file(
        tmp_path / "in/r.jsonl", [f"{around}\n{text}\n\n{around}" for text in (PARAPHRASE, SAME_STYLE, PUZZLE)]
    )
    benchmark = texts_file(tmp_path / "q.jsonl", [PUZZLE, "Why?"])
    run(corpus, tmp_path / "out", benchmarks={"q": str(benchmark)}, overlap=MINILM)
    found = [(match["record_id"], match["item_id"], match["tier"]) for match in table(tmp_path / "out", "overlap")]
    assert sorted(found) == [("r0", "q0", "semantic"), ("r2", "q0", "contained")]
    assert [row["id"] for row in read_lines(tmp_path / "out/release/shards/r.jsonl")] == ["r0", "r1"]
    assert disclosure(tmp_path / "out")["benchmarks"]["q"]["semantic"]["calibrated"]


def test_a_paraphrase_of_many_items_matches_them_all(tmp_path):
    # Among fewer other items, the repeated one would count as an instruction.
    benchmarks = {"q": str(texts_file(tmp_path / "q.jsonl", [PUZZLE] * 8 + sentences(KITCHEN, 200)))}
    run(texts_file(tmp_path / "in/r.jsonl", [PARAPHRASE]), tmp_path / "out", benchmarks=benchmarks, overlap=MINILM)
    assert sorted(match["item_id"] for match in table(tmp_path / "out", "overlap")) == [f"q{n}" for n in range(8)]


def test_nothing_is_embedded_twice(tmp_path, embedded_texts):
    texts = sentences(KITCHEN, 200)
    for shard in range(4):
        texts_file(tmp_path / f"in/{shard}.jsonl", texts[shard::4])
    first, second = (str(texts_file(tmp_path / f"{n}.jsonl", [text])) for n, text in enumerate((PUZZLE, SAME_STYLE)))

    def report(out, benchmarks, **settings):
        run(tmp_path / "in", tmp_path / out, benchmarks=benchmarks, overlap=MINILM | {"sample_size": 50} | settings)
        return disclosure(tmp_path / out)["benchmarks"]["a"]

    sampled = report("out", {"a": first})
    assert 30 < sampled["semantic"]["records"] == len(embedded_texts) - 1 < 70
    assert report("out", {"a": first, "b": second}) == sampled
    whole = report("out", {"a": first}, embed_all=True)
    assert whole["semantic"]["records"] == 200
    assert whole["distribution"] == sampled["distribution"]
    assert report("out", {"a": first}) == sampled
    run(tmp_path / "in", tmp_path / "out", text={"categories": ["secret"]}, overlap=MINILM | {"embed_all": True})
    tokens = hosted_encoder(EncoderChoice("text", "minilm", None, "auto")).prepare
    assert sorted(embedded_texts) == sorted(map(tokens, [*texts, PUZZLE, SAME_STYLE]))


def test_a_corpus_with_nothing_to_embed_and_an_audit_in_an_object_store(tmp_path):
    corpus = picture_folder(tmp_path / "in", {"a": picture(1), "b": picture(1)})
    settings = {
        "benchmarks": {"q": str(texts_file(tmp_path / "q.jsonl", [PUZZLE]))},
        "audit_dir": f"memory://{tmp_path}",
    }
    run(corpus, tmp_path / "out", **settings, overlap=MINILM | {"duplicates": True})
    assert disclosure(tmp_path / "out")["duplicates"]["image_copies"] == 1
    assert "The coverage of q was not measured" in json.dumps(disclosure(tmp_path / "out"))
    with pytest.raises(UsageError, match="too few distinct records"):
        run(corpus, tmp_path / "out", **settings, overlap=MINILM | {"export_pack": tmp_path / "p.pspack"})


def test_a_pack_gives_the_runs_own_figures_offline(tmp_path):
    recipes, notes = sentences(KITCHEN, 300), sentences(CLINIC, 60)
    benchmarks = {
        "more": texts_file(tmp_path / "m.jsonl", recipes[:60]),
        "notes": texts_file(tmp_path / "n.jsonl", notes),
    }
    pack, out = tmp_path / "web.pspack", tmp_path / "figures.json"
    settings = {"benchmarks": {name: str(path) for name, path in benchmarks.items()}}
    run(
        texts_file(tmp_path / "in/r.jsonl", recipes[60:]),
        tmp_path / "out",
        **settings,
        overlap=MINILM | {"export_pack": pack},
    )

    options = [word for name, path in benchmarks.items() for word in ("--benchmark", f"{name}={path}")]
    done = cli("compare", pack, *options, "--out", out, "--epsilon", "3", env=os.environ | {"HF_HUB_OFFLINE": "1"})
    assert done.returncode == 0, done.stderr
    assert "notes: not seen in this sample" in done.stdout
    assert "outside ε" in done.stdout
    figures, in_run = json.loads(out.read_text())["benchmarks"], disclosure(tmp_path / "out")["benchmarks"]
    assert figures["more"]["verdict"] == "in-distribution"
    assert "copied_items" not in figures["more"]
    assert all(figures[name]["distribution"]["curve"] == in_run[name]["distribution"]["curve"] for name in benchmarks)
    assert "n0" not in out.read_text()
    assert notes[0] not in out.read_text()

    other = "sentence-transformers/all-MiniLM-L6-v2"
    with pytest.raises(UsageError, match="does not compare"):
        compare_with_pack(str(pack), {"n": BenchmarkSpec(path=str(benchmarks["notes"]))}, {"text": other}, None)


def test_a_pack_holds_no_record_that_opted_out_or_was_taken_down(tmp_path):
    rows = [{"id": f"r{n}", "text": text} for n, text in enumerate(sentences(KITCHEN, 9))]
    rows[0]["x-robots-tag"] = "noai"
    corpus, pack = write(tmp_path / "in/r.jsonl", json_lines(rows)), tmp_path / "web.pspack"
    for takedowns in ([], [str(write(tmp_path / "asked.txt", "id:r1\n"))]):
        run(corpus, tmp_path / "out", overlap=MINILM | {"export_pack": pack}, consent={"takedowns": takedowns})
        # One more record is held out as the control.
        assert len(load_pack(str(pack))["text"].sample.leads) == 7 - len(takedowns)


def test_an_index_brings_embeddings_only_on_request(tmp_path):
    spec, corpus = BenchmarkSpec(path=str(texts_file(tmp_path / "q.jsonl", [PUZZLE]))), tmp_path / "in/r.jsonl"
    for name, encoders in {"bare": [], "full": [EncoderChoice("text", "minilm", None, "cpu")]}.items():
        with (tmp_path / f"{name}.psindex").open("wb") as sink:
            build_handover(spec, None, encoders, False).write(sink)
    benchmarks = {name: str(tmp_path / f"{name}.psindex") for name in ("bare", "full")}
    run(texts_file(corpus, [PARAPHRASE]), tmp_path / "out", benchmarks=benchmarks, overlap=MINILM)
    assert [match["benchmark"] for match in table(tmp_path / "out", "overlap")] == ["full"]
    assert "The index of bare has no embeddings" in json.dumps(disclosure(tmp_path / "out"))
    with pytest.raises(UsageError, match="does not compare"):
        run(
            corpus,
            tmp_path / "out",
            benchmarks=benchmarks,
            overlap={"text_encoder": "sentence-transformers/all-MiniLM-L6-v2"},
        )


def test_pytorch_and_onnx_agree_on_the_same_model():
    folder = model_folder("sentence-transformers/all-MiniLM-L6-v2", ["*.json", "model.safetensors"], None)
    encoders = [EncoderChoice("text", name, None, "cpu") for name in ("minilm", str(folder))]
    assert np.allclose(
        *(load_encoder(encoder).embed([PUZZLE, "a \ud800", PUZZLE * 40]) for encoder in encoders), atol=1e-3
    )


def test_dinov2_finds_a_crop_and_pixels_confirm_it(tmp_path):
    coffee = photo("coffee")
    crop = coffee.crop((coffee.width // 6, 0, coffee.width, coffee.height * 4 // 5))
    corpus = {"crop": crop, "captioned": crop, "other": photo("rocket"), "strip": Image.new("RGB", (1, 4000))}
    picture_folder(tmp_path / "in", corpus)
    for name in ("in/captioned.txt", "b/coffee.txt"):
        write(tmp_path / name, "What is in the red cup beside the spoon?")  # too short to drop a record for
    benchmarks = {"b": str(picture_folder(tmp_path / "b", {"coffee": coffee}))}
    run(tmp_path / "in", tmp_path / "out", benchmarks=benchmarks, overlap={"image_encoder": "dinov2"})
    found = sorted((match["record_id"], match["tier"]) for match in table(tmp_path / "out", "overlap"))
    assert found == [("captioned.png", "exact"), ("captioned.png", "near"), ("crop.png", "near")]
    assert released(tmp_path / "out").keys() == {"other.png", "strip.png"}
    assert "No text encoder ran, so paraphrases" in json.dumps(disclosure(tmp_path / "out"))


@pytest.fixture
def clip_folder(tmp_path):
    """An open_clip model with a pretrained ResNet-18 as its image tower, and a text tower that is not trained."""
    import open_clip
    import safetensors.torch
    import torch

    torch.manual_seed(0)
    vision = {"timm_model_name": "resnet18.a1_in1k", "timm_pool": "avg", "timm_proj": "linear", "image_size": 96}
    config = {"embed_dim": 64, "vision_cfg": vision, "text_cfg": {"width": 32, "heads": 2, "layers": 1}}
    model = open_clip.CLIP(**config | {"vision_cfg": vision | {"timm_model_pretrained": True}})
    folder = tmp_path / "small-clip"
    folder.mkdir()
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": config}))
    safetensors.torch.save_file(model.state_dict(), folder / "open_clip_model.safetensors")
    return folder


def test_a_clip_folder_is_uncalibrated_and_gives_zero_shot_accuracy(tmp_path, clip_folder):
    clip = load_encoder(EncoderChoice("image", str(clip_folder), None, "cpu"))
    images = [picture(n) for n in range(12)]
    assert clip.embed(images)[3] @ clip.embed(images[3:4])[0] > 0.999  # not in training mode
    guesses = (clip.embed(images) @ class_vectors(clip, ["cat", "sea lion"]).T).argmax(1)
    # Label all but three images as the model would.
    labels = [("cat", "sea_lion")[guess ^ (n < 3)] for n, guess in enumerate(guesses)]
    benchmark = picture_folder(tmp_path / "b", {f"{labels[n]}/{n}": image for n, image in enumerate(images)})
    corpus = {name: photo(name) for name in ("coffee", "rocket", "galaxies")} | {n: picture(n) for n in range(20, 30)}
    settings = {"benchmarks": {"b": str(benchmark)}, "overlap": {"image_encoder": clip_folder}}
    run(picture_folder(tmp_path / "in", corpus), tmp_path / "out", **settings)
    report = disclosure(tmp_path / "out")["benchmarks"]["b"]
    assert (report["semantic"]["encoder"], report["semantic"]["calibrated"]) == ("small-clip", False)
    assert report["distribution"]["zero_shot"]["accuracy"] == 0.75


def test_a_flag_can_name_the_encoder_that_a_job_file_needs():
    job_file = {"overlap": {"embed_all": True}}
    assert build_job(job_file, {"overlap.text_encoder": "minilm"}).overlap.embed_all
    with pytest.raises(UsageError, match=r"job\.yaml: overlap: --embed-all needs"):
        build_job(job_file, {}, source="job.yaml")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--text-encoder", "minilm", "--device", "cuda"], "no CUDA GPU"),
        (["--text-encoder", "minlm"], "Valid: minilm"),
        (["--text-encoder", "dinov2"], "--image-encoder"),
        (["--embed-all"], "needs --text-encoder"),
    ],
)
def test_wrong_usage_stops_the_job_before_the_scan(tmp_path, options, message):
    corpus = texts_file(tmp_path / "in/r.jsonl", [PUZZLE])
    done = cli("run", corpus, "--out", tmp_path / "out", *options, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not table(tmp_path / "out", "findings")
