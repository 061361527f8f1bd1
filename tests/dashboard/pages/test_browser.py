import re
import urllib.error
import urllib.request
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from dashboard.charts.fitting import climb_table
from engine.jobs import Hand, RunStore
from sample_data import ARCHIVE, EVENTS
from tests.dashboard.driving import (
    await_drawing,
    await_events,
    choose,
    click_point,
    click_spike,
    expect_fitted_with,
    fit_in_steps,
    go,
    open_sample,
    press,
    upload,
)
from tests.waiting import wait_until

pytestmark = pytest.mark.slow


def test_the_sample_opens_on_its_top_event_and_every_page_leads_to_a_message(page):
    open_sample(page)
    expect(page.locator(".annotation-text", has_text="strike").first).to_be_visible()
    page.get_by_text("The paper's eventness").click()
    expect(page.locator(".st-key-timeline .ytitle")).to_have_text(["Eventness"])
    press(page, "Quiet")
    press(page, "barrow")
    expect(page.get_by_role("heading", name="A quiet episode: Ulvay District Office")).to_be_visible()
    press(page, "Name and note")
    page.get_by_role("textbox", name="Name").fill("The barrow")
    page.keyboard.press("Enter")
    expect(page.locator("button.choice[aria-current]")).to_contain_text("The barrow")
    page.keyboard.press("Escape")
    for name, choice, title in [("General topics", "pupils", "Topic"), ("Senders", "Ulvay", "Ulvay")]:
        go(page, name)
        page.locator("button.choice", has_text=choice).first.click()
        expect(page.locator("button.choice[aria-current]").first).to_contain_text(choice)
        expect(page.get_by_role("heading", level=2).first).to_contain_text(title)
        page.locator("table.messages button").first.click()
        expect(page.get_by_role("dialog")).to_contain_text("invented-")
        press(page, "Close")
        expect(page).not_to_have_url(re.compile("message="))


def test_upload_watch_the_elbo_click_a_spike_and_read_a_message(page, sample, server_home):
    store = RunStore(server_home)
    upload(page, ARCHIVE.read_bytes())
    expect(page.get_by_text("3,060 messages")).to_be_visible()
    press(page, "Continue to the fit")
    page.get_by_text("Linear", exact=True).click()
    wait_until(lambda: Hand(store).upload().settings.decay == "linear")
    page.get_by_text("More settings").click()
    page.get_by_label("Number of general topics", exact=True).fill("200")  # slow enough to catch
    page.keyboard.press("Enter")
    wait_until(lambda: Hand(store).upload().settings.topics == 200)
    earlier = len(store.runs())
    points = page.locator(".st-key-elbo .mark-symbol path")
    with fit_in_steps() as advance:
        page.get_by_role("button", name="Start the fit").dblclick(delay=80)
        expect(page.get_by_role("button", name="Stop")).to_be_visible()
        run, *others = store.runs()
        assert len(others) == earlier
        done = advance(run, 4)
        expect(points).to_have_count(len(climb_table(done)))
        expect(page.locator(".st-key-sketch .mark-rect path").nth(150)).to_be_attached()
        chart = page.locator(".st-key-elbo svg.marks").element_handle()
        done = advance(run, len(done) + 15)  # past the warm-up
        expect(page.get_by_text(re.compile("The timeline after iteration"))).to_be_visible()
        expect(points).to_have_count(len(climb_table(done)))
        assert chart.evaluate("(drawn) => drawn.isConnected")  # one that is drawn afresh blinks
        page.reload()
        expect(page.get_by_text(re.compile("Finding the events"))).to_be_visible()
        press(page, "Stop")
        expect(page.get_by_text("Stopping…")).to_be_visible()
    expect(page.get_by_role("status").filter(has_text="stopped early")).to_contain_text(
        "linear decay, lasting 4 weeks (τ), 200"
    )
    press(page, "See the events")
    expect(page.get_by_text("This fit is unfinished")).to_be_visible()

    expect(page.locator("table.messages")).to_be_visible()
    for _ in range(2):
        click_spike(page, 60)
        expect(page.get_by_role("heading", name="Week of 1 Mar 1909")).to_be_visible()
        expect(page.locator(".terms")).to_contain_text("cholera")
        page.locator("button.choice", has_text="strike").first.click()
        expect(page.get_by_role("heading", name="Week of 21 Sep 1908")).to_be_visible()
    expect(page.locator("table.messages th").first).to_have_text("Match")
    page.locator("table.messages tbody tr").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.reload()
    expect(page.get_by_role("dialog")).to_contain_text("invented-")
    message = sample.set_index("id").loc[page.locator("dd").first.inner_text()]
    expect(page.locator(".letter")).to_have_text(message["text"])


