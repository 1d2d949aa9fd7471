"""Train everything above the encoder on an annotated corpus. This needs no PyTorch."""
