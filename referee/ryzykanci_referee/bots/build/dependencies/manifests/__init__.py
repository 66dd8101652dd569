"""Reading which packages a bot asks for. Nothing here runs a program or uses the network."""
