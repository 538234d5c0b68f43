"""The town's own timeline. Nothing here reaches a server."""

from guardian.models.prompting import render
from guardian.store.lineage import link
from guardian.town.chronicle import EVERYONE, TownPost, as_in
from guardian.town.hours import DAY, HOMING, PARTS, STEP, WAKING
from guardian.town.meetings import spoken, topic_in_words
from guardian.town.resident import A_REMARK, WORTH_TELLING, Resident, as_passed_on
from guardian.town.rule import Rule
from guardian.town.world import World

_WITH_NEWS, _WITH_NONE = 0.6, 0.25
"""The chance of a post, when the moment for one comes."""
_LOOKS_A_DAY, _READ_AT_A_LOOK = 3, 4
_SHORTEST, _ENOUGH, _LONGEST = 3, 25, 60
"""Words in a post."""


class Timeline:
    def __init__(self, world: World, rule: Rule) -> None:
        self._world, self._rule, self._posts = world, rule, world.chronicle.posts

    def write(self, resident: Resident) -> None:
        world = self._world
        luck = world.chance("posting", resident.name, world.minute).random()
        if not (self._is_due(resident, "post", world.scenario.posts_a_day) and resident.has_calls_left):
            return
        posted = {each.subject for each in resident.life.memories if each.other == EVERYONE}
        # Of other people's small talk, nobody posts.
        topics = (each for each in resident.on_mind() if each.importance >= WORTH_TELLING or each.origin == "plan")
        topic = next((each for each in topics if each.subject not in posted), None)
        if not topic or luck >= (
            1 if topic.origin == "start" else _WITH_NEWS if topic.origin != "plan" else _WITH_NONE
        ):
            return
        prompt = render("town_post", author=resident.person, topic=topic_in_words(topic, world), source=topic.other)
        inputs = [link("memory", str(topic.id))]
        written = resident.mind().voice.lines("post", prompt, inputs, 60, _fault_in, _is_whole)
        if written:
            text = spoken(written.text)
            importance, subject = as_passed_on(topic, text, world)
            said = {"author": resident.name, "text": text, "importance": importance, "subject": subject}
            self._posts.append(TownPost(id=len(self._posts), minute=world.minute, **said | as_in(written)))
            resident.remember("said", text, A_REMARK, other=EVERYONE, subject=topic.subject, written=written)

    def read(self, resident: Resident) -> None:
        """The newest few from those they follow. Under the rule, raised posts come first and folded ones are unread."""
        life, name = resident.life, resident.name
        if not self._is_due(resident, "look", _LOOKS_A_DAY):
            return
        new = [each for each in reversed(self._posts[life.read_up_to :]) if each.author in resident.person.follows]
        life.read_up_to = len(self._posts)
        actions = self._rule.actions(new) if new and name in self._world.chronicle.rule_for else {}
        for post in new:
            post.folded_for += [name] * (actions.get(post.id) == "fold")
            post.raised_for += [name] * (actions.get(post.id) == "raise")
        kept = sorted(
            (each for each in new if name not in each.folded_for), key=lambda each: name not in each.raised_for
        )
        for post in kept[:_READ_AT_A_LOOK]:
            post.read_by.append(name)
            resident.remember("read", post.text, post.importance, other=post.author, subject=post.subject, written=post)

    def _is_due(self, resident: Resident, habit: str, times: int) -> bool:
        """Once in each of that many stretches of the day, at a time that chance sets."""
        world = self._world
        steps = range(WAKING + STEP, HOMING + STEP, STEP) if habit == "look" else range(WAKING, PARTS[-1].start, STEP)
        chance = world.chance(habit, resident.name, world.day)
        stretches = (steps[len(steps) * each // times : len(steps) * (each + 1) // times] for each in range(times))
        return world.minute % DAY in map(chance.choice, stretches)


def _is_whole(text: str) -> bool:
    return len(text.split()) >= _ENOUGH


def _fault_in(text: str) -> str | None:
    return None if _SHORTEST <= len(spoken(text).split()) <= _LONGEST else "it is too short or too long for a post"
