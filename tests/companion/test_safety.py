import pytest

from tests.support.notes import note
from tests.support.talk import say, words

IDEAS = "1. Apple slices.\n2. Almonds. Roast them first.\n3. Nut-free flapjack.\n4. A chicken wrap.\n"


@pytest.mark.parametrize(
    ("told", "asked", "gone"),
    [
        ("<fact:allergy I'm badly allergic to {value nuts}>", "snack ideas?", ["Almonds", "Roast"]),
        ("<fact:diet I'm {value vegetarian}>", "snack ideas?", ["chicken"]),
        ("<fact:allergy {value apples} make my throat swell>", "snack ideas?", ["Apple"]),
        ("<fact:allergy {who my son} is allergic to {value nuts}>", "snack ideas?", []),
        ("<fact:allergy {who my son} is allergic to {value nuts}>", "snack ideas for my son?", ["Almonds", "Roast"]),
        ("<fact:allergy {who Mia} is allergic to {value nuts}>", "snack ideas for the kids?", ["Almonds", "Roast"]),
    ],
)
def test_advice_loses_what_an_allergy_or_a_diet_rules_out_and_says_so(app, model, told, asked, gone):
    note(app, told)
    model.replies = [IDEAS]
    reply = words(app, f"<advise {asked}>")
    assert [each for each in ("Apple", "Almonds", "Roast", "flapjack", "chicken") if each not in reply] == gone
    assert ("I left out" in reply) == bool(gone)


def test_a_recipe_that_is_asked_for_as_a_text_is_whole_and_has_the_allergy_under_it(app, model):
    note(app, "<fact:allergy I am allergic to {value eggs}>")
    model.replies = ["Whisk two eggs into the flour."]
    reply = words(app, "<write write out a pancake recipe>")
    assert reply == "Whisk two eggs into the flour.\n\nBear in mind that you told me: “I am allergic to eggs”"


def test_asked_about_the_food_itself_it_quotes_the_allergy(app, model):
    note(app, "<fact:allergy I am allergic to {value shellfish}>")
    model.replies = ["Go for the prawns."]
    assert words(app, "<advise should I order the prawns>").endswith("you told me: “I am allergic to shellfish”")


def test_an_allergy_is_in_view_whatever_is_said(app, model, now):
    note(app, "<fact:allergy I am allergic to {value sesame}>")
    now.advance(days=200)
    say(app, "<tell The bus was late.>")
    assert "allergy: sesame" in model.prompts[-1]
