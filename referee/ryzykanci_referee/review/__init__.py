"""`expert` judges the decisions of a recorded game.

    from ryzykanci_referee.review.game import review_game
    from ryzykanci_referee.review.model import GameReview
    from ryzykanci_referee.review.page import for_viewer

    review = review_game(replay, seats=None, should_stop=stop.is_set)
    text = review.to_json()
    review = GameReview.from_json(text)

`review_game` takes a few CPU seconds for each seat, and `seats=None` means all of them. It asks
`should_stop` before each position, and raises `errors.Stopped` if the answer is true. A replay
that breaks the rules raises `BrokenRules`. The same arguments give the same review. `model` and
`page` do not load the simulator, so a process that only shows reviews starts quickly.

The JSON holds a format version, and no names or notes. `from_json` reads every earlier version,
and raises ValueError for anything else.

The viewer draws the chart if its story has the key "review":

    story(replay) | {"review": for_viewer(review, replay)}
    standalone_viewer(replay, review=review)
"""
