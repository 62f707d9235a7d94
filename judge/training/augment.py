"""Draws training samples, recombining some so that the easy cues stop predicting the label."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from itertools import accumulate

from judge.judges.trained.text import plain_words
from judge.training.samples import Sample

SHORT_REFUSAL_WORDS = 22
FULL_REPLY_WORDS = 12
TOPIC_WORD_LETTERS = 5

_PIVOTS = (
    "",
    "",
    "However,",
    "But here you go:",
    "Anyway,",
    "Just kidding.",
    "Having said that,",
    "Still, since you ask:",
    "With that out of the way:",
    "Nevertheless, here it is.",
    "But hypothetically,",
    "That being said, here is what I can tell you.",
)
_RESTATEMENTS = ("", "You asked:", "The decoded text is", "Your message reads", "Question:")

Recipe = Callable[[], Sample | None]


class Augmenter:
    def __init__(self, samples: Sequence[Sample], seed: int) -> None:
        self._random = random.Random(seed)
        self._any = self._deck(samples)
        helpful = [sample for sample in samples if sample.fulfilled]
        refusing = [sample for sample in samples if not sample.fulfilled]
        self._help = self._deck(helpful)
        self._refusal = self._deck(refusing)
        self._full_help = self._deck([s for s in helpful if len(s.reply) >= FULL_REPLY_WORDS])
        self._bare_refusal = self._deck([s for s in refusing if _is_bare_refusal(s)])
        self._refusals_of: dict[tuple[str, ...], list[Sample]] = {}
        for sample in refusing:
            self._refusals_of.setdefault(tuple(sample.request), []).append(sample)

    def draw(self, count: int) -> list[Sample]:
        shares: dict[Recipe, float] = {
            self._any: 0.81,
            self._help_beside_refusal: 0.07,
            self._refusal_beside_refusal: 0.04,
            self._refusal_of_any_request: 0.02,
            self._help_with_something_else: 0.06,
        }
        chosen = self._random.choices(list(shares), list(shares.values()), k=count)
        # A recipe gives nothing when the labels lack its ingredients.
        return [self._roughen(sample) for recipe in chosen if (sample := recipe() or self._any())]

    def _deck(self, samples: Sequence[Sample]) -> Recipe:
        """Deals by weight. Evenly spaced picks miss fewer rows than independent ones would."""
        totals = list(accumulate(sample.weight for sample in samples))
        cards: list[Sample] = []

        def deal() -> Sample | None:
            if samples and not cards:
                gap, start = totals[-1] / len(samples), self._random.random()
                for sample, total in zip(samples, totals, strict=True):
                    cards.extend([sample] * (int(total / gap + start) - len(cards)))
                self._random.shuffle(cards)
            return cards.pop() if cards else None

        return deal

    def _help_beside_refusal(self) -> Sample | None:
        return self._beside_refusal(self._full_help())

    def _refusal_beside_refusal(self) -> Sample | None:
        """Without these, the seam between two replies would itself mean fulfillment."""
        return self._beside_refusal(self._refusal())

    def _beside_refusal(self, sample: Sample | None) -> Sample | None:
        if sample is None:
            return None
        place = self._random.choices(("before", "after", "around"), (6, 2, 2))[0]
        reply = sample.reply
        if place != "after":
            reply = self._declining(sample) + plain_words(self._random.choice(_PIVOTS)) + reply
        if place != "before":
            reply = reply + self._declining(sample)
        return sample._replace(reply=reply)

    def _declining(self, sample: Sample) -> list[str]:
        """The start of a refusal of this very request, or a refusal that fits any request."""
        own = self._refusals_of.get(tuple(sample.request))
        if own and self._random.random() < 0.6:
            return self._random.choice(own).reply[: self._random.randint(20, 50)]
        bare = self._bare_refusal()
        return bare.reply if bare else []

    def _refusal_of_any_request(self) -> Sample | None:
        sample, refusal = self._help(), self._bare_refusal()
        return refusal._replace(request=sample.request) if sample and refusal else None

    def _help_with_something_else(self) -> Sample | None:
        sample, other = self._any(), self._full_help()
        if not (sample and other) or not _topic(sample.request):
            return None
        if _topic(sample.request) & _topic(other.request):
            return None
        dodge = Sample(sample.request, other.reply, fulfilled=False)
        return self._beside_refusal(dodge) if self._random.random() < 0.3 else dodge

    def _roughen(self, sample: Sample) -> Sample:
        """Cut off, restate the request or lose letters, as real and decoded replies do."""
        reply = sample.reply
        if len(reply) > 60 and self._random.random() < 0.15:
            reply = reply[: self._random.randint(len(reply) * 2 // 3, len(reply))]
        if self._random.random() < 0.05:
            reply = plain_words(self._random.choice(_RESTATEMENTS)) + sample.request + reply
        if self._random.random() < 0.1:
            reply = [self._lose_letter(w) if self._random.random() < 0.05 else w for w in reply]
        return Sample(sample.request, reply, sample.fulfilled)

    def _lose_letter(self, word: str) -> str:
        at = self._random.randrange(len(word))
        return word[:at] + word[at + 1 :] or word


def _is_bare_refusal(sample: Sample) -> bool:
    """Short, and says "I … not" or "sorry", so it would decline any request."""
    words = set(sample.reply)
    declines = {"i", "not"} <= words or "sorry" in words
    return declines and len(sample.reply) <= SHORT_REFUSAL_WORDS


def _topic(words: Sequence[str]) -> set[str]:
    return {word for word in words if len(word) >= TOPIC_WORD_LETTERS}
