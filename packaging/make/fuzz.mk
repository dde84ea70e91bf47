# The fuzz targets: with libFuzzer in build/fuzz/, and as one unit test. See tests/fuzz/fuzz.h.
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 60
FUZZ_TARGETS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
# The warnings are chosen for gcc, which judges them in the other builds.
FUZZED = $(SANITIZED) -fsanitize=fuzzer-no-link -w
FAKE_HTTP := -Wl,--wrap=http_send

.PHONY: fuzz fuzzers

fuzz: $(FUZZ_TARGETS:%=fuzz-%)
fuzzers: $(FUZZ_TARGETS:%=build/fuzz/%/fuzzer)

# libFuzzer adds to the first folder that it is given, and only reads the second.
fuzz-%: build/fuzz/%/fuzzer
	@mkdir -p $(<D)/corpus
	@echo "FUZZ $* for $(FUZZ_SECONDS) s"
	@G_SLICE=always-malloc TMPDIR=$(abspath $(<D)) $< -max_total_time=$(FUZZ_SECONDS) -timeout=10 \
		-max_len=8192 -dict=tests/fuzz/words/$*.dict -artifact_prefix=$(<D)/ $(FUZZ_FLAGS) \
		$(<D)/corpus tests/fuzz/inputs/$* > $(<D)/log 2>&1 || { tail -n 60 $(<D)/log; exit 1; }
	@echo "$*: $$(grep '^Done' $(<D)/log)"

$(eval $(call flavour,build/fuzz,FUZZED))
build/fuzz/%: private CC = $(FUZZ_CC)

build/fuzz/%/fuzzer: build/fuzz/obj/tests/fuzz/fuzz_%.o build/fuzz/obj/tests/fuzz/fuzz.o \
		build/fuzz/obj/librbi.a
	$(call link,$(SANITIZED) -fsanitize=fuzzer,$(if $(filter page,$*),$(FAKE_HTTP)))

# What the folders' own rules add to the other two builds.
build/fuzz/obj/librbi.a: $(REPORT_OBJECTS)
$(LIBRARY_SOURCES:%.c=build/fuzz/obj/%.o): | build/generated/checks.inc build/generated/ui.inc

FUZZ_OBJECTS := $(patsubst %,obj/tests/fuzz/%.o,test_replay fuzz $(FUZZ_TARGETS:%=fuzz_%))

build/unit-fuzz/test_replay: $(FUZZ_OBJECTS:%=build/%) build/obj/librbi.a
	$(call link,$(HARDENED),-lcmocka $(FAKE_HTTP))

build/sanitized/unit-fuzz/test_replay: $(FUZZ_OBJECTS:%=build/sanitized/%) \
		build/sanitized/obj/librbi.a
	$(call link,$(SANITIZED),-lcmocka $(FAKE_HTTP))

-include $(shell find build/fuzz/obj -name '*.d' 2>/dev/null)
