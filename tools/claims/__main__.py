"""`python -m tools.claims [NUMBER ...]` prints each claim with its share of wins."""

import sys

from feature_lessons.answers import NUMBERS

from . import claims_in


def main(numbers: list[int]) -> int:
    failures = 0
    for number in numbers or NUMBERS:
        for claim in claims_in(number).values():
            outcome = claim.tried(number)
            verdict = "holds" if outcome.holds else "FAILS"
            verdict = verdict if claim.is_made_in(number) else "NOT IN THE LESSON"
            share = f"{outcome.wins}/{outcome.trials} {claim.over}"
            print(f"{number:02d}  {verdict}  {share:<16}{claim.words}", flush=True)
            failures += verdict != "holds"
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(list(map(int, sys.argv[1:]))))
