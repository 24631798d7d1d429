import os
import sys

from notes.search import search
from notes.store import Store

store = Store(os.environ.get("NOTES_FILE", "notes.txt"))
command, *words = sys.argv[1:] or ["find"]

if command == "add":
    store.add(" ".join(words))
elif command == "find":
    print(*search(store.all(), " ".join(words)), sep="\n")
else:
    sys.exit("usage: notes add TEXT | notes find [TAG]...")
