"""Which of two classes is the event, going by what their names mean."""

import re
import unicodedata

# Each pair is the event, then its absence. A word counts only against its own opposite, since
# S, T and O are yes against N but mean nothing against M.
_YES_NO = """
    yes/no y/n true/false t/f ja/nein j/n ja/nee ja/nej ja/nei oui/non o/n sí/no si/no sì/no s/n
    sim/não sim/nao tak/nie t/n ano/ne áno/nie da/ne da/nu igen/nem kyllä/ei jah/ei taip/ne jā/nē
    evet/hayır evet/hayir e/h да/нет да/не так/ні ναι/όχι ναι/οχι כן/לא نعم/لا بله/خیر ہاں/نہیں
    हाँ/नहीं हां/नहीं হ্যাঁ/না ya/tidak iya/tidak oo/hindi có/không ใช่/ไม่ใช่ ใช่/ไม่ ndiyo/hapana 是/否
    是/不是 有/无 有/無 有/没有 はい/いいえ あり/なし 有り/無し 예/아니오 예/아니요
    네/아니요 네/아니오 유/무 있음/없음 wahr/falsch vrai/faux verdadero/falso verdadeiro/falso
    vero/falso waar/onwaar истина/ложь prawda/fałsz
"""
_EVENT_AND_NONE = """
    positive/negative pos/neg +/- +/− +ve/-ve positiv/negativ positif/négatif positif/negatif
    positivo/negativo positiva/negativa positief/negatief pozytywny/negatywny dodatni/ujemny
    pozitif/negatif положительный/отрицательный 阳性/阴性 陽性/陰性 양성/음성
    present/absent presence/absence présent/absent presente/ausente presente/assente
    case/control cases/controls caso/control caso/controle caso/controllo cas/témoin fall/kontrolle
    patient/control patients/controls event/censored dead/censored death/censored
    dead/alive died/alive death/alive deceased/alive deceased/living died/lived die/live
    died/survived death/survival malignant/benign abnormal/normal success/failure
    pass/fail passed/failed win/loss win/lose won/lost spam/ham
    approved/rejected approved/denied approved/declined accepted/rejected accept/reject
    admitted/rejected admit/reject churned/retained churned/stayed left/stayed attrited/existing
"""
# Whatever is set against one of these is the event.
_NOTHING_WRONG = {
    "control",
    "controls",
    "healthy",
    "gesund",
    "健康",
    "正常",
    "normal",
    "none",
    "benign",
    "legitimate",
}
_NEGATIONS = """
    no not non never without didn didnt doesn kein keine nicht
    ohne pas sans sin sem não nao senza niet geen zonder nie bez brak ikke inte ej не нет без
    tidak bukan không yok değil
"""
_NEGATING_PREFIXES = ("no", "non", "not", "un", "in", "im", "ir", "dis", "nicht", "nie", "не")
_NEGATING_SIGNS = ("非", "无", "無", "未", "不", "没有", "没", "비", "미", "무")
_NEGATING_ENDINGS = ("free", "なし", "無し", "없음")


def _pairs(text: str) -> set[tuple[str, str]]:
    pairs = (unicodedata.normalize("NFKC", pair).casefold().split("/") for pair in text.split())
    return {(event, other) for event, other in pairs}


_OPPOSITES = _pairs(_YES_NO) | _pairs(_EVENT_AND_NONE) | {("1", "0"), ("1", "-1"), ("+1", "-1")}
_NEGATING_WORDS = set(_NEGATIONS.split())


def event_of(first: str, second: str) -> int | None:
    """The place, 0 or 1, of the class whose name says that it is the event, if either does."""
    for test in (_are_opposites, _is_against_nothing, _is_negated):
        verdicts = [test(first, second), test(second, first)]
        if verdicts[0] != verdicts[1]:
            return verdicts.index(True)
    return None


def _words(name: str) -> list[str]:
    """The name's words in lower case. NoDisease and no_disease are both two words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"-?\d[\d.]*|[^\s_\-.,:;=()\[\]/'’]+", spaced.casefold())


def _are_opposites(event: str, other: str) -> bool:
    """Whether the names are opposites, whole or in one word: tested_positive, tested_negative."""
    if (event.casefold(), other.casefold()) in _OPPOSITES:
        return True
    if event.endswith("+") and other in (f"{event[:-1]}-", f"{event[:-1]}−"):  # HIV+ and HIV-.
        return True
    ours, theirs = _words(event), _words(other)
    alone = len(ours) == len(theirs) == 1
    return any(
        (one, two) in _OPPOSITES and (alone or len(one) > 1 or not one.isascii() or one == "1")
        for one in set(ours) - set(theirs)
        for two in set(theirs) - set(ours)
    )


def _is_negated(event: str, other: str) -> bool:
    """Whether `other` denies something, as "no disease" and "unpaid" do, and `event` does not."""
    ours, theirs = _words(event), _words(other)
    if _NEGATING_WORDS.intersection(theirs) and not _NEGATING_WORDS.intersection(ours):
        return True
    stem, denied = "".join(ours), "".join(theirs)
    if stem.startswith("有"):  # 有病 and 无病.
        stem = stem[1:]
    stem = stem.removesuffix("あり")
    prefixes = _NEGATING_SIGNS + (_NEGATING_PREFIXES if len(stem) > 2 else ())
    return denied in [start + stem for start in prefixes] + [
        stem + end for end in _NEGATING_ENDINGS
    ]


def _is_against_nothing(event: str, other: str) -> bool:
    """Whether `other` says that nothing is wrong, as "healthy" does and "not healthy" does not."""
    words = set(_words(other))
    return not words.isdisjoint(_NOTHING_WRONG) and words.isdisjoint(_NEGATING_WORDS)
