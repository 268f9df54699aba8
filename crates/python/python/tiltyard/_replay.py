"""The record of a game."""

import html
import json
import os
import subprocess
import tempfile
from pathlib import Path

from . import _native
from ._checks import Json
from ._command import binary


class Replay:
    """A game in the format that every Tiltyard command reads. A notebook shows it in the arena's viewer."""

    def __init__(self, text: str) -> None:
        self._text = text

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Replay":
        return cls(_native.read_replay(path))

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the file. Without `force`, it replaces only another replay."""
        _native.write_replay(self._text, path, bool(force))

    def export(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes a page that works offline, or an animation: `path` ends in .html or .gif."""
        command = [str(binary()), "replay", "export", *(["--force"] if force else []), "--", os.fspath(path)]
        done = subprocess.run(command, input=self._text, capture_output=True, encoding="utf-8", check=False)
        if done.returncode:
            cause = done.stderr.strip().removeprefix("error: ").replace("--force", "force=True")
            raise (ValueError if done.returncode == 2 else RuntimeError)(cause)

    def verify(self) -> str:
        """Plays it again, and returns a sentence on who won. Raises ValueError if a step differs."""
        return _native.verify_replay(self._text)

    def to_dict(self) -> Json:
        data: Json = json.loads(self._text)
        return data

    def __repr__(self) -> str:
        data = self.to_dict()
        return f"<Replay of {data['game']}: seed {data['seed']}, {len(data['steps'])} steps>"

    def _repr_html_(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "replay.html")
            self.export(page)
            source = html.escape(page.read_text(encoding="utf-8"))
        style = "width: 100%; height: 800px; border: 0"
        return f'<iframe title="Replay" sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'
