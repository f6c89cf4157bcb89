"""A real GPU gives what the CPU gives. The models are small and untrained, so nothing is downloaded."""

import os

import numpy as np
import pytest
import torch
import transformers
from PIL import Image

from privsieve.detect.text.tagging.tagger import Tagger
from privsieve.leakage import loading
from privsieve.leakage.sources import locate
from privsieve.measures.embeddings.batching import in_batches
from privsieve.measures.embeddings.encoders import EncoderChoice
from privsieve.measures.embeddings.search import VectorSearch
from privsieve.resources.owners.site import Site, working_at
from privsieve.resources.placement import Placement
from tiny_tagger import tiny_tagger

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

SMALL = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
LABELS = {"Bo": "S-PER", "van": "B-PER", "Leeds": "E-PER", "the": "O", "10": "O"}
TEXTS = [" ".join(np.random.default_rng(n).choice(list(LABELS), n + 1)) for n in range(50)]


@pytest.fixture(scope="module")
def site():
    yield (shared := Site("cuda", driver=os.getpid()))
    shared.close()


def untrained(folder, kind, loader=transformers.AutoModel, **sizes):
    """With the tiny tagger's tokenizer."""
    tiny_tagger(folder, LABELS)
    torch.manual_seed(0)
    loader.from_config(transformers.AutoConfig.for_model(kind, **SMALL, **sizes)).half().save_pretrained(folder)
    return str(folder)


def on_both(site, work):
    """`work` on the CPU, and at the GPU's owner."""
    with working_at(site) as uses:
        found = work("cuda")
    assert {device for _, device in uses} == {"cuda:0"}
    return work("cpu"), found


@pytest.mark.parametrize("modality", ["text", "image"])
def test_encoders(tmp_path, site, modality):
    if modality == "text":
        folder, inputs = untrained(tmp_path, "bert"), TEXTS
    else:
        folder = untrained(tmp_path, "dinov2")
        transformers.BitImageProcessor().save_pretrained(folder)
        inputs = [Image.new("RGB", (40, 30), (5 * n, 250 - 5 * n, 90)) for n in range(40)]

    def embed(device):
        batches = in_batches(enumerate(inputs), EncoderChoice(modality, folder, None, device))
        return np.concatenate([vectors for _, vectors in batches], dtype=np.float32)

    assert np.allclose(*on_both(site, embed), atol=0.01)


def test_a_tagger(tmp_path, site):
    folder = tiny_tagger(tmp_path, LABELS)
    expected, found = on_both(site, lambda device: Tagger(folder, device).tag(TEXTS))
    assert any(expected)
    assert found == expected


def test_vector_search(site):
    vectors = np.random.default_rng(0).normal(0, 1 / 8, (70_000, 64)).astype(np.float16)
    expected, found = on_both(site, lambda device: VectorSearch(vectors, device).nearest(vectors[::1000], 3))
    assert np.array_equal(found[1], expected[1])
    assert np.allclose(found[0], expected[0], atol=1e-5)


def test_a_language_model(tmp_path):
    folder = untrained(tmp_path, "gpt_neox", transformers.AutoModelForCausalLM, vocab_size=16, initializer_range=0.3)
    scores = []
    for device in ("cpu", "cuda"):
        with loading.using(locate("m", folder, None, device)) as model:
            scores.append(model.log_probabilities("the 10 ", TEXTS[:9], 100))
    assert np.allclose(*scores, atol=1e-3)


def test_a_batch_that_is_too_large_for_the_card_is_halved():
    placement, third = Placement("cuda", allow_bfloat16=False), torch.cuda.mem_get_info()[0] // 3

    def greedy(rows):
        torch.empty((len(rows), third), dtype=torch.uint8, device="cuda")
        return rows * 2

    assert placement.run(greedy, torch.arange(8)).tolist() == list(range(0, 16, 2))
    assert placement.batches.size <= 2
    torch.cuda.empty_cache()
