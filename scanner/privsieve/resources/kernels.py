"""Loops over bytes, which Numba compiles once for each machine.

Loading Numba takes half a second, as long as scanning 25 MB does. So a kernel's machine code is stored, and later
processes load it through llvmlite alone.

A kernel takes integers and arrays, allocates nothing and returns an integer. Compiled, an array is a bare pointer:
it has no length and no bounds. A kernel may call the plain functions of its own module and of `kernel_parts`.
"""

import ctypes
import hashlib
import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, get_args

import numpy as np

from privsieve.resources import kernel_parts
from privsieve.resources.cache import cached

Parameters = ParamSpec("Parameters")

_WORTH_LOADING = 2**14
"""Until a kernel has been given this many items, such as file names, running it as Python is quicker."""
_lock = threading.Lock()


class Kernel(Generic[Parameters]):
    """The decorator. The first parameter is the array that the loop goes through."""

    def __init__(self, function: Callable[Parameters, int]) -> None:
        self.function, self._given = function, 0
        hints = (hint for name, hint in function.__annotations__.items() if name != "return")
        self._kinds = [None if hint is int else np.dtype(get_args(hint)[1]) for hint in hints]
        self._compiled: Any = None

    def __call__(self, *arguments: Parameters.args, **_: Parameters.kwargs) -> int:
        if self._compiled is None:
            self._given += len(arguments[0])  # type: ignore[arg-type]
            if self._given < _WORTH_LOADING:
                return self.interpreted(*arguments)
            with _lock:
                self._compiled = self._compiled or self._load()
        pairs = zip(arguments, self._kinds, strict=True)
        return int(self._compiled(*[_address(one, kind) if type(one) is np.ndarray else one for one, kind in pairs]))

    def interpreted(self, *arguments: object) -> int:
        function: Callable[..., int] = self.function
        return function(*(one.data if isinstance(one, np.ndarray) else one for one in arguments))

    def _load(self) -> Any:
        import llvmlite
        import llvmlite.binding as llvm

        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        target, features = llvm.Target.from_triple(llvm.get_process_triple()), ""
        with suppress(RuntimeError):  # LLVM cannot ask every processor
            features = llvm.get_host_cpu_features().flatten()
        machine = target.create_target_machine(features=features, opt=3, jit=True)
        files = (inspect.getfile(self.function), __file__, kernel_parts.__file__)
        numbers = {name: value for name, value in self.function.__globals__.items() if type(value) is int}
        about = f"{llvmlite.__version__} {machine.triple} {features} {numbers}".encode()
        build = hashlib.sha256(b"".join(Path(file).read_bytes() for file in files) + about).hexdigest()[:16]
        symbol = self.function.__name__

        def make() -> bytes:
            from unittest import mock

            with mock.patch("numba.core.config.DISABLE_JIT", 0):  # a user's switch for their own code
                name, text = self._compile()
            module = llvm.parse_assembly(text)
            # With all else private, LLVM sees that nothing raises, and drops the calls into Numba that would report it.
            for function in module.functions:
                if not function.is_declaration and function.name != name:
                    function.linkage = "internal"
            module.get_function(name).name = symbol
            passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
            passes.getModulePassManager().run(module, passes)
            return bytes(machine.emit_object(module))

        code = cached(f"kernels/{symbol}-{build}", make, llvm.ObjectFileRef.from_data)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)  # it owns the code
        self._engine.add_object_file(code)
        self._engine.finalize_object()
        kinds = (ctypes.c_int64 if kind is None else ctypes.c_void_p for kind in self._kinds)
        return ctypes.CFUNCTYPE(ctypes.c_int64, *kinds)(self._engine.get_function_address(symbol))

    def _compile(self) -> tuple[str, str]:
        """The name of its entry point, and its LLVM assembly."""
        import numba

        def with_helpers(names: dict[str, Any], ready: dict[str, Any]) -> dict[str, Any]:
            scope = names | {name: ready[name] for name in names if name in ready}
            for name, helper in names.items():
                if name not in ready and inspect.isfunction(helper) and helper.__globals__ is names:
                    scope[name] = numba.njit(forceinline=True, error_model="numpy")(
                        FunctionType(helper.__code__, scope)
                    )
            return scope

        parts = with_helpers(vars(kernel_parts), kernel_parts.as_instructions())
        scope = with_helpers(self.function.__globals__, {name: parts[name] for name in parts if name[0].islower()})
        kinds = [numba.int64 if kind is None else numba.types.CPointer(numba.from_dtype(kind)) for kind in self._kinds]
        # NumPy's error model raises nothing, so the code needs no interpreter.
        built = numba.cfunc(numba.int64(*kinds), error_model="numpy")(FunctionType(self.function.__code__, scope))
        return built.native_name, built.inspect_llvm()


def _address(array: Any, kind: object) -> int:
    if array.dtype != kind or not (flags := array.flags).c_contiguous:
        raise TypeError(f"a kernel needs a contiguous array of {kind}")
    # The first way takes a quarter of the time.
    return ctypes.addressof(ctypes.c_char.from_buffer(array)) if flags.writeable and array.size else array.ctypes.data
