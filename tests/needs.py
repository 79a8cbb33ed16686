import os

import pytest


def missing(reason):
    """Skip for want of something that a plain clone may lack. CI must have it."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
