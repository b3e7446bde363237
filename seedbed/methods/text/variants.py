"""Group spellings into terms: case, hyphens, accents and plurals share one row."""

import polars as pl

from seedbed.methods.text.language import Language
from seedbed.methods.text.respelling import is_respelled, spelling_key
from seedbed.methods.text.spelling import folded


def singular_keys(spellings: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Each guess at the singular of the columns `variant` and `key`, likeliest first.

    Returns the rows that have a plural ending, with the guess in a column `singular`.
    """
    guesses = []
    last_word = pl.col("variant").str.extract(r"(\w+)$").str.to_lowercase()
    spellings = spellings.filter(~last_word.is_in(language.not_plurals))
    for plural, singular in language.plurals:
        ends = pl.col("variant").str.ends_with(plural) & ~pl.col("variant").str.contains("(ss|'s)$")
        guess = pl.col("key").str.strip_suffix(plural) + singular
        guesses.append(spellings.filter(ends).with_columns(singular=guess))
    return pl.concat(guesses).filter(pl.col("singular").str.len_chars() >= 3)


def group_variants(spellings: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Add `key`, `plural`, `family` and `group` to spellings, keeping their order.

    Takes the columns variant, count, length (in tokens), capital (the last word is capitalised)
    and code (it is an acronym or has digits). Spellings of one `group` are one term.
    Those of one `family` may be different terms (Turkey, turkey), but a list shows only one.
    """
    frame = spellings.with_row_index("row").with_columns(key=folded(pl.col("variant")))
    count, key = pl.col("count"), pl.col("key")
    # Only a single word's case can mark a sense, and only when both casings are in real use.
    phrase = (pl.col("length") > 1) | pl.col("variant").str.contains(r"[\d-]")
    upper = count.filter("capital").sum().over("key")
    lower = count.filter(~pl.col("capital")).sum().over("key")
    mostly_lower = ((upper < 0.1 * lower) & ~pl.col("code")) | (phrase & (lower >= upper))
    mostly_upper = (lower < 0.02 * upper) | (phrase & (upper > lower))
    frame = frame.with_columns(
        name=pl.when("capital").then(~mostly_lower).otherwise(mostly_upper),
    )
    # Short acronyms stay apart from names and from each other: AIDS and Aids, EGFR and eGFR.
    short = pl.col("name") & pl.col("code") & ~phrase & (key.str.len_chars() <= 5)
    frame = frame.with_columns(
        acronym=pl.when(short).then(pl.col("variant").str.contains(r"^\p{Lu}"))
    )

    nouns = frame.group_by("key", "name").agg(uses=count.sum())
    singulars = (
        singular_keys(frame, language)
        .join(nouns, left_on=["singular", "name"], right_on=["key", "name"], maintain_order="left")
        .filter(pl.col("uses") >= 0.01 * count)
        .unique("row", keep="first", maintain_order=True)
    )
    frame = frame.join(singulars["row", "singular"], "row", "left", maintain_order="left")
    family = pl.coalesce("singular", "key")
    # A name's final s may be its own (Williams, Giants), so it joins the family but not the term.
    folds = ~pl.col("name") | pl.col("code") | language.nouns_are_capitalised
    stem = pl.when(folds).then(family).otherwise(key)
    frame = frame.with_columns(
        plural=pl.col("singular").is_not_null(),
        family=pl.col("row").min().over(family),
        group=pl.col("row").min().over(stem, "name", "acronym"),
    )
    return _with_respellings(frame, language).drop("row", "singular", "acronym")


def _with_respellings(frame: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Join the family of sulphur to that of sulfur."""
    variant = pl.col("variant")
    respelled = frame.filter(~pl.col("name"), is_respelled(variant, language))
    standard = frame.select("key", standard="family")
    pairs = respelled.select("family", key=spelling_key(variant, language)).join(standard, "key")
    pairs = pairs.group_by("family").agg(pl.col("standard").min())
    return frame.with_columns(pl.col("family").replace(pairs["family"], pairs["standard"]))
