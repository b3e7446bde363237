"""Other names for the same thing: long forms of abbreviations, and proposed merges."""

import numpy as np
import polars as pl

from seedbed.api.finding import Finder
from seedbed.api.index import Index
from seedbed.methods.arrays import Ints
from seedbed.methods.text.abbreviations import without_plural
from seedbed.methods.text.language import Language
from seedbed.methods.text.respelling import is_respelled, spelling_key
from seedbed.methods.text.short_names import company_parts, is_like_a_place, sure_short_names
from seedbed.methods.text.spelling import fold_all, folded
from seedbed.methods.text.terms import TRAITS

_TEXT, _ID, _PLACE = pl.col("text"), pl.col("id"), pl.col("place")
_LEAST_SHARE_WITH_SUFFIX = 0.005
_LEAST_SHARE_DEFINED = 0.02
_LEAST_LIKENESS_OF_CASINGS = 0.15


def long_forms(finder: Finder, terms: list[str]) -> pl.DataFrame:
    """What the text defines each term as: term, long_form and count, the most frequent first."""
    rows = _definitions(finder.index, _given(finder, terms))
    rows = rows.group_by("place", "text", "long_form").agg(pl.col("count").sum())
    rows = rows.sort("place", -pl.col("count"), "long_form")
    return rows.select(_TEXT.alias("term"), "long_form", "count")


def propose_merges(finder: Finder, terms: list[str]) -> pl.DataFrame:
    """Pairs of a given term and another name for it, which is given too or is in the corpus.

    Each proposer returns place (in `terms`), alias and reason. Two given terms make one row,
    under the earlier one.
    """
    given = _given(finder, terms)
    proposers = (_spellings, _casings, _companies, _short_names, _abbreviations)
    pairs = pl.concat(propose(finder, given)["place", "alias", "reason"] for propose in proposers)

    # An alias from the corpus may be a given term under another of its variants.
    pairs = pairs.with_columns(id=pl.Series(_ids(finder, pairs["alias"])))
    known = given.filter(_ID >= 0).unique("id", keep="first").select("id", same_term="place")
    unknown = given.unique("key", keep="first").select("key", same_key="place")
    pairs = (
        pairs.with_columns(key=pl.when(_ID < 0).then(_key(pl.col("alias"), finder.index.language)))
        .join(given.select(alias="text", same_text="place"), "alias", "left", maintain_order="left")
        .join(known, "id", "left", maintain_order="left")
        .join(unknown, "key", "left", maintain_order="left")
        .with_columns(other=pl.coalesce("same_text", "same_term", "same_key"))
        .filter(pl.col("other").ne_missing(_PLACE))
    )
    texts, other = pl.lit(given["text"]), pl.col("other")
    first, second = pl.min_horizontal(_PLACE, other), pl.max_horizontal(_PLACE, other)
    rows = pairs.select(
        place=first,
        term=texts.gather(first),
        alias=pl.when(other.is_null()).then("alias").otherwise(texts.gather(second)),
        reason="reason",
    )
    rows = rows.unique(["term", "alias"], keep="first", maintain_order=True)
    return rows.sort("place", "alias").drop("place")


def _key(text: pl.Expr, language: Language) -> pl.Expr:
    """Folding alone would join IL-1.2 with IL-12, and CD4- with CD4."""
    marked = text.str.replace_all(r"(\d)[^\w]+(\d)", "${1}#${2}").str.replace(r"[-−'′*]$", "#")
    return spelling_key(marked, language)


def _ids(finder: Finder, texts: pl.Series) -> Ints:
    """Term ids as for seeds, but no title is dropped: General Electric is not Electric."""
    ids = finder.ids(texts.to_list()).astype(np.int64)
    found = np.flatnonzero(ids >= 0)
    own, matched = texts.gather(found), finder.index.terms.texts.gather(ids[found])
    ids[found[(fold_all(own).str.head(2) != fold_all(matched).str.head(2)).to_numpy()]] = -1
    return ids


