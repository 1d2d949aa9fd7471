import numpy as np

PROFILE: np.dtype
FEATURES: tuple[str, ...]
