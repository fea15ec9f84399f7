"""Follows a rule's values again only if an edit can have changed where they come from.

A flow's work is decided by what it reads of its `Project`. That is kept with the origins that it found. The next run
compares each of those nodes in the edited files and makes each of those lookups again, so a new caller or writer in
any file is seen. If all agree, the origins hold, once their lines and nodes are moved along with the edit.
"""
