"""The bots on a ladder: submissions, versions, builds and yardsticks."""
