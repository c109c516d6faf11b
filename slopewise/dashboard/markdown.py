"""Streamlit renders labels and alerts as Markdown, where a user's text could become a link."""

import re

# Escapes alone do not stop Streamlit: it finds addresses, :shortcodes: and arrows in the text that
# is left afterwards. An invisible word joiner breaks them up.
JOINER = "\u2060"


def literal(text: str) -> str:
    """Markdown that shows exactly this text."""
    text = re.sub(r"(?i)(:(?=\S)|@|www(?=\.)|[-<>~](?=[-=>]))", rf"\1{JOINER}", text)
    return re.sub(
        r"([\\`*_{}\[\]()<>#+\-!|~$&=:]|(?<=\d)\.(?=\s))", r"\\\1", " ".join(text.split())
    )
