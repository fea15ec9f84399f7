-- Prefect keeps its own tables and migrations, apart from ours.
CREATE DATABASE prefect;
