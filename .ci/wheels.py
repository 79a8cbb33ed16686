"""Fails unless requirements.txt installs without a compiler on the laptops that people bring."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename

SOURCE_ONLY = {"liac-arff"}  # pure Python, published without a wheel
TARGETS = [  # each with a release of Python
    ("macosx_13_0_x86_64", "3.11"),
    ("macosx_13_0_arm64", "3.13"),
    ("macosx_14_0_x86_64", "3.13"),
    ("macosx_14_0_arm64", "3.14"),
    ("win_amd64", "3.13"),
]


def requirements(file: Path, platform: str, python: str) -> list[Requirement]:
    """Those that hold on the target. pip would evaluate their markers for this machine."""
    target = {"sys_platform": "win32" if platform.startswith("win") else "darwin", "python_version": python}
    listed = [Requirement(line) for line in file.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    return [
        each for each in listed if each.name not in SOURCE_ONLY and (not each.marker or each.marker.evaluate(target))
    ]


def has_wheels(wanted: list[Requirement], platform: str, python: str, folder: Path) -> bool:
    def download(option: str, packages: list[Requirement]) -> bool:
        pip = [sys.executable, "-m", "pip", "download", "-qq", option, "-d", str(folder)]
        target = ["--platform", platform, "--python-version", python]
        return not subprocess.run([*pip, *target, *(f"{each.name}{each.specifier}" for each in packages)]).returncode

    if not download("--only-binary=:all:", wanted):
        return False
    # A plain install takes the newest release even if it has no wheel. Only --no-deps lets pip choose so here.
    compiled = {parse_wheel_filename(each.name)[0] for each in folder.iterdir() if not each.stem.endswith("-any")}
    is_found = download("--no-deps", [each for each in wanted if each.name in compiled])
    return is_found and all(each.suffix == ".whl" for each in folder.iterdir())


if __name__ == "__main__":
    for platform, python in TARGETS:
        with TemporaryDirectory() as folder:
            if not has_wheels(requirements(Path(sys.argv[1]), platform, python), platform, python, Path(folder)):
                sys.exit(f"{sys.argv[1]} does not install from wheels on {platform} with Python {python}.")
        print(f"All wheels are there for {platform} with Python {python}.")
