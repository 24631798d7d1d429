"""Finding notes by the #tags in them."""

import re


def tags(note):
    return set(re.findall(r"#(\w+)", note.lower()))


def search(notes, query):
    """The notes that carry every tag of the query."""
    wanted = {word.lstrip("#") for word in query.lower().split()}
    return [note for note in notes if wanted <= tags(note)]
