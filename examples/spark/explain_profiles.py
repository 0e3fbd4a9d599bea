"""Runs `explain` over many profiles, and writes a table with a row for each finding.

    spark-submit explain_profiles.py 's3://bucket/jobs/*/plugins/profile/*' findings.parquet

Each match of the pattern is one profile: a file, or the folder of a run. The executors need the
package `tracelane`, and whatever fsspec needs for that kind of URL.
"""

from __future__ import annotations

import sys

import fsspec
from pyspark.sql import SparkSession

import tracelane

SCHEMA = (
    "profile string, healthy boolean, step_ms double, "
    "code string, cost_ms double, summary string, advice string"
)
PROFILES_PER_TASK = 20

Row = tuple[str, bool | None, float | None, str | None, float | None, str, str | None]


def rows_of(url: str) -> list[Row]:
    """A profile with no finding gets one row, and one that cannot be read a row with its error."""
    try:
        with tracelane.open(url) as trace:
            explanation = trace.explain()
    except tracelane.TracelaneError as error:
        return [(url, None, None, f"error:{error.code}", None, error.message, None)]
    verdict = (url, explanation.healthy, explanation.step_ms)
    rows: list[Row] = [
        (*verdict, finding.code, finding.cost_ms, finding.summary, finding.advice)
        for finding in explanation.findings
    ]
    return rows or [(*verdict, None, None, explanation.summary, None)]


def main(pattern: str, output: str) -> None:
    system, path = fsspec.core.url_to_fs(pattern)
    urls = [system.unstrip_protocol(match) for match in system.glob(path)]
    if not urls:
        sys.exit(f"Nothing matches {pattern}")
    spark = SparkSession.builder.appName("tracelane").getOrCreate()
    tasks = spark.sparkContext.parallelize(urls, len(urls) // PROFILES_PER_TASK + 1)
    spark.createDataFrame(tasks.flatMap(rows_of), SCHEMA).write.parquet(output)
    spark.read.parquet(output).groupBy("code").count().orderBy("count", ascending=False).show()


if __name__ == "__main__":
    main(*sys.argv[1:])
