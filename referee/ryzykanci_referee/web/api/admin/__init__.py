"""The routes under /admin. Each one that changes something adds to the record of actions."""

from fastapi import APIRouter, Depends

from ryzykanci_referee.web.site import admin_only


def admin_router() -> APIRouter:
    return APIRouter(prefix="/admin", tags=["admin"], dependencies=[Depends(admin_only)])
