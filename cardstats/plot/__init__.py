"""Figures. Each function draws on `ax`, or on a new figure, and returns the axes.

Figures follow the active matplotlib or seaborn theme. Each has a title that states its point, a
subtitle that names its game, and a source line. `caption` changes or removes them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
