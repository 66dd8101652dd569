"""The bundled bots. Each is a short lesson: copy one and change it."""

QUICK = ("random", "greedy", "saboteur")
"""Those that answer at once, and so make the default field."""

BUNDLED = (*QUICK, "search", "expert")

EFFORT = {"search": "SEARCH_WORLDS", "expert": "PLAYOUTS"}
"""The variable that gives a bot a fixed effort. With 0, it uses its clock."""
