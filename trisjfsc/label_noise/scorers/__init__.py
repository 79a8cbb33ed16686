"""Regressions that score each row from the other rows: ridge by leave-one-out, and the Lasso by folds."""
