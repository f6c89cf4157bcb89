"""Where a language's writers live, and a quick guess at the language of a text that declares none."""

import re

_BY_LANGUAGE = {
    code: tuple(regions.split())
    for codes, regions in {
        "ar ara arb": "EG SA AE MA DZ IQ JO SY",
        "bg bul": "BG",
        "bn ben": "BD IN",
        "cs ces cze": "CZ",
        "da dan": "DK",
        "de deu ger": "DE AT CH",
        "el ell gre": "GR",
        "en eng": "US GB AU IN ZA NG NZ IE PH PK KE",
        "es spa ca cat": "ES MX AR CO CL PE VE",
        "fa fas pes per": "IR",
        "fi fin": "FI",
        "fr fra fre": "FR BE CH CA MA",
        "he heb": "IL",
        "hi hin ta tam te tel mr mar": "IN",
        "hr hrv": "HR",
        "hu hun": "HU",
        "id ind": "ID",
        "it ita": "IT CH",
        "ja jpn": "JP",
        "ko kor": "KR",
        "ms msa zsm": "MY",
        "nl nld dut": "NL BE",
        "no nb nor nob": "NO",
        "pl pol": "PL",
        "pt por": "BR PT",
        "ro ron rum": "RO",
        "ru rus": "RU UA KZ BY",
        "sk slk": "SK",
        "sr srp": "RS",
        "sv swe": "SE",
        "sw swa swh": "KE TZ",
        "th tha": "TH",
        "tl fil tgl": "PH",
        "tr tur": "TR",
        "uk ukr": "UA",
        "ur urd": "PK",
        "vi vie": "VN",
        "zh zho cmn chi": "CN TW HK",
    }.items()
    for code in codes.split()
}  # fmt: skip
ALL_REGIONS = tuple(sorted({region for regions in _BY_LANGUAGE.values() for region in regions}))

WITH_CUE_WORDS = frozenset(
    re.findall(
        r"\w+",
        """ar ara arb bn ben cs ces cze da dan de deu ger el ell gre en eng es spa fa fas pes per fi fin fr fra fre
        he heb hi hin id ind it ita ja jpn ko kor nl nld dut no nb nor nob pl pol pt por ro ron rum ru rus sv swe
        th tha tr tur uk ukr vi vie zh zho cmn chi""",
    )
)
"""The languages whose words for phones are in the shipped packs."""

# Letters that give a language away, most telling first, and else its commonest words.
_LETTERS = {
    language: re.compile(f"[{letters}]")
    for language, letters in {
        "ja": "ぁ-ヺ", "ko": "가-힣", "zh": "一-鿿", "th": "ก-๛", "hi": "ऀ-ॿ", "bn": "ঀ-৿", "he": "א-ת", "fa": "پچژگی",
        "ar": "ء-ي", "uk": "іїє", "ru": "а-я", "el": "άέήίόύώς", "vi": "ơưđạ-ỹ", "tr": "ğış", "pl": "łąężś",
        "cs": "řěů", "pt": "ãõ", "es": "ñ¿¡", "de": "ß",
    }.items()
}  # fmt: skip
_WORDS = {
    language: frozenset(words.split())
    for language, words in {
        "en": "the and to of for at or is a in I you it was do no",
        "es": "el los las por y del al mi de la en",
        "pt": "com uma você ou do da no meu de",
        "de": "und der die für ist unter mich oder",
        "fr": "le les des et au pour vous mon de la",
        "it": "di il per che della mio",
        "nl": "het een van voor naar op mijn de en",
        "id": "yang dan untuk dengan saya",
        "sv": "och att för på",
        "pl": "na się nie z w",
    }.items()
}
_ALL_WORDS = frozenset[str]().union(*_WORDS.values())
_ASCII = frozenset(map(chr, range(128)))


def regions_of(language: str | None, text: str) -> tuple[str, ...]:
    return _BY_LANGUAGE.get(language or "") or _BY_LANGUAGE[guess_language(text)]


def guess_language(text: str) -> str:
    if not text.isascii():
        letters = "".join(set(text).difference(_ASCII))
        for language, signs in _LETTERS.items():
            if signs.search(letters):
                return language
    counts = list(map(len, map(_ALL_WORDS.intersection(text.split()).intersection, _WORDS.values())))
    return list(_WORDS)[counts.index(max(counts))]
