"""How the kernel's functions are compiled, and kept on disk for the next process."""

import hashlib
from collections.abc import Callable
from importlib.resources import files
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

# Its published types leave out the options used here.
_njit: Any = numba.njit
# The kernel allocates nothing, so it can do without reference counts.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def _fingerprint() -> str:
    sources = sorted(files(__package__).iterdir(), key=lambda file: file.name)
    text = b"".join(file.read_bytes() for file in sources if file.name.endswith(".py"))
    return hashlib.sha256(text).hexdigest()[:12]


_FINGERPRINT = _fingerprint()


def inner(function: F) -> F:
    """For a function that only compiled code may call."""
    return cast(F, _njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: F) -> F:
    """The same, for one that is too hot to be left as a call."""
    return cast(F, _njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def entry(function: F) -> F:
    """For a function that Python calls. It is cached beside the source, or else for the user."""
    # Numba would notice a change to this function's own file, but not to those that it calls.
    function.__qualname__ += f"_{_FINGERPRINT}"
    try:
        return cast(F, _njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:
        # No folder can be written to, so each process compiles for itself.
        return cast(F, _njit(nogil=True, **_OPTIONS)(function))
