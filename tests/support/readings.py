"""Sentences with fixed readings, for tests of what is done with a reading."""

from policies.values import Choice, Reading, Wish

FOOTBALL, BIRDS = Reading("fold", "football"), Reading("raise", "birds")
WHICH_OLA = Reading(
    "none",
    question="Which Ola do you mean?",
    choices=(
        Choice("Ola Berg", (Reading("fold", people=("ola@north.example",)),)),
        Choice("Both", tuple(Reading("fold", people=(f"ola@{at}.example",)) for at in ("north", "south"))),
    ),
)
FIXED = {
    "less football, more birds": [Wish("less football", FOOTBALL), Wish("more birds", BIRDS)],
    "hide Ola": [Wish("hide Ola", WHICH_OLA)],
    "hide boosts": [Wish("hide boosts", Reading("fold", forms=("boost",)))],
}


def with_fixed_readings(app):
    read = app.values.read
    app.values.read = lambda text, *more, **named: FIXED.get(text.rstrip(".")) or read(text, *more, **named)
    return app
