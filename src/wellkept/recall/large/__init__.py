"""Reading a vault that is too large to hold whole. See docs/scale.md."""
