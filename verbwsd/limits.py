"""Limits on input, each well above real use. Larger input is refused before any long work."""

FILE_BYTES = 1 << 30  # Files that are read whole, after decompression; `tag` streams, so it has none.
WORKBOOK_BYTES = 1 << 28  # The unpacked XML of an Excel file.
LINE_CHARACTERS = 10_000_000
CONTEXT_CHARACTERS = 100_000  # The text of one instance.
LABELS = 300  # Different labels of one verb; more mean that the wrong column was read.
NESTING = 200  # JSON values and bracketed trees.
SENTENCE_CHARACTERS = 1_000  # A longer sentence is not refused but parsed in pieces.
