"""Finds words that may point at an option without naming its time: "the second one", "#3", "any of those".

Like the grammar it favours recall. The model decides whether they do, and whether they take it or turn it down.
"""

import re
from dataclasses import dataclass
from typing import Literal

Scope = Literal["places", "middle", "earliest", "latest", "all", "others", "that"]

MOST = 60

_NAMES = (
    "first 1st former top one 1 a ①",
    "second 2nd two 2 b ②",
    "third 3rd three 3 c ③",
    "fourth 4th 4 d ④",
    "fifth 5th 5 e ⑤",
)
_PLACES = {name: index for index, names in enumerate(_NAMES) for name in names.split()}
_PLACES |= dict.fromkeys(("last", "latter", "final", "bottom"), -1)

_OPTION = "(?:option|slot|choice|suggestion|proposal|proposition|alternative|candidate|variant|term)"
_NOUN = f"(?: (?:{_OPTION}|one|timing|time|date|day)s?)?"
_THOSE = r"(?:them|em|the above|(?:those|these|the|your)(?: two| three| [23])?)"
_MANY = "(?:times|dates|days|slots|options|suggestions|proposals|propositions|alternatives|timings|ones)"
_PARTS = {"option": _OPTION, "noun": _NOUN, "those": _THOSE, "many": _MANY, "one": "(?:one|option|slot)"}
_PARTS["among"] = f"(?: (?:of|among) {_THOSE}(?:(?: new| proposed| offered| suggested)? {_MANY})?)?"
_PARTS["whichever"] = "wh(?:ich|at)ever{noun}{among}(?: is|['’]s| comes| falls) ".format_map(_PARTS)
_PARTS["it"] = r"(?: (?:it|that|this|those)(?: one)?|(?! \w)|(?= (?:is|works|suits|would|please|then)\b))"
_PATTERN = re.compile(
    r"""(?<![\w#$£€@/:'’])(?<!\d[.-])(?:
      (?P<next>the\ (?:next|following)\ {one}(?:\ down)?|(?:the\ )?{one}\ (?:after|under|below|following){it})
    | (?P<previous>the\ (?:previous|preceding)\ {one}|(?:the\ )?{one}\ (?:before|above){it})
    | (?P<others>(?!every\ other\b(?!\ {one}|\ day|\ time))(?:(?:any|either|both|neither|none)\ of\ )?
        (?:(?:the|any|every|all|your|his|her|their)\ |(?<=['’]s\ ))(?:the\ )?(?:other|remaining)
        (?:s|\ two|\ 2|\ three)?{noun}|other\ (?:two|2|days|times)|(?:the\ two|rest)\ (?:others|two)
        |the\ rest(?!\ of)|(?:anything|everything)\ else
        |the\ (?:two\ |three\ )?{many}\ (?:left|remaining|that\ remain)
        |wh(?:at|(?:at|ich)ever)(?:['’]s|\ is)\ left|(?:the\ )?one\ (?:left|that\ remains|that['’]s\ left))
    | (?:either|both)\ of\ the\ (?P<end>earlier|later)\ (?:ones|two|slots|options|times|dates)
    | (?P<all>all\ (?:the|your|these|those)\ {many}|(?:they|those|these)\ (?:all|both)
        |(?:any|either|both|all(?!\ term\b)|each|neither|none)(?:\ one|\ three|\ 3)?(?:\ of\ {those})?{noun}
        |every\ {option}|(?:not|no|every)\ one\ of\ {those}{noun}|anything|everything|them
        |the\ three(?:\ of\ them)?|(?:those|these)(?:\ two|\ three|\ [23])?{noun}|the\ (?:whole\ )?lot|the\ above
        |(?!{whichever}(?:the\ )?(?:earli|soon|near|closest|lat|f[au]rthest|first|last))wh(?:ich|at)ever(?:\ one)?
        |(?:your|the\ (?:suggested|proposed|offered|listed|given|said|mentioned))\ {many}|the\ options|yours(?=\ are)
        |what\ you(?:['’]ve)?\ (?:sent|offered|proposed|suggested|listed)
        |the\ {many}\ (?:below|above|offered|proposed|suggested|given|listed|shown|you))
    | {option}s\ (?P<since>[1-4])(?:\ ?[-–]\ ?|\ (?:to|through|thru)\ )(?P<until>[2-5])
    | (?:the\ )?(?P<edge>first|last)\ (?P<count>two|2){noun}{among}
    | (?:the\ )?(?P<penultimate>penultimate|(?:second|2nd|next)[ -](?:to[ -])?last|last\ but\ one){noun}
    | (?:{whichever})?(?:the\ (?:one\ (?:in\ (?:the\ )?|that['’]s\ )?)?)?(?:(?P<middle>middle|(?<=one\ in\ )between)
        |(?P<earliest>earl(?:y(?=\ one)|ier|iest)|as\ early\ as\ possible|soon(?:er|est)
            |(?:near(?:er|est)|closest)(?!\ (?:to|the)\b))
        |(?P<latest>late(?=\ one)|later|latest|as\ late\ as\ possible|f[au]rthest|f[au]rther(?=\ (?:off|out|away))
            |most\ distant)){noun}{among}
    | (?:{whichever})?(?:the\ (?:one\ at\ the\ |very\ )?|your\ )?(?<!twenty[ -])(?<!thirty[ -])
        (?P<place>first|1st|former|top|second|2nd|third|3rd|fourth|4th|fifth|5th|last|latter|final|bottom)
        (?!\ (?:full|week|month)\b|\ (?:choice|preference)\ ?:){noun}{among}
    | (?:(?:{option}s?|opts?|alt|number|no|nr|n[°º])\.?\ ?\#?|\#)(?P<named>[1-5①-⑤]|one|two|three|(?<=\ )[a-e])
        (?!\ (?:weeks?|days?|hours?)\b)
    | (?P<that>(?:that|this)\ {one}|(?:one|two|[12])\ of\ (?:them|those|these|(?:the|your)\ three))
    | (?P<bare>[1-5①-⑤]|one|two|three|(?-i:[BC])|(?-i:A)(?!\ \w)|[abc](?=\))
        |^[abc](?=\W{{0,9}}$|\ (?:please|pls|works|or))|(?<=\b[ab]\ or\ )[bc])
    | (?:^|(?<=[.!?]\ )|(?<=\bit\ )|(?<=\bthe\ )|(?<=\bthat\ )|(?<=\bwith\ )|(?<=\bstill\ )
        |(?<=\bwould\ )|(?<=\bdoes\ ))(?P<hour>[6-9]|1[0-2])
    )(?![\w%]|[:./]\d|\ ?[ap]\.?m\b)""".format_map({name: part.replace(" ", r"\ ") for name, part in _PARTS.items()}),
    re.I | re.X | re.M,
)
_SCOPES: tuple[Scope, ...] = ("others", "all", "middle", "earliest", "latest", "that")


