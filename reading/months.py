"""The names of the months in English, German, French, Spanish, Italian, Portuguese and Dutch."""

NAMES = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
]
MONTHS = {
    name[:length]: month
    for month, names in enumerate(NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"  # It opens both juin and juillet.
}
"""Each name, whole or cut short, with its number."""


def is_english(name: str) -> bool:
    return NAMES[MONTHS[name] - 1].startswith(name)
