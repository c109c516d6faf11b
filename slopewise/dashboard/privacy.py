"""Two habits of the server that Streamlit has no setting to stop."""

from functools import cache

from starlette.formparsers import MultiPartParser
from streamlit import net_util

from slopewise.reading.limits import MOST_BYTES


def keep_private() -> None:
    # Any upload over 1 MB would pass through a file on disk.
    MultiPartParser.spool_max_size = 2 * MOST_BYTES
    # Streamlit would ask a public service for this computer's address: to print it, and to vet a
    # connection from another site.
    net_util.get_external_ip = cache(lambda: None)
