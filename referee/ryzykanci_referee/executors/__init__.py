"""Where matches are played: in worker processes on this machine, or on a Dask cluster."""
