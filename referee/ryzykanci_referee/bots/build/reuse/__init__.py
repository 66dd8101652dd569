"""Starting a git revision's build from the libraries that another build has compiled."""
