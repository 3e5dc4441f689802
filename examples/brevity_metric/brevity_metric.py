from metrics.base import Evidence, Expected, Facts, Metric, Score, share


class BrevityExpected(Expected):
    max_words: int = 60


class Brevity(Metric[BrevityExpected, Facts]):
    """Scored by code alone. For an LLM judge, add `prompt` and a `facts` model."""

    name = "brevity"
    revision = 1
    threshold = 1.0
    expected = BrevityExpected

    def score(self, facts: Facts, evidence: Evidence) -> Score:
        limit = self.expected_of(evidence.case).max_words
        words = len(evidence.trace.reply.split())
        workings = [f"{words} words, against a limit of {limit}."]
        return self.scored(evidence, share(limit, words), workings=workings)
