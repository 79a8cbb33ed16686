"""Noise-resilient multi-label learning: TriS-JFSC, robust label compression, and their peers."""

import lazy_loader

# The public names are listed in __init__.pyi, and imported on first use. So the command can handle Ctrl-C at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
