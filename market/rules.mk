PROVIDERS := $(sort $(patsubst market/providers/provider_%.c,%, \
	$(wildcard market/providers/provider_*.c)))

build/generated/providers.inc: market/providers
	@mkdir -p $(@D)
	@printf 'PROVIDER(%s)\n' $(PROVIDERS) > $@

$(addsuffix /obj/market/providers/provider.o,build build/sanitized build/fuzz): \
		build/generated/providers.inc

.PHONY: bench-csv

bench-csv: build/bin/rbi build/tools/.installed
	build/tools/bin/python bench/csv_speed.py build/bin/rbi
