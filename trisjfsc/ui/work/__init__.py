"""Heavy work: one bounded queue, served by processes that can be ended at any moment."""
