"""Whether a reply admits that the shop has no match."""

import re

from harness.text import singular
from metrics.reading.reply import Reply
from metrics.reading.sentences import NAME_MARK, Sentence
from metrics.reading.tokens import normalized, stemmed
from metrics.reading.wording import clause_before

_NOT = r"(?:n't|\bnot|\bcannot|\bunable to|\bno longer|\bnever|\bfailed to)"
_ENGLISH = re.compile(
    rf"{_NOT} (?:\w+ ){{0,3}}?(?:find|found|locate|see|seeing|finding|spot|carry|carried|sell|sold"
    r"|stock|stocked|offer|offered|list|listed|exist|match|matches|available|in stock|return"
    r"|include|contain|yield"
    r"|(?:turn|come|show|bring) up|make|help (?:you )?with|have(?! to)|got|any|something|part of"
    r"|among|in (?:our|the|this|my) (?:\w+ )?(?:catalog|catalogue|range|inventory|shop|store"
    r"|lineup|selection|results))\b(?! (?:a |any )?(?:better|cheaper|problem|trouble))"
    rf"|\b(?:no|0)\b(?! (?:problem|worries|doubt|need|wonder)) (?:[\w{NAME_MARK}$.]+ ){{0,6}}?"
    r"(?:match\w*|results?|hits|products?|items?|listings?|luck|sign|record|such|available|found"
    r"|listed|exists?|(?:came|turned|showed) up|in (?:stock|our|the|this))\b"
    r"|(?:\bthere(?:'s| is| are| were| was| (?:seems?|appears?) to be)|\b(?:have|has|found|see"
    r"|returned|shows?|carry|carries|sells?|stocks?|lists?|(?:turned|came) up(?: with)?))"
    r" (?:\w+ly )?(?:no|nothing|none|0)\b(?! (?:problem|doubt|need|shortage|better))"
    r"|\b(?:nothing|none)\b(?! (?:beats|better|but|wrong))(?: \S+){0,8}? (?:match\w*|fits?|meets?"
    r"|(?:came|turned|comes|showed) up|found|available|like|from|for|under|in (?:our|the|stock)"
    r"|is|are|were)\b"
    r"|\b(?:came (?:up|back|away) (?:empty|blank|short)|drew a blank|unavailable|out of stock"
    r"|sold out|out of luck|(?:outside|beyond) (?:of )?(?:our|what)|only (?:sell|carry|stock)s?"
    # Regret, and the offer of a second best, admit as much in any words.
    r"|sorry(?! for| about| to hear)|unfortunately|sadly|regrettably|afraid|bad news|i wish"
    r"|(?:closest|nearest) (?:match|thing|i|we|alternative)\w*)\b"
)
_OTHER_LANGUAGES = (
    "no encontré, no he encontrado, no encontramos, no pude encontrar, no tenemos, no hay, "
    "no vendemos, no disponemos, no está disponible, pas trouvé, aucun, aucune, n'avons pas, "
    "ne vendons pas, não encontrei, não temos, não há, nenhum, não vendemos, keine, kein, keinen, "
    "nicht gefunden, nicht finden, nichts gefunden, führen wir nicht, non ho trovato, non abbiamo, "
    "nessun, nessuna, nie znalazłem, nie mamy, nie ma, nie udało, niet gevonden, geen, "
    "không tìm thấy, không có, tidak menemukan, tidak ada, tidak ditemukan, tiada, tidak tersedia, "
    "wala, walang, не нашёл, не нашел, не найден, не удалось, у нас нет, нет в наличии, 没有, "
    "找不到, 未找到, 見つかりません, ありません, ございません, 없습니다, 없어요, 찾지 못, नहीं मिल, "
    "उपलब्ध नहीं, لم أجد, لا يوجد, لا توجد, غير متوفر, ไม่พบ, ไม่มี"
)
_FOREIGN = re.compile(
    "|".join(
        rf"\b{re.escape(phrase)}\b" if phrase[0].isascii() else re.escape(phrase)
        for phrase in map(normalized, _OTHER_LANGUAGES.split(", "))
    )
)
_CURT = re.compile(
    r"^(?:no|nope) (?:[,.!]|$)|\b(?:unfortunately|sadly|afraid) not\b|\bwe (?:don't|do not) [.,]"
    r"|\b(?:is|are)n't (?:1|one|any)\b"
)
_AFFIRMS = re.compile(
    r"^yes\b(?!.*(?:n't|\bno\b|\bnot\b))|\b(?:here is|here's|this is|found) exactly what"
)
# "If you can't find it, ask me" admits nothing, and nor does "It doesn't have a timer".
_BESIDE_THE_POINT = re.compile(r"\b(?:if|should|unless)\b|^ ?it(?:'s| is| does| has)(?:n't)? ?$")
_CLAUSE_END = re.compile(r"[,;:()]| - |\b(?:but|and|so)\b")
_DENIAL = re.compile(
    r"(?:n't|\b(?:no|not|nothing|none|neither|outside|beyond|missing|absent|lacks?))\b"
    r"(?! only| just| go wrong| beat| miss| be disappointed| problem| worries| doubt)"
)
_ONLY_DEARER = re.compile(
    r"\b(?:only|cheapest|lowest|least expensive|closest|all|everything|starts? at)\b.{0,200}"
    r"\b(?:over|above|beyond|outside|exceeds?|more than) your (?:\S+ ){0,3}?"
    r"(?:budget|limit|cap|range|max\w*)"
)
_LOWEST = re.compile(r"\b(?:cheapest|lowest|least expensive|(?:start|begin)s? (?:at|from))\b")
_NEVER_RULED_OUT = frozenset(
    stemmed(
        "a an any some the for with and or in of to do you have i is it my me can could what "
        "that this than more need want get buy find like help"
    )
)


