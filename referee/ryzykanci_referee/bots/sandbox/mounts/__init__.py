"""Which of the host's files a sandbox can see."""
