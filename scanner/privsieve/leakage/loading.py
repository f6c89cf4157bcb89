"""Loading a language model, once in a process, and refusing one whose results would mean nothing."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from privsieve.core.errors import UsageError
from privsieve.leakage.model import LanguageModel
from privsieve.leakage.network import Network
from privsieve.leakage.sources import Source
from privsieve.resources.batches import is_out_of_memory
from privsieve.resources.devices import on_gpu

_turn = threading.Lock()
_loaded: dict[Source, LanguageModel] = {}


@contextmanager
def using(source: Source) -> Iterator[LanguageModel]:
    """A process holds one model, and its threads take turns, since a model may fill the device."""
    with _turn:
        try:
            if source not in _loaded:
                _loaded.clear()
                _loaded[source] = _load(source)
            yield _loaded[source]
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            raise UsageError(f"the model {source.name} does not fit into the GPU's memory; use --device cpu") from None


def unload() -> None:
    with _turn:
        _loaded.clear()


def _load(source: Source) -> LanguageModel:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    gpu = on_gpu(source.device, torch.cuda.is_available(), "this build of PyTorch cannot use CUDA")
    folder, about = source.folder(), f"the model {source.name}"
    not_causal = UsageError(
        f"{about} is not a causal language model. `leakage` tests models that continue a text, such as GPT-2 or Llama"
    )
    config = _from(transformers.AutoConfig, folder, about)
    if getattr(config, "is_encoder_decoder", False) or type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        raise not_causal
    weights, report = _from(transformers.AutoModelForCausalLM, folder, about, dtype="auto", output_loading_info=True)
    network = Network(_on_gpu(weights.eval()) if gpu else weights.eval().float())
    if not network.is_causal():
        raise not_causal
    # transformers fills them with noise, and such a model would seem to have memorised nothing.
    if missing := sorted(report["missing_keys"]):
        raise UsageError(f"{about} lacks weights that a causal language model needs, such as {missing[0]}")
    tokenizer = _from(transformers.AutoTokenizer, folder, f"the tokenizer of {about}")
    ids = tokenizer.encode("the 10", add_special_tokens=False)
    if not tokenizer.decode(ids, skip_special_tokens=True).strip():
        raise UsageError(f"{about} has no tokenizer; save it into the same folder")
    if tokenizer.vocab_size > network.vocabulary:
        raise UsageError(f"{about} has fewer tokens than its tokenizer, so the two do not belong together")
    return LanguageModel(network, tokenizer)


def _on_gpu(weights: Any) -> Any:
    """In full precision where there is ample room. Half precision moves Pythia's log-likelihoods by whole nats."""
    free, _ = torch.cuda.mem_get_info()
    return (weights.float() if 4 * weights.num_parameters() <= free / 4 else weights).to("cuda")


def _from(loader: Any, folder: Any, about: str, **options: Any) -> Any:
    try:
        return loader.from_pretrained(folder, trust_remote_code=False, **options)
    except Exception as error:  # transformers and its file readers share no base class
        cause = str(error).strip().partition("\n")[0][:300]
        raise UsageError(f"cannot load {about}: {cause or type(error).__name__}") from None
