"""Prune-and-Score (Ma et al., EMNLP 2014): greedy, left-to-right coreference over clusters."""
