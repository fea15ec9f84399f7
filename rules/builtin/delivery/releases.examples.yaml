examples:
  - name: no changelog, and a constant that was left behind
    files:
      pyproject.toml: |
        [project]
        name = "shop"
        version = "1.3.0"
      src/shop/__init__.py: __version__ = "1.2.0"
      src/shop/history.py: entries = []
    expect: {changelog: fail, versions-agree: {status: fail, at: [src/shop/__init__.py:1]}}
  - name: a released version with no entry
    files:
      package.json: '{"name": "shop", "version": "2.1.0"}'
      index.js: module.exports = 1;
      CHANGELOG.md: |
        # Changelog
        ## [2.0.0] - 2025-03-01
    expect: {changelog: pass, versions-agree: {status: fail, at: [CHANGELOG.md:2]}}
  - name: a changelog that runs ahead, and says so
    files:
      pyproject.toml: |
        [project]
        name = "shop"
        version = "1.2"
      shop/__init__.py: __version__ = "1.2.0"
      CHANGES.rst: |
        1.3.0 (unreleased)
        ------------------

        1.2.0 (2025-03-01)
        ------------------
    expect: {changelog: pass, versions-agree: pass}

  - name: a tag publishes the package
    files:
      package.json: '{"name": "shop-client", "version": "2.1.0"}'
      .github/workflows/publish.yml: |
        on:
          push:
            tags: ["v*"]
        jobs:
          publish:
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v4
              - run: npm ci && npm publish --provenance
    expect: {repeatable: pass}
  - name: written steps whose script is there
    files:
      RELEASING.md: &steps |
        1. Set the version in pom.xml and merge it.
        2. Run `scripts/publish.sh` with the team's registry token in MAVEN_TOKEN.
      pom.xml: &pom <project><artifactId>shop</artifactId><version>1.4.0</version></project>
      scripts/publish.sh: mvn -B deploy
    expect: {repeatable: pass}
  - name: written steps whose script is gone
    files:
      RELEASING.md: *steps
      pom.xml: *pom
      scripts/format.sh: mvn spotless:apply
    expect: {repeatable: fail}
  - name: one machine can release
    files:
      README.md: |
        # shop
        Install it with `pip install shop`.

        ## Releases
        Ask the original author. The build script and the upload key are on their laptop.
      pyproject.toml: |
        [project]
        name = "shop"
        version = "1.2.0"
    expect: {repeatable: fail}
