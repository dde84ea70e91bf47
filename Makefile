# build/ has the shape of an install prefix: bin/ and lib/rbi/. See docs/develop/architecture.md.
VERSION := 0.2.0
PYTHON ?= /usr/bin/python3
CFLAGS ?= -O2 -g

MAKEFLAGS += --no-builtin-rules --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))
# These remove build/ or start a make of their own, so goals named beside them take turns.
ifneq ($(filter clean demo test test-programs,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all demo test test-unit test-e2e test-llama lint format packages check-packages clean

all: product build/test/run-confined

demo: packages
	@$(MAKE) all
	@examples/demo build/bin/rbi

packages:
	@packaging/system-packages

check-packages:
	@packaging/system-packages --check

clean:
	rm -rf build

include packaging/make/compile.mk
include packaging/make/runtime.mk
include packaging/make/checks.mk
include packaging/make/install.mk
include packaging/make/manual.mk
include packaging/make/container.mk
include $(wildcard */rules.mk packaging/make/fuzz.mk)
