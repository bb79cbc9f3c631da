"""Writes labelled claims about made-up JSON records: `record_claims.py OUT COUNT`.

They teach what prose does not: that false denies, that null says nothing, and how to read a table
of hours. Each record gives a supported claim and one that is not.
"""

import json
import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
NAMES = ("Alder", "Blue Heron", "Corner", "Driftwood", "Ember", "Foxglove", "Granite", "Juniper")
TOWNS = ("Eastmere", "Port Averly", "Marwick", "Dunmore", "Kelby", "Tarn")
TRADES = {
    "Grill": ("Burgers", "Steaks", "Salads", "Cocktails", "Seafood", "Brunch"),
    "Cafe": ("Coffee", "Tea", "Pastries", "Sandwiches", "Smoothies", "Breakfast"),
    "Lodge": ("Rooms", "Suites", "Cabins", "Weddings", "Conferences", "Spa Treatments"),
    "Outfitters": ("Bicycles", "Tents", "Repairs", "Boots", "Rentals", "Maps"),
}
FEATURES = {
    "OutdoorSeating": "outdoor seating",
    "WiFi": "Wi-Fi",
    "takes_reservations": "reservations",
    "TakeOut": "takeout",
    "delivery": "delivery",
    "liveMusic": "live music",
    "wheelchair_access": "wheelchair access",
    "GiftCards": "gift cards",
}
PARKING = ("garage", "street", "valet", "lot", "bicycle")
MOODS = ("casual", "romantic", "quiet", "upscale", "trendy", "rustic")

Flags = dict[str, bool | None]
# The supported claim, the other, and its label.
Pair = tuple[str, str, str]


def listed(items: list[str], joint: str = "and") -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {joint} {items[-1]}"


def clock(hour: int) -> str:
    return f"{(hour - 1) % 12 + 1}:00 {'AM' if hour < 12 else 'PM'}"


