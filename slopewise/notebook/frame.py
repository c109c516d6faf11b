"""The page inside an output's `iframe`. `frame.js` is its script.

A page of its own keeps the stage's keys, styles and plotly.js apart from the notebook's. Each
output holds all of it, compressed, since any other output may be cleared.
"""

import base64
import gzip
from functools import cache
from pathlib import Path

from slopewise.stage.standalone import standalone_page

FOLDER = Path(__file__).parent
# It is not a module, since Firefox ignores an import map that comes after one. It waits for an
# animation frame, so that the outputs far down a notebook cost nothing until they are reached.
UNPACK = """
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (each) => each.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(stream).text();
}
onload = async () => {
  await new Promise(requestAnimationFrame);
  const html = await Promise.all(parts.map(unpack));
  document.write(...html);
  document.close();
};
"""


def _packed(html: str) -> str:
    return base64.b64encode(gzip.compress(html.encode(), compresslevel=6, mtime=0)).decode()


@cache
def _packed_page() -> str:
    style = (FOLDER / "frame.css").read_text("utf-8")
    script = (FOLDER / "frame.js").read_text("utf-8").replace('"../stage/static/', '"stage/')
    return _packed(standalone_page("Slopewise", "", style, script=script))


def frame_source(content: str = "") -> str:
    """The `srcdoc`. `content` is an embedded stage or board. With none, the frame is a widget's."""
    parts = [_packed_page(), _packed(content)]
    return f"<!doctype html><script>const parts = {parts};{UNPACK}</script>"
