"""Follows a value backwards, across functions and files, to every place that it can come from.

A function's summary is the origins of what it returns, and of the state in which it leaves its parameters, in terms of
those parameters. A call fills them in with its own arguments, so one caller's data never reaches another's result.
Whatever cannot be followed is an `unknown` origin: losing track of a value never makes it safe.
"""
