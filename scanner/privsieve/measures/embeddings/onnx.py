"""Sentence encoders through ONNX Runtime, which needs no PyTorch."""

import os
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from privsieve.measures.embeddings.encoders import HALF_PRECISION_ONNX, EncoderChoice, EncoderFiles
from privsieve.measures.embeddings.pooling import SentencePooling
from privsieve.resources.batches import ShrinkingBatches
from privsieve.resources.onnx import open_session, ready_cuda


class OnnxTextEncoder(SentencePooling):
    def __init__(self, choice: EncoderChoice, files: EncoderFiles) -> None:
        weights = files.weights
        if ready_cuda(choice.device) and (half := choice.fetch(HALF_PRECISION_ONNX) / HALF_PRECISION_ONNX).is_file():
            weights = half
        options = onnxruntime.SessionOptions()
        # Workers share the cores out through this variable, which PyTorch and FAISS read by themselves.
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session, device = open_session(weights, options, choice.device)
        self._batches = ShrinkingBatches(256)
        super().__init__(files.folder, self._run, device)

    def _run(self, ids: NDArray[np.int64], mask: NDArray[np.int64]) -> NDArray[Any]:
        return np.concatenate(self._batches.map(lambda rows: self._run_batch(ids[rows], mask[rows]), len(ids)))

    def _run_batch(self, ids: NDArray[np.int64], mask: NDArray[np.int64]) -> NDArray[Any]:
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        inputs = {wanted.name: given[wanted.name] for wanted in self._session.get_inputs()}
        return np.asarray(self.pool(self._session.run(None, inputs)[0], mask))
