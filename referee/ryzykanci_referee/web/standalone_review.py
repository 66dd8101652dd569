"""The costliest mistakes of some games, with those games, as one HTML file."""

from ryzykanci_referee.replays.files import read_replay
from ryzykanci_referee.review.game import with_charts
from ryzykanci_referee.review.summary import Summary
from ryzykanci_referee.review.wording import COST_LEGEND
from ryzykanci_referee.text import printable
from ryzykanci_referee.web.standalone_viewer import reviewed_story, standalone_page


def standalone_review(summary: Summary, top: int) -> str:
    """It holds only the games of the listed mistakes, or the first game if there are none."""
    costliest = summary.costliest(top)
    games = {game.path: game for game, _ in costliest}.values() or summary.games[:1]
    numbers, stories = {game.path: number for number, game in enumerate(games)}, []
    for game in games:
        replay = read_replay(game.path)
        stories.append(reviewed_story(replay, None, with_charts(game.review, replay)))
    if len(summary.games) == 1:
        return standalone_page("viewer/page.html", story=stories[0])
    return standalone_page(
        "viewer/review.html",
        stories=stories,
        files=[printable(str(game.path)) for game in games],
        mistakes=[(numbers[game.path], words) for game, words in costliest],
        headline=summary.headline,
        legend=COST_LEGEND,
    )
