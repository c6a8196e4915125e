"""Time zones and countries, from the names that people use for them."""

import re
import unicodedata
from datetime import timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo


def _names(zones: dict[str, str]) -> dict[str, str]:
    return {name: zone for zone, names in zones.items() for name in names.split(",")}


# People write "EST" all year round, so an abbreviation stands for its region and not for a fixed offset.
ABBREVIATIONS = _names(
    {
        "America/New_York": "et,est,edt,eastern",
        "America/Chicago": "ct,cst,cdt,central",
        "America/Denver": "mt,mst,mdt,mountain",
        "America/Los_Angeles": "pt,pst,pdt,pacific",
        "America/Halifax": "ast,adt,atlantic",
        "America/St_Johns": "nst,ndt",
        "America/Anchorage": "akst,akdt",
        "Pacific/Honolulu": "hst",
        "America/Sao_Paulo": "brt",
        "America/Argentina/Buenos_Aires": "art",
        "UTC": "utc,gmt,z,zulu",
        "Europe/London": "bst",
        "Europe/Lisbon": "wet,west",
        "Europe/Paris": "cet,cest,mez,mesz",
        "Europe/Athens": "eet,eest",
        "Europe/Moscow": "msk",
        "Africa/Lagos": "wat",
        "Africa/Maputo": "cat",
        "Africa/Nairobi": "eat",
        "Africa/Johannesburg": "sast",
        "Asia/Dubai": "gst",
        "Asia/Karachi": "pkt",
        "Asia/Kolkata": "ist",
        "Asia/Kathmandu": "npt",
        "Asia/Jerusalem": "idt",
        "Asia/Bangkok": "ict",
        "Asia/Jakarta": "wib",
        "Asia/Singapore": "sgt",
        "Asia/Kuala_Lumpur": "myt",
        "Asia/Manila": "pht",
        "Asia/Hong_Kong": "hkt",
        "Asia/Tokyo": "jst",
        "Asia/Seoul": "kst",
        "Australia/Perth": "awst",
        "Australia/Adelaide": "acst,acdt",
        "Australia/Sydney": "aest,aedt,aet",
        "Pacific/Auckland": "nzst,nzdt,nzt",
    }
)
# What an abbreviation means instead to a writer in one country.
_AT_HOME = {
    "IE": {"ist": "Europe/Dublin"},
    "IL": {"ist": "Asia/Jerusalem"},
    "CN": {"cst": "Asia/Shanghai"},
    "TW": {"cst": "Asia/Taipei"},
    "BD": {"bst": "Asia/Dhaka"},
    "PH": {"pst": "Asia/Manila"},
    "PK": {"pst": "Asia/Karachi"},
    "SA": {"ast": "Asia/Riyadh"},
    "GB": {"gmt": "Europe/London"},
    "AU": _names({"Australia/Sydney": "est,edt,eastern", "Australia/Adelaide": "central"}),
}
# Places that keep standard time all year, where its name means the local clock.
_NO_SUMMER_TIME = {"America/Phoenix": "mst", "Australia/Brisbane": "aest", "Australia/Darwin": "acst"}
# Places that are not the name of a zone in the IANA database.
_PLACES = _names(
    {
        "America/New_York": "ny,nyc,boston,washington,dc,atlanta,atl,miami,philadelphia,philly,florida,east coast,"
        "us eastern,back east,pittsburgh,charlotte,orlando,raleigh",
        "America/Puerto_Rico": "san juan",
        "America/Toronto": "ottawa",
        "America/St_Johns": "st john s",
        "America/Chicago": "houston,dallas,austin,texas,tx,minneapolis,nashville,omaha,tulsa,new orleans,st louis,"
        "kansas city,san antonio,us central",
        "America/Denver": "colorado,salt lake city,utah,us mountain",
        "America/Edmonton": "calgary,alberta",
        "America/Phoenix": "arizona",
        "America/Los_Angeles": "la,sf,san francisco,seattle,portland,california,san diego,san jose,las vegas,vegas,"
        "west coast,bay area,us pacific",
        "America/Sao_Paulo": "rio,brazil,brasilia",
        "America/Mexico_City": "mexico",
        "UTC": "greenwich mean,universal,coordinated universal",
        "Europe/London": "uk,british,britain,england,english,scotland,manchester,edinburgh,glasgow,british summer",
        "Europe/Dublin": "irish,ireland",
        "Europe/Paris": "french,france,central european,central european summer,european",
        "Europe/Berlin": "german,germany,munich,frankfurt,hamburg",
        "Europe/Amsterdam": "dutch,netherlands",
        "Europe/Madrid": "spanish,spain,barcelona",
        "Europe/Rome": "italian,italy,milan",
        "Europe/Zurich": "swiss,switzerland,geneva",
        "Europe/Stockholm": "swedish,sweden",
        "Europe/Oslo": "norwegian,norway",
        "Europe/Copenhagen": "danish,denmark",
        "Europe/Helsinki": "finnish,finland,eastern european",
        "Europe/Warsaw": "polish,krakow",
        "Africa/Johannesburg": "south africa,south african,cape town",
        "Africa/Lagos": "nigeria,nigerian,west africa",
        "Africa/Nairobi": "kenya,kenyan,east africa",
        "Asia/Jerusalem": "tel aviv,israel,israeli",
        "Asia/Dubai": "uae,gulf,abu dhabi",
        "Asia/Qatar": "doha",
        "Asia/Karachi": "pakistan,lahore,islamabad",
        "Asia/Kolkata": "india,indian,mumbai,delhi,new delhi,bangalore,bengaluru,chennai,hyderabad,pune",
        "Asia/Shanghai": "china,chinese,beijing,shenzhen",
        "Asia/Hong_Kong": "hk",
        "Asia/Singapore": "sg",
        "Asia/Kuala_Lumpur": "kl",
        "Asia/Ho_Chi_Minh": "vietnam,hanoi",
        "Asia/Manila": "philippines,philippine,ph",
        "Asia/Seoul": "korea,korean",
        "Asia/Tokyo": "japan,japanese,osaka",
        "Australia/Brisbane": "queensland",
        "Pacific/Honolulu": "hawaii",
        "Australia/Sydney": "australian eastern",
        "Pacific/Auckland": "new zealand,nz,wellington",
    }
)
# Parts of IANA names that people never mean by these words.
_NO_PLACES = frozenset(("east", "north", "south", "center", "general", "continental", "factory", "norfolk"))
OURS = ("my", "our", "local")
THEIRS = ("your", "their", "his", "her")
_OFFSET = re.compile(r"(?:utc|gmt)([+-])([0-9]{1,2}):?([0-5][0-9])?")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_MONTH_FIRST = frozenset(("US", "CA", "PH", "PR", "CN", "JP", "KR", "TW"))


