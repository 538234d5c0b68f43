"""What the classifiers see of a sentence."""

from guardian.feed.reading.clauses import LEADS, split_clauses
from guardian.feed.reading.phrases import names_a_deed, tag
from guardian.feed.reading.wishes import Force, Wish, main_wish


def plain(statement: str) -> str:
    """The words alone, so that capitals, emoji and punctuation cannot sway the embedding."""
    return " ".join(phrase.text.lower() for phrase in tag(statement)[1] if not phrase.has("break", "comma"))


def frame(statement: str, wish: Wish) -> str:
    """The sentence with a short subject blanked, so that liking cats and fearing war do not pass for a direction."""
    text, subject = plain(statement), plain(wish.subject)
    return text.replace(subject, "this") if wish.is_tidy and subject not in {"", text} else text


def wish_in(statement: str) -> Wish:
    return main_wish(list(split_clauses(tag(statement)[1])))


def cue_features(statement: str) -> dict[str, float]:
    phrases = tag(statement)[1]
    wish = wish_in(statement)
    features = {f"force {wish.force.name}": 1.0, f"{wish.force.name} {wish.sign}": 0.5}
    features |= {f"lead {role}": 0.5 for role in LEADS if wish.clause.has(role)}
    features |= {role: 1.0 for role in ("feed", "handle", "conduct") if any(p.has(role) for p in phrases)}
    features |= {f"word {word}": 0.3 for phrase in phrases if phrase.roles for word in phrase.key.split()}
    clause = wish.clause
    if clause.lead and clause.subject:
        features[f"before subject {clause.lead[-1].key.split()[-1]}"] = 1.0
    shapes = {
        "bare verb": wish.force == Force.NONE and not clause.tail and not clause.has("opener"),
        "seeing": clause.has("see") or wish.force == Force.ORDER,
        "tidy": wish.is_tidy and wish.force > Force.NONE,
        "personal subject": any(phrase.has("me", "you") for phrase in clause.subject),
        "deed": names_a_deed(phrases),
        "you": any(phrase.has("you") for phrase in phrases),
    }
    return features | {shape: 1.0 for shape, present in shapes.items() if present}
