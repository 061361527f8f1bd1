"""Find the events in an archive of dated messages. These names are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.errors import InputError
from engine.progress import Progress
from engine.settings import Settings

if TYPE_CHECKING:
    from engine.api import Run, fit
    from engine.texts import TopicModel, fit_topics

__all__ = ["InputError", "Progress", "Run", "Settings", "TopicModel", "fit", "fit_topics"]
# They bring pandas and Numba, which take seconds to import, so they wait until they are used.
_MODULES = {"Run": "api", "fit": "api", "TopicModel": "texts", "fit_topics": "texts"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(import_module(f"engine.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
