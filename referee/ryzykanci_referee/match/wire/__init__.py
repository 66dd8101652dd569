"""The protocol's bytes: encoding what bots are sent, and reading their answers."""
