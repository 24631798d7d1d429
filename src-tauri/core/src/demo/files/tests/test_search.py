import unittest

from notes.search import search

NOTES = ["buy milk #home", "send the invoice #Work"]


class SearchTest(unittest.TestCase):
    def test_finds_a_note_by_tag(self):
        self.assertEqual(search(NOTES, "home"), ["buy milk #home"])

    def test_ignores_letter_case(self):
        self.assertEqual(len(search(NOTES, "work")), 1)

    def test_empty_query_lists_all(self):
        self.assertEqual(search(NOTES, ""), NOTES)
