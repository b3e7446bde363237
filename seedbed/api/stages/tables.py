"""The last stage: the stream of words, and the DuckDB tables."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from seedbed.api.index import Index, Summary
from seedbed.api.stages.job import Job
from seedbed.api.stages.spellings import floor_of
from seedbed.api.stages.words import Extent, shard_words
from seedbed.methods.features.keys import describe
from seedbed.methods.features.weights import WEIGHT_STEP
from seedbed.methods.text.stream import Stream, narrow
from seedbed.methods.text.terms import TRAITS
from seedbed.storage.bundles import load_bundle, load_field, save_bundle
from seedbed.storage.index_database import write_database
from seedbed.storage.schema.abbreviations import ABBREVIATIONS
from seedbed.storage.schema.index import FEATURE_WEIGHTS, FEATURES, TERMS, VARIANTS

_ROWS_PER_BATCH = 4_000_000


def finish_index(job: Job, part: int) -> None:
    (_write_tables, _write_stream)[part](job)


def _write_stream(job: Job) -> None:
    extent = load_bundle(job.work / "extent", Extent)
    shards = []
    for shard in job.shards:
        tokens, ids = shard_words(job, shard)
        starts = np.cumsum(tokens.lengths, dtype=np.int64) - tokens.lengths + extent.offsets[shard]
        narrowed, *rare = narrow(ids, extent.offsets[shard])
        shards.append((narrowed, tokens.spaced, *rare, starts, tokens.documents))
    ids, spaced, *rest = map(np.concatenate, zip(*shards, strict=True))
    save_bundle(job.index / "stream", Stream(ids, np.packbits(spaced), *rest))
    documents = pl.scan_parquet(job.work / "tables" / "documents.parquet", glob=False)
    summary = Summary(
        name=job.corpus,
        language=job.options.language,
        documents=documents.select(pl.len()).collect().item(),
        words=extent.words,
        terms=len(Index(job.index).terms.counts),
        floor=floor_of(job),
        sources=documents.select("source", "row", "title").collect(),
    )
    save_bundle(job.index / "summary", summary)


def _write_tables(job: Job) -> None:
    write_database(job.index, job.corpus, _batches(job), job.options.memory_gb / 2)


def _batches(job: Job) -> Iterator[tuple[str, pl.DataFrame]]:
    """The rows of every table, a few million at a time."""
    for path in sorted((job.work / "tables").iterdir()):
        if path.suffix == ".parquet":
            yield path.stem, pl.read_parquet(path, glob=False)
    index = Index(job.index)
    yield ABBREVIATIONS.name, index.abbreviations.rows
    terms = index.terms
    columns = {"term": terms.texts, "count": terms.counts}
    is_name = terms.traits[:, TRAITS.index("name")] > 0
    yield TERMS.name, pl.DataFrame(columns | {"is_name": is_name}).with_row_index("term_id")
    variants = index.variants.rows.sort("term", "count", "variant", descending=[False, True, False])
    yield VARIANTS.name, variants.with_columns(term=terms.texts.gather(variants["term"]))

    first_id = 0
    for name in index.views:
        view = Index(job.index).views[name]  # A new mapping, so the last view's pages are let go.
        counts = load_field(job.work / "pair_counts" / name / "counts.npy")
        marks = np.arange(0, len(counts), _ROWS_PER_BATCH)
        bounds = [*np.unique(np.searchsorted(view.feature_starts, marks)), len(view.keys)]
        for start, stop in zip(bounds, bounds[1:], strict=False):
            ids = np.arange(start, stop, dtype=np.int32) + first_id
            context = describe(name, view.keys[start:stop], index.vocabulary.words, terms.texts)
            totals = view.feature_totals[start:stop]
            features = pl.DataFrame({"feature_id": ids, "context": context, "count": totals})
            yield FEATURES.name, features.with_columns(view=pl.lit(name))
            pairs = slice(view.feature_starts[start], view.feature_starts[stop])
            weights = {
                "feature_id": np.repeat(ids, np.diff(view.feature_starts[start : stop + 1])),
                "term_id": view.feature_columns[pairs],
                "count": counts[pairs],
                "weight": view.feature_weights[pairs] * np.float32(WEIGHT_STEP),
            }
            yield FEATURE_WEIGHTS.name, pl.DataFrame(weights)
        first_id += len(view.keys)
