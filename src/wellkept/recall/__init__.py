"""The read path: understand, gather, rank, mark what is outdated, pack."""
