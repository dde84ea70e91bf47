# The native engine: a Python extension, which only the sandbox loads.
ENGINE_SOURCES := $(wildcard execute/runtime/engine/*.c)
PARENT_SOURCES := $(wildcard execute/runtime/parent/*.c)
BROKER_SOURCES := $(filter-out broker/allocation.c broker/ledger.c broker/portfolio.c,\
	$(wildcard broker/*.c))
ENGINE_FILES := $(ENGINE_SOURCES) $(BROKER_SOURCES) \
	$(wildcard execute/runtime/engine/*.h broker/*.h)
PYTHON_HEADERS = $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')

ENGINE_LANGUAGE = -std=gnu17 -I. -isystem $(PYTHON_HEADERS) \
	-isystem $(LIB)/python/numpy/_core/include $(EXACT)

# $(1) is the compiler's flags.
define link_engine
@mkdir -p $(@D)
@echo "LINK $@"
@$(CC) $(ENGINE_LANGUAGE) $(CPPFLAGS) $(WARNINGS) -Wno-missing-field-initializers $(1) \
	-fvisibility=hidden -shared $(LINKING) $(LDFLAGS) $(ENGINE_SOURCES) $(BROKER_SOURCES) -lm -o $@
@chmod a+rX $@ $(@D)
endef

runtime: $(LIB)/engine/_engine.so $(LIB)/engine/parent.so
test-e2e: build/sanitized/test/engine/_engine.so

$(LIB)/engine/_engine.so: $(ENGINE_FILES) $(LIB)/versions
	$(call link_engine,$(HARDENED) -DNDEBUG -flto=auto -fno-plt)

# The sanitizers cannot live under the sandbox's limits, so tests load this one outside it.
build/sanitized/test/engine/_engine.so: $(ENGINE_FILES) $(LIB)/versions
	$(call link_engine,$(SANITIZED))

$(LIB)/engine/parent.so: $(PARENT_SOURCES) execute/runtime/parent/heap.h sandbox/receive.h \
		sandbox/require.h build/obj/sandbox/seal.o
	@mkdir -p $(@D)
	@echo "LINK $@"
	@$(CC) $(ENGINE_LANGUAGE) $(CPPFLAGS) $(WARNINGS) $(HARDENED) -shared $(LINKING) $(LDFLAGS) \
		$(filter-out %.h,$^) -o $@
	@chmod a+rX $@ $(@D)

$(patsubst %.c,build/tidy/%.ok,$(ENGINE_SOURCES) $(PARENT_SOURCES)): build/tidy/%.ok: %.c $(LIB)/engine/_engine.so .clang-tidy
	$(call tidy,$(ENGINE_LANGUAGE))

.PHONY: bench bench-cheats bench-published
bench-published: all build/tools/.installed build/bench/published/.installed
	@$(TOOLS)/python -B bench/published/main.py

bench-cheats: all build/tools/.installed
	@$(TOOLS)/python -B bench/cheats/main.py $(BENCH)

bench: all build/tools/.installed build/bench/vectorbt/.installed build/bench/bt/.installed
	@$(TOOLS)/python bench/engine/main.py $(BENCH)

build/bench/%/.installed: packaging/locks/%.txt | check-packages
	@echo "GET  $*"
	@$(PYTHON) -m venv --clear $(@D)
	@$(@D)/bin/python -m pip --quiet --disable-pip-version-check install $(LOCKED) $<
	@touch $@
