"""A whole contest in Chromium. Its questions, runs and verdicts are simulated."""

from playwright.sync_api import expect

from tests.end_to_end.screen import begin, rate

SLOW = {"timeout": 60_000}
ITEMS = "id,question,gold\n" + "".join(f"q{n},Question {n}?,secret {n}\n" for n in range(6))


def run_of(*answers):
    return "id,prediction\n" + "".join(f"q{n},{each} {n}\n" for n, each in enumerate(answers))


# The judge accepts a paraphrase, which the gold lacks. Red and blue share a wrong answer.
RUNS = {
    "red": run_of(*["secret"] * 3, *["wrong"] * 3),
    "green": run_of(*["secret"] * 2, *["paraphrase"] * 2, *["The Wrong"] * 2),
    "blue": run_of("secret", *["Paraphrase"] * 5),
}


def send(page, content, button):
    file = {"name": "file.csv", "mimeType": "text/csv", "buffer": content.encode()}
    page.locator("[name=file]").first.set_input_files(file)
    press(page, button)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click(**SLOW)


def expect_ranking(page, *rows):
    """Each row is a team, its first score and its unjudged share."""
    ranked = page.locator("#leaderboard tbody tr").filter(has_not_text="baseline")
    expect(ranked.locator("th bdi")).to_have_text([row[0] for row in rows], **SLOW)
    for rank, (_, score, unjudged) in enumerate(rows):
        cells = ranked.nth(rank).locator("td")
        expect(cells.nth(0)).to_contain_text(str(rank + 1))
        expect(cells.nth(1)).to_contain_text(score)
        expect(cells.nth(3)).to_have_text(unjudged)


def test_three_teams_submit_the_pool_is_judged_and_the_leaderboard_turns_over(site, new_page):
    page = new_page(site.run("organiser", "convenor", f"--port={site.port}").strip())
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(site.url)
    page.get_by_role("link", name="New contest").click()
    page.get_by_label("Title").fill("Simulated quiz")
    page.get_by_label("Judges for each").fill("1")
    page.locator("[name=task]").select_option("answers")
    press(page, "Create the contest")
    contest = page.url
    page.get_by_label("Private share").fill("0")
    send(page, ITEMS, "Upload")
    page.locator("[name=names]").fill(", ".join(RUNS))
    press(page, "Make links")
    links = [page.locator(f"#link-{n}").inner_text() for n in (1, 2, 3)]
    page.goto(contest)
    press(page, "Open the contest")
    expect(page.get_by_text("Teams can send runs.")).to_be_visible()

    for link, run in zip(links, RUNS.values(), strict=True):
        team = new_page(link)
        send(team, run.replace("q5", "q9"), "Send")
        expect(team.get_by_text("row 7, column id: no test item has the id 'q9'")).to_be_visible()
        send(team, run, "Send")
        expect(team.locator("#quota")).to_contain_text("9")
    expect_ranking(
        team, ("red", "0.500", "50%"), ("green", "0.333", "66.7%"), ("blue", "0.167", "83.3%")
    )
    with team.expect_download() as download:
        team.get_by_role("link", name="CSV").click()
    published = download.value.path().read_text()
    assert "Question 5?" in published and "secret" not in published + team.content()

    press(page, "Pool the runs")
    expect(page.locator("#pool")).to_contain_text("in the runs: 18. Distinct and new", **SLOW)
    page.get_by_role("link", name="open the judging").click(**SLOW)
    press(page, "Open campaign")
    page.locator("[action$='annotators/'] button").click()
    judge = begin(new_page(page.locator("#link-1").inner_text()))
    for rated in range(1, 9):
        is_right = "paraphrase" in judge.locator(".judged .text").inner_text().lower()
        rate(judge, "1" if is_right else "2", rated)
    expect(judge.get_by_text("All done")).to_be_visible()

    page.goto(contest)
    press(page, "Use the judgments and rescore")
    after = ("blue", "1.000", "0%"), ("green", "0.667", "0%"), ("red", "0.500", "0%")
    expect_ranking(page, *after)
    press(page, "Close the contest")
    expect(page.get_by_text("Teams now see the final leaderboard.")).to_be_visible()
    team.reload()
    expect_ranking(team, *after)
