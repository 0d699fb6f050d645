"""Finds and reads files: the package's own, pretrained weights, and users' YAML."""
