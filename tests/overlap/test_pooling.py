"""The settings in a sentence-transformers folder."""

import json
from importlib import import_module

import numpy as np
import pytest

from privsieve.core.errors import UsageError
from privsieve.measures.embeddings.pooling import SentencePooling, unit
from privsieve.measures.embeddings.pooling_settings import PoolingSettings
from support import write

STATES = np.array([[9, 9], [1, -4], [2, -1], [-3, -2]], np.float32)
"""Of padding and the words a, b and c."""
POOLING = "1_Pooling/config.json"
PROMPTED = {"config_sentence_transformers.json": {"prompts": {"query": "c "}, "default_prompt_name": "query"}}


def folder_with(folder, files):
    words = {"type": "WordLevel", "vocab": {"?": 0, "a": 1, "b": 2, "c": 3}, "unk_token": "?"}
    tokenizer = {"version": "1.0", "model": words, "pre_tokenizer": {"type": "Whitespace"}}
    for name, content in ({"tokenizer.json": tokenizer} | files).items():
        write(folder / name, json.dumps(content))
    return folder


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, [3, -5]),
        ({POOLING: {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}}, [1, -4]),
        ({POOLING: {"pooling_mode": "cls"}}, [1, -4]),
        ({POOLING: {"pooling_mode_max_tokens": True}}, [2, -1]),
        ({POOLING: {"pooling_mode": "lasttoken"}}, [2, -1]),
        ({POOLING: {"pooling_mode_weightedmean_tokens": True}}, [5, -6]),
        ({POOLING: {"pooling_mode_mean_tokens": True, "pooling_mode_cls_token": True}}, [1, -4, 1.5, -2.5]),
        ({POOLING: {"pooling_mode": ["mean_sqrt_len_tokens", "max"]}}, [3 / 2**0.5, -5 / 2**0.5, 2, -1]),
        ({"modules.json": [{"type": "x.Pooling", "path": "p"}], "p/config.json": {"pooling_mode": "max"}}, [2, -1]),
        ({"sentence_bert_config.json": {"max_seq_length": 1}}, [1, -4]),
        (PROMPTED, [0, -7]),
    ],
)
@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_pooling_follows_the_files_and_ignores_padding(tmp_path, files, expected, library):
    arrays = import_module(library)

    def model(ids, mask):
        return np.asarray(encoder.pool(arrays.asarray(STATES[ids]), arrays.asarray(mask), arrays))

    encoder = SentencePooling(folder_with(tmp_path, files), model, "cpu")
    assert np.allclose(encoder.embed(["c a b c", "a b"])[1], unit(np.array([expected]))[0], atol=1e-6)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({POOLING: {"pooling_mode": "median"}}, "pooling mode median"),
        ({"modules.json": [{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}]}, "a Dense module"),
        (PROMPTED | {POOLING: {"include_prompt": False}}, "left out of the pooling"),
    ],
)
def test_what_cannot_be_followed_is_refused(tmp_path, files, message):
    with pytest.raises(UsageError, match=message):
        PoolingSettings.read(folder_with(tmp_path, files))


def test_another_pooling_is_another_encoder(tmp_path):
    modes = ("mean", "cls", "max")
    folders = [folder_with(tmp_path / mode, {POOLING: {"pooling_mode": mode}}) for mode in modes]
    assert len({PoolingSettings.read(folder).version for folder in folders}) == len(modes)
