"""Train an encoder and export it. Only this package needs PyTorch."""
