"""Which labels are wrong: ``scorers`` give out-of-sample scores, and `model.LabelNoise` turns any such into chances.

``estimation`` runs the two in turns, for AutoTriSJFSC and the audit.
"""
