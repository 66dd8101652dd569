"""A bot's operating system process: its output, its gRPC stream and its clean-up."""
