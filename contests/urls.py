from django.urls import include, path

from contests.api import competing as team_api
from contests.api import organising as api
from contests.views import competing, organising

pages = [
    path("", organising.contest_page, name="contest"),
    path("rules/", organising.edit_rules, name="contest-rules"),
    path("items/", organising.upload_items, name="contest-items"),
    path("open/", organising.open_contest, name="contest-open"),
    path("close/", organising.close_contest, name="contest-close"),
    path("teams/", organising.add_teams, name="contest-teams"),
    path("teams/links/", organising.new_links, name="contest-links"),
    path("teams/<id:id>/link/", organising.replace_link, name="contest-link"),
    path("teams/<id:id>/revoke/", organising.revoke_link, name="contest-revoke"),
    path("teams/<id:id>/remove/", organising.remove_team, name="contest-remove-team"),
    path("runs/", organising.add_yardstick, name="contest-runs"),
    path("runs/<id:id>/remove/", organising.remove_yardstick, name="contest-remove-run"),
    path("pool/", organising.pool, name="contest-pool"),
    path("rescore/", organising.rescore, name="contest-rescore"),
]
for_organisers = [
    path("", api.ContestView.as_view()),
    path("items/", api.ItemsView.as_view(), name="api-contest-items"),
    path("open/", api.OpenView.as_view()),
    path("close/", api.CloseView.as_view()),
    path("teams/", api.TeamsView.as_view()),
    path("teams/<id:id>/", api.TeamView.as_view()),
    path("teams/<id:id>/link/", api.LinkView.as_view()),
    path("runs/", api.RunsView.as_view()),
    path("runs/<id:id>/", api.RunView.as_view()),
    path("runs/<id:id>/outputs/", api.OutputsView.as_view(), name="api-run-outputs"),
    path("pool/", api.PoolView.as_view()),
    path("rescore/", api.RescoreView.as_view()),
    path("leaderboard/", api.LeaderboardView.as_view(), name="api-leaderboard"),
]
for_teams = [
    path("", team_api.BriefingView.as_view()),
    path("items/", team_api.ItemsView.as_view()),
    path("runs/", team_api.RunsView.as_view(), name="api-team-runs"),
    path("runs/<id:id>/", team_api.RunView.as_view()),
    path("runs/<id:id>/choice/", team_api.ChoiceView.as_view()),
    path("leaderboard/", team_api.LeaderboardView.as_view()),
]

urlpatterns = [
    path("new/contest/", organising.new_contest, name="new-contest"),
    path("campaigns/<slug:slug>/contest/", include(pages)),
    path("compete/<str:token>/", competing.compete, name="compete"),
    path("leaderboards/<slug:slug>/", competing.public_leaderboard, name="public-leaderboard"),
    path("api/v1/contests/", api.ContestsView.as_view()),
    path("api/v1/contests/<slug:slug>/", include(for_teams)),
    path("api/v1/campaigns/<slug:slug>/contest/", include(for_organisers)),
]
