"""Noise-resilient multi-label learning: TriS-JFSC, robust label compression, and their peers."""

import lazy_loader

# The public names are listed in __init__.pyi, and imported on first use. So the command can handle Ctrl-C at once.
_public, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
# Plain `import trisjfsc` also gives trisjfsc.metrics and the like.
_package = lazy_loader.attach(__name__, ["baselines", "compression", "data", "metrics", "model"])[0]


def __getattr__(name: str) -> object:
    return _public(name) if name in __all__ else _package(name)
