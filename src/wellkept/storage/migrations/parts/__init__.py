"""The parts of the first format."""
