"""Facts about verdicts and spending, for SQL to count: DuckDB on a laptop, Athena in AWS.

The warehouse is derived from the items, holds no conversation text, and can be made again at any time. Nothing else
writes to it. The database logs which rows change, and `compaction` copies those rows into Parquet files. Readers take a
`snapshot.Snapshot`.
"""
