"""Names with a part left off: Lincoln for Abraham Lincoln, Acme for Acme Corp."""

import numpy as np
import polars as pl

from seedbed.methods.text.fuller_names import is_like_a_place
from seedbed.methods.text.language import Language
from seedbed.methods.text.spans import MAX_TOKENS
from seedbed.methods.text.terms import TRAITS, Terms

_LEAST_SHARE_OF_NAMESAKES = 0.6
_LEAST_SHARE_OF_SHORT = 0.02
_PLAIN_NAME = r"^(?:(?:\p{Lu}\. ?|\p{Lu}'?\p{Lu}?\p{Ll}\p{L}*[ -]))+\p{Lu}'?\p{Lu}?\p{Ll}\p{L}*$"
"""Capitalised words and initials. What stands before a code is seldom part of its name."""


def sure_short_names(terms: Terms, language: Language) -> pl.DataFrame:
    """The ids `short` and `full` of the names that documents shorten beyond reasonable doubt.

    A document that has "New Mexico" and then "Mexico" looks like one that has "Karl Marx" and
    then "Marx", and one that has "Pat Nixon" may go on about another Nixon. So the full name must
    be the usual one with this ending, and the short one must not behave like a place or a noun.
    """
    short = np.flatnonzero(terms.full_names >= 0)
    full = terms.full_names[short]
    longer = np.flatnonzero(terms.suffixes >= 0)
    endings = terms.suffixes[longer]
    for _ in range(MAX_TOKENS):
        endings = np.where(terms.suffixes[endings] >= 0, terms.suffixes[endings], endings)
    namesakes = np.bincount(endings, terms.counts[longer], len(terms.counts))[short]

    determined = terms.traits[:, TRAITS.index("determined")]
    prefix = terms.prefixes[full]
    first_word = terms.texts.gather(full).str.extract(r"^(\w+)").str.to_lowercase()
    sure = terms.counts[full] >= _LEAST_SHARE_OF_NAMESAKES * namesakes
    sure &= terms.counts[full] >= _LEAST_SHARE_OF_SHORT * terms.counts[short]
    sure &= terms.texts.gather(full).str.contains(_PLAIN_NAME).to_numpy()
    sure &= terms.families[short] == short
    sure &= ~is_like_a_place(terms)[short]
    sure &= ~first_word.is_in([*language.name_qualifiers, *language.stop_words]).to_numpy()
    # "the Roman ..." shows that Roman is an adjective, which narrows a name, unlike a first name.
    sure &= (prefix < 0) | (determined[prefix] < 0.2)
    return pl.DataFrame({"short": short[sure], "full": full[sure]}).cast(pl.Int64)


def company_parts(name: pl.Expr, language: Language) -> tuple[pl.Expr, pl.Expr]:
    """A name without its legal form, and that form in one spelling. Null if it has none."""
    forms = {
        spelling: form.split("/")[0]
        for form in language.company_suffixes
        for spelling in form.split("/")
    }
    # The last word only, and not in lower case after a lower-case word, as in "drug company".
    parts = name.str.extract_groups(r"^(.*\p{Lu}.*?),?(?: &| and)? ((?:\p{L}\.?){2,12})$")
    last = parts.struct[1]
    plain = last.str.to_lowercase().str.replace_all(".", "", literal=True)
    form = plain.replace_strict(forms, default=None, return_dtype=pl.String)
    loose = plain.is_in(language.loose_company_suffixes)
    form = pl.when(loose | ~last.str.contains(r"^\p{Lu}\p{Ll}$")).then(form)  # Ag is silver.
    form = pl.when(~loose | last.str.contains(r"^\p{Lu}")).then(form)
    return pl.when(form.is_not_null()).then(parts.struct[0]), form
