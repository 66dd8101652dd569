"""Playing matches on ordinary Dask workers."""
