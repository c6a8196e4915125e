"""Which training messages are kept from the network, to choose its threshold and calibrate confidence."""

import re
import zlib
from collections.abc import Mapping
from typing import Any

ONE_IN = 8


def held_out(record: Mapping[str, Any]) -> bool:
    """True for about one thread in eight. Messages with one subject fall on the same side.

    Mail without a date is never held out: it has no windows to calibrate on.
    """
    thread = re.sub(r"^(?:(?:re|fwd?):\s*)+", "", record.get("subject", "").lower()).strip() or record["id"]
    return "sent" in record and zlib.crc32(thread.encode()) % ONE_IN == 0
