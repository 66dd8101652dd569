"""Playing matches on ordinary Dask workers. Nothing else imports Dask."""
