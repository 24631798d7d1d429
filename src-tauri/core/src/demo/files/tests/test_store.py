import tempfile
import unittest

from notes.store import Store


class StoreTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.store = Store(f"{folder.name}/notes.txt")

    def test_lists_notes_in_order(self):
        self.store.add("buy milk")
        self.store.add("call the bank")
        self.assertEqual(self.store.all(), ["buy milk", "call the bank"])

    def test_refuses_a_blank_note(self):
        with self.assertRaises(ValueError):
            self.store.add("  ")
