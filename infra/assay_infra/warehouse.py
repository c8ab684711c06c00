"""Where the warehouse lives in AWS: a bucket, a Glue table for each view, and an Athena workgroup."""

from aws_cdk import Aws, Stack
from aws_cdk import aws_athena as athena
from aws_cdk import aws_glue as glue
from aws_cdk import aws_s3 as s3
from constructs import Construct

from assay.hosts.analytics.athena import FACTS, glue_table
from assay.warehouse.tables import HIVE_TYPES, TABLES, FactTable
from assay_infra.environment import Environment

RESULTS = "results"
RESULT_DAYS = 1
_PARQUET = "org.apache.hadoop.hive.ql.io.parquet"


class Warehouse(Construct):
    def __init__(self, scope: Construct, environment: Environment, bucket: s3.Bucket) -> None:
        super().__init__(scope, "Warehouse")
        self.name = f"assay_{environment.name}"
        self.bucket = bucket
        self.bucket_arn = Stack.of(self).export_value(bucket.bucket_arn, name=environment.named("warehouse-arn"))
        database = glue.CfnDatabase(self, "Database", catalog_id=Aws.ACCOUNT_ID, database_input={"name": self.name})
        for table in TABLES:
            self._table(table).node.add_dependency(database)
        workgroup = athena.CfnWorkGroup
        workgroup(
            self,
            "Workgroup",
            name=self.name,
            recursive_delete_option=True,
            work_group_configuration=workgroup.WorkGroupConfigurationProperty(
                enforce_work_group_configuration=True,
                publish_cloud_watch_metrics_enabled=True,
                bytes_scanned_cutoff_per_query=environment.query_limit_gb * 10**9,
                engine_version=workgroup.EngineVersionProperty(selected_engine_version="Athena engine version 3"),
                result_configuration=workgroup.ResultConfigurationProperty(
                    output_location=bucket.s3_url_for_object(f"{RESULTS}/"),
                    encryption_configuration=workgroup.EncryptionConfigurationProperty(encryption_option="SSE_S3"),
                ),
            ),
        )

    def _table(self, table: FactTable) -> glue.CfnTable:
        location, kind = self.bucket.s3_url_for_object(f"{FACTS}/{table.name}/"), glue.CfnTable
        columns = [kind.ColumnProperty(name=name, type=HIVE_TYPES[each]) for name, each in table.stored_columns.items()]
        return kind(
            self,
            table.name,
            catalog_id=Aws.ACCOUNT_ID,
            database_name=self.name,
            table_input=kind.TableInputProperty(
                name=glue_table(table.name),
                description=f"Files of the view {table.name}, some of them replaced. Read it with `assay query`.",
                table_type="EXTERNAL_TABLE",
                # A query names its partitions, so none has to be registered, and none can be out of a range.
                parameters={
                    "classification": "parquet",
                    "projection.enabled": "true",
                    "projection.segment.type": "injected",
                    "storage.location.template": location + "segment=${segment}/",
                },
                partition_keys=[kind.ColumnProperty(name="segment", type="string")],
                storage_descriptor=kind.StorageDescriptorProperty(
                    location=location,
                    columns=columns,
                    input_format=f"{_PARQUET}.MapredParquetInputFormat",
                    output_format=f"{_PARQUET}.MapredParquetOutputFormat",
                    serde_info=kind.SerdeInfoProperty(serialization_library=f"{_PARQUET}.serde.ParquetHiveSerDe"),
                ),
            ),
        )
