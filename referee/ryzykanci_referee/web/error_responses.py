"""Turns an error into a response: {"detail": …} for the API, and otherwise an error page."""

from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ryzykanci_referee.errors import BadInput, Failed, HostFault
from ryzykanci_referee.ladder.errors import (
    Forbidden,
    LimitReached,
    NotFound,
    NotSignedIn,
    Overwrites,
    WrongFields,
)
from ryzykanci_referee.text import printable
from ryzykanci_referee.web.rendering import page

HANDLED = (HTTPException, RequestValidationError, BadInput, Failed, HostFault, ClientDisconnect)
_STATUSES: dict[type, int] = {
    NotSignedIn: 401,
    Forbidden: 403,
    NotFound: 404,
    Overwrites: 409,
    LimitReached: 429,
}


def error_response(request: Request, error: Exception) -> Response:
    is_api = request.scope["path"].startswith(("/api/", "/metrics"))
    status, detail = _explain(request, error if is_api else _for_a_reader(error))
    headers = dict(getattr(error, "headers", None) or {})
    if isinstance(error, LimitReached):
        headers["Retry-After"] = str(error.seconds)
    if is_api:
        if status == 401:
            headers["WWW-Authenticate"] = "Bearer"
        problem: dict[str, object] = {"detail": printable(detail)}
        if isinstance(error, WrongFields):
            problem["fields"] = {key: printable(why) for key, why in error.fields.items()}
        return JSONResponse(problem, status, headers)
    if status == 401:
        query = request.scope["query_string"].decode(errors="replace")
        back = request.scope["path"] + (f"?{query}" if query else "")
        if "authorization" not in request.headers or not back.startswith("/sign-in"):
            return RedirectResponse(f"/sign-in?{urlencode({'next': back})}", 303)
    bad_query = isinstance(error, RequestValidationError) and status != 404
    shown = {"status": status, "detail": printable(detail), "bad_query": bad_query}
    response = page(request, "site/error.html", status, **shown)
    response.headers.update(headers)
    return response


def _for_a_reader(error: Exception) -> Exception:
    """A page's address is typed or pasted, so a validator's words would mean nothing."""
    match error:
        case RequestValidationError() if any(each["loc"][0] == "path" for each in error.errors()):
            return HTTPException(404)
        case RequestValidationError():
            name = error.errors()[0]["loc"][-1]
            return HTTPException(422, f"The site cannot use the “{name}” part of this address.")
        case HTTPException(status_code=405):
            return HTTPException(
                405, "Nothing changed. This page takes no form without JavaScript."
            )
    return error


def _explain(request: Request, error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException(status_code=404, detail="Not Found"):
            return 404, "There is nothing at this address."
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"][1:])) or first["loc"][0]
            return 422, f"{where}: {first['msg'].removeprefix('Value error, ')}."
        case BadInput():
            return _STATUSES.get(type(error), 422), str(error)
        case Failed():
            return _STATUSES.get(type(error), 409), str(error)
        case HostFault():
            request.app.state.site.service.report(str(error))
            return 503, "The server has a problem, and it is not your fault. Try again later."
    return 400, "The request was interrupted."
