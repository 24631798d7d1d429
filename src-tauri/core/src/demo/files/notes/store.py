"""Notes live in one text file, a note to a line."""

from pathlib import Path


class Store:
    def __init__(self, path):
        self.path = Path(path)

    def all(self):
        if not self.path.exists():
            return []
        return self.path.read_text(encoding="utf-8").splitlines()

    def add(self, text):
        note = " ".join(text.split())
        if not note:
            raise ValueError("a note needs some text")
        with self.path.open("a", encoding="utf-8") as file:
            file.write(note + "\n")
