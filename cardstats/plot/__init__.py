"""Figures. Each function draws on `ax`, or on a new figure, and returns the axes.

Figures follow the active matplotlib or seaborn theme. A figure's title states its point and is
worked out from the numbers; ``ax.set_title`` replaces it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
