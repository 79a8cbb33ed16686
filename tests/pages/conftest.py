import importlib
import pkgutil

import pytest

from trisjfsc import ui
from trisjfsc.ui import link, progress


@pytest.fixture
def controls(monkeypatch):
    """The options and default of each control that is drawn. Long work is cut to its first job."""
    drawn, linked, work_through = {}, link.linked, progress.work_through

    def noted(key, options, default, *worded):
        drawn[key] = options, default
        return linked(key, options, default, *worded)

    def first_job_only(name, jobs, *rest, **named):
        return work_through(name, jobs[:1], *rest, **named)

    modules = [importlib.import_module(each.name) for each in pkgutil.walk_packages(ui.__path__, f"{ui.__name__}.")]
    for module in modules:
        if getattr(module, "linked", None) is linked:
            monkeypatch.setattr(module, "linked", noted)
        if getattr(module, "work_through", None) is work_through:
            monkeypatch.setattr(module, "work_through", first_job_only)
    return drawn
