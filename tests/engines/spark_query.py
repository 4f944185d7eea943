"""spark_query.py TABLE RESULT DAY_TYPE: runs the query on standard input in local mode, for tests/cli/test_sql.cpp."""
import sys
import tempfile

from pyspark.sql import SparkSession

DAY = "TIMESTAMP" if sys.argv[3] == "TIMESTAMPTZ" else "DATE"
SCHEMA = ("id STRING, score DOUBLE, single FLOAT, percent STRING, logit DOUBLE, label INT, word STRING, sign FLOAT, "
          f"day {DAY}, w FLOAT, flag STRING, `it's \"a``;\\` STRING")

with tempfile.TemporaryDirectory() as warehouse:
    spark = (SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
             .config("spark.driver.host", "127.0.0.1").config("spark.sql.warehouse.dir", warehouse)
             .config("spark.sql.shuffle.partitions", "3").config("spark.sql.session.timeZone", "Pacific/Auckland")
             .getOrCreate())
    spark.read.csv(sys.argv[1], schema=SCHEMA, header=True, escape='"').createOrReplaceTempView("cases")
    spark.sql(sys.stdin.read()).repartition(3).write.csv(sys.argv[2], header=True, escape='"')
