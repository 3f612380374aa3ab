"""Packed tensors, memory configs and quantization."""
