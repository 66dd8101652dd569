"""`--resume`: what a run has played, kept on disk as it goes."""
