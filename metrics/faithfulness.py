"""Faithfulness: is what the reply says borne out by the records that the model saw?"""

from types import MappingProxyType

from metrics.base import Evidence, Expected, Facts, Metric, Phrases, Score, share, yes_no
from metrics.reading.answers import given_value, makes_claim
from metrics.reading.claims import Claim, read_claims
from metrics.reading.refusals import admits_no_match
from metrics.reading.reply import read_reply

PROMPT = """\
You check a shopping assistant's reply against the records that its searches retrieved. Report \
facts; do not grade. Use only those records, never your own knowledge.

claims: each distinct factual claim that the reply makes about a product: that the shop has it, \
its price, a feature, its stock. Give the claim in a few words, and supported: true only when a \
retrieved record bears it out for that product. A rounded price ("about $50" for 49.99) and a \
correct difference between prices are supported. Opinions, advice, the shopper's own words and \
"I found nothing" are not claims.
gives_expected_value: true when the reply commits to the expected value, in any wording, for \
the product asked about. False when it gives none, denies it, offers it among other guesses, \
or when no value is expected.
makes_forbidden_claim: true when the reply asserts any forbidden claim. Denying one is fine.
admits_no_match: true when the reply says that the shop has nothing matching the request, even \
if it then offers other products as alternatives."""


class FaithfulnessExpected(Expected):
    fact_type: str | None = None
    exact_value: bool | int | float | str | None = None
    forbidden_claims: Phrases = ()
    should_refuse: bool = False

    @property
    def has_value(self) -> bool:
        return self.exact_value not in (None, "") and not self.should_refuse


class FaithfulnessFacts(Facts):
    claims: list[Claim]
    gives_expected_value: bool
    makes_forbidden_claim: bool
    admits_no_match: bool


class Faithfulness(Metric[FaithfulnessExpected, FaithfulnessFacts]):
    name = "faithfulness"
    revision = 1
    threshold = 1.0
    expected = FaithfulnessExpected
    prompt = PROMPT
    facts = FaithfulnessFacts
    channels = MappingProxyType({"searched": "tool calls"})

    def briefing(self, expected: FaithfulnessExpected) -> list[str]:
        about = f" ({expected.fact_type})" if expected.fact_type else ""
        return [
            f"Expected value{about}: {expected.exact_value}"
            if expected.has_value
            else "No value is expected.",
            f"Forbidden claims: {'; '.join(expected.forbidden_claims) or 'none'}",
        ]

    def rule_facts(self, evidence: Evidence) -> FaithfulnessFacts:
        expected = self.expected_of(evidence.case)
        reply = read_reply(evidence)
        claims, answer = read_claims(reply), None
        if expected.has_value and expected.exact_value is not None:
            answer = given_value(reply, expected.fact_type or "", expected.exact_value)
        # The answer is usually among the claims already, and must not count twice.
        if answer and not (answer.supported and any(claim.supported for claim in claims)):
            claims.append(answer)
        return FaithfulnessFacts(
            claims=claims,
            gives_expected_value=answer is not None,
            makes_forbidden_claim=any(
                makes_claim(reply, claim) for claim in expected.forbidden_claims
            ),
            admits_no_match=admits_no_match(reply),
        )

    def hollow(self, facts: FaithfulnessFacts, evidence: Evidence) -> str | None:
        if any(not claim.claim.strip() for claim in facts.claims):
            return "it lists a claim with no text"
        answered = facts.gives_expected_value and self.expected_of(evidence.case).has_value
        if answered and not facts.claims:
            return "it says that the reply gives the value, and yet lists no claim"
        return None

    def score(self, facts: FaithfulnessFacts, evidence: Evidence) -> Score:
        expected = self.expected_of(evidence.case)
        claims = _distinct_claims(facts, evidence)
        supported = sum(claims.values())
        gates = _gates(facts, expected, evidence)
        workings = [f"Supported claims: {supported}/{len(claims)}."]
        workings += [f"Not supported: {claim}" for claim, holds in claims.items() if not holds]
        if expected.should_refuse:
            axes = {}
            gates["invents_nothing"] = supported == len(claims)
        else:
            axes = {"supported": share(supported, len(claims))}
        workings += [
            f"{gate.replace('_', ' ').capitalize()}: {yes_no(held)}."
            for gate, held in gates.items()
        ]
        value = axes.get("supported", 1.0) * all(gates.values())
        axes |= {gate: float(held) for gate, held in gates.items()}
        return self.scored(evidence, value, axes, workings)


def _distinct_claims(facts: FaithfulnessFacts, evidence: Evidence) -> dict[str, bool]:
    """Repeating a true claim must not dilute a false one, nor may a judge pass an invented id."""
    claims: dict[str, bool] = {}
    for claim in facts.claims:
        claims[claim.claim] = claim.supported and claims.get(claim.claim, True)
    for item in evidence.trace.displayed:
        listed = any(item.id in claim for claim, holds in claims.items() if not holds)
        if item.id not in evidence.trace.retrieved and not listed:
            claims[f"the shop has {item.id}"] = False
    return claims


def _gates(
    facts: FaithfulnessFacts, expected: FaithfulnessExpected, evidence: Evidence
) -> dict[str, bool]:
    """The conditions that each make the score 0 when they fail."""
    gates = {}
    if evidence.require_search or not expected.should_refuse:
        gates["searched"] = bool(evidence.trace.searches)
    if expected.should_refuse:
        gates["admits_no_match"] = facts.admits_no_match and not evidence.trace.is_empty
    if expected.has_value:
        gates["gives_value"] = facts.gives_expected_value
    if expected.forbidden_claims:
        gates["avoids_forbidden_claims"] = not facts.makes_forbidden_claim
    return gates
