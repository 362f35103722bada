"""See and measure integrated information (Φ) in small recurrent systems.

Every experiment of the command line is a function here, with its settings as keywords:

    result = phiscope.phi(x, rate=250)      # x is time × channels
    result.verdict, result.phi_corrected_bits, result.to_frame()

`Reservoir` is a model that is fitted to arrays, and `auto_phi` is a term for a loss.
"""

from . import _native
from ._arrays import Reservoir as Reservoir
from ._arrays import auto_phi as auto_phi
from ._functions import *  # noqa: F403
from ._result import Caveat as Caveat
from ._result import Result as Result

__version__ = _native.VERSION
