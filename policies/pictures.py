"""How a post's pictures are named in a reason, and why one has not been looked at."""

from dataclasses import dataclass

from connectors.post import PictureFault, Post

FAULTS: dict[PictureFault, str] = {
    "elsewhere": "it is not on your server or its media hosts",
    "unreachable": "its host did not send it in time",
    "refused": "its host would not give it",
    "too_large": "its file is too large",
    "too_many_pixels": "it has too many pixels",
    "broken": "it is damaged, or in a format that Guardian does not read",
    "too_many": "the post has too many pictures",
}


@dataclass(frozen=True)
class Unseen:
    """A picture that a value has not judged."""

    number: int
    fault: PictureFault | None
    """None while it waits its turn."""

    def in_words(self, post: Post) -> str:
        name = picture_name(post, self.number).capitalize()
        if self.fault:
            return f"{name} could not be looked at: {FAULTS[self.fault]}."
        return f"{name} has not been looked at yet."


def picture_name(post: Post, number: int) -> str:
    place = next((each.place for each in post.pictures if each.number == number), "")
    return f"picture {number} ({place})" if place else f"picture {number}"
