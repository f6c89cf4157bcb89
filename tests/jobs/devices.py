"""Stand-ins for a model on a device, and tasks that use them. Owners and workers import this module."""

import os
import time
from pathlib import Path

import numpy as np

from privsieve.imaging.decode import decode
from privsieve.resources.owners import link
from privsieve.resources.owners.hosted import Batcher, Hosted


class Brightness:
    """Files in its folder say how it behaves, and it logs the batches that it finishes."""

    def __init__(self, folder, device):
        self._folder = Path(folder)
        self.device = "cuda" if (self._folder / "supports-cuda").exists() and device != "cpu" else "cpu"

    def of(self, images):
        while (self._folder / "stalled").exists():
            time.sleep(0.01)
        if (self._folder / "crash").exists():
            (self._folder / "crash").unlink()
            os._exit(1)
        if (self._folder / "small").exists() and len(images) > 3:
            raise RuntimeError("CUDA out of memory. Tried to allocate 2.00 GiB")
        if any(image.min() == 255 for image in images):
            raise ValueError("words of the corpus")
        with (self._folder / "batches").open("a") as log:
            print(os.getpid(), os.environ.get("CUDA_VISIBLE_DEVICES") or "none", len(images), file=log)
        return np.stack(images).mean(axis=(1, 2, 3)).round().astype(int).tolist()


def brightness(folder):
    return Hosted("brightness", f"{__name__}:Brightness", str(folder), device="auto")


def meet(folder, workers):
    (folder / f"{os.getpid()}.arrived").touch()
    while len(list(folder.glob("*.arrived"))) < workers:
        time.sleep(0.01)


def decode_all(task):
    """Notes each image that it has decoded in a file named for its process."""
    folder, files, queue_bytes, workers = task
    link.QUEUE_BYTES = queue_bytes
    (model := brightness(folder)).load()
    meet(folder, workers)  # or a late worker's request to load would wait behind the others' batches
    batcher = Batcher(model, "of", 4)
    with (folder / f"{os.getpid()}.decoded").open("ab", buffering=0) as log:
        for number, data in enumerate(files):
            pixels = np.asarray(decode(data).frames[0])
            log.write(b".")
            batcher.add(number, pixels)
    return {number: value for numbers, values in batcher.rest() for number, value in zip(numbers, values, strict=True)}


def on_two_gpus(folder):
    """As a worker would run on a machine whose driver shows two."""
    from privsieve.resources import devices

    devices._visible_gpus = lambda: 2
    meet(folder, 2)
    return os.getpid(), brightness(folder).run("of", [np.full((2, 2, 3), 7)])
