# Tests every change, and publishes the book from main. See book/instructors-copy.md.
name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: |
            requirements.txt
            tools/requirements-extra.txt
      # This installs nbgrader, without which the grading tests are skipped.
      - run: make assignments
      - run: make test
      - id: pages
        if: github.event_name != 'pull_request'
        uses: actions/configure-pages@v5
      - run: make kit
        env:
          COURSE_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
          COURSE_SITE: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  # Binder and Colab open notebooks from a repository, so the learner's copies get a branch.
  learners:
    needs: deploy
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: github-pages
      - env:
          REMOTE: https://x-access-token:${{ github.token }}@github.com/${{ github.repository }}
        run: |
          mkdir site && tar -xf artifact.tar -C site
          python3 -m zipfile --extract site/downloads/one-run-is-not-a-result.zip .
          cd one-run-is-not-a-result
          cp -r ../site/_sources/lessons colab
          git init --quiet --initial-branch learners && git add .
          git -c user.name=workflow -c user.email= commit --quiet --message "The learner's copies"
          git push --quiet --force "$REMOTE" learners

  deploy:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
