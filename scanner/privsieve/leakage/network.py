"""Running a causal model on many continuations of one prompt, on a CPU or a GPU."""

import copy
import inspect
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from privsieve.core.errors import UsageError
from privsieve.resources.batches import ShrinkingBatches

Tokens = list[int]

_LOGITS_PER_BATCH = {"cpu": 2**25, "cuda": 2**28}
_TOKENS_PER_BATCH = {"cpu": 2**13, "cuda": 2**12}
_UNSTATED_WINDOW = 2048


class Reading(NamedTuple):
    """Of one continuation."""

    log_probability: float
    likeliest: Tokens
    """At each of its places, the token that the model would have chosen."""


class Network:
    def __init__(self, model: Any) -> None:
        self._model, config = model, model.config.get_text_config()
        self.parameters: int = model.num_parameters()
        self.vocabulary: int = model.get_input_embeddings().weight.shape[0]
        stated = (getattr(config, name, None) for name in ("max_position_embeddings", "max_seq_len"))
        self.window: int = next((length for length in stated if length and length > 0), _UNSTATED_WINDOW)
        accepted = inspect.signature(model.forward).parameters
        self._trims = "logits_to_keep" in accepted
        self._state = "cache" if "cache" in accepted else "past_key_values"  # as older transformers call it
        self._prompt: tuple[Tokens, Any] = [], None
        self._fitting = ShrinkingBatches(max(_TOKENS_PER_BATCH.values()))
        self.shares_prompts = self._sharing_gives_the_same()

    @torch.inference_mode()
    def is_causal(self) -> bool:
        """A masked model loads as a causal one does, but what it says of a place depends on later tokens."""
        ids = self._tensor([[5, 6, 7, 8], [5, 6, 9, 3]]) % self.vocabulary
        first, second = self._model(input_ids=ids).logits[:, :2].float()
        tolerance = 100 * torch.finfo(self._model.dtype).eps
        return not bool((first - second).abs().max() > min(tolerance, 0.05) * first.abs().max())

    @torch.inference_mode()
    def read(self, prompt: Tokens, continuations: Sequence[Tokens]) -> list[Reading]:
        """Neither may be empty."""
        most = self._batch_size(prompt, continuations)
        parts = self._fitting.map(lambda rows: self._read(prompt, continuations[rows]), len(continuations), most)
        return [reading for part in parts for reading in part]

    def _read(self, prompt: Tokens, batch: Sequence[Tokens]) -> list[Reading]:
        """Padding goes at the end, where a causal model needs no mask for it."""
        longest = max(map(len, batch))
        padded = self._tensor([[*prompt[-1:], *tokens, *[0] * (longest - len(tokens))] for tokens in batch])
        logits = self._logits(prompt[:-1], padded[:, :-1]).float()
        chosen = logits.gather(2, padded[:, 1:, None])[..., 0] - logits.logsumexp(2)
        if chosen.isnan().any():
            raise UsageError("the model gives numbers that are not numbers (NaN); its weights may have diverged")
        rows = zip(batch, chosen.tolist(), logits.argmax(2).tolist(), strict=True)
        return [Reading(sum(scores[: len(tokens)]), best[: len(tokens)]) for tokens, scores, best in rows]

    def _batch_size(self, prompt: Tokens, continuations: Sequence[Tokens]) -> int:
        device, longest = self._model.device.type, max(map(len, continuations))
        scored = longest + (0 if self.shares_prompts or self._trims else len(prompt))
        fitting = _LOGITS_PER_BATCH[device] // (scored * self.vocabulary)
        return max(min(fitting, _TOKENS_PER_BATCH[device] // (len(prompt) + longest)), 1)

    def _logits(self, lead: Tokens, ids: Any) -> Any:
        """For each of `ids`, whose rows all follow `lead`."""
        if not (lead and self.shares_prompts):
            whole = torch.cat([self._tensor([lead]).expand(len(ids), -1), ids], dim=1)
            logits = self._model(input_ids=whole, use_cache=False, **self._only_last(ids.shape[1])).logits
            return logits[:, -ids.shape[1] :]
        if self._prompt[0] != lead:
            output = self._model(input_ids=self._tensor([lead]), use_cache=True, **self._only_last(1))
            self._prompt = lead, output[self._state]
        state = copy.deepcopy(self._prompt[1])
        state.batch_repeat_interleave(len(ids))
        return self._model(input_ids=ids, use_cache=True, **{self._state: state}).logits

    def _sharing_gives_the_same(self) -> bool:
        """Reading a prompt once for all continuations saves most of the work, but not every architecture can."""
        prompt, continuations = [n % self.vocabulary for n in range(3, 9)], [[2, 1, 2], [1, 2]]
        self.shares_prompts = False
        apart = self.read(prompt, continuations)
        self.shares_prompts = True
        try:
            shared = self.read(prompt, continuations)
        except Exception:  # each kind of state fails in its own way
            return False
        tolerance = 1e-4 if self._model.dtype == torch.float32 else 0.02
        pairs = zip(apart, shared, strict=True)
        return all(abs(a.log_probability - b.log_probability) <= tolerance * -a.log_probability for a, b in pairs)

    def _only_last(self, count: int) -> dict[str, int]:
        return {"logits_to_keep": count} if self._trims else {}

    def _tensor(self, rows: list[Tokens]) -> Any:
        return torch.tensor(rows, dtype=torch.long, device=self._model.device)
