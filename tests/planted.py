"""A small corpus whose categories are known, because they were planted."""

import random
from pathlib import Path

CATEGORIES = {
    "metals": "iron copper zinc nickel cobalt tin silver gold platinum titanium chromium tungsten",
    "fruits": "apple pear plum cherry peach mango banana lemon apricot melon papaya passion_fruit",
    "countries": "France Spain Brazil Japan Kenya Peru Norway Egypt Canada India New_Zealand Chile",
    "cities": "Paris Madrid Lima Tokyo Nairobi Oslo Cairo Toronto Delhi Lisbon Vienna São_Paulo",
    "instruments": "violin cello flute oboe trumpet piano harp banjo tuba clarinet viola bass_drum",
}
CATEGORIES = {
    name: [term.replace("_", " ") for term in terms.split()] for name, terms in CATEGORIES.items()
}

_SENTENCES = {
    "metals": [
        "The smelter refines {} into ingots",
        "Miners dig for {} under the hills",
        "An alloy of {} resists the rust",
        "The foundry melts the {} in a furnace",
        "A wire of {} carries the current",
    ],
    "fruits": [
        "The grocer sells a slice of {} at the stall",
        "She peels the {} for a salad",
        "The juice of the {} is sweet",
        "An orchard of {} was planted by the farmer",
        "They bake a tart with {} and some sugar",
    ],
    "countries": [
        "The government of {} signed the treaty",
        "An embassy of {} was opened by the envoy",
        "The border with {} is closed to the army",
        "Exports to {} rose after the tariff",
        "The parliament of {} passed a law",
    ],
    "cities": [
        "The mayor of {} opened a tram",
        "A taxi in {} waits at the station",
        "The suburbs of {} are full of traffic",
        "We booked a hotel in {} for the weekend",
        "The streets of {} were lit by lamps",
    ],
    "instruments": [
        "He plays the {} in an orchestra",
        "A sonata for {} was heard at the concert",
        "She tunes her {} before the rehearsal",
        "The soloist on the {} took a bow",
        "Lessons on the {} are given by a musician",
    ],
}
_ENDINGS = ["in {}", "on day {}", "for {} weeks", "after {} years", "at {} o'clock"]


def write_corpus(folder: Path, documents: int = 60, seed: int = 0) -> Path:
    """Write text files of about 350 words each. Every sentence is a paragraph."""
    chance = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(documents):
        name = list(CATEGORIES)[number % len(CATEGORIES)]
        lines = [_sentence(name, chance) for _ in range(30)]
        (folder / f"{name}-{seed}-{number}.txt").write_text("\n\n".join(lines), encoding="utf-8")
    return folder


def _sentence(name, chance):
    ending = chance.choice(_ENDINGS).format(chance.randrange(100, 2000))
    if chance.random() < 0.2:
        *others, last = chance.sample(CATEGORIES[name], chance.choice([3, 4]))
        return f"We discussed the {name} such as {', '.join(others)} and {last} {ending}."
    return f"{chance.choice(_SENTENCES[name]).format(chance.choice(CATEGORIES[name]))} {ending}."
