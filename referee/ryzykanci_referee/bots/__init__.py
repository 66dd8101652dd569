"""Finding, building and running bot programs."""
