"""Pretrained encoders of texts and pictures. Only networks.py imports torch, and only new vectors need it."""
