"""Scores and greedy decoding agree with transformers' own, for several architectures. Unfit models are refused."""

import shutil
from random import Random

import pytest
import torch
import transformers

from privsieve import UsageError
from privsieve.leakage import loading
from privsieve.leakage.model import LanguageModel
from privsieve.leakage.network import Network
from privsieve.leakage.sources import locate

SMALL = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
ARCHITECTURES = {
    "gpt2": {"n_embd": 16, "n_layer": 2, "n_head": 2, "n_positions": 64},
    "mistral": {**SMALL, "num_key_value_heads": 1, "sliding_window": 8},
    "mamba": {"hidden_size": 16, "num_hidden_layers": 1, "state_size": 2},
}


@pytest.fixture(scope="module")
def tokenizer(world):
    return transformers.AutoTokenizer.from_pretrained(world.model)


def untrained(kind, tokenizer, loader=transformers.AutoModelForCausalLM, **sizes):
    torch.manual_seed(0)
    tokens = {"vocab_size": len(tokenizer), "bos_token_id": 0, "eos_token_id": 0}
    return loader.from_config(transformers.AutoConfig.for_model(kind, **tokens, **sizes)).eval()


def load(folder):
    with loading.using(locate("m", str(folder), None, "cpu")) as model:
        return model


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_batched_scores_are_those_of_each_text_alone(kind, tokenizer):
    model, rng = untrained(kind, tokenizer, **ARCHITECTURES[kind], initializer_range=0.3), Random(0)
    network = Network(model)
    assert network.is_causal()
    assert network.shares_prompts or kind == "mamba"
    for length in (1, 20):
        prompt, *continuations = ([rng.randrange(1, 300) for _ in range(size)] for size in (length, 1, 9, 4))
        for tokens, reading in zip(continuations, network.read(prompt, continuations), strict=True):
            logits = model(torch.tensor([prompt + tokens])).logits[0, length - 1 : -1].detach()
            alone = logits.log_softmax(1)[range(len(tokens)), tokens].sum()
            assert reading.log_probability == pytest.approx(float(alone), rel=1e-4)
            assert reading.likeliest == logits.argmax(1).tolist()


def test_a_batch_that_does_not_fit_is_halved(tokenizer):
    model, continuations = untrained("gpt2", tokenizer, **ARCHITECTURES["gpt2"]), [[n, n + 1] for n in range(1, 20)]
    network = Network(model)
    expected = network.read([3, 4, 5], continuations)

    def small_device(module, arguments, named):
        if len(named["input_ids"]) > 3:
            raise torch.OutOfMemoryError("CUDA out of memory")

    model.register_forward_pre_hook(small_device, with_kwargs=True)
    found = network.read([3, 4, 5], continuations)
    assert [one.log_probability for one in found] == pytest.approx([one.log_probability for one in expected])


@pytest.mark.parametrize(("free", "precision"), [(2**30, torch.float32), (2**16, torch.float16)])
def test_a_gpu_with_room_computes_in_full_precision(tokenizer, monkeypatch, free, precision):
    model = untrained("gpt2", tokenizer, **ARCHITECTURES["gpt2"]).half()
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (free, 2**30))
    monkeypatch.setattr(model, "to", lambda device: model)
    assert loading._on_gpu(model).dtype == precision


def test_a_full_gpu_is_named_as_the_cause(world, monkeypatch):
    def full(source):
        raise RuntimeError("CUDA error: out of memory")  # CUDA's own, not that of PyTorch's allocator

    loading.unload()
    monkeypatch.setattr(loading, "_load", full)
    with pytest.raises(UsageError, match="--device cpu"):
        load(world.model)


def test_a_value_is_given_exactly_if_greedy_decoding_writes_it(world, tokenizer):
    model, plain = load(world.model), transformers.AutoModelForCausalLM.from_pretrained(world.model)
    for before in ("Bergen token:", "Cusco token:", "Delft phone:", "Tomas", "The email address of"):
        ids = tokenizer(before, return_tensors="pt").input_ids
        written = plain.generate(ids, max_new_tokens=8, do_sample=False, pad_token_id=0)[0].tolist()
        value = tokenizer.decode(written, skip_special_tokens=True)[len(before) :].rstrip()
        assert model.gives(before, value, 100)
        assert model.gives(before, " ".join(value), 100)  # whose tokens are not the ones that the model writes
        assert not model.gives(before, f"{value[:-1]}~", 100)


def test_texts_of_any_length_fit_the_window(tokenizer):
    model = LanguageModel(Network(untrained("gpt2", tokenizer, **ARCHITECTURES["gpt2"])), tokenizer)
    for before in ("", " ", "文字 " * 300):
        assert not model.gives(before, "Zq" * 100, 1000)
        assert all(score < 0 for score in model.log_probabilities(before, ["Zq" * 100, "7"], 1000))


@pytest.mark.parametrize(
    ("kind", "loader", "sizes", "message"),
    [
        ("bert", "AutoModelForMaskedLM", SMALL, "not a causal language model"),
        ("t5", "AutoModel", {"d_model": 8, "d_ff": 8, "num_layers": 1}, "not a causal language model"),
        ("gpt_neox", "AutoModel", SMALL, "lacks weights"),
    ],
)
def test_a_model_that_cannot_continue_a_text_is_refused(kind, loader, sizes, message, tokenizer, tmp_path):
    untrained(kind, tokenizer, getattr(transformers, loader), **sizes).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    with pytest.raises(UsageError, match=message):
        load(tmp_path)


def test_a_damaged_folder_is_refused(world, tmp_path):
    bare = shutil.copytree(world.model, tmp_path / "bare", ignore=shutil.ignore_patterns("token*"))
    with pytest.raises(UsageError, match="tokenizer"):
        load(bare)
    cut = shutil.copytree(world.model, tmp_path / "cut")
    (cut / "model.safetensors").write_bytes((cut / "model.safetensors").read_bytes()[:5000])
    with pytest.raises(UsageError, match="cannot load the model m"):
        load(cut)
    diverged = transformers.AutoModelForCausalLM.from_pretrained(world.model)
    diverged.get_input_embeddings().weight.data.fill_(float("nan"))
    diverged.save_pretrained(cut)
    with pytest.raises(UsageError, match="NaN"):
        load(cut)
