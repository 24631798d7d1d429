import os
import subprocess
import sys
import tempfile
import unittest


class CommandLineTest(unittest.TestCase):
    def test_adds_a_note_and_finds_it(self):
        with tempfile.TemporaryDirectory() as folder:
            environment = {**os.environ, "NOTES_FILE": f"{folder}/notes.txt"}

            def notes(*words):
                command = [sys.executable, "-m", "notes", *words]
                return subprocess.check_output(command, env=environment, text=True)

            notes("add", "water the plants #home")
            notes("add", "book the train #travel")
            self.assertEqual(notes("find", "home"), "water the plants #home\n")
