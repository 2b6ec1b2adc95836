"""Recognizers, their training and their files."""