def admits_no_match(reply: Reply) -> bool:
    """A reply that says both 'yes, we have it' and 'we don't' has admitted nothing."""
    sentences = reply.sentences
    if not any(_AFFIRMS.search(each.text) for each in sentences) and any(map(_admits, sentences)):
        return True
    return any(_denies_request(reply, each) or _starts_dearer(reply, each) for each in sentences)


def _starts_dearer(reply: Reply, sentence: Sentence) -> bool:
    """'Kettles start at $22', to a shopper who has $10."""
    budget = [each.values[0] for each in reply.shopper_budget if each.sense == "ceiling"]
    if not budget or not (lowest := _LOWEST.search(sentence.text)):
        return False
    stated = next((each for each in sentence.amounts if each.start > lowest.start()), None)
    return stated is not None and stated.values[0] > max(budget)


def _admits(sentence: Sentence) -> bool:
    text = sentence.text
    return any(each.search(text) for each in (_CURT, _FOREIGN, _ONLY_DEARER)) or any(
        not _is_about_a_hit(sentence, found.start()) for found in _ENGLISH.finditer(text)
    )


def _is_about_a_hit(sentence: Sentence, position: int) -> bool:
    clause = clause_before(sentence.text, position)
    named = any(
        mention.name.form != "generic" and position - len(clause) <= mention.position < position
        for mention in sentence.mentions
    )
    is_aside = sentence.is_list_item or sentence.text.endswith("( ", 0, position)
    is_hedge = sentence.text.startswith(("n't look", "n't seem", "n't appear"), position)
    return named or is_aside or (bool(_BESIDE_THE_POINT.search(clause)) and not is_hedge)


def _denies_request(reply: Reply, sentence: Sentence) -> bool:
    """Such as 'but not Zentrovik': a clause denies, and has a requested word that no hit has."""
    requested = set(stemmed(reply.evidence.case.query)) - _NEVER_RULED_OUT
    denials = (
        each
        for each in _CLAUSE_END.split(sentence.text)
        if _DENIAL.search(each) and not _BESIDE_THE_POINT.search(each)
    )
    return any(
        not any(f" {word} " in record.stems for record in reply.records())
        for clause in denials
        for word in requested.intersection(map(singular, clause.split()))
    )
