"""The record: Markdown pages, their files and their index."""
