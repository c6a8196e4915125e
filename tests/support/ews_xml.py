"""SOAP for the Exchange double, checked against Microsoft's schema where a copy lies beside the repository."""

from datetime import UTC
from functools import cache
from pathlib import Path

from lxml import etree
from lxml.builder import ElementMaker

_EWS = "http://schemas.microsoft.com/exchange/services/2006"
NS = {"s": "http://schemas.xmlsoap.org/soap/envelope/", "m": f"{_EWS}/messages", "t": f"{_EWS}/types"}
S, M, T = (ElementMaker(namespace=NS[prefix], nsmap=NS) for prefix in "smt")
E = ElementMaker(namespace=f"{_EWS}/errors")
SCHEMA = Path(__file__).parents[3] / "shared/protocols/ews-schema/all.xsd"


@cache
def _schema():
    return etree.XMLSchema(etree.parse(SCHEMA))


def schema_faults(document):
    """How the SOAP document's body breaks the schema."""
    (content,) = etree.fromstring(document).find("s:Body", NS)
    for streamed in content.findall(".//m:Notifications/m:Notification", NS):
        streamed.tag = f"{{{NS['t']}}}Notification"  # The schema's namespace here is not the one that clients read.
    if not SCHEMA.exists() or name_of(content) == "Fault" or _schema().validate(content):
        return []
    return [error.message for error in _schema().error_log]


def name_of(element):
    return etree.QName(element).localname


def text(element, path):
    return element.findtext(path, namespaces=NS)


def stamp(moment):
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def envelope(content):
    version = T.ServerVersionInfo(MajorVersion="15", MinorVersion="2", MajorBuildNumber="2562", MinorBuildNumber="17")
    return etree.tostring(S.Envelope(S.Header(version), S.Body(content)), xml_declaration=True, encoding="utf-8")


def outcome(tag, *content, code="NoError"):
    return M(tag, M.ResponseCode(code), *content, ResponseClass="Success" if code == "NoError" else "Error")


def busy_fault(milliseconds):
    detail = etree.Element("detail")
    detail.extend([E.ResponseCode("ErrorServerBusy"), E.Message("The server cannot service this request right now.")])
    detail.append(T.MessageXml(T.Value(str(milliseconds), Name="BackOffMilliseconds")))
    plain = ElementMaker()
    return S.Fault(plain.faultcode("a:ErrorServerBusy"), plain.faultstring("Try again later."), detail)


def properties_of(item):
    found = item.findall("t:ExtendedProperty", NS)
    return {entry.find("t:ExtendedFieldURI", NS).get("PropertyName"): text(entry, "t:Value") for entry in found}


def new_york_working_hours():
    def change(tag, bias, week, month):
        return T(tag, T.Bias(bias), T.Time("02:00:00"), T.DayOrder(week), T.Month(month), T.DayOfWeek("Sunday"))

    zone = T.TimeZone(T.Bias("300"), change("StandardTime", "0", "1", "11"), change("DaylightTime", "-60", "2", "3"))
    days = T.DayOfWeek("Monday Tuesday Wednesday Thursday Friday")
    period = T.WorkingPeriod(days, T.StartTimeInMinutes("510"), T.EndTimeInMinutes("990"))
    return T.WorkingHours(zone, T.WorkingPeriodArray(period))


def utc_definition():
    return T.TimeZoneDefinition(
        T.Periods(T.Period(Bias="PT0M", Name="Standard", Id="trule:Microsoft/Registry/UTC/1-Standard")),
        T.TransitionsGroups(
            T.TransitionsGroup(T.Transition(T.To("trule:Microsoft/Registry/UTC/1-Standard", Kind="Period")), Id="0")
        ),
        T.Transitions(T.Transition(T.To("0", Kind="Group"))),
        Id="UTC",
        Name="(UTC) Coordinated Universal Time",
    )
