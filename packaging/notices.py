"""The licence notices of everything that the package carries."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

_OWN_AND_TOOLS = {"eigenlens", "altgraph", "macholib", "pefile", "pip", "pywin32-ctypes", "setuptools"}
_LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_PREFACE = """\
Eigenlens includes the software below, each under its own licence.

Qt and Qt for Python (PySide6, Shiboken6) are used under the GNU Lesser General Public License, version 3. They are
unmodified shared libraries in the folders PySide6 and shiboken6, where you may replace them with other builds. Their
source is at https://download.qt.io/official_releases/, and the third-party code inside Qt is listed at
https://doc.qt.io/qt-6/licenses-used-in-qt.html.
"""


def write_notices(path: Path, system_libraries: Sequence[Path]) -> None:
    sections = [_python(), *_distributions(), *_system_packages(system_libraries)]
    # The wheels of Qt for Python name their licence, but do not hold its text.
    sections += [(file.stem, _read(file)) for file in sorted(Path(__file__).with_name("licences").iterdir())]
    rule = "=" * 100
    path.write_text(_PREFACE + "".join(f"\n{rule}\n{title}\n{rule}\n{text}\n" for title, text in sections), "utf-8")


def owning_package(library: Path) -> str:
    """The Debian package that a system library comes from."""
    real = str(library.resolve())
    # dpkg knows a file under one name only, though /lib and /usr/lib are one folder.
    found = subprocess.run(["dpkg-query", "-S", real, real.removeprefix("/usr")], capture_output=True, text=True)
    if not found.stdout:
        raise SystemExit(f"{library} belongs to no package.")
    return found.stdout.partition(":")[0]


def _python() -> tuple[str, str]:
    places = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    return f"Python {sys.version.split()[0]}", _read(next(filter(Path.exists, places)))


def _distributions() -> Iterator[tuple[str, str]]:
    """The build's environment holds only Eigenlens, what it needs, and PyInstaller."""
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        if package.name.lower() in _OWN_AND_TOOLS:
            continue
        about = package.metadata
        named = [about.get("License-Expression") or about.get("License") or ""]
        named += [line for line in about.get_all("Classifier", []) if line.startswith("License")]
        files = [file for file in package.files or () if _LICENCE_NAME.search(file.name) and ".py" not in file.suffix]
        texts = [_read(Path(file.locate())) for file in files if Path(file.locate()).is_file()]
        yield f"{package.name} {package.version}", "\n\n".join(filter(None, [*named, *texts]))


def _system_packages(libraries: Sequence[Path]) -> Iterator[tuple[str, str]]:
    for name in sorted(set(map(owning_package, libraries))):
        yield name, _read(Path("/usr/share/doc", name, "copyright"))


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
