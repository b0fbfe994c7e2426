"""The tables of what is proposed for a shared vault, and what was shared."""
