# Tests and linters.
TOOLS := build/tools/bin
UNIT_PROGRAMS := $(patsubst tests/%.c,build/sanitized/unit-%,$(wildcard tests/*/test_*.c))
C_FILES = $(shell find $(wildcard $(FOLDERS) cli tests bench packaging) -name '*.[ch]')
# tests/e2e/conftest.py makes the groups, and puts them in order.
PYTEST := $(TOOLS)/python -m pytest -q -n auto --dist loadgroup --no-loadscope-reorder
ESLINT := NODE_PATH=build/eslint/node_modules build/eslint/node_modules/.bin/eslint

# What the tests need, and the build does not.
TEST_PACKAGES := iproute2 libcmocka-dev libfaketime openssl redis-tools runsc strace

.PHONY: test-programs all-test-programs downloads objects test-large test-gvisor
.PHONY: lint-tidy lint-format lint-python lint-javascript lint-layers

test: test-programs
	@$(MAKE) test-unit
	@$(MAKE) test-e2e

test-programs:
	@packaging/system-packages $(TEST_PACKAGES)
	@$(MAKE) downloads objects
	@$(MAKE) all-test-programs

# In a make of their own, each download follows the last at once, and not after all the compiling.
downloads:
	@$(MAKE) build/tools/.installed

objects: $(foreach build,build build/sanitized, \
		$(patsubst %.c,$(build)/obj/%.o,$(LIBRARY_SOURCES) $(CLI_SOURCES)))
	@:

all-test-programs: all build/sanitized/bin/rbi build/sanitized/test/run-confined $(UNIT_PROGRAMS) \
		build/tools/.installed
	@:

# Most of the time to compile a small file goes in reading these headers. The plain build reads them
# as each file includes them, and so finds an #include that is missing.
PRECOMPILED := build/sanitized/obj/libraries.h
QUICKENED := $(patsubst %.c,build/sanitized/obj/%.o,$(LIBRARY_SOURCES) $(CLI_SOURCES) \
	$(wildcard tests/*/*.c))

$(QUICKENED): private SANITIZED += -include $(PRECOMPILED)
$(QUICKENED): | $(PRECOMPILED).gch

$(PRECOMPILED).gch: | check-packages
	@mkdir -p $(@D)
	@printf '#include <%s.h>\n' glib jansson math string > $(PRECOMPILED)
	@$(CC) $(LANGUAGE) $(CPPFLAGS) $(SANITIZED) -x c-header $(PRECOMPILED) -o $@

test-unit: $(UNIT_PROGRAMS:%=%.run)

# No such file is made, so each runs every time.
%.run: % runtime
	@output=$$(G_SLICE=always-malloc $< 2>&1) || { echo "$$output"; exit 1; }; \
		echo "$<: $$(echo "$$output" | grep PASSED)"

test-e2e: all build/sanitized/bin/rbi build/sanitized/test/run-confined build/tools/.installed
	RBI_TEST_BUILD=build/sanitized $(PYTEST) tests/e2e

# Opt-in: the limits that take gigabytes or many bars to reach.
test-large: all build/tools/.installed
	RBI_TEST_LARGE=1 $(TOOLS)/python -m pytest -q tests/e2e/test_bounds*.py -k test_large

# Opt-in: the tests of containment and of the confined readers, again on gVisor.
ON_GVISOR := sandbox limits gvisor output ingest_hostile ingest_html ingest_pdf data_containers
test-gvisor: all build/tools/.installed build/sanitized/unit-execute/test_run_many \
		build/sanitized/unit-execute/test_quick_pass
	@packaging/system-packages runsc
	RBI_SANDBOX=gvisor $(MAKE) $(patsubst %,%.run,$(filter build/sanitized/%,$^))
	RBI_TEST_SANDBOX=gvisor $(PYTEST) $(ON_GVISOR:%=tests/e2e/test_%.py)

# Opt-in; tests/e2e/test_llama.py names its two settings.
test-llama: all build/tools/.installed
	$(TOOLS)/python -m pytest -q -s -rs tests/e2e/test_llama.py

# The tests see the runtime's packages too, to compare rbi with the library itself.
build/tools/.installed: packaging/locks/tools.txt build/tools/.created $(LIB)/versions \
		build/grammar/.fetched
	@echo "GET  pytest and the linters"
	@$(PIP) install --only-binary :all: $(LOCKED) $<
	@for site in build/tools/lib/python*/site-packages; do \
		echo ../../../../lib/rbi/python > $$site/runtime.pth; done
	@touch $@

build/eslint/.installed: $(wildcard packaging/locks/eslint/*)
	@command -v npm >/dev/null || packaging/system-packages npm
	@echo "GET  ESLint"
	@mkdir -p $(@D) && cp $^ $(@D)
	@npm ci --prefix $(@D) --ignore-scripts --no-audit --no-fund --loglevel error >/dev/null
	@touch $@

lint: lint-tidy lint-format lint-python lint-javascript lint-layers

lint-tidy: $(patsubst %.c,build/tidy/%.ok,$(filter %.c,$(C_FILES)))

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-javascript: build/eslint/.installed
	$(ESLINT) --config .eslint.config.cjs --max-warnings 0 .

lint-layers:
	packaging/check-layers

lint-python: build/tools/.installed
	$(TOOLS)/ruff check .
	$(TOOLS)/ruff format --check .
	$(TOOLS)/mypy --config-file .mypy.ini execute/runtime packaging/list-sessions $(wildcard bench/*.py)
	$(TOOLS)/mypy --config-file .mypy.ini bench/cheats/*.py
	$(TOOLS)/mypy --config-file .mypy.ini bench/engine/*.py
	$(TOOLS)/mypy --config-file .mypy.ini bench/published/*.py
	$(TOOLS)/mypy --config-file .mypy.ini bench/eval/*.py

# Huge pages spare clang-tidy most of its page faults.
build/tidy/%: private export GLIBC_TUNABLES = glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864

# $(1) is the compiler's flags.
define tidy
@mkdir -p $(@D)
@echo "TIDY $<"
@output=$$(clang-tidy --quiet $< -- $(1) 2>&1) || { echo "$$output"; exit 1; }
@touch $@
endef

build/tidy/%.ok: %.c build/obj/%.o .clang-tidy
	$(call tidy,$(LANGUAGE))

format: build/tools/.installed
	@clang-format -i $(C_FILES)
	@$(TOOLS)/ruff format .

# Retakes the guide's screenshots. It needs Chromium.
.PHONY: pictures
pictures: all build/tools/.installed
	$(TOOLS)/python tests/e2e/guide_pictures.py
