"""Each operation, declared once: its request, its result, the role that it needs, and what it does."""
