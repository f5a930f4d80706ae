"""The installed program, on either system."""

import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

MOST_MEGABYTES = 600
PATIENCE = 600  # seconds


def expect(holds: object, failure: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {failure}")


def passed(what: str) -> None:
    print(f"ok: {what}", flush=True)


@dataclass
class Program:
    installed: Path
    command: Sequence[str | Path]
    window: Sequence[str | Path]
    environment: Mapping[str, str]
    folder: Path  # with the samples; it runs there
    log: Path

    def start(self, words: Sequence[str | Path], **environment: str) -> subprocess.Popen[bytes]:
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(words, cwd=self.folder, env={**self.environment, **environment}, **pipes)

    def finish(self, process: subprocess.Popen[bytes], status: int = 0) -> str:
        """Its output, which must be UTF-8; for a refusal, its message."""
        try:
            out, err = (stream.decode() for stream in process.communicate(timeout=PATIENCE))
        finally:
            process.kill()
        expect(process.returncode == status and "Traceback" not in err, f"{process.args}: {process.returncode}\n{err}")
        expect(not self.log.exists(), f"a fault was logged:\n{self.log.exists() and self.log.read_text('utf-8')}")
        return err if status else out

    def run(self, *words: str, status: int = 0, **environment: str) -> str:
        return self.finish(self.start([*self.command, *words], **environment), status)


def check_contents(program: Program, *credited: str) -> None:
    files = [file for file in program.installed.rglob("*") if not file.is_symlink()]
    megabytes = sum(file.stat().st_blocks for file in files) * 512 // 1_000_000
    expect(megabytes < MOST_MEGABYTES, f"it takes {megabytes} MB.")
    notices = (program.installed / "THIRD-PARTY-NOTICES.txt").read_text("utf-8")
    for name in ("OpenSSL", "SQLite", "HDF Group", "ReadStat", "CeCILL-B", "Laboratoire Catalyse", *credited):
        expect(name in notices, f"the notices do not name {name}.")
    passed(f"{megabytes} MB installed, with the notices")
