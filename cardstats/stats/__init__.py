"""Intervals and tests on a tally. Each picks its method from what the tally knows, and names it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
