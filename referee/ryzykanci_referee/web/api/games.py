"""Stored games and their replays."""

from fastapi import APIRouter, Response

from ryzykanci_referee.ladder.views import games
from ryzykanci_referee.ladder.views.paging import Page
from ryzykanci_referee.replays.files import replay_json
from ryzykanci_referee.web.parameters import Paged, PathId, QueryId
from ryzykanci_referee.web.rendering import download
from ryzykanci_referee.web.site import MaybeUser, TheSite

router = APIRouter(tags=["games"])


@router.get("/games")
def list_games(
    site: TheSite,
    paging: Paged,
    version_id: QueryId = None,
    only: games.Only | None = None,
    match_id: QueryId = None,
) -> Page[games.Game]:
    """Games, newest first. `only` keeps the games that `version_id` lost, or that it forfeited."""
    return site.read(games.list_games, paging, version_id, only, match_id)


@router.get("/games/{game_id}")
def get_game(game_id: PathId, site: TheSite) -> games.Game:
    """A game's result."""
    return site.read(games.get_game, game_id)


@router.get("/games/{game_id}/replay")
def get_replay(game_id: PathId, site: TheSite, user: MaybeUser) -> Response:
    """The file that `ryzykanci replay` reads, with the notes and fault details of your own bots."""
    text = replay_json(site.read(games.visible_replay, game_id, user).replay())
    return download(text.encode(), f"game-{game_id}.json", "application/json")
