"""Runs untrusted code. It works only on Linux, but can be imported on any system."""
