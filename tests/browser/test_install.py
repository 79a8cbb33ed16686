import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.driving import served

ROOT = Path(__file__).resolve().parents[2]
PIP = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation"]


def wheel(folder):
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    # A repository of its own, so that uncommitted work is tested too.
    left_out = shutil.ignore_patterns(".git", ".venv", ".firefox", "node_modules", ".*_cache", "__pycache__")
    shutil.copytree(ROOT, folder, ignore=left_out)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        subprocess.run([*git, *words], check=True)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_command_starts_the_whole_app(open_app, tmp_path, source):
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, source(tmp_path / "source")], check=True)
    lesson = site / "trisjfsc" / "site" / "assets" / "lessons" / "overview.md"
    lesson.write_text("This is the installed copy.")
    with served([str(site / "bin" / "trisjfsc")], tmp_path, PYTHONPATH=str(site)) as server:
        page = open_app("learn", server.url)
        page.get_by_role("button", name="The model in one picture").click()
        expect(page.get_by_text("This is the installed copy.")).to_be_visible()
        page.keyboard.press("Escape")
        page.get_by_role("link", name="Explore").click()
        expect(page.get_by_text("Shared features W")).to_be_visible()
        assert page.evaluate("getComputedStyle(document.documentElement).fontSize") == "15px"  # our config.toml
        page.close()
