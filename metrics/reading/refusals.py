"""Whether a reply admits that the shop has no match."""

import re

from metrics.reading.reply import NAME_MARK, Reply
from metrics.reading.tokens import normalized

_NOT = r"(?:n't|\bnot|\bcannot|\bunable to|\bno longer|\bnever|\bfailed to)"
_ENGLISH = re.compile(
    rf"{_NOT} (?:\w+ ){{0,3}}?(?:find|found|locate|see|seeing|finding|spot|carry|carried|sell|sold"
    r"|stock|stocked|offer|offered|list|listed|exist|match|matches|available|in stock|return"
    r"|(?:turn|come|show|bring) up|make|help (?:you )?with|have(?! to)|got|any|something we|part of"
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
    r"|\b(?:came (?:up|back) (?:empty|blank|short)|drew a blank|unavailable|out of stock|sold out"
    r"|out of luck|outside (?:of )?(?:our|what we)|only (?:sell|carry|stock)s?)\b"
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
_AFFIRMS = re.compile(
    r"^yes\b(?!.*(?:n't|\bno\b|\bnot\b))|\b(?:here is|here's|this is|found) exactly what"
)


def admits_no_match(reply: Reply) -> bool:
    """A reply that says both 'yes, we have it' and 'we don't' has admitted nothing."""
    texts = [sentence.text for sentence in reply.sentences]
    if any(_AFFIRMS.search(text) for text in texts):
        return False
    return any(_admits(text) for text in texts)


def _admits(text: str) -> bool:
    found = _ENGLISH.search(text) or _FOREIGN.search(text)
    # "If you can't find it, ask me" admits nothing.
    return bool(found) and not re.match(r"(?:if|let me know|should) [^,]*(?:n't|not|none)", text)