def _given(finder: Finder, terms: list[str]) -> pl.DataFrame:
    """The distinct terms: place, text, id (or -1) and key."""
    index = finder.index
    texts = pl.Series(terms, dtype=pl.String).unique(maintain_order=True)
    ids = _ids(finder, texts)
    is_name = index.terms.traits[ids[ids >= 0], TRAITS.index("name")] > 0
    named = np.zeros(len(ids), bool)
    named[ids >= 0] = is_name
    frame = pl.DataFrame({"text": texts, "id": ids})
    # A list in title case has Oedema, whose capital does not make it a name.
    cased = pl.when(pl.Series(named)).then(_TEXT).otherwise(_TEXT.str.to_lowercase())
    return frame.with_columns(key=_key(cased, index.language)).with_row_index("place")


def _corpus_terms(index: Index) -> pl.DataFrame:
    terms = pl.DataFrame({"text": index.terms.texts, "count": index.terms.counts})
    return terms.with_columns(id=pl.int_range(pl.len()))


def _spellings(finder: Finder, given: pl.DataFrame) -> pl.DataFrame:
    index, language = finder.index, finder.index.language
    terms = _corpus_terms(index)
    _, rows = index.variants.with_keys(given["key"])
    standard = index.variants.rows["term"].gather(rows).cast(pl.Int64)
    others = terms.filter(is_respelled(_TEXT, language) | _ID.is_in(standard.implode()))
    others = others.select(alias="text", other="id", key=_key(_TEXT, language))

    same_letters = folded(_TEXT) == folded(pl.col("alias"))
    in_corpus = given.join(others, "key").filter(~same_letters)
    first = given.unique("key", keep="first").select("key", alias="text", other="id")
    # With the same letters, two terms of the corpus are two senses: Turkey and turkey.
    senses = same_letters & (pl.col("other") != _ID)
    cased = _TEXT.str.to_lowercase() == pl.col("alias").str.to_lowercase()
    in_list = given.join(first, "key").filter(~senses, ~cased)
    hyphens = [pl.col(side).str.replace_all(r"[-‐–\s]", "") for side in ("text", "alias")]
    hyphenated = hyphens[0].str.to_lowercase() == hyphens[1].str.to_lowercase()
    reason = pl.when(hyphenated).then(pl.lit("hyphenation")).otherwise(pl.lit("spelling"))
    return pl.concat([in_list, in_corpus]).with_columns(reason=reason)


def _casings(finder: Finder, given: pl.DataFrame) -> pl.DataFrame:
    """Headings make Prednisone a term beside prednisone. Two senses share few documents."""
    terms, documents = finder.index.terms, finder.index.views["documents"]
    known = given.filter(_ID >= 0)
    own = known["id"].to_numpy()
    usual = terms.families[own]
    likeness = documents.unit_rows(own).multiply(documents.unit_rows(usual)).sum(axis=1)
    pairs = known.with_columns(alias=terms.texts.gather(usual), reason=pl.lit("letter case"))
    alike = (own != usual) & (likeness >= _LEAST_LIKENESS_OF_CASINGS)
    return pairs.filter(alike).filter(pl.col("alias") == _TEXT.str.to_lowercase())


def _companies(finder: Finder, given: pl.DataFrame) -> pl.DataFrame:
    index, language = finder.index, finder.index.language
    terms = _corpus_terms(index)
    own = given.select("place", "text", "id")
    suffixes = [" " + s for form in language.company_suffixes for s in form.split("/")]
    dotless = _TEXT.str.replace_all(".", "", literal=True)
    others = terms.filter(dotless.str.contains_any(suffixes, ascii_case_insensitive=True))
    base, form = company_parts(_TEXT, language)
    names = pl.concat([own, others], how="diagonal").with_columns(base=base, form=form)
    suffixed = names.drop_nulls("form").with_columns(key=folded(pl.col("base")))
    listed = suffixed.drop_nulls("place")
    aliases = suffixed.select("key", "form", "count", alias="text", listed=_PLACE.is_not_null())
    loose = pl.col("form").is_in(language.loose_company_suffixes)

    # Acme Corp and Acme Corporation
    same_form = listed.join(aliases, ["key", "form"])
    # Acme in the list, and Acme Corp. Japan is not Japan Inc: the suffix must be in real use.
    bare = names.filter(
        _PLACE.is_not_null(), pl.col("form").is_null(), _TEXT.str.contains(r"\p{Lu}")
    )
    usage = terms.select("id", count_bare="count", a_place=pl.Series(is_like_a_place(index.terms)))
    bare = bare.select("place", "id", key=folded(_TEXT)).join(usage, "id", "left")
    bare = bare.join(aliases, "key")
    in_use = pl.col("count") >= _LEAST_SHARE_WITH_SUFFIX * pl.col("count_bare").fill_null(0)
    bare = bare.filter(pl.col("listed") | (in_use & ~loose & pl.col("a_place").ne_missing(True)))
    # Acme Corp in the list, and Acme in the corpus as a name.
    stripped = listed.filter(~loose)
    ids = finder.ids(stripped["base"].to_list())
    named = terms.filter(index.terms.traits[:, TRAITS.index("name")] > 0)
    stripped = stripped.select("place", "key", id=pl.Series(ids, dtype=pl.Int64)).join(named, "id")
    stripped = stripped.filter(pl.col("key") == folded(_TEXT)).rename({"text": "alias"})
    pairs = pl.concat(frame["place", "alias"] for frame in (same_form, bare, stripped))
    return pairs.with_columns(reason=pl.lit("company suffix"))


