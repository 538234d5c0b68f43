"""A stand-in for the language model that plays a town's residents, from their prompts alone."""

import re
import zlib

from guardian.models.backends import Capabilities


class Actor:
    """It repeats news word for word, goes where a note about today says, and admits to what it remembers."""

    name, capabilities = "actor", Capabilities()

    def __init__(self):
        self.prompts, self.before_each = [], lambda: None

    def prepare(self):
        return None

    def complete(self, messages, **_):
        self.before_each()
        self.prompts.append(prompt := messages[-1].content)
        yield from re.findall(r"\S+\s*", self.reply_to(prompt))
        return True

    def reply_to(self, prompt):
        quoted = re.findall(r'"(.*)"$', prompt, re.MULTILINE)
        if prompt.startswith("Plan my day"):
            return _plan(prompt)
        if meeting := re.match(r"In a story, (.+?) meets (.+?) at ", prompt):
            teller, listener = meeting.groups()
            return f"{teller}: {quoted[-1]}\n{listener}: Well, I never.\n{teller}: It is so.\n"
        if "a chatty post" in prompt:
            return quoted[-1]
        if prompt.startswith("From my diary"):
            return "I have had a full day."
        question, notes = prompt.rpartition("\n\n")[2], re.findall(r"^- (.*)", prompt, re.MULTILINE)
        asked = set(re.findall(r"[a-z]{5,}", question.partition("\n")[0])) - {"heard", "about", "water", "neighbour"}
        return next((f"Yes: {each}" for each in notes if asked & set(re.findall(r"\w+", each))), "No, nothing.")


def _plan(prompt):
    places = re.search(r"Places: (.*)", prompt)[1].split(", ")
    work = re.search(r"working hours at (.+?)\.", prompt)
    lines = ["Aim: Have an ordinary, useful day"]
    for part in re.findall(r"^(\w+): place - ", prompt, re.MULTILINE):
        place, doing = places[zlib.crc32((part + prompt).encode()) % len(places)], "looking about"
        if work and part in ("Morning", "Afternoon"):
            place, doing = work[1], "working"
        for note in re.findall(r"About today: (.*)", prompt):
            if part.lower() in note and (named := [each for each in places if each in note]):
                place, doing = named[0], "joining the party" if "party" in note else "dropping in"
        lines.append(f"{part}: {place} - {doing}")
    return "\n".join(lines)


HAMLET = """
title = "A hamlet"

[[place]]
name = "Inn"
things = ["bar"]

[[place]]
name = "Mill"

[[place]]
name = "Cottage"

[[place]]
name = "Hut"

[[resident]]
name = "Ada"
about = "I keep the inn."
home = "Cottage"
work = "Inn"

[[resident]]
name = "Bo"
about = "I grind corn."
home = "Hut"
work = "Mill"
follows = ["Ada"]

[[news]]
who = "Ada"
text = "A comet will pass over the hills."
ask = "Have you heard of a comet?"
words = ["comet"]
"""
"""Fiction."""
