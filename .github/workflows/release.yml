# A tag such as v0.1.0 builds and publishes a release. Started by hand, this only builds one.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  packages:
    strategy:
      matrix:
        # Old systems, since a wheel promises none older than its builder.
        include:
          - { os: ubuntu-22.04, platform: linux-x86_64 }
          - { os: ubuntu-22.04-arm, platform: linux-arm64 }
          - { os: macos-15, platform: macosx-arm64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          # The clusters' version, which a job's Java must match.
          java-version: 17
          cache: maven
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: ./mvnw -B verify
      - name: Build the wheels, and try them in new environments
        run: |
          pip install --constraint python/tests/requirements.txt nbclient pillow pyarrow pytest
          python -m pytest -q python/engine
      - name: Gather the wheels that were tried, and the tar
        run: |
          mkdir dist
          cp target/wheels/*.whl dist
          # Each platform builds the same reader, and one copy is enough.
          [[ ${{ matrix.platform }} == linux-x86_64 ]] || rm dist/framemill-*.whl
          name=$(./framemill --version | tr ' ' -)
          cp "target/$name.tar" "dist/$name-${{ matrix.platform }}.tar"
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.platform }}
          path: dist

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: templates/dataflow/images framemill worker
      - run: docker save framemill/worker | gzip > framemill-worker-image.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: image
          path: framemill-worker-image.tar.gz

  publish:
    if: github.event_name == 'push'
    needs: [packages, image]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Check that the packages have the tag's version, and this repository's address
        run: |
          test -f "dist/framemill-${GITHUB_REF_NAME#v}-py3-none-any.whl"
          for file in python/pyproject.toml python/engine/pyproject.toml; do
            grep -Fx "Source = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\"" "$file"
          done
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "CHANGELOG.md has the changes, and any upgrade steps." dist/*
        env:
          GH_TOKEN: ${{ github.token }}

  # A job of its own, so that it can be run again alone.
  index:
    needs: publish
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: packages-*
          path: dist
          merge-multiple: true
      - run: mkdir engine reader && mv dist/framemill_engine-*.whl engine && mv dist/*.whl reader
      # The engine goes first, since the reader's extra depends on it.
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: engine
          skip-existing: true
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: reader
          skip-existing: true
