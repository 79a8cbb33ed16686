"""The one report on a data set, for a reader who knows the data and not the method.

Its first screen has five points. Three are always there: the strongest driver, how well the labels can be predicted,
and what is known about wrong tags. The others are the first two that apply of: a suspected leak, an open question about
the reading, a second label's driver, the commonest and the rarest label, and the columns that were set aside. Up to one
table of random labels in ten gets a driver, so a point whose q-value is above 1% says that it could be chance.

- **What was read and set aside**: each column's role, the notes of the reading, and suspected leaks. A leak is no
  driver, and the model is measured without it.
- **The labels**: counts, and up to three pairs that come together. Those pass Fisher's exact test on one row of each
  group, among the 200 commonest labels, at 1% for all pairs together.
- **What goes with each label**: the decoy test at a false share of 10%. Twelve labels get plots, and the others a
  sentence. The entries of an encoder's vectors are not listed, as they mean nothing by name.
- **How well each label can be predicted**: the precision and recall of the model's card. A label that beats guessing
  is graded by Cohen's kappa: "well" from 0.6, "in part" from 0.2, and otherwise "barely".
- **What is known about wrong tags**: the audit's first ten, by their places in the file. Counts, and the tags of labels
  with neither a driver nor a useful prediction, come only after ten checks. Your own probabilities are not used.
- **Limits, and how to repeat it**: the command (quoted for a POSIX shell) or script, and each file's SHA-256.

The audit learns from the decisions; all other sections describe the corrected labels. Where the rows are too few for a
section, it says so. A table shows 30 lines and folds the rest, which print only if they are opened.

Without examples, a note of the reading ends where it would quote a cell. With examples it is whole, a word
gets three snippets of text, and a doubtful tag gets its row's ID and up to three cells.
"""
