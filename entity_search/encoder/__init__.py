"""The transformer that supplies evidence on words, mentions and pairs of mentions."""
