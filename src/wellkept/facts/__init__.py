"""The write path: what was said becomes claims, and claims become facts."""
