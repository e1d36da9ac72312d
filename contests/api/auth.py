from typing import Any, cast

from django.http import Http404
from drf_spectacular.authentication import TokenScheme
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from contests.models import Team
from contests.teams import team_with_token


class TeamToken(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[Any, Any]:
        if team := team_with_token(key):
            return None, team
        raise AuthenticationFailed("This is not a team's token. Ask the organiser for a new link.")


class IsTeam(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        return isinstance(request.auth, Team)


class TeamScheme(TokenScheme):  # type: ignore[no-untyped-call]
    target_class = "contests.api.auth.TeamToken"
    name = "teamToken"
    priority = 1


class TeamView(APIView):
    authentication_classes = [TeamToken]
    permission_classes = [IsTeam]

    def team_in(self, slug: str) -> Team:
        team = cast(Team, self.request.auth)
        if team.contest.campaign.slug != slug:
            raise Http404("This token is for another contest.")
        return team
