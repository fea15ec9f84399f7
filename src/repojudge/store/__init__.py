"""The record of evaluations, in SQL."""