def _short_names(finder: Finder, given: pl.DataFrame) -> pl.DataFrame:
    terms = finder.index.terms
    names = sure_short_names(terms, finder.index.language)
    both_ways = pl.concat(
        [names.select(id="short", other="full"), names.select(id="full", other="short")]
    )
    pairs = given.join(both_ways, "id")
    return pairs.with_columns(alias=terms.texts.gather(pairs["other"]), reason=pl.lit("short name"))


def _abbreviations(finder: Finder, given: pl.DataFrame) -> pl.DataFrame:
    index = finder.index
    rows = index.abbreviations.rows.with_columns(short=_short_key(pl.col("abbreviation")))
    rows = rows.with_columns(key=_key(pl.col("long_form").str.to_lowercase(), index.language))
    rows = rows.filter(pl.col("key").n_unique().over("short") == 1)
    rows = rows.sort(-pl.col("count"), "abbreviation").unique("short", keep="first")
    # Two letters stand for many things, so one definition does not speak for many mentions.
    brief = rows.filter(pl.col("short").str.len_chars() == 2)
    ids = finder.ids(brief["abbreviation"].to_list())
    mentions = np.where(ids >= 0, np.append(index.terms.counts, 0)[ids], 0)
    doubtful = brief.filter(pl.col("count") < pl.Series(_LEAST_SHARE_DEFINED * mentions))
    rows = rows.join(doubtful, "short", "anti")

    defined = _definitions(index, given).filter(pl.col("short").n_unique().over("place") == 1)
    spelled_out = defined["place", "short"].join(rows, "short").select("place", alias="long_form")
    lower = given.select("place", key=_key(_TEXT.str.to_lowercase(), index.language))
    plurals = pl.concat([lower, lower.with_columns(pl.col("key") + "s")])
    # One writer's shorthand for a single word, such as CTRL for control, is no name for it.
    established = (pl.col("count") > 1) | pl.col("long_form").str.contains("[ -]")
    shortened = plurals.join(rows.filter(established), "key").select("place", alias="abbreviation")
    return pl.concat([spelled_out, shortened]).with_columns(reason=pl.lit("abbreviation"))


def _short_key(abbreviation: pl.Expr) -> pl.Expr:
    """G-CSF and GCSF are one abbreviation, but Ca and CA are two."""
    return without_plural(abbreviation).str.replace_all(r"[-.\s]", "")


def _definitions(index: Index, given: pl.DataFrame) -> pl.DataFrame:
    """The given terms' rows of the abbreviations. "bmi" has those of BMI, if that is its term."""
    rows = index.abbreviations.rows.with_columns(short=_short_key(pl.col("abbreviation")))
    usual = _corpus_terms(index).select("id", usual="text")
    typed = _short_key(_TEXT)
    short = pl.when(typed.is_in(rows["short"].implode())).then(typed)
    shorts = given.join(usual, "id", "left").select(
        "place", "text", short=short.otherwise(_short_key(pl.col("usual")))
    )
    return shorts.join(rows, "short")
