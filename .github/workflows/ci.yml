name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    # Debian packages Chromium itself, where Ubuntu has only a snap. The tests of deploy/aws make a network namespace.
    container:
      image: debian:12
      options: --init --cap-add SYS_ADMIN --shm-size 1g
    timeout-minutes: 30
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git curl bzip2 maven default-jdk-headless procps
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
