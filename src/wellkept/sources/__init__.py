"""What comes in: readers that turn files, as people save them, into messages."""
