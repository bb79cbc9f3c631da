# Every target installs what it needs under .deps/, so a fresh machine needs only git, make and curl.

BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
# `make bench B=NAME DATA=FOLDER ARGS="--size 100"`; docs/performance.md lists the names.
ARGS ?=
# Of each target of `make fuzz`.
FUZZ_SECONDS ?= 600
TOOLS := $(CURDIR)/.deps/build

export PATH := $(TOOLS)/bin:$(PATH)
export CARGO_HOME := $(CURDIR)/.deps/cargo
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_COMPILERCHECK := content
export CC := gcc
export CXX := g++
# Flags from an activated environment would point the build at other libraries.
unexport CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH CMAKE_ARGS LD_LIBRARY_PATH

# A benchmark's last line must be its own, also under `make -C`.
MAKEFLAGS += --no-print-directory

.PHONY: build configure binaries demo test test-trainers test-installs lint format bench install
.PHONY: package fixtures clean test-limits test-asan test-tsan fuzz

build: configure
	@cmake --build $(BUILD) --parallel $(JOBS) $(if $(TARGET),--target $(TARGET))

# Installed headers keep their old dates, so Ninja would not see that a dependency has changed.
configure:
	@scripts/install-env.sh build
	@cmp -s $(TOOLS)/.installed $(BUILD)/.installed || { \
	  rm -rf $(BUILD)/CMakeFiles $(BUILD)/CMakeCache.txt $(BUILD)/build.ninja && \
	  mkdir -p $(BUILD) && cp $(TOOLS)/.installed $(BUILD); }
	@$(if $(SANITIZE),scripts/install-env.sh sanitize)
	@test -f $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING \
	  -DCMAKE_PREFIX_PATH="$(TOOLS)" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
	  $(if $(SANITIZE),-DASSAY_SANITIZE=$(SANITIZE) --toolchain cmake/sanitize.cmake,-DCMAKE_BUILD_TYPE=Release)

demo: build
	$(BUILD)/bin/assay check examples/answer.md --against examples/sources

# A thread that spins while it waits would take the core of the suite beside it.
test: export KMP_BLOCKTIME := 0
test: build
	@scripts/install-env.sh test
	@scripts/install-env.sh python
	@scripts/install-page-tools.sh --browser
	@cmake --build $(BUILD) --parallel $(JOBS) --target tests
	@ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $(JOBS) \
	  --timeout $(if $(SANITIZE),3600,900) $(ARGS)

test-limits: build
	@scripts/install-env.sh python
	@ASSAY_PROGRAM=$(abspath $(BUILD))/bin/assay .deps/python/bin/pytest tests/limits

test-asan:
	@scripts/sanitized.sh build-address $(MAKE) test BUILD=build-address SANITIZE=address

test-tsan:
	@$(MAKE) build BUILD=build-thread SANITIZE=thread TARGET="assay async_test"
	@scripts/install-env.sh python
	@scripts/sanitized.sh build-thread ctest --test-dir build-thread --output-on-failure \
	  --no-tests=error --tests-regex '^(async|server|python)$$'

fuzz:
	@$(MAKE) build BUILD=build-address SANITIZE=address TARGET=assay-fuzz
	@JOBS=$(JOBS) scripts/fuzz.sh build-address $(FUZZ_SECONDS) $(ARGS)

test-trainers: build
	@scripts/install-env.sh peers
	@scripts/install-env.sh trainers
	@ASSAY_PROGRAM=$(abspath $(BUILD))/bin/assay .deps/trainers/bin/pytest tests/trainers
	@ASSAY_PROGRAM=$(abspath $(BUILD))/bin/assay .deps/peers/bin/pytest tests/peers

lint: configure
	@scripts/install-env.sh lint
	@scripts/install-page-tools.sh
	@cmake --build $(BUILD) --target build.ninja
	@scripts/lint.sh $(BUILD)

format:
	@scripts/install-env.sh build
	@scripts/install-env.sh lint
	@scripts/install-page-tools.sh
	@scripts/lint.sh --fix

bench:
	@test -f "bench/$(B).py" -a -d "$(DATA)" || \
	  { echo "Use make bench B=NAME DATA=FOLDER; docs/performance.md lists the names." >&2; exit 2; }
	@$(MAKE) build TARGET="assay assay-probe assay-rollout-probe" >&2
	@scripts/install-env.sh peers
	@ASSAY_BUILD=$(BUILD) .deps/peers/bin/python -m bench.$(B) --data "$(DATA)" $(ARGS)

binaries:
	@$(MAKE) build TARGET="assay libassay"

install: binaries
	@scripts/install.sh $(BUILD) "$(DESTDIR)$(PREFIX:~/%=$(HOME)/%)"

package: binaries
	@scripts/install-env.sh package
	@scripts/package.sh $(BUILD)

test-installs: package
	@scripts/install-env.sh python
	@scripts/try-installs.sh $(ARGS)

fixtures:
	@scripts/install-env.sh peers
	.deps/peers/bin/python tests/fixtures/make_fixtures.py
	.deps/peers/bin/python tests/fixtures/make_documents.py
	.deps/peers/bin/python tests/fixtures/make_decoders.py
	.deps/peers/bin/python tests/fixtures/make_checkers.py
	.deps/peers/bin/python tests/fixtures/make_metrics.py
	PYTHONPATH=python .deps/peers/bin/python tests/fixtures/make_training.py

clean:
	rm -rf $(BUILD) build-address build-thread dist
