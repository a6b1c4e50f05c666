"""What the names of classes mean: which is the event, and which are ways to say yes or no."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from itertools import product

# Each pair is the event, then its absence; commas list words of which any will do.
# A word counts only against its own opposite, since
# S, T and O are yes against N but mean nothing against M.
_YES_NO = """
    1/0 yes/no y/n true/false t/f ja/nein j/n ja/nee ja/nej ja/nei oui/non o/n sí/no si/no sì/no s/n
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
    dead,died,die,death,deaths,deceased,expired,killed/alive,living,lived,live,survived,survive
    dead,died,die,death,deaths,deceased,expired,killed/survival,survivor,survivors,surviving
    tot,verstorben/lebend,lebt décédé,mort/vivant muerto,fallecido,morto/vivo
    malignant/benign maligno/benigno maligne/benigne malin/bénin abnormal/normal
    sick,ill/well malade/sain enfermo/sano malato/sano doente/saudável ziek/gezond
    success,successes,pass,passed/failure,failures,fail,failed
    win,wins,won/loss,losses,lose,lost hit,hits,made/miss,misses,missed correct/wrong spam/ham
    approved,accepted,accept,admitted,admit/rejected,reject,denied,declined,refused
    churn,churned,left,attrited/retained,stayed,stay,existing,active
    fraud,fraudulent/genuine,legit default,defaulted/paid,repaid
"""
# Whatever is set against one of these is the event.
_NOTHING_WRONG = "control controls healthy gesund 健康 正常 normal none benign legitimate"
_NEGATIONS = """
    no not non never without didn didnt doesn kein keine nicht
    ohne pas sans sin sem não nao senza niet geen zonder nie bez brak ikke inte ej не нет без
    tidak bukan không yok değil
"""
_NEGATING_PREFIXES = ("no", "non", "not", "un", "in", "im", "ir", "dis", "nicht", "nie", "не")
_NEGATING_SIGNS = ("非", "无", "無", "未", "不", "没有", "没", "비", "미", "무")
_NEGATING_ENDINGS = ("free", "なし", "無し", "없음")
_NON_ANSWER = re.compile(
    r"(unknown|unk|missing|unsure|dk|n/?a|(do not|don.?t) know|no (answer|response|data)"
    r"|not (sure|known|stated|recorded|reported|available|applicable|ascertained|answered|asked)"
    r"|(i )?(prefer|rather) not to (say|answer)|(refused?|declined?) to (say|answer)"
    r"|unbekannt|weiss nicht|keine angabe|inconnu|ne sait pas|desconocido|no sabe|no contesta"
    r"|ignorado|não sabe|non so|onbekend|weet niet|не знаю|不明|不知道)"
)
_PASSED_OVER = re.compile(r"refused|declined|[-–—.?]+")


def _pairs(text: str) -> set[tuple[str, str]]:
    pairs = (unicodedata.normalize("NFKC", pair).casefold().split("/") for pair in text.split())
    return {each for ours, theirs in pairs for each in product(ours.split(","), theirs.split(","))}


_OPPOSITES = _pairs(f"{_YES_NO} {_EVENT_AND_NONE} yes/n y/no 1,+1/-1")
_TRUTHS = {word: word == yes for yes, no in _pairs(_YES_NO) for word in (yes, no)}
_COUNTING = {"n", "num", "number", "of", "count", "#"}
_NEGATING_WORDS = set(_NEGATIONS.split())


def event_of(first: str, second: str) -> int | None:
    """The place, 0 or 1, of the class whose name says that it is the event, if either does."""
    for test in (_are_opposites, _is_against_nothing, _is_negated):
        verdicts = [test(first, second), test(second, first)]
        if verdicts[0] != verdicts[1]:
            return verdicts.index(True)
    return None


def truth_of(name: str) -> bool | None:
    """True for a way to say yes, False for no, and otherwise None."""
    return _TRUTHS.get(unicodedata.normalize("NFKC", name).casefold())


def are_answers(levels: Collection[str]) -> bool:
    """Whether a column's levels all say yes or no, non-answers aside."""
    levels = set(levels).difference(non_answers(levels))
    # Other short ones alone may be anything: N, S, E and NE are points of the compass.
    sure = any(len(each) > 2 for each in levels) or {e.lower() for e in levels} <= {"no", *"yn10"}
    return sure and all(truth_of(each) is not None for each in levels)


def usual_answers(sizes: Mapping[str, int]) -> dict[str, str]:
    """The usual spelling for each way to say yes or no, if the column holds only answers."""
    if not are_answers(sizes):
        return {}
    # Both are digits or both are words, as the commonest is, so that 0 is not set against Yes.
    digits = max(sizes, key=sizes.__getitem__, default="").isdigit()
    names = [name for name in sizes if truth_of(name) is not None]
    names.sort(key=lambda name: (name.isdigit() != digits, -sizes[name]))
    usual = {truth_of(name): name for name in reversed(names)}
    return {name: usual[truth_of(name)] for name in names}


def denial_of(name: str) -> str | None:
    """What a blank means beside this tick: No beside Yes, "not x" beside x. None beside a no."""
    if truth_of(name) is False:
        return None
    denial = {"1": "0", "true": "false", "yes": "no", "y": "n"}.get(name.lower(), "")
    return (denial.title() if name[0].isupper() else denial) or f"not {name}"


def non_answers(levels: Collection[str]) -> list[str]:
    """The levels that only say that the class is not known, as "Don't know" does."""
    # A loan may be refused and a test be "-", so those count only beside yes and no.
    is_question = {True, False} <= set(map(truth_of, levels))

    def says_nothing(part: str) -> bool:
        return bool(_NON_ANSWER.fullmatch(part) or (is_question and _PASSED_OVER.fullmatch(part)))

    return [
        level
        for level in levels
        if all(map(says_nothing, re.split(r" ?/ ?(?!a$)|, | or ", level.casefold())))
    ]


def counted_event(first: str, second: str) -> int | None:
    """The event's place, if the names are those of counts of a trial's two outcomes."""
    ours, theirs = ([w for w in _words(name) if w not in _COUNTING] for name in (first, second))
    if ours and theirs and ours[0][0] == theirs[0][0] == "n" and len(ours) == len(theirs) == 1:
        ours, theirs = [ours[0][1:]], [theirs[0][1:]]  # ncases and ncontrols.
    for place, (event, other) in enumerate([(ours, theirs), (theirs, ours)]):
        own, rest = [w for w in event if w not in other], [w for w in other if w not in event]
        if len(own) == len(rest) == 1 and own[0].isalpha() and len(own[0]) > 2:
            if (own[0], rest[0]) in _OPPOSITES or rest[0] in _denials(own[0]):
                return place
        elif event and not own and len(rest) == 1 and rest[0] in _NEGATING_WORDS:
            return place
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
    return "".join(theirs) in _denials("".join(ours))


def _denials(stem: str) -> list[str]:
    """The single words that would deny this one."""
    if stem.startswith("有"):  # 有病 and 无病.
        stem = stem[1:]
    stem = stem.removesuffix("あり")
    prefixes = _NEGATING_SIGNS + (_NEGATING_PREFIXES if len(stem) > 2 else ())
    return [start + stem for start in prefixes] + [stem + end for end in _NEGATING_ENDINGS]


def _is_against_nothing(event: str, other: str) -> bool:
    """Whether `other` says that nothing is wrong, as "healthy" does and "not healthy" does not."""
    words = set(_words(other))
    return not words.isdisjoint(_NOTHING_WRONG.split()) and words.isdisjoint(_NEGATING_WORDS)