def test_trust_chronology_compare_and_suggest(page, small):
    upload(page, small.to_csv(index=False))
    press(page, "Continue to the fit")
    press(page, "Start the fit")
    await_events(page)
    press(page, "Check with other seeds")
    expect(page.get_by_text("holds in 5 of 5 fits").first).to_be_visible()

    press(page, "Known events")
    upload(page, EVENTS.read_bytes())
    press(page, "Use these columns")
    expect(page.get_by_text("3 of 3 known events found")).to_be_visible()
    expect(page.locator(".st-key-timeline .subplot.xy .scatterlayer .point")).to_have_count(3)

    go(page, "Fit")
    await_drawing(page)
    page.get_by_text("Step", exact=True).click()
    expect(page.get_by_role("button", name="Undo these changes")).to_be_visible()
    press(page, "Start the fit")
    expect_fitted_with(page, "step decay")
    go(page, "Compare")
    expect(page.get_by_role("heading", name="In every run (3)")).to_be_visible()
    press(page, "Suggest")
    expect(page.get_by_role("status").filter(has_text=re.compile("clearly best|cannot tell"))).to_be_visible()
    press(page, "corisande")
    expect(page.get_by_role("heading", name="Week of 9 Mar 1908")).to_be_visible()


def test_a_time_scale_sets_the_decay_and_tau_and_another_is_one_click_away(page, small):
    unfitted = small.assign(text=small["text"] + " Ends.")  # an archive that no other test has
    upload(page, unfitted.to_csv(index=False))
    press(page, "Continue to the fit")
    tau = page.get_by_label("How long an event lingers")
    page.get_by_text("Slow-burning", exact=True).click()
    expect(tau).to_have_value("12")
    expect(page.get_by_role("radio", name="Step")).to_be_checked()
    page.get_by_text("Lingering", exact=True).click()
    expect(tau).to_have_value("6")
    go(page, "Glossary")
    go(page, "Fit")
    page.reload()
    expect(tau).to_have_value("6")
    press(page, "Start the fit")
    expect_fitted_with(page, "by week, lingering, linear decay")
    go(page, "Compare")
    expect(page.get_by_role("button", name="Also fit for lingering")).to_have_count(0)
    press(page, "Also fit for sudden events")
    expect_fitted_with(page, "by week, sudden")
    go(page, "Compare")
    expect(page.get_by_text(re.compile("B's timeline .* A's .correlation")).first).to_be_visible()


def test_a_longer_interval_is_one_click_away(page, sample):
    calm = sample.head(900).assign(date=sample["date"].head(900).sample(frac=1, random_state=0).to_numpy())
    words = pd.Series(["blaze", "steeple", "embers", "rafters", "scorched", "bakehouse", "sparks", "pigeons"])
    for number, row in enumerate(calm.drop_duplicates("author").index[:8]):
        calm.loc[row, "date"] = f"1908-06-{1 + 4 * number:02}"
        calm.loc[row, "text"] += " " + " and ".join(words.sample(16, replace=True, random_state=number))
    upload(page, calm.to_csv(index=False))
    press(page, "Continue to the fit")
    page.get_by_text("Day", exact=True).click()
    expect(page.get_by_text("in days")).to_be_visible()
    press(page, "Start the fit")
    await_events(page)
    expect(page.get_by_text("Nothing stands out")).to_be_visible()
    press(page, "Fit by")
    await_events(page)
    expect(page.locator(".terms")).to_contain_text("embers")
    expect(page.get_by_text("Nothing stands out")).to_have_count(0)


def test_a_run_from_another_version_is_ranked_afresh_with_its_notes(page):
    upload(page, (Path(__file__).parents[2] / "runs" / "format-1.capsule.zip").read_bytes(), "old.capsule.zip")
    expect(page.get_by_text("ranked by another version")).to_be_visible()
    expect(page.locator("button.choice", has_text="The wreck")).to_be_visible()
    press(page, "Rank afresh")
    await_events(page)
    expect(page.locator("button.choice", has_text="The wreck")).to_contain_text(re.compile("firm|fair"))
    expect(page.get_by_text("ranked by another version")).to_have_count(0)


