"""Long-term memory for AI agents that you can check."""
