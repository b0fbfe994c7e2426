"""Models: the embedder, the tokenizer and the optional language model."""
