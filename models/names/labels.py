"""What a word of the training text can be, and what the model should answer for it."""

import random

OTHER, NAME, ADDRESS, THING, HEALTH, UNSURE, UNMARKED, CLINICAL, TOWN = range(9)
Pieces = list[tuple[str, int]]

# The model's four answers: a name, an address, a thing and a matter of health. A thing (a company,
# place or product) is never masked, but learning it sharpens the others. None is "not known".
ANSWERS = {
    OTHER: (0, 0, 0, 0),
    NAME: (1, 0, 0, 0),
    ADDRESS: (0, 1, 0, 0),
    THING: (0, 0, 1, 0),
    HEALTH: (0, 0, None, 1),
    UNSURE: (None, None, None, None),
    # Real text outside its labelled spans. Nobody marked health there, but it is rare.
    UNMARKED: (0, 0, 0, 0),
    # The same in a clinical record, where it is not rare at all.
    CLINICAL: (0, 0, 0, None),
    # A town or postcode of a clinical record, which may or may not end an address.
    TOWN: (0, None, None, 0),
}

pick = random.choice


def chance(share: float) -> bool:
    return random.random() < share
