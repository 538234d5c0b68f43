"""Reads a status's raw JSON as a Post. Every server's quirks end here."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    OnErrorOmit,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)
from pydantic_core import PydanticUseDefault

from connectors.html import clean_html, html_to_text
from connectors.mastodon.filters import mark_in
from connectors.post import Card, Emoji, Entry, Filtered, Media, Person, Post
from connectors.text import printable


def _in_utc(moment: datetime) -> datetime:
    if not 1970 < moment.year < 9999:
        raise ValueError("not the time of a post")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


_Text = Annotated[str, BeforeValidator(lambda raw: printable(raw).strip() if isinstance(raw, str) else raw)]
_Id = Annotated[_Text, Field(min_length=1, max_length=200)]
_WebAddress = Annotated[_Text, Field(pattern=r"^https?://")]
_Moment = Annotated[datetime, AfterValidator(_in_utc)]


class _Lenient(BaseModel):
    """A field that is null or of the wrong type takes its default, so one odd field never costs a post."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @field_validator("*", mode="wrap")
    @classmethod
    def _default_if_odd(cls, raw: Any, validate: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
        try:
            return validate(raw)
        except ValidationError:
            if cls.model_fields[str(info.field_name)].is_required():
                raise
            raise PydanticUseDefault from None


class _Emoji(_Lenient):
    shortcode: _Id
    url: _WebAddress = ""
    static_url: _WebAddress = ""


class _Account(_Lenient):
    id: _Text = ""
    acct: _Text = ""
    username: _Text = ""
    display_name: _Text = ""
    bot: bool = False
    avatar: _WebAddress = ""
    avatar_static: _WebAddress = ""
    emojis: list[OnErrorOmit[_Emoji]] = []

    @property
    def handle(self) -> str:
        return self.acct or self.username or "unknown"


class _Described(_Lenient):
    """A poll option, an attachment or a link card."""

    type: _Text = "unknown"
    url: _WebAddress = ""
    title: _Text = ""
    description: _Text = ""
    preview_url: _WebAddress = ""
    image: _WebAddress = ""
    votes_count: Annotated[int, Field(ge=0, lt=2**31)] = 0


class _Poll(_Lenient):
    options: list[OnErrorOmit[_Described]] = []
    expires_at: _Moment | None = None
    expired: bool = False
    emojis: list[OnErrorOmit[_Emoji]] = []


class _Tag(_Lenient):
    name: _Id


class _Filter(_Lenient):
    title: _Text = ""
    context: list[str] = ["home"]
    filter_action: Literal["warn", "hide", "blur"] = "warn"


class _FilterResult(_Lenient):
    filter: _Filter


class _Status(_Lenient):
    id: _Id
    account: _Account = _Account()
    url: _WebAddress = ""
    created_at: _Moment | None = None
    visibility: _Text = "unknown"
    language: _Text = ""
    spoiler_text: _Text = ""
    sensitive: bool = False
    content: _Text = ""
    emojis: list[OnErrorOmit[_Emoji]] = []
    in_reply_to_id: _Id | None = None
    in_reply_to_account_id: _Text = ""
    tags: list[OnErrorOmit[_Tag]] = []
    poll: _Poll = _Poll()
    card: _Described | None = None
    media_attachments: list[OnErrorOmit[_Described]] = []
    mentions: list[OnErrorOmit[_Account]] = []
    filtered: list[OnErrorOmit[_FilterResult]] = []
    favourited: bool = False
    reblogged: bool = False
    bookmarked: bool = False
    # Left raw, so that Guardian decides how deep to go.
    reblog: dict[str, Any] = {}
    quote: dict[str, Any] = {}
    pleroma: dict[str, Any] = {}


class _Notification(_Lenient):
    id: _Id
    type: Literal["mention"]
    created_at: _Moment | None = None
    status: _Status


def read_entry(raw: object) -> Entry | None:
    """None for something with no id, which cannot be stored or paged past."""
    outer = _parse(raw)
    if outer is None:
        return None
    boosted = _parse(outer.reblog)
    shown = boosted or outer
    post = _to_post(shown, quoted=_quoted_by(shown), filtered=[*outer.filtered, *shown.filtered])
    return Entry(outer.id, post, outer.created_at, outer.account.handle if boosted else None)


def read_mention(raw: object) -> Entry | None:
    """None for any other notification, and for one that the user's filters hide among notifications."""
    try:
        told = _Notification.model_validate(raw)
    except ValidationError:
        return None
    status, filters = told.status, [each.filter for each in told.status.filtered]
    if any(each.filter_action == "hide" and "notifications" in each.context for each in filters):
        return None
    post = _to_post(status, quoted=_quoted_by(status), filtered=status.filtered)
    return Entry(told.id, post, told.created_at or status.created_at)


def read_people(raw: list[object]) -> list[Person]:
    accounts = [_Account.model_validate(each) for each in raw if isinstance(each, dict)]
    return [Person(each.id, each.handle, each.display_name) for each in accounts if each.id]


def _parse(raw: object) -> _Status | None:
    try:
        return _Status.model_validate(raw) if raw else None
    except ValidationError:
        return None


def _quoted_by(status: _Status) -> _Status | None:
    if "state" in status.quote:
        # Mastodon also sends the quoted post when its author is muted or blocked.
        return _parse(status.quote.get("quoted_status")) if status.quote["state"] == "accepted" else None
    # Akkoma and Fedibird put a bare status under `quote`; Pleroma does so in its own section.
    return _parse(status.quote or status.pleroma.get("quote"))


def _to_post(status: _Status, *, quoted: _Status | None, filtered: list[_FilterResult]) -> Post:
    html, card = clean_html(status.content), status.card
    filters = [
        Filtered(each.title, each.filter_action, at_home="home" in each.context)
        for each in (result.filter for result in filtered)
        if {"home", "public"} & set(each.context) and not mark_in(each.title)
    ]
    reactions = {"bookmark": status.bookmarked, "boost": status.reblogged, "favourite": status.favourited}
    # Still pictures where the server has them: nothing on the page moves.
    emojis = {
        each.shortcode: each.static_url or each.url
        for each in [*status.account.emojis, *status.poll.emojis, *status.emojis]
    }
    quotes = bool(status.quote or status.pleroma.get("quote_url")) or 'class="quote-inline"' in html
    known = {each.id: each.handle for each in [*status.mentions, status.account] if each.id}
    return Post(
        status_id=status.id,
        author=status.account.handle,
        author_id=status.account.id,
        author_name=status.account.display_name,
        url=status.url,
        created_at=status.created_at,
        visibility=status.visibility,
        language=status.language,
        warning=status.spoiler_text,
        html=html,
        body=html_to_text(html),
        poll=tuple(option.title for option in status.poll.options),
        media=tuple(
            Media(each.type, each.description, each.url, each.preview_url) for each in status.media_attachments
        ),
        card=Card(card.url, card.title, card.description, card.image) if card and (card.url or card.title) else None,
        quote=_to_post(quoted, quoted=None, filtered=quoted.filtered) if quoted else None,
        reply_to=status.in_reply_to_id,
        mention_ids=tuple(each.id for each in status.mentions),
        filtered=tuple(dict.fromkeys(filters)),
        avatar=status.account.avatar_static or status.account.avatar,
        emojis=tuple(Emoji(shortcode, url) for shortcode, url in emojis.items() if url),
        sensitive=status.sensitive,
        poll_ends=status.poll.expires_at,
        poll_result=tuple(option.votes_count for option in status.poll.options if status.poll.expired),
        reactions=tuple(name for name, given in reactions.items() if given),
        by_bot=status.account.bot,
        reply_to_author=known.get(status.in_reply_to_account_id, ""),
        reply_to_author_id=status.in_reply_to_account_id,
        quote_withheld=quotes and not quoted,
        tags=tuple(each.name.lstrip("#") for each in status.tags),
    )
