"""From files to a leaderboard, with no Django."""
