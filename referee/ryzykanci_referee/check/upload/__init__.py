"""What `check` does at home so that it rejects what a ladder would."""
