"""The Town page: watching a town, its report, its log, and starting another."""

from guardian.web.pages.town.routes import router

__all__ = ["router"]
