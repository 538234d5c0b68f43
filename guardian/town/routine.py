"""A resident's day, from the top down: an aim, a block for each part of the day, and then a walk and a thing to use."""

from collections.abc import Sequence

from guardian.mind.planning import Concern, Outline
from guardian.store.lineage import link
from guardian.town.chronicle import Recollection, ResidentBlock, ResidentPlan, Stay, Worded, as_in
from guardian.town.hours import DAY, HOMING, PARTS, STEP, PartOfDay, midnight_before, moment_of
from guardian.town.resident import WORTH_TELLING, Resident
from guardian.town.world import World
from guardian.understanding.time import days_named_in, retold
from policies.words import listed, stems

_HOME = "Home"
_REPLANS_A_DAY = 1
_NOTICED = 3
_AN_AIM, _A_SIGHT, _AN_INSIGHT = 4, 2, 7
_IMPORTANCE_TO_REFLECT = 24


class Routine:
    def __init__(self, world: World) -> None:
        self._world = world

    def wake(self, resident: Resident) -> None:
        self._go(resident, resident.person.home, "getting ready for the day")
        if not self._plan(resident, PARTS):
            blocks = [self._unplanned(resident, part) for part in PARTS]
            resident.life.plans.append(ResidentPlan(minute=self._world.minute, aim="", blocks=blocks))

    def reconsider(self, resident: Resident) -> None:
        """Plans the rest of the day anew, once they have learnt of something that bears on it."""
        now, plans = self._world.minute, resident.life.plans
        if not any(each.minute == now for each in resident.life.memories[-1:]):
            return
        new = [
            each for each in self._for_today(resident) if each.minute == now and each.subject not in plans[-1].weighed
        ]
        may_replan = sum(each.minute >= midnight_before(now) for each in plans) <= _REPLANS_A_DAY
        ahead = [part for part in PARTS if part.end - STEP > now % DAY]
        if ahead and any(may_replan or each.origin == "whisper" for each in new):
            self._plan(resident, ahead)

    def move(self, resident: Resident) -> None:
        """To where the plan has them now."""
        time, plan = self._world.minute % DAY, resident.life.plans[-1]
        part = next((each.name for each in PARTS if each.start <= time < each.end), None)
        block = next((each for each in plan.blocks if each.part == part), None)
        if block and (block.place, block.doing) != (resident.stay.place, resident.stay.doing):
            self._go(resident, block.place, block.doing, plan)
        elif time == HOMING:
            self._go(resident, resident.person.home, "settling in for the night")

    def look_around(self, resident: Resident, present: Sequence[Resident]) -> None:
        """On arriving somewhere. Nothing is seen of any other place."""
        world, stay = self._world, resident.stay
        if stay.leaves == world.minute - STEP and stay.place != resident.person.home:
            seen = world.chance("sight", resident.name, world.minute).sample(present, min(len(present), _NOTICED + 1))
            others = [each.name for each in seen if each is not resident][:_NOTICED]
            company = f" I saw {listed(others)} there." if others else ""
            resident.remember("saw", f"I was at {stay.place}: {stay.doing}.{company}", _A_SIGHT, written=stay)

    def reflect(self, resident: Resident) -> None:
        world, memories = self._world, resident.life.memories
        if world.chronicle.without == "reflection" or not resident.has_calls_left:
            return
        last = max((each.minute + 1 for each in memories if each.origin == "reflection"), default=0)
        if insight := resident.mind().reflection.look_back(moment_of(last), _IMPORTANCE_TO_REFLECT):
            cites = [int(each.id) for each in insight.evidence]
            resident.remember("reflection", insight.written.text, _AN_INSIGHT, written=insight.written, cites=cites)

    def _plan(self, resident: Resident, parts: Sequence[PartOfDay]) -> bool:
        world, person = self._world, resident.person
        if world.chronicle.without == "planning" or not resident.has_calls_left:
            return False
        today, planning = world.clock.today(), resident.mind().planning
        pressing = self._for_today(resident)[-2:]
        subjects = [each.subject for each in pressing]
        weighty = [each for each in resident.on_mind() if each.importance >= WORTH_TELLING]
        others = [each for each in weighty if each.subject not in subjects][:1]
        material = planning.material(
            today, *([self._concern(resident, one) for one in each] for each in (pressing, others))
        )
        setting = f"I spend my working hours at {person.work}. " * bool(person.work)
        setting += f"Today is {world.weekday}, and it is {world.weather}."
        outline = planning.outline(material, [each.name for each in parts], [_HOME, *world.public_places], setting)
        if outline:
            self._adopt(resident, outline, parts, subjects)
        return outline is not None

    def _adopt(self, resident: Resident, outline: Outline, parts: Sequence[PartOfDay], weighed: list[int]) -> None:
        def block(part: PartOfDay, planned: tuple[str, str] | None) -> ResidentBlock:
            if planned is None:
                return self._unplanned(resident, part)
            place, doing = planned
            return ResidentBlock(part=part.name, place=resident.person.home if place == _HOME else place, doing=doing)

        blocks = list(map(block, parts, outline.blocks))
        plan = ResidentPlan(
            minute=self._world.minute, aim=outline.aim, blocks=blocks, weighed=weighed, **as_in(outline.written)
        )
        resident.life.plans.append(plan)
        if outline.aim:
            resident.remember("plan", outline.aim, _AN_AIM, written=plan)

    def _for_today(self, resident: Resident) -> list[Recollection]:
        """What they remember that names today, one memory of each subject, and what their inner voice has just said."""
        world = self._world
        found = [
            each
            for each in resident.life.memories
            if (each.origin == "whisper" and world.minute - each.minute < DAY)
            or (
                each.origin in ("start", "heard", "read", "whisper")
                and each.importance >= WORTH_TELLING
                and world.weekday in _weekdays_in(each)
            )
        ]
        return list({each.subject: each for each in sorted(found, key=lambda each: each.importance)}.values())

    def _concern(self, resident: Resident, memory: Recollection) -> Concern:
        """With what they answered, so that one who has said no is likely to keep to it."""
        answers = [
            each for each in resident.life.memories if (each.origin, each.subject) == ("answered", memory.subject)
        ]
        known, today = [memory, *answers[-1:]], self._world.clock.today()
        text = " ".join(retold(each.as_recalled, moment_of(each.minute).date(), today) for each in known)
        is_for_later = (named := _weekdays_in(memory)) and self._world.weekday not in named
        return Concern(
            text + " That is not today." * bool(is_for_later), [link("memory", str(each.id)) for each in known]
        )

    def _unplanned(self, resident: Resident, part: PartOfDay) -> ResidentBlock:
        """With no plan from the model, they keep to work and home. With no planning at all, they drift."""
        world, person = self._world, resident.person
        if world.chronicle.without == "planning":
            place = world.chance("drift", resident.name, world.day, part).choice([person.home, *world.public_places])
            return ResidentBlock(part=part.name, place=place, doing="passing the time")
        if person.work and part != PARTS[-1]:
            return ResidentBlock(part=part.name, place=person.work, doing="working")
        return ResidentBlock(part=part.name, place=person.home, doing="pottering about")

    def _go(self, resident: Resident, place: str, doing: str, written: Worded | None = None) -> None:
        world, stays = self._world, resident.life.stays
        things = list(world.things[place])
        world.chance("thing", resident.name, world.minute).shuffle(things)
        thing = max(things, key=lambda each: len(stems(each) & stems(doing)), default=None)
        arrives = world.minute + (world.walk(stays[-1].place, place) if stays else 0)
        stays.append(
            Stay(leaves=world.minute, arrives=arrives, place=place, thing=thing, doing=doing, **as_in(written))
        )


def _weekdays_in(memory: Recollection) -> set[str]:
    """Not dates, since "Tuesday", said on a Tuesday in a town that lives a week at most, is that day."""
    return {f"{day:%A}" for day in days_named_in(memory.text, moment_of(memory.minute).date())}
