"""What a short process can do without. Starting up is most of the time of a small fit."""

import atexit
import gc
import importlib.util
import os
import sys

from slopewise.fitting.blas import use_one_blas_thread


class _WithoutPandas:
    """pyarrow loads pandas wherever it finds it."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def _load_when_used(part: str) -> None:
    """SciPy touches every part of NumPy, which would load them all."""
    spec = importlib.util.find_spec(f"numpy.{part}")
    if spec and spec.loader and spec.name not in sys.modules:
        spec.loader = importlib.util.LazyLoader(spec.loader)
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(sys.modules["numpy"], part, module)


def speed_up_start() -> None:
    # The process makes few cycles, so looking for them is time lost.
    gc.disable()
    atexit.register(gc.freeze)
    # Told before it loads, the usual BLAS does not even start its threads.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    sys.meta_path.insert(0, _WithoutPandas())
    for part in ("f2py", "testing"):
        _load_when_used(part)
    use_one_blas_thread()
