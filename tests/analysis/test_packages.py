from importlib import resources


def test_no_package_imports_its_own_modules():
    """Rules import these from forty threads, and Python can deadlock on a package that does. Syntax is loaded first."""
    root = resources.files("repojudge.analysis")
    packages = [path for path in root.rglob("__init__.py") if "syntax" not in path.relative_to(root).parts]
    assert packages
    assert [path.parent.name for path in packages if "\nfrom repojudge.analysis." in path.read_text()] == []
