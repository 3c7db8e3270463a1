import os

# Set before anything is imported, and inherited by nbval's kernels.
os.environ["TQDM_DISABLE"] = "1"  # a progress bar would appear only on slow machines
os.environ.setdefault("OMP_NUM_THREADS", "1")  # pytest already uses every core

import matplotlib
import pytest
from hypothesis import settings

matplotlib.use("agg")
settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """A lesson gets one core, as on Binder. Workers would only compete with pytest's own."""
    os.environ.pop("LOKY_MAX_CPU_COUNT", None)
    if item.path.parent.name == "lessons":
        os.environ["LOKY_MAX_CPU_COUNT"] = "1"
