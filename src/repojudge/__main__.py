import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # `python -m` puts the current folder first, and it may be the repository under evaluation

    from repojudge.cli.main import main

    main()
