PROVIDERS := $(sort $(patsubst market/providers/provider_%.c,%, \
	$(wildcard market/providers/provider_*.c)))

build/generated/providers.inc: market/providers
	@mkdir -p $(@D)
	@printf 'PROVIDER(%s)\n' $(PROVIDERS) > $@

$(addsuffix /obj/market/providers/provider.o,build build/sanitized build/fuzz): \
		build/generated/providers.inc

build/generated/sessions.bin: packaging/list-sessions $(LIB)/versions
	@echo "MAKE the exchanges' calendars"
	@mkdir -p $(@D)
	@PYTHONPATH=$(LIB)/python $(PYTHON) -B -s -W ignore $< > $@

build/obj/market/sessions.o: build/generated/sessions.bin
	$(call embed_as,market_sessions)

$(addsuffix /obj/librbi.a,build build/sanitized build/fuzz): build/obj/market/sessions.o

.PHONY: bench-csv

bench-csv: build/bin/rbi build/tools/.installed
	build/tools/bin/python bench/csv_speed.py build/bin/rbi

include market/containers/rules.mk
