"""What the warehouse needs of a host: its changed rows, a place for Parquet files, and a SQL engine."""
