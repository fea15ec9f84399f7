"""The package manifests of a repository."""