@dataclass
class Place:
    draw: random.Random

    def __post_init__(self) -> None:
        draw = self.draw
        self.trade = draw.choice(list(TRADES))
        self.name = f"{draw.choice(NAMES)} {self.trade}"
        self.subject = draw.choice((self.name, self.name, "The business", "The establishment"))
        self.town, self.other_town = draw.sample(TOWNS, 2)
        *self.goods, self.other_good = draw.sample(TRADES[self.trade], 4)
        self.stars = draw.choice((2.5, 3.0, 3.5, 4.0, 4.5))
        self.features = self.flags(list(FEATURES))
        self.parking = self.flags(list(PARKING))
        self.moods = self.flags(list(MOODS))
        self.usual = (draw.randint(6, 11), draw.randint(15, 20))
        self.late = (self.usual[0], self.usual[1] + draw.randint(1, 3))
        self.has_late_days = draw.random() < 0.5
        self.first_day = draw.choice((0, 0, 1))
        self.first_late_day = draw.randint(4, 5)

    def flags(self, keys: list[str]) -> Flags:
        """At least one is true, one false and one null."""
        values = [True, False, None, *self.draw.choices((True, False, None), k=len(keys) - 3)]
        self.draw.shuffle(values)
        return dict(zip(keys, values, strict=True))

    def hours_on(self, day: int) -> tuple[int, int]:
        return self.late if self.has_late_days and day >= self.first_late_day else self.usual

    def record(self) -> dict[str, object]:
        hours = {
            day: "-".join(map(clock, self.hours_on(i)))
            for i, day in enumerate(DAYS)
            if i >= self.first_day
        }
        return {
            "name": self.name,
            "city": self.town,
            "categories": ", ".join(self.goods),
            "hours": hours,
            self.draw.choice(("attributes", "amenities")): self.features
            | {"parking": self.parking, "ambience": self.moods},
            self.draw.choice(("stars", "average_rating")): self.stars,
        }

    def about_flags(
        self, flags: Flags, words: Callable[[list[str], list[str]], str], denies: bool = True
    ) -> Pair:
        """`words` makes a sentence of what there is and what there is not."""
        yes, no, unknown = (
            self.draw.sample(keys, len(keys))
            for keys in ([key for key in flags if flags[key] is v] for v in (True, False, None))
        )
        has = yes[: self.draw.randint(1, 3)]
        lacks = no[: self.draw.randint(0, 2)] if denies else []
        faults = [
            ([*has, unknown[0]], lacks, "unverifiable"),
            ([*has, no[-1]], [key for key in lacks if key != no[-1]], "contradicted"),
        ]
        if denies:
            faults.append((has, [*lacks, unknown[0]], "unverifiable"))
        if denies and len(has) > 1:
            faults.append((has[1:], [*lacks, has[0]], "contradicted"))
        wrong_has, wrong_lacks, label = self.draw.choice(faults)
        self.draw.shuffle(wrong_has)
        return words(has, lacks), words(wrong_has, wrong_lacks), label

    def about_features(self) -> Pair:
        offers = self.draw.choice(("offers", "provides", "also has", "features"))
        but = self.draw.choice(("but does not offer", "but not", "although it does not have"))

        def words(has: list[str], lacks: list[str]) -> str:
            rest = f", {but} {listed([FEATURES[key] for key in lacks], 'or')}" if lacks else ""
            return f"{self.subject} {offers} {listed([FEATURES[key] for key in has])}{rest}."

        return self.about_flags(self.features, words)

    def about_parking(self) -> Pair:
        form = self.draw.choice(("{} parking is available", "Visitors can use {} parking"))

        def words(has: list[str], lacks: list[str]) -> str:
            rest = f", but there is no {listed(lacks, 'or')} parking" if lacks else ""
            return form.format(listed(has)).capitalize() + rest + "."

        return self.about_flags(self.parking, words)

    def about_mood(self) -> Pair:
        form = self.draw.choice(("The atmosphere is {}.", "Its ambience is described as {}."))
        return self.about_flags(self.moods, lambda has, _: form.format(listed(has)), denies=False)

    def about_hours(self) -> Pair:
        """Each wording is true of some records and false of others, so that it tells nothing."""
        usual, late = (f"from {clock(a)} to {clock(b)}" for a, b in (self.usual, self.late))
        opens = f"{self.subject} {self.draw.choice(('is open', 'operates'))}"
        first = DAYS[self.first_day]
        always = ("every day", "every day of the week", "seven days a week", "daily")
        all_days = self.draw.choice(
            (*always, "Monday to Sunday") if self.first_day == 0 else ("Tuesday to Sunday",)
        )
        early_days = f"{first} to {DAYS[self.first_late_day - 1]}"
        late_days = listed(list(DAYS[self.first_late_day :]))
        same = f"{opens} {usual} {all_days}."
        varying = self.draw.choice(
            (
                f"{opens} {usual} {early_days}, with longer hours on {late_days}.",
                f"{opens} {usual} {early_days}, and {late} on {late_days}.",
                f"{opens} {all_days}, with hours that vary by day.",
            )
        )
        right, wrong = (varying, same) if self.has_late_days else (same, varying)
        if self.draw.random() < 0.25:
            wrong = f"{opens} {late} {early_days}."
        return right, wrong, "contradicted"

    def about_days(self) -> Pair:
        form = f"{self.subject} is open {{}}."
        week = form.format(self.draw.choice(("seven days a week", "every day", "daily")))
        most = form.format(self.draw.choice(("from Tuesday to Sunday", "six days a week")))
        if self.first_day == 1:
            return most, week, "unsupported"
        return week, f"{self.subject} is closed on {self.draw.choice(DAYS)}s.", "contradicted"

    def about_trade(self) -> Pair:
        form = self.draw.choice(
            (
                "{name} is a business located in {town} that offers {goods}.",
                "Located in {town}, {name} specializes in {goods}, and is rated {stars} stars.",
                "{name}, a local spot in {town} with a {stars}-star rating, offers {goods}.",
            )
        )
        goods = [good.lower() for good in self.goods]
        facts = {"name": self.name, "town": self.town, "goods": listed(goods), "stars": self.stars}
        faults = [
            ({"goods": listed([*goods[:2], self.other_good.lower()])}, "unverifiable"),
            ({"town": self.other_town}, "contradicted"),
        ]
        fault, label = self.draw.choice(faults)
        return form.format(**facts), form.format(**facts | fault), label


def rows_of(count: int) -> Iterator[dict[str, object]]:
    for number in range(count):
        place = Place(random.Random(number))
        kinds = (place.about_parking, place.about_mood, place.about_days, place.about_trade)
        about = place.draw.choice((*kinds, *[place.about_features] * 2, *[place.about_hours] * 3))
        right, wrong, label = about()
        row = {"evidence": [json.dumps(place.record())], "source": f"record-{number}"}
        for claim, verdict in ((right, "supported"), (wrong, label)):
            yield {"claim": claim, "label": verdict, **row}


if __name__ == "__main__":
    out = Path(sys.argv[1])
    out.parent.mkdir(exist_ok=True)
    out.write_text("".join(json.dumps(row) + "\n" for row in rows_of(int(sys.argv[2]))))