def _resource(package: str, name: str) -> list[str]:
    from importlib.resources import files

    return files(package).joinpath(name).read_text(encoding="utf-8").splitlines()


def _database(name: str) -> list[str]:
    return _resource("tzdata", name)


@cache
def places() -> dict[str, str]:
    """The IANA zone of each known city, country and region, by its name in lower case."""
    zones = sorted(_database("zones"), key=lambda zone: "/" in zone)  # Asia/Singapore wins over its old alias.
    cities = {zone.rpartition("/")[2].replace("_", " ").lower(): zone for zone in zones if "Antarctica" not in zone}
    return {
        name: zone for name, zone in cities.items() if name not in ABBREVIATIONS and name not in _NO_PLACES
    } | _PLACES


@cache
def _iana() -> frozenset[str]:
    return frozenset(_database("zones"))


@cache
def _gazetteer() -> dict[str, list[str]]:
    """The zones of further towns and regions, and of every country. Many of their names are also people's."""
    found: dict[str, list[str]] = {}
    for line in _resource("sherlock.grammar", "places.txt"):
        zone, _, names = line.partition(": ")
        for name in names.split(", "):
            found.setdefault(name, []).append(zone)
    first = {code: zone for zone, code in reversed(_countries().items())}
    for code, name in (line.split("\t") for line in _database("zoneinfo/iso3166.tab") if not line.startswith("#")):
        if code in first:
            found.setdefault(name.partition(" (")[0].replace("&", "and").lower(), [first[code]])
    return found


def unaccented(name: str) -> str:
    """A name as the lists of places spell it."""
    return name if name.isascii() else unicodedata.normalize("NFD", name).translate(_ACCENTS)


def zones_called(name: str, code: str) -> list[str]:
    """The zones of the places of that name, likeliest first to a writer in a country."""
    name = unaccented(name)
    known = [*filter(None, [places().get(name)]), *_gazetteer().get(name, ())]
    return sorted(known, key=lambda zone: country_of(zone) != code) if name not in places() else known


def zones_in(code: str | None) -> list[str]:
    """A country's zones."""
    return [zone for zone, own in _countries().items() if own == code]


@cache
def _countries() -> dict[str, str]:
    rows = (line.split("\t") for line in _database("zoneinfo/zone.tab") if not line.startswith("#"))
    return {row[2]: row[0] for row in rows}


@cache
def _links() -> dict[str, str]:
    rows = (line.split() for line in _database("zoneinfo/tzdata.zi") if line.startswith("L "))
    return {name: zone for _, zone, name in rows if "/" in name}  # "EST" is a link to Panama.


def country_of(zone: str) -> str | None:
    """The country of an IANA zone, also by an older name such as Asia/Calcutta, which Windows still gives."""
    return _countries().get(zone) or _countries().get(_links().get(zone, ""))


@lru_cache(maxsize=256)
def country(locale: str | None, zone: str | None = None) -> str:
    """The writer's country: the locale's, or else the time zone's, or else the United States."""
    region = re.split("[-_.]", locale or "")[1:2]
    if region and len(region[0]) == 2:
        return region[0].upper()
    return (zone and country_of(zone)) or "US"


def writes_day_first(code: str) -> bool:
    """Whether 3/4 is the third of April in a country."""
    return code not in _MONTH_FIRST


def find_zone(name: str, home: str, code: str, theirs: str | None = None) -> tzinfo | None:
    """The zone that a name means to a writer in the zone `home` and the country `code`, if it is known.

    `theirs` is the zone of "your time". An IANA name, which has capitals, means itself.
    """
    if name in THEIRS:
        return ZoneInfo(theirs) if theirs else None
    if not name.islower():
        return ZoneInfo(name) if name in _iana() else None
    if offset := _OFFSET.fullmatch(name):
        shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(shift if offset[1] == "+" else -shift) if shift <= timedelta(hours=14) else None
    if name in OURS or _NO_SUMMER_TIME.get(home) == name:
        return ZoneInfo(home)
    name = re.sub(" (standard|daylight|savings?)", "", name)
    if theirs and ABBREVIATIONS.get(name) == theirs:  # Between Dublin and Pune, "IST" is India's.
        return ZoneInfo(theirs)
    key = _AT_HOME.get(code, {}).get(name) or ABBREVIATIONS.get(name) or next(iter(zones_called(name, code)), None)
    return ZoneInfo(key) if key else None
