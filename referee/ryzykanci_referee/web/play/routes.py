"""The pages and the API of play in the browser."""

from fastapi import APIRouter

pages = APIRouter(include_in_schema=False)
api = APIRouter(tags=["tables"])