@dataclass(frozen=True, slots=True)
class Reference:
    """Words that may mean options. With the scope "places", `places` count from 0, or back from -1.

    With the scope "others", a place is a step from the option named before: 1 for "the one after that".
    A `bare` one is only a number or a letter, which may as well be an hour.
    """

    start: int
    end: int
    text: str
    scope: Scope
    places: tuple[int, ...] = ()
    bare: bool = False

    @property
    def kind(self) -> str:
        """What the model is told of it."""
        return "option_number" if self.bare else f"option_{self.scope}"


def references(text: str) -> list[Reference]:
    """The first `MOST` of a text's references, in order."""
    return [_reference(match) for match, _ in zip(_PATTERN.finditer(text), range(MOST), strict=False)]


def _reference(match: re.Match[str]) -> Reference:
    where = match.start(), match.end(), match[0]
    if match["next"] or match["previous"]:
        return Reference(*where, "others", (1 if match["next"] else -1,))
    if scope := next((scope for scope in _SCOPES if match[scope]), None):
        return Reference(*where, scope)
    if match["penultimate"]:
        return Reference(*where, "places", (-2,))
    if match["since"]:
        first, last = sorted(map(int, match.group("since", "until")))
        return Reference(*where, "places", tuple(range(first - 1, last)))
    if match["hour"]:
        return Reference(*where, "places", (int(match["hour"]) - 1,), bare=True)
    if edge := match["edge"] or match["end"]:
        return Reference(*where, "places", (0, 1) if edge.lower() in ("first", "earlier") else (-2, -1))
    word = match["place"] or match["named"] or match["bare"]
    return Reference(*where, "places", (_PLACES[word.casefold()],), bare=bool(match["bare"]))
