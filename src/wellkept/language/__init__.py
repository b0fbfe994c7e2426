"""Pure text functions: words, sentences, dates."""
