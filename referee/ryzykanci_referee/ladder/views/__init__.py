"""Read models: what the site's pages and its API show, and who may see it. Nothing here writes.

The classes' names, fields and docstrings are published in the OpenAPI document.
"""

from sqlalchemy.orm import Session as Session  # For type hints in the layers above.
