# Every target installs what it needs under .deps/, so a fresh machine needs only git, make and curl.

BUILD ?= build
JOBS ?= $(shell nproc)
TOOLS := $(CURDIR)/.deps/build

export PATH := $(TOOLS)/bin:$(PATH)
export CARGO_HOME := $(CURDIR)/.deps/cargo
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_COMPILERCHECK := content
export CC := gcc
export CXX := g++
# Flags from an activated environment would point the build at other libraries.
unexport CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH CMAKE_ARGS LD_LIBRARY_PATH

.PHONY: build configure demo test lint format bench package clean

build: configure
	@cmake --build $(BUILD) --parallel $(JOBS) $(if $(TARGET),--target $(TARGET))

configure:
	@scripts/install-env.sh build
	@test -f $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING \
	  -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$(TOOLS)" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