def test_click_through_the_tree_and_refit_it(page):
    open_sample(page)
    go(page, "Hierarchy")
    expect(page.get_by_text("Words of the side “Reform”")).to_be_visible()
    for topic in (15, 3):
        click_point(page, page.locator(f'.st-key-tree .slicetext[data-unformatted^="<b>{topic}</b>"]').first)
        expect(page.get_by_role("heading", name=f"Hierarchy topic {topic}:")).to_be_visible()
    expect(page.locator("table.messages")).to_be_visible()
    page.locator("p", has_text="Parent:").get_by_role("button").click()
    expect(page.get_by_role("heading", name="Parent:")).to_be_visible()
    click_point(page, page.locator(".st-key-lean .point path").first)
    expect(page.get_by_role("heading", name="Hierarchy topic")).to_be_visible()

    page.get_by_text("Other sizes, or a perspective").click()
    page.get_by_text("Two groups of senders").click()
    expect(page.get_by_text("One side", exact=True)).to_be_visible()
    press(page, "Fit the hierarchy")
    expect(page.get_by_role("alert")).to_contain_text("Give two sides")
    page.get_by_text("Early against late").click()
    expect(page.get_by_text("One side", exact=True)).to_have_count(0)
    press(page, "Fit the hierarchy")
    expect(page.get_by_text("Words of the side “late”")).to_be_visible()
    page.locator("button.choice").first.click()
    page.locator("p", has_text="Nearest general topic:").get_by_role("button").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("General topics")


def test_bad_input_gets_a_question_or_a_plain_message(page):
    upload(page, "when,text\n01/02/45,The fire has spread\n01/03/45,The fire is out\nn.d.,An undated note\n")
    page.get_by_text("Month first", exact=True).click()
    expect(page.get_by_role("status").filter(has_text="has two digits")).to_be_visible()
    page.get_by_role("combobox", name="Century").click()
    page.get_by_role("option", name="1800s").click()
    expect(page.get_by_text("1845-01-02 to 1845-01-03")).to_be_visible()
    expect(page.get_by_text("“n.d.” cannot be read as one date")).to_be_visible()
    press(page, "Continue to the fit")
    tau = page.get_by_label("How long an event lingers")
    tau.fill("0")
    tau.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("at least 1, not 0")
    tau.fill("2")
    tau.press("Enter")
    page.get_by_text("Year", exact=True).click()
    expect(page.get_by_text("in years")).to_be_visible()
    press(page, "Start the fit")
    expect(page.get_by_role("alert")).to_contain_text("in one year")
    page.get_by_text("Day", exact=True).click()
    expect(page.get_by_text("in days")).to_be_visible()
    press(page, "Start the fit")
    await_events(page)
    expect(page.get_by_text("Nothing stands out")).to_be_visible()
    for name in ("General topics", "People", "Senders", "Hierarchy", "Compare"):
        go(page, name)
        assert page.locator(".fault").count() == 0


def test_a_foreign_host_header_is_refused(server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert direct.open(server).status == 200
    with pytest.raises(urllib.error.HTTPError, match="400"):
        direct.open(urllib.request.Request(server, headers={"Host": "archive.example"}))


def test_a_downloaded_volume_goes_to_events(page):
    press(page, "Download a real archive")
    page.get_by_label("Or volumes by id").fill("frus1900v99")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Download", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("There is no volume frus1900v99")
    page.get_by_label("Or volumes by id").fill("")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Download", exact=True).click()
    expect(page.get_by_text("Check what was read")).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "Continue to the fit")
    press(page, "Start the fit")
    await_events(page)
    page.locator("table.messages button").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("frus1958-60v11/d")
    expect(page.locator(".letter")).not_to_contain_text("footnote")


def test_mend_a_date_merge_senders_then_ignore_a_word_and_refit(page, small):
    messy, alias = small.copy(), "The Ulvay District Office of Se"
    messy.iloc[0, messy.columns.get_indexer(["date", "author"])] = ["1808-01-06", alias]
    upload(page, messy.to_csv(index=False))
    expect(page.get_by_text("The date 1808-01-06 is far")).to_be_visible()
    page.get_by_placeholder("The right date").fill("1908-01-05")
    page.keyboard.press("Enter")
    expect(page.get_by_text("16 senders, 1908-01-05 to")).to_be_visible()
    page.get_by_text("Merge senders").click()
    for name in ("Ulvay District Office", alias):
        choose(page, "Names of one sender", name)
    merge = page.locator(".st-key-merge button")  # an open list takes the roles from all else
    expect(merge).to_be_enabled()
    page.get_by_role("combobox", name="Names of one sender").click()
    expect(page.get_by_role("option").first).to_be_visible()
    merge.click()  # it would wait for ever if the open list hid the button
    expect(page.get_by_text("15 senders, 1908-01-05 to")).to_be_visible()
    press(page, "Continue to the fit")
    press(page, "Start the fit")
    await_events(page)
    go(page, "General topics")
    expect(page.locator(".bars bdi").nth(3)).to_be_visible()
    words = page.locator(".bars bdi").all_inner_texts()[:4]
    press(page, "Ignore words")
    for word in words:
        choose(page, "Words that say nothing", word)
    press(page, "Fit again without them")
    expect_fitted_with(page, "4 words ignored")
    page.get_by_text("Words", exact=True).click()
    expect(page.get_by_label("Also ignore these")).to_have_value(", ".join(words))
