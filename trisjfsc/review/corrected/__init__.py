"""The user's own files, with only the corrected labels rewritten."""

from trisjfsc.review.corrected.correction import CorrectedFile, corrected_file

__all__ = ["CorrectedFile", "corrected_file"]
