"""The JSON API, under /api/v1. The pages' forms call it too."""
