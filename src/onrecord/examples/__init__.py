"""Bundled apps, to try with `onrecord chat` and to copy from."""
